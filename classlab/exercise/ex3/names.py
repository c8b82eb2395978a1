"""What students call the arguments in exercise 3, and which of their functions a name means."""

from itertools import combinations

from classlab.exercise import finding
from classlab.exercise.conventions import Candidate
from classlab.exercise.parameters import Binding, spelling
from classlab.exercise.work import plain

LAYERS = ("Theta1", "Theta2")  # Or one list of them, whose role is "Thetas".
_OWN = "(my|the|train|training|input|init|initial|nn)?"
_OF = "(train|training|data|mat|matrix|vec|vector|arr|array|in|input|test|true|vals?|s)?"
VOCABULARY = {
    "Theta1": _OWN + "(theta|t|th|w|weights?)(1|one|hidden)",
    "Theta2": _OWN + "(theta|t|th|w|weights?)(2|two|out|output)",
    "num_labels": "k|(n|num|no|nb|number)(of)?(labels?|class|classes|k)|(label|class)(count|num)",
    "classes": "classes",  # As in scikit-learn's `classes_`.
    "m": "m|(n|num|number)(of)?(samples|examples|rows)",
    "n": "n|(n|num|number)(of)?features|inputlayersize",
    "hidden": "(n|num)?hidden(layer)?(size|units)?",
    "theta": f"{_OWN}(all)?(thetas?|θ|w|weights?|param(eter)?s|beta|coefs?)(all|list|opt)?{_OF}",
    "X": f"{_OWN}(x|features|inputs?|rows?|images?|examples?|samples?){_OF}(ones|bias)?",
    "y": f"{_OWN}(y|labels|targets?|answers){_OF}",
    "lam": "(my|the|init.*)?(la?m.*|λ|l|ld|lbd.?|l2|penalty|reg"
    "|reg(ulari[sz].*|la?m.*|param.*|coef.*|strength))",
    "rate": "(my)?(alpha|α|lr|eta|(learn|learning)?rate|stepsize)",
    "steps": "(n|num|no|max|number|my)?(of)?(iters?|iterations?|epochs?|steps)",
    "tolerance": "tol|tolerance|eps|epsilon",
    "method": "method|solver",
    "wants_gradient": "(return|with|compute|get)grad(ient)?",
    "quiet": "verbose|debug|disp|show.*|plot.*|print.*",
}
# Spellings that may stand for a role, though they suggest another.
LOOSE = {
    "lam": VOCABULARY["rate"],  # One much-copied port calls the penalty `learningRate`.
    "all_theta": VOCABULARY["theta"],
    "Thetas": VOCABULARY["theta"],
    "num_labels": "n|labels|classes",
    "y": "classes",
    "z": ".+",
    "Z": ".+",
}


def bind(candidate: Candidate) -> list[Binding]:
    """Bindings for as many of the task's roles as it takes. A global may supply another."""
    task = candidate.task
    from_script = {role for _, _, role in candidate.globals} | {"lam", "num_labels"}
    from_script |= {"X", "y", *LAYERS} if "mat" in from_script else set()
    from_script |= {"y"} if "X" in from_script else set()  # Never reading it is a mistake.
    from_script |= {"all_theta"} if "theta" in from_script else set()
    spare = [role for role in task.optional if role in from_script]
    choices = [
        [role for role in task.parameters if role not in left_out]
        for count in range(len(spare) + 1)
        for left_out in combinations(spare, count)
    ]
    if set(LAYERS) <= set(task.parameters):
        choices.insert(1, ["Thetas", "X"])
    # A function that takes steps uses its `alpha` as the learning rate, not as the penalty.
    descends = "steps" in candidate.roles.values()
    descends |= bool(task.judge) and not candidate.reach.mentions(finding.OPTIMISERS)
    loose = {role: names for role, names in LOOSE.items() if not (descends and role == "lam")}
    foreign = {*LAYERS, "X"} | ({"hidden"} if "lam" in task.parameters else set())
    return finding.bind(candidate, choices, loose, foreign)


def is_ambiguous(candidate: Candidate) -> bool:
    """`predict(theta, X)` may be for one classifier, for all ten, or for a list of layers."""
    layered = set(LAYERS) <= set(candidate.bindings[0].values())
    return (spelling(candidate.name) == "predict" and not layered) or _may_be_one_layer(candidate)


def is_unlikely(candidate: Candidate) -> bool:
    """A prediction that compares with 0.5 is for two classes."""
    code = getattr(plain(candidate.function), "__code__", None)
    thresholds = candidate.task.labels and code and 0.5 in code.co_consts
    return bool(thresholds) or _may_be_one_layer(candidate)


def _may_be_one_layer(candidate: Candidate) -> bool:
    """`forward(X, theta)` may be a helper for one layer, where `thetas` would hold them all."""
    binding = candidate.bindings[0]
    return any(r == "Thetas" and not name.endswith(("s", "list")) for name, r in binding.items())
