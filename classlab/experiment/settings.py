"""The one value that describes a run. Controls, links, saved runs and scripts are views of it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import ceil, inf
from typing import Any, Self

import mlcore
from classlab.catalog import DATA, MODELS, Kind, Setting, gradient
from classlab.catalog.kinds import write
from classlab.experiment import options
from mlcore.data.datasets import PICTURED, Holds
from mlcore.data.toys import SHAPES
from mlcore.refusal import Refusal, choice

DATA_NAMES = [setting.keyword for setting in options.ROWS]
GRADIENT = {s.keyword: s for s in (*gradient.LAYERS, gradient.PENALTY, *gradient.DESCENT)}
COMMON = {s.keyword: s for s in (*options.ROWS, options.MODEL, options.BALANCED, options.LAST_STEP)}
TITLES = {name: setting.title for name, setting in (COMMON | GRADIENT).items()}
TABLE_PREPARATION = {"columns", "standardize", "tame", "fill", "degree"}
PREPARED_BY = {"table": TABLE_PREPARATION, "text": {"tame", "fill"}}
MOST_LAYERS, MOST_UNITS = 6, 1024


@dataclass(frozen=True)
class Settings:
    """The rows, the model, and the model's own settings.

    Those that gradient training shares are fields, which keep their values from one such model to
    the next. Any others come from the model's entry in the catalog: set them with `but`, and read
    them with `value`.
    """

    data: str = "digits"  # A name in catalog.DATA, or the id of a data set in the workspace.
    size: int = 300
    noise: float = 0.2
    rare_class: int = options.NO_CLASS  # Its position, so that no user's text is a setting.
    rare_percent: float = 5.0
    columns: tuple[int, ...] = ()  # Train on only these features; () is all of them.
    standardize: bool = True
    tame: bool = True
    fill: str = "median"
    degree: int = 1
    learnt_features: bool = True
    held_out: float = 0.2
    group_copies: bool = True
    iris_lesson: bool = False
    augment: bool = False
    seed: int = 0

    model: str = "one-vs-all"
    balanced: bool = False
    hidden: tuple[int, ...] = (128,)
    activation: str = "relu"
    outputs: str = "softmax"
    optimizer: str = "lbfgs"
    lam: float = 1.0
    learning_rate: float = 0.5
    decay: float = 0.0
    epochs: float = 200.0  # A fraction ends in mid-epoch, as Stop does.
    batch_size: int = 0  # 0 is the full batch.
    passes: int = 1

    last_step: float = inf  # A model without epochs ends by itself, unless it was stopped here.
    own: tuple[tuple[str, Any], ...] = ()  # The entry's other settings, where not at their default.

    def __post_init__(self) -> None:
        choice(options.MODEL.title, self.model, MODELS)
        for name, setting in self.offered.items():
            setting.check(self.value(name))
        if len(self.hidden) > MOST_LAYERS or not all(1 <= n <= MOST_UNITS for n in self.hidden):
            raise Refusal(f"Use up to {MOST_LAYERS} hidden layers, of 1 to {MOST_UNITS} units.")

    @property
    def kind(self) -> Kind:
        return MODELS[self.model]

    @property
    def offered(self) -> dict[str, Setting]:
        """Every setting that a run of this model has, by name."""
        return _offered(self.model)

    def value(self, name: str) -> Any:
        if own := _own(self.model).get(name):
            return dict(self.own).get(name, own.default)
        return getattr(self, name)

    def but(self, **changes: Any) -> Self:
        """With these changes. Another model drops the settings that it does not share.

        Another data set has other classes, so none of them is rare.
        """
        if changes.get("data", self.data) != self.data:
            changes.setdefault("rare_class", options.NO_CLASS)
        model = choice(options.MODEL.title, changes.get("model", self.model), MODELS)
        own, given = _own(model), dict(self.own) if model == self.model else {}
        given |= {name: changes.pop(name) for name in own if name in changes}
        unusual = tuple((n, given[n]) for n in own if n in given and given[n] != own[n].default)
        foreign = ["last_step"] if MODELS[model].by_gradient else GRADIENT
        return replace(self, own=unusual, **changes | {n: getattr(Settings, n) for n in foreign})

    def same_apart_from(self, other: Self, *names: str) -> bool:
        shared = set(names) & self.offered.keys() & other.offered.keys()
        return self.but(**{name: other.value(name) for name in shared}) == other

    @property
    def end(self) -> float:
        """The step at which training ends, if it has not ended by itself."""
        return self.epochs if self.kind.by_gradient else self.last_step

    def until(self, end: float) -> Self:
        return self.but(epochs=end) if self.kind.by_gradient else self.but(last_step=end)

    def ignored(self) -> set[str]:
        """The settings that this choice of data, model and optimiser makes no use of."""
        kind = self.kind
        unused = GRADIENT.keys() - kind.defaults.keys()
        for setting in kind.settings:
            if setting.only_with and self.value(setting.only_with[0]) != setting.only_with[1]:
                unused.add(setting.keyword)
        if kind.by_gradient and self.optimizer == "lbfgs":
            unused |= {"learning_rate", "decay", "batch_size", "passes"}
        if self.last_step == inf:
            unused |= {"last_step"}
        if self.data not in SHAPES:
            unused |= {"size", "noise"}
        if self.rare_class == options.NO_CLASS:
            unused |= {"rare_class", "rare_percent"}
        if self.data in DATA:  # The built-in data sets have no copies, and no wild values.
            unused |= {"group_copies", "tame", "learnt_features"}
        if kind.images_only:
            unused |= {"learnt_features"}
        if not self.standardize:
            unused |= {"tame"}
        if self.data != "iris":
            unused |= {"iris_lesson"}
        if self.data == "mnist" or (self.data == "iris" and self.iris_lesson):
            unused |= {"held_out"}
        return unused

    def unused_on(self, holds: Holds) -> set[str]:
        """The ignored settings, and those that do nothing to this sort of data."""
        unused = self.ignored() | TABLE_PREPARATION - PREPARED_BY.get(holds, set())
        unused |= set() if holds in PICTURED else {"learnt_features"}
        return unused if holds == "digits" else unused | {"augment"}

    def keywords(self) -> dict[str, Any]:
        """The keywords that make the model."""
        used = {*self.kind.defaults, "seed"} - self.ignored()
        values = {name: self.value(name) for name in self.kind.keywords if name in used}
        if self.kind.by_gradient:  # The exact end is for `mlcore.train` to be told.
            values["epochs"] = max(1, ceil(self.epochs))
            values |= {"batch_size": self.batch_size or None} if "batch_size" in values else {}
        return values | ({"class_weight": "balanced"} if self.balanced else {})

    def make_model(self) -> Any:
        return self.kind.model(**self.keywords())

    def for_data(self) -> Self:
        """Only the settings that shape the rows, with the rest at their defaults."""
        ignored = self.ignored()
        used = {name: getattr(self, name) for name in DATA_NAMES if name not in ignored}
        if self.data not in DATA:
            used["learnt_features"] = self.sees_learnt
        return type(self)(**used)

    @property
    def sees_learnt(self) -> bool:
        """Whether the model gets pictures' learnt features. One with filters needs the pixels."""
        return self.learnt_features and not self.kind.images_only

    def split(self) -> Self:
        """Only the settings that decide which rows are held out."""
        preparation = [*TABLE_PREPARATION, "augment", "learnt_features"]
        return self.for_data().but(**{name: getattr(Settings, name) for name in preparation})

    def recommended(self, m: int, optimizer: str | None = None) -> Self:
        """With the model's own choice of how to train on m rows, or that for a named optimiser."""
        if not issubclass(model := self.kind.model, mlcore.Classifier):
            return self
        plan = model(optimizer=optimizer).plan(m)
        rate = Settings.learning_rate if plan.optimizer == "lbfgs" else plan.learning_rate
        return self.but(
            optimizer=plan.optimizer,
            learning_rate=rate,
            decay=plan.decay,
            epochs=min(plan.epochs, Settings.epochs),
            batch_size=model.batch_size or 0,
            passes=1,
        )

    def as_text(self) -> dict[str, str]:
        """Every setting as text, for a file. `changed` gives the fewer that a link needs."""
        return {name: write(self.value(name)) for name in self.offered}

    def changed(self) -> dict[str, str]:
        usual = Settings(model=self.model).as_text() | {"model": Settings.model}
        return {name: text for name, text in self.as_text().items() if text != usual[name]}

    @classmethod
    def from_text(cls, texts: Mapping[str, str]) -> Self:
        offered = _offered(choice(options.MODEL.title, texts.get("model", cls.model), MODELS))
        return cls().but(
            **{n: setting.read(texts[n]) for n, setting in offered.items() if n in texts}
        )


def every_name() -> set[str]:
    """The names that a link may hold, whatever its model."""
    return {name for model in MODELS for name in _offered(model)}


def _own(model: str) -> dict[str, Setting]:
    """Those of a model's settings that are no field of `Settings`."""
    shared = GRADIENT if MODELS[model].by_gradient else {}
    return {s.keyword: s for s in MODELS[model].settings if s.keyword not in shared}


def _offered(model: str) -> dict[str, Setting]:
    if not MODELS[model].by_gradient:
        return COMMON | _own(model)
    return {n: s for n, s in COMMON.items() if s is not options.LAST_STEP} | GRADIENT | _own(model)
