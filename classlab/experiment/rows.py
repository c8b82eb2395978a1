"""From settings to rows: load the data, split it, and prepare it from the training rows alone."""

from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from math import comb
from typing import Any, NamedTuple

import numpy as np

import mlcore
from classlab import catalog
from classlab.experiment.room import check_room
from classlab.experiment.settings import Settings
from classlab.runtime import aside
from classlab.runtime.caches import Made
from classlab.tables.wording import count
from classlab.workspace.items import Workspace
from mlcore import handwriting, iris_lesson
from mlcore.arrays import Array, Rows, bytes_of, is_sparse
from mlcore.data.copies import group_copies, originals
from mlcore.data.one_hot import OneHot
from mlcore.data.toys import SHAPES
from mlcore.handwriting.augment import MOST_GENERATED
from mlcore.pictures import rows as picture_rows

SPARSE_COST = 20  # Dense cells that take about as long as one cell of a sparse table.
PREPARED_BYTES = 200_000_000  # A dozen splits of the digits. Widened MNIST is kept besides.
FEW_CELLS = 2_000_000  # As the handwritten digits have. Preparing more takes seconds.

_toys: Made[mlcore.Dataset] = Made(PREPARED_BYTES // 20)
_prepared: Made["Experiment"] = Made(PREPARED_BYTES)
grouped = lru_cache(4)(group_copies)


def load(settings: Settings, workspace: Workspace) -> mlcore.Dataset:
    """All the rows and columns of the settings' data set."""
    if settings.data in SHAPES:
        toy = settings.data, settings.size, settings.noise, settings.seed
        return _toys.get(toy, partial(mlcore.make_toy, *toy))
    if settings.data in catalog.DATA:
        return catalog.built_in(settings.data)
    return workspace.dataset(settings.data)


def kept_rows(data: mlcore.Dataset, settings: Settings) -> Array:
    """The places of the rows that every page uses: all of them, unless a class is made rare."""
    if "rare_class" in settings.ignored():
        return np.arange(len(data.y))
    return _rare(data, settings.rare_class, settings.rare_percent / 100, settings.seed)


@lru_cache(1)
def _rare(data: mlcore.Dataset, rare: int, share: float, seed: int) -> Array:
    return mlcore.make_rare(data.y, rare, share, seed)


class Workload(NamedTuple):
    """What a model's time is estimated from: m rows of n features and K classes."""

    m: int
    n: int
    K: int
    flags: int = 0  # The categories, where there are so many that the rows are sparse.


@dataclass(frozen=True, eq=False)
class Experiment:
    """A split of some data, and its rows as the model takes them."""

    train: mlcore.Dataset
    held: mlcore.Dataset
    features: mlcore.Features | None
    X: Array  # The rows to fit, which with `augment` are more than the training rows.
    y: Array
    X_train: Array
    X_held: Array
    origins: Array  # Each judged row's place among the rows that were split.

    @property
    def judged(self) -> tuple[mlcore.Dataset, Array]:
        """The held-out rows, or the training rows if there are none: as given, and as prepared."""
        return (self.held, self.X_held) if len(self.held.y) else (self.train, self.X_train)

    @cached_property
    def distinct(self) -> Array:
        """The judged rows that a test or an interval counts: one of each set of copies."""
        return np.unique(originals(self.judged[0]))

    def number(self, row: int) -> int:
        """What people call one of the judged rows."""
        return self.judged[0].number(row, self.origins[row])

    @property
    def judged_on(self) -> str:
        return count(len(self.judged[0].y), "held-out row" if len(self.held.y) else "training row")

    def workload(self, settings: Container[str]) -> Workload:
        """The size of these rows, for a model with these settings.

        Sparse rows count as narrower, but not for hidden layers, whose every weight takes time.
        """
        X: Any = self.X
        m, n = X.shape
        width = min(n, max(n // 10, SPARSE_COST * X.nnz // m)) if is_sparse(X) else n
        width = n if "hidden" in settings else width
        one_hot = self.features.step(OneHot) if self.features and is_sparse(X) else None
        return Workload(m, width, len(self.train.class_names), len(one_hot.flags) if one_hot else 0)

    @property
    def baseline(self) -> float:
        """The accuracy on the judged rows of always answering the commonest training class."""
        return mlcore.baseline_accuracy(self.train.y, self.judged[0].y)

    def check_room(self, model: mlcore.Model) -> None:
        """Refuse a model that cannot train beside the data, its two sides and the prepared rows."""
        sides = bytes_of(self.train.X) + bytes_of(self.held.X)
        prepared = bytes_of(self.X) + bytes_of(self.X_held)
        model.check_room(self.X, len(self.train.class_names), 2 * sides + prepared)

    def pipeline(self, model: Any) -> mlcore.Pipeline:
        data = self.train
        return mlcore.Pipeline(self.features, model, data.class_names, {**data.notes}, data.holds)


def between(data: mlcore.Dataset, inner: Rows, outer: Rows, settings: Settings) -> Experiment:
    """The experiment that trains on the `inner` rows and is judged on the `outer` ones."""
    train, held = data.take(inner), data.take(outer)
    origins = np.arange(len(data.y))[outer if len(held.y) else inner]
    if train.images:
        widen = settings.augment and train.holds == "digits"
        X, y = handwriting.widen(train.X, train.y, settings.seed) if widen else (train.X, train.y)
        return Experiment(train, held, None, X, y, train.X, held.X, origins)
    features = mlcore.Features(
        settings.standardize,
        settings.degree,
        settings.fill,
        settings.tame,
        settings.sees_learnt,
    )
    check_room(len(train.y) + len(held.y), data, features.fit(train))
    X = features.transform(train)
    X_held = features.transform(held) if len(held.y) else X[:0]
    return Experiment(train, held, features, X, train.y, X, X_held, origins)


def prepare(settings: Settings, workspace: Workspace) -> Experiment:
    """`split_and_prepare` for the settings' own data. Everyone shares the latest."""
    key, holder = (load(settings, workspace), settings.for_data()), workspace.holder
    return _prepared.get(key, partial(_prepare_for, holder, *key), holder)


def _prepare_for(holder: str, data: mlcore.Dataset, settings: Settings) -> Experiment:
    call = split_and_prepare, data, settings
    if settings.augment and data.holds == "digits":  # MNIST widens to 220 MB, for workers to read.
        return aside.in_worker(holder, *call, quick=data.X.size <= FEW_CELLS)
    cells = len(data.y) * comb(data.X.shape[1] + settings.degree, settings.degree)
    if data.holds == "table" and cells > FEW_CELLS:
        return aside.unless_alone(holder, *call)
    return split_and_prepare(data, settings)


def split_and_prepare(data: mlcore.Dataset, settings: Settings) -> Experiment:
    """Hold some rows out and prepare both sides: for the page, the command and the script."""
    settings = settings.for_data()
    if settings.data == "mnist":
        return between(data, *_kept_of(catalog.MNIST_PARTS, data, settings), settings)
    if settings.group_copies and "group_copies" not in settings.ignored():
        data = grouped(data)  # On all columns, since fewer of them coincide more.
    if settings.columns and data.holds == "table":
        data = data.select(settings.columns)
    if settings.iris_lesson:
        sides = iris_lesson.TRAINING_ROWS, iris_lesson.HELD_OUT_ROWS
        return between(data, *_kept_of(sides, data, settings), settings)
    kept = kept_rows(data, settings)
    groups = None if data.groups is None else data.groups[kept]
    inner, outer = mlcore.split(data.y[kept], settings.held_out, settings.seed, groups)
    return between(data, kept[inner], kept[outer], settings)


def _kept_of(
    sides: tuple[Rows, Rows], data: mlcore.Dataset, settings: Settings
) -> tuple[Rows, Rows]:
    """A published split, without the rows that a rare class loses."""
    if len(kept := kept_rows(data, settings)) == len(data.y):
        return sides
    inner, outer = (np.arange(len(data.y))[side] for side in sides)
    return inner[np.isin(inner, kept)], outer[np.isin(outer, kept)]


def training_shape(settings: Settings, workspace: Workspace) -> Workload:
    """About how many rows, features and classes the model is given. No image is copied for it."""
    data = load(settings, workspace)
    if data.pictured:
        n = len(picture_rows.columns(data.holds, settings.sees_learnt))
        return Workload(training_rows(data, settings), n, len(data.class_names))
    if not data.images:
        return prepare(settings, workspace).workload(settings.kind.defaults)
    m = training_rows(data, settings)
    if settings.augment and data.holds == "digits":
        m += m + min(m, MOST_GENERATED)
    return Workload(m, data.X.shape[1], len(data.class_names))


def training_rows(data: mlcore.Dataset, settings: Settings) -> int:
    """About how many rows the split leaves for training."""
    kept = kept_rows(data, settings)
    if settings.data == "mnist":
        return int(np.sum(kept < catalog.MNIST_TRAINING_ROWS))
    return max(1, round(len(kept) * (1 - settings.held_out)))


def start(settings: Settings) -> Array | None:
    """The Iris lesson's starting weights, where they were asked for and fit the model."""
    fits = settings.model in ("softmax", "one-vs-all") and settings.degree == 1
    return (
        iris_lesson.START
        if settings.for_data().iris_lesson and fits and not settings.columns
        else None
    )


def sample(m: int, most: float) -> Rows:
    """Up to `most` of m rows: all of them, or the same random ones every time."""
    return (
        slice(None) if m <= most else np.random.default_rng(0).choice(m, int(most), replace=False)
    )
