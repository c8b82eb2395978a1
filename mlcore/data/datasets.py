"""The data that ships with the project: the course's digits, MNIST and four tables."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, get_args

import numpy as np

from mlcore.arrays import Array, Rows, pieces
from mlcore.data.columns import as_text, by_name, finder, positions
from mlcore.data.images import PIXELS, shrink
from mlcore.refusal import Refusal, choice
from mlcore.text.messages import Messages, encode

_HERE = Path(__file__).parents[1]
# An installed copy carries the assets inside the package; a checkout has them beside it.
ASSETS = _HERE / "assets" if (_HERE / "assets").is_dir() else _HERE.parent / "assets"
DIGIT_NAMES = tuple("0123456789")
PIXEL_NAMES = tuple(f"pixel {i}" for i in range(PIXELS))
PENGUIN_SPECIES = ("Adelie", "Chinstrap", "Gentoo")
PENGUIN_TEXTS = {"island": ("Biscoe", "Dream", "Torgersen"), "sex": ("female", "male")}
Holds = Literal["table", "text", "images", "digits", "pictures", "doodles"]
PICTURED = ("pictures", "doodles")
BY_ROW = ("X", "y", "groups", "pictures", "row_numbers")  # The fields with a value for each row.
MISSING_CODES = "missing_codes"  # In the notes: by column, the number that stands for "unknown".


@dataclass(frozen=True, eq=False)
class Dataset:
    """Examples X (m × n) and their classes y, as positions in `class_names`.

    NaN marks a missing value. A text feature is stored as positions in `categories[its name]`.
    Where those are `Messages`, it is free text, whose words count, and the data `holds` "text".
    Other rows are a "table"'s, 20 × 20 "images", or such images of the "digits" 0 to 9.
    A row of "pictures" or "doodles" is as mlcore/pictures/rows.py describes, and `pictures` may
    then hold the bytes of a small picture file for each row, to show it by.
    Rows with the same number in `groups`, such as copies of one row, belong on the same side of any
    split. `notes` is any JSON for a `Pipeline` to keep, such as how the data's file was written.
    `row_numbers` says where each row stood in its file, as a spreadsheet counts.
    """

    X: Array = field(repr=False)
    y: Array = field(repr=False)
    class_names: tuple[str, ...]
    feature_names: tuple[str, ...] = field(repr=False)
    categories: Mapping[str, tuple[str, ...]] = field(default_factory=dict, repr=False)
    holds: Holds = "table"
    groups: Array | None = field(default=None, repr=False)
    notes: Mapping[str, Any] = field(default_factory=dict, repr=False)
    pictures: Array | None = field(default=None, repr=False)
    row_numbers: Array | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        choice("holds", self.holds, get_args(Holds))
        if self.holds in ("table", "text"):
            object.__setattr__(self, "holds", "text" if self.messages else "table")

    @property
    def messages(self) -> tuple[str, ...]:
        """The names of the columns of free text."""
        return message_columns(self.feature_names, self.categories)

    def values(self, name: str) -> Array:
        """One column as people would write it: numbers, or texts with "" for a missing one."""
        column = self.X[:, self.feature_names.index(name)]
        if name not in self.categories:
            return column
        return np.array([*self.categories[name], ""], object)[
            np.nan_to_num(column, nan=-1).astype(int)
        ]

    @property
    def images(self) -> bool:
        """Whether each row is just the 400 pixels of a grey image."""
        return self.holds in ("images", "digits")

    @property
    def pictured(self) -> bool:
        """Whether the rows describe photos or doodles."""
        return self.holds in PICTURED

    @property
    def visual(self) -> bool:
        """Whether an example is something to look at, so that no one column means much."""
        return self.images or self.pictured

    def take(self, rows: Rows) -> "Dataset":
        """The same data set with only these rows."""
        by_row = {name: getattr(self, name) for name in BY_ROW}
        return replace(self, **{name: a[rows] for name, a in by_row.items() if a is not None})

    def number(self, row: int, place: int | None = None) -> int:
        """What people call a row: its number in its file, or else its place counted from 1.

        `place` is where it stood in the whole data set, if this is only a part.
        """
        if self.row_numbers is not None:
            return int(self.row_numbers[row])
        return int(row if place is None else place) + 1

    def select(self, columns: Sequence[int | str]) -> "Dataset":
        """The same data set with only these features, by their positions or their names."""
        known = self.feature_names
        for name in (j for j in columns if isinstance(j, str) and finder(known)(j) is None):
            choice("A feature", name, known)
        places = [positions([j], known)[0] if isinstance(j, str) else j for j in columns]
        if not all(0 <= place < len(known) for place in places):
            raise Refusal(f"This data has features 0 to {len(self.feature_names) - 1} only.")
        names = tuple(known[place] for place in places)
        texts = {name: values for name, values in self.categories.items() if name in names}
        X = self.X[:, places]
        return replace(self, X=X, feature_names=names, categories=texts, holds="table")


def message_columns(names: Sequence[str], categories: Mapping[str, Any]) -> tuple[str, ...]:
    found = {name for name, texts in categories.items() if isinstance(texts, Messages)}
    return tuple(name for name in names if name in found) if found else ()


def table_set(
    table: Any, labels: Iterable[Any], class_names: Sequence[str] | None = None
) -> Dataset:
    """A DataFrame or a dict of columns, and each row's class. A column with text is categories."""
    if not hasattr(table, "keys"):
        raise Refusal("Give the columns by name, as a DataFrame or a dict.")
    names, categories = tuple(map(str, table.keys())), {}
    for name, key in zip(names, table.keys(), strict=True):
        if any(isinstance(value, str) for value in np.ravel(table[key])):
            categories[name] = tuple(sorted(set(map(as_text, table[key])) - {""}))
    X, given = by_name(table, names, categories), list(map(as_text, labels))
    if len(given) != len(X) or not all(given):
        raise Refusal(f"Each of the {len(X):,} rows needs one label, with none missing.")
    return Dataset(X, *_numbered(given, class_names), names, categories)


