"""What the catalog knows of a kind of model, and of each of its settings."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, fields
from importlib import import_module
from math import inf
from types import ModuleType
from typing import Any

import mlcore
from classlab.catalog.calls import Call
from mlcore.arrays import Array

# (our model's keywords, X, y) → the scikit-learn model that should give the same answers
Twin = Callable[[Mapping[str, Any], Array, Array], Call]


@dataclass(frozen=True)
class Setting:
    """One keyword of a model. Its value is one of `options`, or a number within `range`."""

    keyword: str
    title: str
    help: str
    default: Any
    _: KW_ONLY
    range: tuple[float, float] | None = None  # If both ends are ints, so is the number.
    options: tuple[Any, ...] = ()
    usual: tuple[Any, ...] = ()  # The values on its slider, in order.
    sweep: tuple[Any, ...] = ()  # What a sweep tries, from the simplest model to the freest.
    main: bool = False  # It stands beside the picture. The others are folded away.
    scales_time: bool = False  # Twice the value takes twice as long to train.
    none: str = "no limit"  # What the option None means.
    only_with: tuple[str, Any] | None = None  # It has no effect unless that setting has that value.


@dataclass(frozen=True)
class Kind:
    """A kind of model, as every page and the command know it."""

    title: str
    summary: str  # One plain sentence on how it works.
    model: type[mlcore.Model]
    settings: tuple[Setting, ...] = ()
    _: KW_ONLY
    # (m, n, K) → a laptop's time to train at the default settings, within a factor of 3
    seconds: Callable[[int, int, int], float] = lambda m, n, K: 1e-8 * m * n * K
    images_only: bool = False
    one_minimum: bool = False  # Its cost is convex, so where it converges is the optimum.
    counts_examples: bool = False  # It learns in one go, and its steps are ever larger samples.
    most_scored: float = inf  # The most training rows that it is scored on, if that is slow.
    twin: Twin | None = None
    inside: str = ""  # The dotted name of its module in classlab/inside/.

    @property
    def keywords(self) -> list[str]:
        return [keyword.name for keyword in fields(self.model)]

    @property
    def by_gradient(self) -> bool:
        return issubclass(self.model, mlcore.Classifier)

    @property
    def defaults(self) -> dict[str, Any]:
        return {setting.keyword: setting.default for setting in self.settings}

    def inside_view(self) -> ModuleType | None:
        """The module that shows its workings, which is imported only now."""
        return import_module(self.inside) if self.inside else None
