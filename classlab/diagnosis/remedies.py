"""The changes that are worth a trial. All that they know of a model is its catalog entry."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from classlab.catalog.gradient import LEARNING_RATE, MOST_EPOCHS, PENALTY
from classlab.experiment.settings import MOST_UNITS, Settings
from classlab.runs import sweeps
from mlcore import Dataset
from mlcore.data.datasets import Holds
from mlcore.pictures.rows import has_learnt
from mlcore.refusal import Refusal

# Quick models that fail in different ways, so that the best of them is near what the data allows.
QUICK_MODELS: tuple[dict[str, Any], ...] = (
    {"model": "softmax"},
    {"model": "svm"},
    {"model": "knn"},
    {"model": "forest", "n_estimators": 30},
)
FEW_FEATURES = 3  # With more, polynomial terms soon outnumber the rows.


class Remedy(NamedTuple):
    """Other settings, and the names of those that tell what has changed."""

    settings: Settings
    names: tuple[str, ...]


def quick_models(settings: Settings) -> list[Remedy]:
    """Each quick model on the same rows, prepared in the usual way."""
    plain = settings.for_data().but(degree=1, standardize=True, augment=False)
    plain = plain.but(balanced=settings.balanced)
    return [Remedy(plain.but(**model), ("model",)) for model in QUICK_MODELS]


def equal_weights(settings: Settings) -> list[Remedy]:
    """The switch alone, and then with other models: one that learns by heart ignores weights."""
    if settings.balanced:
        return []
    weighted = settings.but(balanced=True)
    others = [Remedy(other.settings, ("model", "balanced")) for other in quick_models(weighted)]
    return [Remedy(weighted, ("balanced",)), *others[:2]]


def usual_rate(settings: Settings, m: int) -> float | None:
    """The rate that suits this optimiser on most data, if it takes one."""
    if LEARNING_RATE.keyword in settings.ignored():
        return None
    return settings.recommended(m, settings.optimizer).learning_rate


def lower_rates(settings: Settings, m: int) -> list[Remedy]:
    if not (usual := usual_rate(settings, m)):
        return []
    rate = settings.learning_rate
    first = min(usual, rate / 5)
    gentler = [rate / 5] if rate <= 25 * usual else []  # The usual rate may be needlessly slow.
    # The penalty alone multiplies each weight by 1 − rate·λ/m at every step.
    safe = min(first / 10, 0.5 * m / settings.lam) if settings.lam else first / 10
    return _each(settings, "learning_rate", *map(_rounded, [*gentler, first, safe]))


def higher_rates(settings: Settings, m: int) -> list[Remedy]:
    if not (usual := usual_rate(settings, m)) or settings.learning_rate > 10 * usual:
        return []
    first = max(usual, 5 * settings.learning_rate)
    return _each(settings, "learning_rate", *map(_rounded, [first, 4 * first]))


def lower_penalties(settings: Settings) -> list[Remedy]:
    if not settings.kind.by_gradient:
        return []
    values = settings.kind.defaults[PENALTY.keyword], *_thinned(PENALTY.keyword, settings)[-2:]
    return _each(settings, PENALTY.keyword, *(lam for lam in values if lam < settings.lam))


def standardising(settings: Settings, holds: Holds) -> list[Remedy]:
    return _each(settings, "standardize", True) if holds == "table" else []


def learnt_features(settings: Settings, data: Dataset) -> list[Remedy]:
    offered = data.pictured and has_learnt(data.X) and not settings.kind.images_only
    return _each(settings, "learnt_features", True) if offered else []


def more_epochs(settings: Settings, m: int) -> list[Remedy]:
    if not settings.kind.by_gradient:
        return []
    usual = settings.recommended(m, settings.optimizer).epochs
    return _each(
        settings, "epochs", min(MOST_EPOCHS, float(round(max(usual, 3 * settings.epochs))))
    )


def full_training(settings: Settings, m: int) -> list[Remedy]:
    """For a run that is both short and slow, where neither change is enough alone."""
    usual = settings.recommended(m, settings.optimizer)
    if not settings.learning_rate < (usual_rate(settings, m) or 0):
        return []
    names = ("learning_rate", "epochs")
    faster = (_rounded(times * usual.learning_rate) for times in (1, 4))
    return [Remedy(settings.but(learning_rate=r, epochs=usual.epochs), names) for r in faster]


def other_sizes(settings: Settings, holds: Holds, features: int) -> Iterator[list[Remedy]]:
    """For each setting that makes the model simpler or freer, some other values.

    Those that the user has changed come first, since they are the likeliest cause.
    """
    used = [s for s in settings.kind.settings if s.keyword not in settings.ignored()]
    for setting in sorted(used, key=lambda s: settings.value(s.keyword) == s.default):
        name = setting.keyword
        if name == "hidden":
            wider = tuple(min(MOST_UNITS, max(64, 2 * n)) for n in settings.hidden or (1,))
            yield _each(settings, name, wider, *[(64, 64)] * (len(settings.hidden) < 2))
        elif name == PENALTY.keyword and settings.kind.by_gradient:
            yield _each(settings, name, *(v for v in (1.0, 10.0, 100.0) if v > settings.lam))
        elif setting.sweep:
            yield _each(settings, name, setting.default, *_thinned(name, settings))
        elif setting.main and not setting.range and not settings.kind.by_gradient:
            yield _each(settings, name, *setting.options)
    linear = settings.kind.by_gradient and "hidden" in settings.ignored()
    if holds == "table" and settings.degree > 1:
        yield _each(settings, "degree", 1, (settings.degree + 1) // 2)
    if holds == "table" and linear and features <= FEW_FEATURES:
        yield _each(settings, "degree", settings.degree + 3, settings.degree + 6)


def distortions(settings: Settings, holds: Holds) -> list[Remedy]:
    return _each(settings, "augment", True) if holds == "digits" else []


def _thinned(name: str, settings: Settings) -> list[Any]:
    """Every other value of a sweep, with the freest."""
    return sweeps.values_of(name, settings, 1, 1)[::-2][::-1]


def _rounded(value: float) -> float:
    return float(f"{value:.2g}")


def _each(settings: Settings, name: str, *values: Any) -> list[Remedy]:
    """A remedy for each of these values that is new, and that the setting can take."""
    remedies = []
    for value in dict.fromkeys(values):
        with suppress(Refusal):
            if value != settings.value(name):
                remedies.append(Remedy(settings.but(**{name: value}), (name,)))
    return remedies