def _numbered(labels: list[str], names: Sequence[str] | None) -> tuple[Array, tuple[str, ...]]:
    """Each label's position among the classes, and the classes. By default they are sorted."""
    classes = tuple(names or sorted(set(labels)))
    place = {label: classes.index(choice("A label", label, classes)) for label in set(labels)}
    return np.array([place[label] for label in labels], np.intp), classes


def text_set(
    messages: Iterable[str],
    labels: Iterable[Any],
    class_names: Sequence[str] | None = None,
    name: str = "message",
) -> Dataset:
    """Messages and the names of their classes, as a data set with one column of that `name`."""
    (codes, texts), given = encode(messages), [str(label) for label in labels]
    if len(given) != len(codes):
        raise Refusal(f"There are {len(codes):,} messages, but {len(given):,} labels.")
    return Dataset(codes[:, None], *_numbered(given, class_names), (name,), {name: texts})


def digit_set(X: Array, y: Array) -> Dataset:
    """Rows of 400 pixels and their digits 0 to 9, as a data set."""
    return Dataset(X, y.astype(np.intp), DIGIT_NAMES, PIXEL_NAMES, holds="digits")


def load_digits() -> Dataset:
    """The course's 5,000 digits: MNIST's first 500 of each, in order, shrunk to 20 × 20."""
    with np.load(ASSETS / "data/mnist.npz") as mnist:
        images, labels = mnist["train_head"], mnist["train_labels"]
    rows = np.concatenate([np.flatnonzero(labels == digit)[:500] for digit in range(10)])
    return digit_set(_shrunk(images[rows], np.float64), labels[rows])


def mnist_images(split: str = "train") -> tuple[Array, Array]:
    """MNIST as published: 28 × 28 upright images from 0 to 255, and their digits."""
    if split not in ("train", "test"):
        raise Refusal(f'The MNIST split is "train" or "test", not {split!r}.')
    parts = ["train_head", "train_rest"] if split == "train" else ["test"]
    with np.load(ASSETS / "data/mnist.npz") as mnist:
        return np.concatenate([mnist[part] for part in parts]), mnist[f"{split}_labels"]


def load_mnist(split: str = "train") -> Dataset:
    """MNIST's 60,000 "train" or 10,000 "test" digits in the course's form, as float32."""
    images, labels = mnist_images(split)
    return digit_set(_shrunk(images, np.float32), labels)


def _shrunk(images: Array, dtype: type) -> Array:
    X: Array = np.empty((len(images), PIXELS), dtype)
    for piece in pieces(len(images), 100):  # Small pieces stay in the processor's cache.
        X[piece] = shrink(images[piece] / 255)
    return X


def load_iris() -> Dataset:
    """Fisher's 150 flowers, with rows 35 and 38 as in his paper."""
    return _table("iris", ("setosa", "versicolor", "virginica"))


def load_breast_cancer() -> Dataset:
    """569 breast lumps from Wisconsin, each with 30 measurements of its cells' nuclei."""
    return _table("breast-cancer", ("malignant", "benign"))


def load_wine() -> Dataset:
    """178 Italian wines from three cultivars of grape, each with 13 chemical measurements."""
    return _table("wine", ("cultivar 1", "cultivar 2", "cultivar 3"))


def load_penguins() -> Dataset:
    """344 penguins of the Palmer Archipelago. Island and sex are text, and 11 rows have gaps."""
    return replace(_table("penguins", PENGUIN_SPECIES), categories=dict(PENGUIN_TEXTS))


def _table(name: str, class_names: tuple[str, ...]) -> Dataset:
    """A file of numbers under a line of names, with the class last."""
    header, *lines = (ASSETS / f"data/{name}.csv").read_text(encoding="utf-8").splitlines()
    table, names = np.loadtxt(lines, delimiter=","), tuple(header.split(","))
    return Dataset(table[:, :-1], table[:, -1].astype(np.intp), class_names, names[:-1])
