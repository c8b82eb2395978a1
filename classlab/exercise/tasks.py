"""What an exercise is made of: a list of tasks, each one function to write."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from classlab.exercise.mistakes import Mistake
from classlab.exercise.running import Guard, unwatched

Values = dict[str, Any]  # Arguments by role, such as "X" or "lam".


@dataclass(frozen=True, eq=False)
class Habit:
    """One way in which right code may differ from the starter, such as taking y as a column."""

    remark: str
    mistake: Mistake  # What it is where the rest of their code does not share it.
    give: Callable[[Values], Values] = lambda values: {}  # The arguments that it changes.
    take: Callable[[Any], Any] | None = None  # Their answer in the starter's form.
    each: str = ""  # The role whose rows it takes one at a time.
    needs: str = ""  # The role that a function must use for the habit to matter.
    shown_by: str = ""  # A pattern for names, one of which code with this habit must use.
    parameter: str = ""  # The same, for the names of its parameters.
    lacking: Mistake | None = None  # What it is to lack it, where their script has it.


@dataclass(frozen=True, eq=False)
class Task:
    """A function to write: how to know it, what to try it on, and the mistakes to look for."""

    name: str
    parameters: tuple[str, ...]
    references: Sequence[Callable[..., Any]]  # Right versions, in which mistakes can be made.
    cases: Sequence[Values]
    names: str  # A pattern for the spellings that can only mean this function.
    likely_names: str = ""  # Spellings that mean it if no other function does.
    shown_by: str = ""  # A pattern for names, one of which a function with neither must use.
    is_helper: bool = False  # Whether any function that another of theirs calls may be it.
    trace: str = ""  # A pattern for names that show its work, where no function answers it.
    follows: str = ""  # The task without which its trace means nothing.
    mistakes: Sequence[Mistake] = ()
    habits: Sequence[Sequence[Habit]] = ()  # A function may have one from each group.
    optional: tuple[str, ...] = ()  # Roles that need not be parameters.
    paired_with: str = ""  # The task whose function may return this answer beside its own.
    part_of: str = ""  # For a helper that the starter lacks, the task that it is reported under.
    course_sized: Callable[[], Sequence[Values]] | None = None  # For code with fixed sizes.
    # What NumPy's message means when it says that two sizes differ by one.
    misfit: Callable[[str], Mistake | None] = lambda message: Mistake.ONES_MISCOUNTED
    # Given an Attempt and its Verdict, looks for faults that ordinary answers do not show.
    review: Callable[[Any, Any], None] = lambda attempt, verdict: None
    variations: Sequence[Any] = ()  # Each a Variation, to try once it seems right.
    hint: Callable[[Sequence[Values]], str] = lambda right: ""  # From the cases that it gets right.
    read: Callable[[Any, Values], Any] | None = None  # The answer in a result, given the arguments.
    results: int = 1  # How many values the starter asks it to return.
    leeway: float = 1e-5  # An answer may be out by this much, and by 0.1%.
    # The task as a Candidate chooses to do it, where the starter leaves a choice.
    as_stated: Callable[[Any], "Task | None"] = lambda candidate: None
    most_at_once: int = 3  # Mistakes that are looked for together.
    readings: tuple[int, int] = (3, 1)  # Conventions to search for one mistake, and for several.
    labels: int = 0  # If it answers with labels, how many there are. The last may be called 0.
    # For a task with no one right answer: the shape of an answer, and the judge of an Attempt.
    shape: Callable[[Values], tuple[int, ...]] | None = None
    judge: Callable[..., Any] | None = None

    @property
    def how_to_write(self) -> str:
        return f"Write: def {self.name}({', '.join(self.parameters)})"


@dataclass(frozen=True)
class Exercise:
    """Tasks in the starter's order, what students call their arguments, and its own rules."""

    number: int  # In the course.
    tasks: Sequence[Task]
    vocabulary: Mapping[str, str]  # For each role, a pattern for the spellings that mean it.
    extras: Callable[[Values], Values]  # Values for other parameters and globals, such as m.
    bind: Callable[[Any], list[dict[str, str]]]  # What a Candidate's parameters may stand for.
    examiner: Callable[..., Any]  # Its kind of Examiner.
    stand_in: Callable[[Any, Task, Values], Any]  # The right answer to a call of a faulty Attempt.
    is_ambiguous: Callable[[Any], bool] = lambda candidate: False  # Despite one of a task's names.
    is_unlikely: Callable[[Any], bool] = lambda candidate: False  # Despite a likely name.
    lift: Callable[..., None] = lambda script, define, work: None  # Makes top-level code callable.
    distinctive: bool = False  # Whether its functions' names mean nothing in another exercise.
    course_sizes: frozenset[int] = frozenset()
    guard: Guard = unwatched  # What each piece of the student's code runs under.
