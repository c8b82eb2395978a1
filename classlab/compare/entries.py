"""What can be compared, read from the catalog: each model of ours with its twin, and the peers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

import mlcore
from classlab.catalog import MODELS, Kind, Setting, gradient
from classlab.catalog.calls import Call
from classlab.catalog.kinds import ByArea, Twin, write
from classlab.catalog.peers import LAYERS, PEERS, Keywords
from classlab.experiment import waiting
from mlcore.arrays import Array

Side = Literal["ours", "scikit-learn"]


class Maker(NamedTuple):
    """One side of an entry: how its model is made from the knobs and `seed`, and its usual time."""

    call: Twin
    seconds: Callable[[int, int, int], float]
    per_level: float = 0  # As for a `Kind`.


@dataclass(frozen=True)
class Entry:
    """One algorithm, by either side or both. Its knobs are settings that offer `usual` values."""

    id: str
    title: str
    knobs: tuple[Setting, ...] = field(compare=False)
    sides: dict[Side, Maker] = field(compare=False)
    suits: Callable[[mlcore.Dataset], bool] = field(default=lambda data: True, compare=False)
    why_they_differ: str = ""
    by_area: ByArea = "none"

    def choices(self, **values: Any) -> list["Choice"]:
        """A model for each side, with the same values. Other knobs are at their defaults."""
        knobs = tuple((knob.keyword, values.get(knob.keyword, knob.default)) for knob in self.knobs)
        return [Choice(self, side, knobs) for side in self.sides]


class Choice(NamedTuple):
    """One model to fit: a side of an entry, with its knobs set."""

    entry: Entry
    side: Side
    knobs: tuple[tuple[str, Any], ...]

    @classmethod
    def of(cls, id: str, side: Side = "scikit-learn", **values: Any) -> "Choice":
        return entries()[id].choices(**values)[0]._replace(side=side)

    @property
    def pair(self) -> tuple[Entry, tuple[tuple[str, Any], ...]]:
        """What it has in common with its twin, and with no other model."""
        return self.entry, self.knobs

    @property
    def name(self) -> str:
        """The algorithm, with the knobs that were moved. A network's layers are always named."""
        moved = (
            f"{knob.brief} {spell(knob, value)}"
            for knob, (_, value) in zip(self.entry.knobs, self.knobs, strict=True)
            if value != knob.default or (isinstance(value, tuple) and self.entry.id in PEERS)
        )
        return ", ".join([self.entry.title, *moved])

    @property
    def title(self) -> str:
        return f"{self.name} ({self.side})"

    def call(self, X: Array, y: Array, seed: int) -> Call:
        return self.entry.sides[self.side].call(dict(self.knobs, seed=seed), X, y)

    def seconds(self, m: int, n: int, K: int, flags: int = 0) -> float:
        """A laptop's time to fit it, within a factor of 3."""
        maker, value_of = self.entry.sides[self.side], dict(self.knobs).get
        levels = waiting.extra_levels(flags, value_of("max_depth"))
        usual = maker.seconds(m, n, K) + maker.per_level * m * levels
        return usual * waiting.slowdown(self.entry.knobs, value_of)


def spell(knob: Setting, value: Any) -> str:
    return knob.none if value is None else write(value)


def left_out(data: mlcore.Dataset) -> str:
    """Why a model that one would look for with this kind of data is not compared."""
    if data.pictured:
        return (
            "The convolutional network is left out, since it cannot take the same inputs as the "
            "others. You can train it on Train."
        )
    titles = [peer.title for peer in PEERS.values() if not peer.suits(data)]
    return " ".join(f"{title} is left out, since it takes no sparse table." for title in titles)


def entries() -> dict[str, Entry]:
    """Everything in the catalog, by id."""
    ours = {entry.id: entry for id, kind in MODELS.items() for entry in _entries_of(id, kind)}
    return ours | {
        id: Entry(
            id,
            peer.title,
            peer.settings,
            {"scikit-learn": Maker(peer.call, peer.seconds)},
            peer.suits,
            by_area=peer.by_area,
        )
        for id, peer in PEERS.items()
    }


def _entries_of(id: str, kind: Kind) -> Iterator[Entry]:
    def suits(data: mlcore.Dataset) -> bool:
        """Every model gets the same rows, and filters cannot slide over learnt features."""
        return kind.suits(data) and not (kind.images_only and data.pictured)

    pairing = kind.pairing
    for form, (title, keywords) in (pairing.forms or {id: (kind.title, {})}).items():
        fixed = {**pairing.fixed, **keywords}
        knobs, sides = tuple(_knobs(kind, fixed)), _sides(kind, fixed, pairing.slower)
        yield Entry(form, title, knobs, sides, suits, pairing.why_they_differ, kind.by_area)


def _knobs(kind: Kind, fixed: Keywords) -> Iterator[Setting]:
    """The main settings that apply. How it goes downhill is left to the model's own plan."""
    for setting in kind.settings:
        word, wanted = setting.only_with or ("", None)
        applies = setting.keyword not in fixed and fixed.get(word, wanted) == wanted
        if setting.main and applies and setting not in gradient.DESCENT:
            default = getattr(kind.model, setting.keyword) if kind.by_gradient else setting.default
            offered = setting.usual or setting.options or setting.sweep
            if setting in gradient.LAYERS:
                offered = offered or LAYERS
            usual = offered if default in offered else (default, *offered)
            yield replace(setting, default=default, usual=usual)


def _sides(kind: Kind, fixed: Keywords, slower: float) -> dict[Side, Maker]:
    name = kind.model.__name__
    module = "mlcore" if getattr(mlcore, name, None) is kind.model else kind.model.__module__

    def keywords(values: Keywords) -> dict[str, Any]:
        return {word: value for word, value in {**fixed, **values}.items() if word in kind.keywords}

    def ours(values: Keywords, X: Array, y: Array) -> Call:
        return Call(f"{module}.{name}", **keywords(values))

    sides: dict[Side, Maker] = {"ours": Maker(ours, kind.seconds, kind.per_level)}
    if twin := kind.twin:
        sides["scikit-learn"] = Maker(
            lambda values, X, y: twin(kind.model(**keywords(values)).get_params(), X, y),
            lambda m, n, K: slower * kind.seconds(m, n, K),
        )
    return sides


# The Iris lesson's closing table, with the accuracy that it printed for each row.
IRIS_TABLE = {
    Choice.of("bayes"): 0.96,
    Choice.of("tree"): 1.0,
    Choice.of("linear-svm"): 0.9933,
    Choice.of("rbf-svm", gamma="auto"): 0.9867,
    Choice.of("forest"): 1.0,
    Choice.of("mlp", hidden=(3,)): 0.633,
    Choice.of("mlp", hidden=(100,)): 0.98,
    Choice.of("mlp", hidden=(300,)): 0.98,
    Choice.of("mlp", hidden=(25, 50, 25)): 0.98,
}
