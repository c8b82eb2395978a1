"""What every lesson is: a question, a prediction, one thing to move, the code, and then the lab.

Sentences and formulas are plain text, in which **x** stresses and e^{z} raises.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO, Literal, NamedTuple

import mlcore
from classlab.experiment.settings import Settings

OWN = "lesson"  # Stands in settings for the id that a lesson's `OwnData` has yet to be given.


class Control(NamedTuple):
    """Something to move. Its positions are few enough for a test to try them all."""

    label: str
    positions: Sequence[Any]
    start: Any
    help: str = ""  # Only a slider has room for it.
    write: Callable[[Any], str] = str  # How a position is shown. No two may look alike.
    # With "clicks", a figure's parts carry the number of their position as `data-pick`.
    kind: Literal["slider", "buttons", "clicks"] = "slider"

    def has_reached(self, now: Any, goal: Any) -> bool:
        """Whether it is at the goal or, for a slider, has gone past it from the start."""
        if self.kind != "slider":
            return bool(now == goal)
        first, here, there = map(self.positions.index, (self.start, now, goal))
        return (here - there) * (there - first) >= 0


class Prediction(NamedTuple):
    """What the student is asked before moving the control, and the reason that they get after."""

    ask: str
    answers: Mapping[str, bool]  # Each with whether it is right, as computed. Exactly one is.
    at: Any  # The position of the lesson's first control that shows the answer.
    why: str

    @property
    def right(self) -> str:
        [answer] = (answer for answer, is_right in self.answers.items() if is_right)
        return answer


def trend(before: float, after: float, margin: float) -> dict[str, bool]:
    """The answers to "What happens to it?". A change within the margin counts as none."""
    return {
        "It rises": after > before + margin,
        "It hardly changes": abs(after - before) <= margin,
        "It falls": after < before - margin,
    }


def closest(value: float, guesses: Mapping[str, float]) -> dict[str, bool]:
    """The answers to "About how much?", of which the nearest to the value is right."""
    best = min(guesses, key=lambda answer: abs(guesses[answer] - value))
    return {answer: answer == best for answer in guesses}


class OwnData(NamedTuple):
    """A data set that a lesson makes, and adds to the workspace on the way to the lab."""

    name: str
    data: mlcore.Dataset


class Lab(NamedTuple):
    """Where a scene leads: a page with the same data and settings, which shows the same figure."""

    button: str
    settings: Settings
    figure: str  # Exactly as that page writes it, such as "93.33%".
    meaning: str  # The words that follow it, such as "on the held-out rows".
    page: str = "train"  # Train starts the run, and Compare cross-validates the settings' model.
    # Evaluate judges this name and model or, without one, its own example on the settings' data.
    # A pipeline is one that the settings train, with a threshold, so its held-out rows are known.
    judged: tuple[str, mlcore.Model | mlcore.Pipeline] | None = None
    choices: tuple[tuple[str, str], ...] = ()  # Evaluate's own, such as "view", as in its address.
    own: OwnData | None = None  # It takes the place of the settings' data, which is `OWN`.


class Plot(NamedTuple):
    """A Plotly chart. It would blink if its figure changed, so only its last traces move."""

    figure: Mapping[str, Any]  # The same at every position, with nothing in the moving traces.
    moves: Mapping[str, list[Any]]  # For "x" and any other attribute: its value in each of them.
    alt: str


class Scene(NamedTuple):
    """All that a lesson shows at one position of its controls."""

    picture: str  # HTML.
    notice: str  # What to see in it. Each line is a paragraph.
    formula: Sequence[tuple[str, str]]  # Each step in symbols, and then with the real numbers.
    lab: Lab
    picker: str = ""  # HTML to click on in a slider's place, if the clicks are not in the picture.
    plot: Plot | None = None  # It stands to the left of the picture.


class Aside(NamedTuple):
    """Detail that is folded away, and is computed only when it is opened."""

    title: str
    html: Callable[[], str]


class Upload(NamedTuple):
    """A file of the student's own. Once it is read, the scene gets the result as `own`."""

    label: str
    extension: str
    help: str
    read: Callable[[BinaryIO], object]
    undo: str  # The button that forgets it.


@dataclass(frozen=True, eq=False, kw_only=True)
class Lesson:
    """One lesson. Nothing is computed until it is asked for."""

    id: str  # Its address is /learn?lesson=ID, so this never changes.
    title: str
    question: str
    setting: str  # What the picture shows, in a sentence or two that explain any new term.
    controls: tuple[Control, ...]  # The first is the one thing to move, and is usually all.
    scene: Callable[..., Scene]  # Takes a position for each control.
    prediction: Callable[[], Prediction]
    source: tuple[Callable[..., Any], ...]  # The functions whose code is shown.
    cover: Callable[[], str]  # A picture for the contents page, which must be quick to make.
    asides: tuple[Aside, ...] = ()
    upload: Upload | None = None


class Chapter(NamedTuple):
    """Lessons that belong together, in the order in which to take them."""

    title: str
    summary: str
    lessons: tuple[Lesson, ...]
