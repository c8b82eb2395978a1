"""Tell a habit from a mistake: it is a habit where the rest of the student's code shares it."""

import re

import numpy as np

from classlab.exercise.conventions import Attempt, Candidate
from classlab.exercise.evidence import RELABELS, TURNS, Evidence
from classlab.exercise.ex3 import habits as H
from classlab.exercise.tasks import Habit
from classlab.exercise.work import home

# What a script's own lines, as `ast.unparse` writes them, do to the course's data.
OTHER_DATA = r"(?<!ex[34]data1)(?<!weights)\.mat'"  # Its labels may already run from 0.
ADDS_ONES = (
    r"ones(_like)?\(|insert\(|add_constant|add_dummy|PolynomialF|(?<![\w\])])\[1\.?0?[\],]|pad\("
)
REORDERS = r"roll\(|\[-1\b|\[9\b"
RESHAPES = r"ravel|flat|squeeze|reshape|\.T\b|\[:, 0\]|\[0\]|for |\.shape =|concat|transpose"
ENCODES = r"dummies|eye\(|identity\(|zeros\(|Encoder|inariz|categorical|=="
LOWERS_LABELS = r"(?m)^(y|Y|labels)\w* (-=|=.* -) 1\b"
# Each way for one_vs_all to lay out all_theta, and the matching way to read it.
LAYOUTS = {H.WRITES_ZERO_FIRST: H.READS_ZERO_FIRST, H.WRITES_COLUMNS: H.READS_COLUMNS}
LAYOUTS |= H.SPARE_ROWS


def objections(attempt: Attempt, evidence: Evidence) -> list[Habit]:
    """The habits that this convention has, or lacks, against the rest of their code."""
    task, habits = attempt.candidate.task, set(attempt.habits) - {H.N_COUNTS_ONES}
    if "theta" in task.parameters:
        if not habits or habits in evidence.passed:
            return []
        if evidence.passed:
            return list(attempt.habits)
        if not attempt.candidate.as_in_starter:
            return []
        flat = Attempt(attempt.candidate, attempt.binding).first
        return [] if flat.crash and H.ADDS_ONES not in habits else list(attempt.habits)
    offered = [habit for group in task.habits for habit in group]
    wanted = {habit: _expects(habit, attempt, evidence) for habit in offered}
    return [h for h in offered if wanted[h] is not None and wanted[h] != (h in habits)]


def _expects(habit: Habit, attempt: Attempt, evidence: Evidence) -> bool | None:
    """Whether the function must have this habit, or must not. None leaves it free."""
    candidate = attempt.candidate
    task, told = candidate.task.name, candidate.as_in_starter
    if habit is H.GIVEN_ONES:
        if (given := evidence.script("X", ADDS_ONES)) is not None:
            return given and (None if habit not in attempt.habits and _mixed(evidence) else True)
        if task in ("one_vs_all", "predict_one_vs_all"):
            paired = {"one_vs_all", "predict_one_vs_all"} <= evidence.written
            return False if told and not paired else None
        others = [evidence.has(name, habit) for name in ("one_vs_all", "predict_one_vs_all")]
        return False if told and False in others and not evidence.sites else None
    if habit is H.EXAMPLES_IN_COLUMNS:
        return None if evidence.script("X", TURNS) else False
    if habit in (H.Y_COLUMN, H.SCORES_COLUMN):
        return True if evidence.script("y", RESHAPES) is False else None
    if habit is H.LAYERS_TURNED:
        turned = evidence.script("Theta1", TURNS)
        return False if turned is False or (turned is None and told) else None
    if habit is H.ONE_HOT:
        return False if evidence.script("y", ENCODES) is False else None
    if habit is H.TEN_AS_ZERO and H.ONE_HOT not in attempt.habits:
        relabelled = evidence.script("y", RELABELS)
        if relabelled is False and evidence.script("y", OTHER_DATA):
            return None
        if told and not evidence.sites and _keeps_the_courses_labels(candidate):
            return False
        alone = "predict_one_vs_all" not in evidence.written
        return False if relabelled is None and alone and candidate.name == task else relabelled
    if habit is H.FROM_ZERO:
        return _counts_from_zero(attempt, evidence)
    if habit in (*LAYOUTS.values(), *H.READS_DICT):
        return False if told and "one_vs_all" not in evidence.written else None
    if habit in (H.WRITES_COLUMNS, *H.SPARE_ROWS):
        reader = "predict_one_vs_all" if task == "one_vs_all" else ""
        return False if told and reader not in evidence.written else None
    if habit.each == "X":
        return None if _takes_one_example(habit, attempt, evidence) else False
    if habit is H.TABLES:
        return False if evidence.script("X", r"DataFrame|read_") is False else None
    if habit is H.MATRICES:
        return (
            False if told or evidence.script("X", r"mat(rix)?\((?<!loadmat\()") is False else None
        )
    return None


def _keeps_the_courses_labels(candidate: Candidate) -> bool:
    """With no call to read, a running notebook's y tells, or else the starter's own docstring."""
    y = home(candidate.function).get("y")
    if isinstance(y, np.ndarray) and len(np.unique(y)) == H.K:
        return H.K in y
    return "labels from 1" in (candidate.function.__doc__ or "")


def _mixed(evidence: Evidence) -> bool:
    """Whether the script's lines are too tangled to be sure that this call gets the ones."""
    origins = [site.origins.get("X", "") for site in evidence.sites]
    return any("def " in o or "1:]" in o or not re.search(ADDS_ONES, o) for o in origins)


def _counts_from_zero(attempt: Attempt, evidence: Evidence) -> bool | None:
    if any(site.shifted for site in evidence.sites):
        return None
    if attempt.candidate.task.name == "predict_one_vs_all":
        return False  # READS_ZERO_FIRST says the same, and is compared with their training.
    if any(re.search(LOWERS_LABELS, site.script) for site in evidence.sites):
        return None
    reordered = [evidence.script(role, REORDERS) for role in ("Theta2", "Thetas")]
    if True in reordered:
        return True
    if False in reordered:
        return False
    if (digits := evidence.has("one_vs_all", H.TEN_AS_ZERO)) is not None:
        return None if digits else False
    labels = evidence.has("predict_one_vs_all", H.READS_ZERO_FIRST) is False
    starter = attempt.candidate.as_in_starter and "feed_forward" in evidence.written
    return False if labels or starter else None


def _takes_one_example(habit: Habit, attempt: Attempt, evidence: Evidence) -> bool:
    """An argmax with no axis is right for one example, so only that use of it is accepted."""
    name = next((name for name, role in attempt.binding.items() if role == "X"), "X")
    if evidence.sites:
        picked = [site.origins.get("X", "").partition("\n")[0] for site in evidence.sites]
        indexed = any(re.search(r"\[\w+[\],:]", argument) for argument in picked)
        return indexed or any(site.in_loop for site in evidence.sites) or "" in picked
    if habit is not H.ONE_ROW and H.GIVEN_ONES not in attempt.habits:
        return True  # It adds the 1 to a vector, which code for a whole matrix cannot do.
    return not name.endswith(("X", "s", "data")) and (name != "x" or habit is not H.ONE_ROW)
