"""A run's record, and how it is kept in the workspace."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from math import inf, isclose, log
from secrets import token_hex
from typing import Annotated, Any, Literal, NamedTuple

import msgspec

from classlab import experiment
from classlab.catalog import DATA
from classlab.experiment.measuring import Scope
from classlab.experiment.settings import Settings
from classlab.workspace.cards import Item
from classlab.workspace.items import Workspace
from mlcore.data.datasets import Holds
from mlcore.refusal import Refusal

GLIMPSE_ROWS = 200  # The most rows a side that are scored in mid-epoch.


class Point(NamedTuple):
    """One step's figures. The cost J is the training loss plus the penalty."""

    epoch: float  # Or whatever else the model's steps count.
    seconds: float
    cost: float
    loss: float
    accuracy: float
    held_loss: float | None
    held_accuracy: float | None


# A convex model that ends by itself has reached the "optimum" if it has shown that, and otherwise
# has "stalled". A network has "settled" when its cost stops falling.
Outcome = Literal["running", "finished", "optimum", "settled", "stalled", "stopped", "diverged"]


@dataclass(frozen=True, eq=False)
class Run:
    """One training: its settings, its figures at each step, and how it ended."""

    id: str
    number: Annotated[int, msgspec.Meta(ge=1)]
    created: float
    settings: Settings
    name: str = ""  # The user's own, if any.
    history: Annotated[tuple[Point, ...], msgspec.Meta(min_length=1)] = ()
    outcome: Outcome = "running"
    message: str = ""
    rows: int = 0
    held_rows: int = 0
    features: int = 0
    images: bool = False
    digits: bool = False
    # The most rows a side behind its last figures, if Stop left no time for all.
    sample: Annotated[int, msgspec.Meta(ge=0)] = 0
    baseline: float | None = None  # As `Experiment.baseline`. A version-1 card has none.
    classes: int = 0  # Or 0 where the card does not say.
    text: bool = False
    pictured: Holds | None = None  # "pictures" or "doodles", if that is what its data holds.

    @property
    def holds(self) -> Holds:
        """What its data holds."""
        if self.pictured or self.text:
            return self.pictured or "text"
        return "digits" if self.digits else "images" if self.images else "table"

    @property
    def step_name(self) -> str:
        return self.settings.kind.model.step_name

    @property
    def curve_rows(self) -> int:
        """The most rows a side that a step is scored on. Filters and votes make scoring slow."""
        kind = self.settings.kind
        return 5000 if kind.by_gradient and not kind.images_only else 1000

    def scope(self, step: float, most: float) -> Scope:
        """At most so many rows a side, of those that the model of this step can be scored on."""
        kind = self.settings.kind
        return Scope(min(most, kind.most_scored), most, step if kind.counts_examples else inf)

    def scope_of(self, point: Point) -> Scope:
        """The rows on which one of its points was measured."""
        if self.outcome != "running" and point is self.history[-1]:
            return self.scope(point.epoch, self.sample or inf)
        return self.scope(point.epoch, self.rows_at(point.epoch))

    def rows_at(self, step: float) -> int:
        """The most rows a side that this step is scored on while training goes on."""
        return GLIMPSE_ROWS if step % 1 else self.curve_rows

    @property
    def settings_to_repeat(self) -> Settings:
        """The settings with which Train gives this very run. A stopped one ends where it did."""
        stopped = self.outcome == "stopped"
        return self.settings.until(self.history[-1].epoch) if stopped else self.settings

    @classmethod
    def from_item(cls, item: Item) -> "Run":
        details = msgspec.structs.asdict(msgspec.convert(item.details, Details))
        texts = details.pop("settings")
        silent = "tame" not in texts
        if texts.get("data") not in DATA:  # What a card is silent on was not done to its rows.
            texts = {"group_copies": "off", "tame": "off"} | texts
        settings = Settings.from_text(texts)
        if details["outcome"] == "optimum" and silent:  # Such a run was never checked for one.
            details["outcome"] = "settled"
        start = details["history"][0].loss
        if settings.model == "one-vs-all" and isclose(start, 2 * log(2), rel_tol=1e-5):
            # Only two classes start there, and only on a card that counts their one loss twice.
            details |= {"classes": 2, "history": tuple(map(_halved, details["history"]))}
        return cls(id=item.id, created=item.created, name=item.name, settings=settings, **details)

    def item(self) -> Item:
        values = {name: getattr(self, name) for name in Details.__struct_fields__}
        values["settings"] = self.settings.as_text()
        return Item(self.id, self.name, self.created, values)


def _card_fields() -> Iterator[Any]:
    """A run's fields, without those that every item has, and with its settings as text."""
    for field in fields(Run):
        kind = dict[str, str] if field.name == "settings" else field.type
        if field.name in ("number", "settings", "history", "outcome"):
            yield field.name, kind
        elif field.name not in ("id", "name", "created"):
            yield field.name, kind, field.default


Details = msgspec.defstruct("Details", _card_fields())


def _halved(point: Point) -> Point:
    held_loss = point.held_loss and point.held_loss / 2
    return point._replace(cost=point.cost / 2, loss=point.loss / 2, held_loss=held_loss)


def saved(workspace: Workspace) -> list[Run]:
    """Every run in the workspace, newest first."""
    return workspace.items("runs", Run.from_item)


def continued_id(id: str) -> str:
    """An id for this run made longer. It is new, and its start says which run it was."""
    return f"{id.partition('-')[0]}-{token_hex(4)}"


def followed(id: str | None, ids: Collection[str]) -> str | None:
    """The one of these ids that a link or a tab means by `id`, even after Continue."""
    if id is None or id in ids or not id.startswith("runs/"):
        return id
    return next((now for now in ids if now.partition("-")[0] == id.partition("-")[0]), id)


class Baselines(dict[Settings, float]):
    """The baseline of each split that a run without one was trained on."""


def with_baseline(run: Run, workspace: Workspace) -> Run:
    """The run with its baseline, worked out if its card has none and its data is still there."""
    if run.baseline is not None or not run.history:
        return run
    known, split = workspace.in_memory(Baselines), run.settings.split()
    if split not in known:
        with suppress(Refusal):
            known[split] = experiment.prepare(split, workspace).baseline
    return replace(run, baseline=known.get(split))


def reserve_data(workspace: Workspace, data: str) -> None:
    """Leave a mark beside a workspace's data set, because a run is saved only when it ends."""
    if data in workspace.titles("data"):
        with suppress(OSError):  # Where nothing can be written, nothing can be replaced.
            workspace.store.write(f"{data}.trained", b"")


def data_in_use(workspace: Workspace) -> set[str]:
    """The ids of the data sets on which any dashboard has begun a run."""
    marked = {name.removesuffix(".trained") for name in workspace.store.names("data", ".trained")}
    return marked | {run.settings.data for run in saved(workspace)}


def next_number(workspace: Workspace) -> int:
    """A number that no saved run has, and none that is still training in any dashboard."""
    return workspace.claim_run_number(max((run.number for run in saved(workspace)), default=0))
