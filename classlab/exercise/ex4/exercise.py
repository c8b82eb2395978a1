"""The second starter's ten tasks, the names that students give their arguments, and its rules."""

from dataclasses import replace
from typing import Any

import numpy as np

from classlab.exercise import finding
from classlab.exercise.conventions import Attempt, Candidate
from classlab.exercise.evidence import RELABELS, Evidence
from classlab.exercise.ex3 import names
from classlab.exercise.ex3.exercise import EX3
from classlab.exercise.ex3.habits import K
from classlab.exercise.ex3.regression import SIGMOID
from classlab.exercise.ex4 import groundwork, measures, neighbours, network, splits
from classlab.exercise.examiner import Examiner
from classlab.exercise.mistakes import Mistake
from classlab.exercise.parameters import Binding
from classlab.exercise.report import Status, Verdict
from classlab.exercise.tasks import Exercise, Habit, Task, Values
from classlab.exercise.trials import Finding

_EX3 = names.VOCABULARY
_ROWS = "(x|data|set|features|points?|rows?|examples?|samples?)"
VOCABULARY = {
    "X_train": f"{_ROWS}(train|tr|known)|(train|training|known){_ROWS}?",
    "y_train": "(y|labels)(train|tr|known)|(train|training|known)(y|labels)",
    "X_new": f"{_ROWS}(new|test|te|query|q)|(new|test|query){_ROWS}?|queries|q|points?",
    "k": "k|(n|num)neighbou?rs",
    "predicted": "y?(pred|preds|predict|predicted|predictions?|hat|guess|guesses)(y|labels)?|p",
    "inputs": "lin|fanin|nin",
    "outputs": "lout|fanout|nout|outputs",
    "params": "(my|init|initial|nn)?(thetas?|weights|param(eter)?s)(flat|flattened|vec|unrolled)?",
    "n": _EX3["n"] + "|(n|num)?inputs?(size|units)|(n|num)inputs?",
    "num_labels": _EX3["num_labels"] + "|output(layer)?size",
    "y": _EX3["y"] + "|actual|real|observed|gold|truth|true(y|labels)?"
    "|y(actual|real|onehot|matrix|encoded)",
    **{role: _EX3[role] for role in (*network.LAYERS, "m", "hidden", "X", "lam", "rate", "quiet")},
}
# Spellings that may stand for a role, though they suggest another.
LOOSE = {
    "X_train": _EX3["X"],
    "X_new": _EX3["X"],
    "y_train": VOCABULARY["y"],
    "X": VOCABULARY["X_train"],
    "y": VOCABULARY["y_train"] + "|p",
    "lam": _EX3["rate"],
    "inputs": "inputs|" + VOCABULARY["n"],
    "z": ".+",
}
DATA = {*network.LAYERS, "params", "X", "y", "X_train", "y_train", "X_new", "predicted"}
UNNAMED_ORDER = (
    "It is right only if its first parameter is the prediction. Name them y and predicted."
)


def _bind(candidate: Candidate) -> list[Binding]:
    """The course unrolls both layers into one vector, and a first version may have no penalty."""
    roles = candidate.task.parameters
    choices = [roles]
    if "lam" in roles:
        choices += [("params", *roles[2:]), roles[:-1], ("params", *roles[2:-1])]
    return finding.bind(candidate, choices, LOOSE, DATA)


def _extras(values: Values) -> Values:
    extras: Values = {"unknown": 1, "overruled": (), "quiet": False}
    if "X" in values:
        extras |= {"m": len(values["X"]), "n": values["X"].shape[1]}
    if "Theta1" in values:
        hidden, columns = values["Theta1"].shape
        extras |= {"n": columns - 1, "hidden": hidden, "num_labels": K, "k": K}
        extras["overruled"] = ("n", "hidden", "num_labels", "k")
    return extras


def _stand_in(attempt: Attempt, task: Task, values: Values) -> Any:
    """Only a function that keeps the starter's conventions can be stood in for."""
    if attempt.habits or task is network.GRADIENT:
        raise NotImplementedError
    return task.references[0](*(np.asarray(values[role]) for role in task.parameters))


class Ex4Examiner(Examiner):
    """An examiner that reads in the script how the course's labels are numbered."""

    def objections(self, attempt: Attempt, evidence: Evidence) -> list[Habit]:
        if attempt.candidate.as_in_starter:  # It is given matrices, and may unroll them either way.
            return [habit for habit in attempt.habits if habit is not network.BY_COLUMNS]
        as_loaded = evidence.script("y", RELABELS) is False
        return [habit for habit in attempt.habits if habit is network.FROM_ZERO and as_loaded]

    def examine_the_rest(self) -> None:
        """A plain `cost` counts too, where a `backprop` also returns the cost."""
        if any(not found.candidate.paired and found.verdict.works for found in self.of("nn_cost")):
            return
        taken = {id(found.candidate.function) for found in self.findings}
        for candidate in self.meant():
            free = id(candidate.function) not in taken and not candidate.paired
            layered = candidate.takes("hidden") or candidate.takes("Theta1")
            if free and layered and candidate.task is network.COST and candidate.takes("lam"):
                self.findings.append(self.examine(replace(candidate, certain=True)))

    def withdraw_guesses(self) -> None:
        """Precision is recall with its arguments exchanged, so only their names can tell."""
        super().withdraw_guesses()
        for found in (found for name in measures.NAMES for found in self.of(name)):
            roles, binding = found.candidate.roles, found.attempt.binding
            order = [binding[name] for name in roles if name in binding]
            unnamed = not any(roles[name] == role for name, role in binding.items())
            if found.verdict.works and unnamed and order == ["predicted", "y"]:
                found.verdict = Verdict(Status.SKIPPED, (), [UNNAMED_ORDER], blocked=True)

    def is_telling(self, found: Finding) -> bool:
        """Any helper of a few labels, such as an accuracy, gives what some mistake gives."""
        task = found.candidate.task
        is_like_sigmoid = Mistake.SLOPE_IS_SIGMOID in found.verdict.mistakes
        distinct = bool(task.paired_with) or (task.is_helper and not is_like_sigmoid)
        return distinct and super().is_telling(found)


TASKS = [
    SIGMOID,
    groundwork.SLOPE,
    groundwork.START,
    network.COST,
    network.GRADIENT,
    neighbours.NEIGHBOURS,
    splits.IMPURITY,
    splits.SPLIT,
    measures.PRECISION,
    measures.RECALL,
]
EX4 = Exercise(
    4,
    TASKS,
    VOCABULARY,
    _extras,
    bind=_bind,
    examiner=Ex4Examiner,
    stand_in=_stand_in,
    distinctive=True,
    course_sizes=EX3.course_sizes,
)
