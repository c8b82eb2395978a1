"""The one value that describes a run. Controls, links, saved runs and scripts are views of it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from math import ceil
from typing import Any, Self

import mlcore
from classlab.catalog import DATA, MODELS, OPTIMIZERS
from mlcore.activations import ACTIVATIONS
from mlcore.data.steps import FILLS
from mlcore.data.toys import SHAPES
from mlcore.losses import LOSSES
from mlcore.refusal import Refusal, choice

TITLES = {
    "data": "Data",
    "size": "Points",
    "noise": "Noise",
    "columns": "Features",
    "standardize": "Standardise",
    "fill": "Fill gaps with",
    "degree": "Polynomial degree",
    "held_out": "Held-out share",
    "group_copies": "Keep copies of a row together",
    "iris_lesson": "The lesson's split and start",
    "augment": "Extra distortions and styles",
    "seed": "Seed",
    "model": "Model",
    "hidden": "Hidden layers",
    "activation": "Activation",
    "outputs": "Outputs",
    "optimizer": "Optimiser",
    "lam": "λ",
    "learning_rate": "Learning rate",
    "decay": "Rate decay",
    "epochs": "Epochs",
    "batch_size": "Batch size",
    "passes": "Passes per epoch",
}
DATA_NAMES = list(TITLES)[: list(TITLES).index("model")]
CHOICES: dict[str, Any] = {
    "fill": FILLS,
    "model": MODELS,
    "activation": ACTIVATIONS,
    "outputs": LOSSES,
    "optimizer": OPTIMIZERS,
}
RANGES: dict[str, tuple[float, float]] = {
    "size": (20, 2000),
    "noise": (0.0, 1.0),
    "degree": (1, 12),
    "held_out": (0.0, 0.9),
    "seed": (0, 999_999),
    "lam": (0.0, 1e6),
    "learning_rate": (1e-8, 1e4),
    "decay": (0.0, 1.0),
    "epochs": (0, 5000),
    "batch_size": (0, 1_000_000),
    "passes": (1, 1000),
}
MOST_LAYERS, MOST_UNITS = 6, 1024


@dataclass(frozen=True)
class Settings:
    data: str = "digits"  # A name in catalog.DATA, or the id of a data set in the workspace.
    size: int = 300
    noise: float = 0.2
    columns: tuple[int, ...] = ()  # Train on only these features; () is all of them.
    standardize: bool = True
    fill: str = "median"
    degree: int = 1
    held_out: float = 0.2
    group_copies: bool = True
    iris_lesson: bool = False
    augment: bool = False
    seed: int = 0

    model: str = "one-vs-all"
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

    def __post_init__(self) -> None:
        for name, options in CHOICES.items():
            choice(TITLES[name], getattr(self, name), options)
        for name, (low, high) in RANGES.items():
            if not low <= getattr(self, name) <= high:
                raise Refusal(f"{TITLES[name]} must be from {low:,g} to {high:,.10g}.")
        if len(self.hidden) > MOST_LAYERS or not all(1 <= n <= MOST_UNITS for n in self.hidden):
            raise Refusal(f"Use up to {MOST_LAYERS} hidden layers, of 1 to {MOST_UNITS} units.")

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def same_apart_from(self, other: Self, *names: str) -> bool:
        return self.but(**{name: getattr(other, name) for name in names}) == other

    def ignored(self) -> set[str]:
        """The settings that this choice of data, model and optimiser makes no use of."""
        unused = {"hidden", "activation", "outputs"} - set(MODELS[self.model].keywords)
        if self.optimizer == "lbfgs":
            unused |= {"learning_rate", "decay", "batch_size", "passes"}
        if self.data not in SHAPES:
            unused |= {"size", "noise"}
        if self.data in DATA:  # The built-in data sets have no copies.
            unused |= {"group_copies"}
        if self.data != "iris":
            unused |= {"iris_lesson"}
        if self.data == "mnist" or (self.data == "iris" and self.iris_lesson):
            unused |= {"held_out"}
        return unused

    def keywords(self) -> dict[str, Any]:
        """The keywords that make the model."""
        names = [name for name in MODELS[self.model].keywords if name in TITLES]
        values = {name: getattr(self, name) for name in names if name not in self.ignored()}
        if "batch_size" in values:
            values["batch_size"] = self.batch_size or None
        if "epochs" in values:  # The exact end is for `mlcore.train` to be told.
            values["epochs"] = max(1, ceil(self.epochs))
        return values

    def make_model(self) -> mlcore.Classifier:
        return MODELS[self.model].model(**self.keywords())

    def for_data(self) -> Self:
        """Only the settings that shape the rows, with the rest at their defaults."""
        return type(self)(**{n: getattr(self, n) for n in DATA_NAMES if n not in self.ignored()})

    def split(self) -> Self:
        """Only the settings that decide which rows are held out."""
        preparation = ("columns", "standardize", "fill", "degree", "augment")
        return self.for_data().but(**{name: getattr(Settings, name) for name in preparation})

    def recommended(self, m: int, optimizer: str | None = None) -> Self:
        """With the model's own choice of how to train on m rows, or that for a named optimiser."""
        plan = MODELS[self.model].model(optimizer=optimizer).plan(m)
        return self.but(
            optimizer=plan.optimizer,
            learning_rate=Settings.learning_rate
            if plan.optimizer == "lbfgs"
            else plan.learning_rate,
            decay=plan.decay,
            epochs=min(plan.epochs, Settings.epochs),
            batch_size=MODELS[self.model].model.batch_size or 0,
            passes=1,
        )

    def as_text(self) -> dict[str, str]:
        """Every setting as text, for a file. `changed` gives the fewer that a link needs."""
        return {name: write(getattr(self, name)) for name in TITLES}

    def changed(self) -> dict[str, str]:
        usual = Settings().as_text()
        return {name: text for name, text in self.as_text().items() if text != usual[name]}

    @classmethod
    def from_text(cls, texts: Mapping[str, str]) -> Self:
        return cls(**{f.name: read(f.name, texts[f.name]) for f in fields(cls) if f.name in texts})


def write(value: Any) -> str:
    if isinstance(value, tuple):
        return "-".join(map(str, value))
    if isinstance(value, bool):
        return "on" if value else "off"
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def read(name: str, text: str) -> Any:
    """The value of the setting `name` that `write` spells as `text`."""
    kind = type(getattr(Settings, name))
    try:
        if kind is tuple:
            return tuple(int(word) for word in re.sub(r"(?<=\d)-|,", " ", text).split())
        return {"on": True, "off": False}[text] if kind is bool else kind(text)
    except (ValueError, KeyError):
        like = {tuple: "whole numbers, like 25-50-25", bool: "on or off", int: "a whole number"}
        raise Refusal(f"{TITLES[name]} must be {like.get(kind, 'a number')}.") from None
