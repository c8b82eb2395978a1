"""Call a function wrong only on evidence, and say so where the checker could not tell.

A crash, or a result that cannot be read, may only show that the checker did not find out how the
function is meant to be called. Such a function is skipped, and the work does not pass.
"""

import re

from classlab.exercise.evidence import TURNS, Evidence
from classlab.exercise.mistakes import Mistake
from classlab.exercise.report import Status, Verdict
from classlab.exercise.running import Crash
from classlab.exercise.trials import Finding, misfit
from classlab.exercise.work import TOP_LEVEL

# Failures that no choice of arguments would avoid. The checker passes no arrays of booleans.
THEIR_ERRORS = (NameError, RecursionError, SystemExit)
THEIR_MESSAGES = re.compile(r"numpy boolean|positional arguments?")
KEEPS_RESULT = ("load|loadmat|loadtxt", "save|savez|savemat|savetxt|dump")
OWN_GUARD = re.compile(r"\n +(assert |(if .*: *)?raise ValueError)")
NO_CALL = "The checker found no way to call it that works. This may be a fault in it:"
NO_READING = "The checker could not find the answer in what it returns or prints."


def reviewed(found: Finding, evidence: Evidence, unknown: list[Finding]) -> Verdict:
    """Its verdict, unless that rests on a guess. It relies on the `unknown` functions."""
    if reason := _doubt(found, evidence, unknown):
        return Verdict(Status.SKIPPED, (), [reason, *found.verdict.details], blocked=True)
    return found.verdict


def _doubt(found: Finding, evidence: Evidence, unknown: list[Finding]) -> str:
    candidate, attempt, made = found.candidate, found.attempt, found.verdict.mistakes
    if not candidate.bindings:
        return "The checker could not tell what its parameters stand for."
    if found.stuck:  # Right training may be slow, but nothing else takes this long.
        return "It trains for too long to be checked." if candidate.task.judge else ""
    first = attempt.first
    if first.crash and "into shape (20,20)" in str(first.crash.error):
        return "It takes each row for one of the course's pictures."
    if first.crash and _is_theirs(first.crash):
        return ""
    if not made and any(map(OWN_GUARD.search, found.verdict.details)):
        return "It refuses an input that the checker gives it. Is that refusal fair?"
    if candidate.task.judge and all(map(candidate.reach.mentions, KEEPS_RESULT)):
        return "It keeps its result in a file, so it cannot be tried on one input after another."
    turned = any(evidence.script(role, TURNS) for role in candidate.task.parameters)
    told = candidate.as_in_starter and not turned
    if unknown and not told and (first.crash or not made):
        return f"It relies on {unknown[0].candidate.name}, which could not be checked."
    if first.crash:
        return "" if told or (made and not turned and not attempt.guessed) else NO_CALL
    if told or (made and made != (Mistake.NO_RETURN,)):
        return ""
    if any(misfit(attempt)):
        return NO_READING
    if attempt.filled_in:
        return f"The checker could not tell what to pass as {attempt.filled_in[0]}."
    if candidate.name == TOP_LEVEL:
        return "These lines did not give the right answer when they were run on their own."
    return ""


def _is_theirs(crash: Crash) -> bool:
    return isinstance(crash.error, THEIR_ERRORS) or bool(THEIR_MESSAGES.search(str(crash.error)))
