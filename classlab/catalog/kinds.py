"""What the catalog knows of a kind of model, and of each of its settings."""

import re
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field, fields
from importlib import import_module
from math import inf
from types import ModuleType
from typing import Any, Literal

import mlcore
from classlab.catalog.calls import Call
from mlcore.arrays import Array
from mlcore.refusal import Refusal, choice

# (our model's keywords, X, y) → the scikit-learn model that should give the same answers
Twin = Callable[[Mapping[str, Any], Array, Array], Call]
# Which of the features that a boundary does not show take values typical of each area. In the usual
# flat slice a tree would get slanting edges, and one text could decide everything for naive Bayes.
ByArea = Literal["none", "texts", "all"]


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
    words: tuple[tuple[str, str], ...] = ()  # Options, each with a plainer name for people.
    symbol: str = ""  # Stands for its title beside a value, as in "λ 10".
    only_with: tuple[str, Any] | None = None  # It has no effect unless that setting has that value.

    def check(self, value: Any) -> None:
        """Refuse a value that it cannot take."""
        if not self.range:
            if self.options:
                choice(self.title, value, self.options)
        elif value not in self.options:
            low, high = self.range
            if value is None or isinstance(value, str) or not low <= value <= high:
                raise Refusal(f"{self.title} must be from {low:,g} to {high:,.10g}{self._or}.")

    def read(self, text: str) -> Any:
        """The value that `write` or `spell` gives as this text."""
        for option in self.options:
            if text.strip().lower() in (write(option).lower(), self.spell(option).lower()):
                return option
        kind = type(self.range[0] if self.range else self.default)
        try:
            if kind is tuple:
                return tuple(int(word) for word in re.sub(r"(?<=\d)-|,", " ", text).split())
            return {"on": True, "off": False}[text] if kind is bool else kind(text)
        except (ValueError, KeyError):
            like = {tuple: "whole numbers, like 25-50-25", bool: "on or off", int: "a whole number"}
            raise Refusal(f"{self.title} must be {like.get(kind, 'a number')}{self._or}.") from None

    def spell(self, value: Any) -> str:
        """A value as people read it."""
        return self.none if value is None else dict(self.words).get(value, write(value))

    @property
    def brief(self) -> str:
        """Its name in the middle of a sentence."""
        return self.symbol or self.title[0].lower() + self.title[1:]

    @property
    def _or(self) -> str:
        return "".join(f', or "{self.spell(option)}"' for option in self.options)


@dataclass(frozen=True)
class Pairing:
    """What is particular about putting one of ours beside its twin."""

    why_they_differ: str = ""  # Where the two can disagree although neither has a fault.
    slower: float = 3  # About how many times as long the twin takes, for announcing a wait.
    fixed: Mapping[str, Any] = field(default_factory=dict)  # Given to ours, so that the two match.
    # If it is compared in several forms: each one's id, title and keywords.
    forms: Mapping[str, tuple[str, Mapping[str, Any]]] = field(default_factory=dict)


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
    per_level: float = 0  # The seconds that a row spends on each level of its trees, if it has any.
    images_only: bool = False
    text_only: bool = False
    on_text: str = ""  # The model that takes its place where the data holds text.
    one_minimum: bool = False  # Its cost is convex, so where it converges is the optimum.
    counts_examples: bool = False  # It learns in one go, and its steps are ever larger samples.
    most_scored: float = inf  # The most training rows that it is scored on, if that is slow.
    by_area: ByArea = "none"
    twin: Twin | None = None
    pairing: Pairing = field(default_factory=Pairing)
    onnx: str = ""  # Its function in classlab/export/onnx_models.py, unless it has `export`.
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

    @property
    def for_tables(self) -> bool:
        return not (self.images_only or self.text_only)

    def suits(self, data: mlcore.Dataset) -> bool:
        """Whether it is on offer for this data."""
        if data.messages:
            return not (self.images_only or self.on_text)
        return not self.text_only and (data.visual or not self.images_only)

    def ending(self, model: mlcore.Model) -> Literal["finished", "settled", "optimum", "stalled"]:
        """Where a fit has got to, given that it ended by itself, with steps to spare."""
        if not hasattr(model, "converged_"):
            return "finished"
        if not self.one_minimum:
            # ReLU gives the cost corners, so even at a minimum its gradient need not be small.
            return "settled"
        return "optimum" if model.converged_ else "stalled"

    def inside_view(self) -> ModuleType | None:
        """The module that shows its workings, which is imported only now."""
        return import_module(self.inside) if self.inside else None


def write(value: Any) -> str:
    """A setting's value as a link or a file holds it."""
    if isinstance(value, tuple):
        return "-".join(map(str, value))
    if isinstance(value, bool):
        return "on" if value else "off"
    if value is None:
        return "none"
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
