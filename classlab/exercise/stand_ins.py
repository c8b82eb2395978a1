"""Right versions of a student's faulty functions, so that their callers can be judged alone."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from typing import Any

import numpy as np

from classlab.exercise import answers
from classlab.exercise.adapters import Adapter
from classlab.exercise.conventions import Attempt, Candidate
from classlab.exercise.mistakes import Mistake
from classlab.exercise.report import Status, Verdict
from classlab.exercise.tasks import Task
from classlab.exercise.trials import Finding
from classlab.exercise.work import Work, home, plain


class StandInError(Exception):
    """A stand-in could not answer, which is not the student's fault."""


class StandIn:
    """Takes the arguments that their function takes, and answers in the form that it does.

    Where that hangs, or its form is the fault, the stand-in is `formless`, and has the starter's.
    """

    def __init__(self, attempt: Attempt, tasks: Sequence[Task], formless: bool) -> None:
        self.attempt, self.tasks, self.formless = attempt, tasks, formless
        self.used = False
        self._forms: dict[Any, Any] = {}

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        self.used = True
        try:
            values = self.attempt.values_of(arguments, named)
            answer = self.attempt.candidate.exercise.stand_in
            right = [answer(self.attempt, task, values) for task in self.tasks]
            return _in_form(self._their_result(arguments, named), right)
        except Exception as error:
            raise StandInError from error

    def _their_result(self, arguments: tuple[Any, ...], named: dict[str, Any]) -> Any:
        """What theirs returns for arguments of these shapes, or None if it fails."""
        key = tuple(getattr(a, "shape", a is True) for a in (*arguments, *named.values()))
        if key not in self._forms and not self.formless:
            self._forms[key] = None
            with suppress(Exception, SystemExit):
                function = self.attempt.candidate.function
                self._forms[key] = function(*deepcopy(arguments), **deepcopy(named))
        return self._forms.get(key)


def for_calls_of(
    caller: Candidate, faulty: list[Finding], findings: list[Finding], in_own_form: bool
) -> dict[int, StandIn]:
    """A stand-in for each faulty function that the caller may use, by that function's id."""
    chosen = {}
    for found in faulty:
        other = found.candidate
        called = caller.reach.calls(other.function)
        if called and plain(other.function) is not plain(caller.function) and other.task.references:
            mates = [f.candidate for f in findings]
            tasks = [mate.task for mate in mates if mate.function is other.function]
            formless = not in_own_form or found.stuck or Mistake.ANY_SHAPE in found.verdict.mistakes
            chosen[id(other.function)] = StandIn(found.attempt, tasks, formless)
    return chosen


def examine(work: Work, chosen: dict[int, StandIn], trial: Callable[[], Finding]) -> Finding | None:
    """The trial's finding with the stand-ins in place. None if it calls none of them."""
    if not chosen:
        return None
    with work.swapped(chosen):
        found = trial()
    # Their code calls what is inside an adapter, so no stand-in can take its place.
    fixed = [s for s in chosen.values() if isinstance(s.attempt.candidate.function, Adapter)]
    used = [stand_in for stand_in in chosen.values() if stand_in.used] or fixed
    helpers = [_with_its_file(stand_in.attempt.candidate, work) for stand_in in used]
    names = " and ".join(filter(None, [", ".join(helpers[:-1]), *helpers[-1:]]))
    crash = next((o.crash for o in found.attempt.calls.values() if o.crash), None)
    if used and found.verdict.status == Status.RIGHT:
        found.verdict = Verdict(Status.WAITING, (), [f"It needs only a right {names}."])
    elif fixed or (crash and isinstance(crash.error, StandInError)):
        detail = f"It cannot be checked until {names} is right."
        found.verdict = Verdict(Status.WAITING, (), [detail], blocked=True)
    return found if used else None


def _with_its_file(helper: Candidate, work: Work) -> str:
    """Its name, and where it is, if several of their files have a function of that name."""
    namesakes = {id(function) for name, function in work.functions() if name == helper.name}
    file = Path(home(helper.function).get("__file__", "")).name
    return f"{helper.name} in {file}" if file and len(namesakes) > 1 else helper.name


def _in_form(theirs: Any, right: list[Any]) -> Any:
    """Their result, with each right answer in the place of the last part of its size."""
    if isinstance(theirs, Mapping):
        return dict(zip(theirs, _in_form(tuple(theirs.values()), right), strict=True))
    if isinstance(theirs, tuple | list) and (
        isinstance(theirs, tuple) or answers.numbers(theirs) is None
    ):
        items = list(theirs)
        for answer in right:
            sizes = [[part.size for part in answers.parts(item)] for item in items]
            fits = [i for i, found in enumerate(sizes) if np.size(answer) in found]
            rest = [i for i, found in enumerate(sizes) if (found != [1]) == bool(np.ndim(answer))]
            place = (fits or rest)[-1]
            items[place] = _in_form(items[place], [answer])
        return type(theirs)(items)
    if theirs is None or np.size(theirs) != np.size(right[0]):
        return right[0]
    answer = np.reshape(right[0], np.shape(theirs))
    return np.asmatrix(answer) if isinstance(theirs, np.matrix) else answer[()]
