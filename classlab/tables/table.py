"""A file's columns, as every reader delivers them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from classlab.tables.units import is_unit, standard
from mlcore import Dataset
from mlcore.arrays import Array
from mlcore.data import letter_case
from mlcore.data.columns import as_text, loosely
from mlcore.data.wild_cells import CODES, tame_range

# In a column of text, "None" and "-" are values like any other.
FAILED_FORMULAS = ("#N/A", "#NV", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!")
UNKNOWNS = ("", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "\\N")
BLANKS = UNKNOWNS + FAILED_FORMULAS
# Canvas writes EX for excused, and other gradebooks M for missing work.
ABSENT = re.compile(
    r"(?i) *(abs|absente?|ausente|ill|sick|exempt|excused|krank|fehlt|(?-i:EX|M))\.? *"
)
SIGNED_GRADE, TOP_GRADE = re.compile(r" *\d\d?[-+] *"), 20  # Such as 2-, which is no debt.
WHOLE = re.compile(r"[+-]?\d{1,15}([.,]0{1,2}|\.0{4,}|([.,]\d+)?[eE][+-]\d\d)|\+\d")


@dataclass(eq=False)
class Column:
    """One column of a file, both as typed and as numbers."""

    name: str
    numbers: Array  # NaN where a cell is missing or is no number.
    cells: Any = None  # The text as typed, as an Arrow array, unless the file held only numbers.
    words: Any = ()  # The cells that are neither a number nor missing.
    nominal: bool = False  # The file declares these to be categories, even if they are numbers.
    aside: str = ""  # Why it is no feature, where the file itself says so.
    mark: str = "."  # The decimal mark with which the likes of 1.234 were read.
    units: tuple[str, ...] = ()  # Those written in the cells, or in a row below the name.
    in_shares: bool = False  # Whether its cells had a % sign, so that 90% was read as 0.9.
    date_order: str = ""  # Where the cells are dates, and `numbers` are their days.
    clock: bool = False  # Whether the cells are times such as 08:15, and `numbers` their hours.
    limits: tuple[str, ...] = ()  # Cells such as "<0.5", which were read as their limit.
    literal: bool = False  # Whether "NA" and "?" are values like any other.

    @property
    def form(self) -> str:
        """What the numbers stand for: a "date", a "time", or "" for themselves."""
        return "date" if self.date_order else "time" * self.clock

    @cached_property
    def present(self) -> Array:
        missing = np.isnan(self.numbers)
        return self.numbers[~missing] if missing.any() else self.numbers

    @cached_property
    def distinct_numbers(self) -> Array:
        return np.unique(self.present)

    @cached_property
    def whole(self) -> bool:
        return all((part == part.round()).all() for part in (self.present[:100], self.present))

    @cached_property
    def tame_range(self) -> tuple[float, float]:
        """The limits beyond which a cell is wild."""
        return tame_range(self.present)

    @cached_property
    def extent(self) -> tuple[float, float]:
        """The lowest and the highest number, or two zeros."""
        present = self.present if len(self.present) else np.zeros(1)
        return float(present.min()), float(present.max())

    @cached_property
    def wild_rows(self) -> Array:
        low, high = self.tame_range
        if low <= self.extent[0] and self.extent[1] <= high:
            return np.empty(0, int)
        return np.flatnonzero((self.numbers < low) | (self.numbers > high))

    @cached_property
    def missing_code(self) -> float | None:
        """A wild number such as -999 that fills so many cells that it must mean "unknown"."""
        if not len(wild := self.numbers[self.wild_rows]):
            return None
        common = (code for code in CODES if np.sum(wild == code) > max(4, len(self.present) / 40))
        return next(common, None)

    def without(self, code: float | None) -> Array:
        """The numbers, with a code for "unknown" as missing."""
        return (
            self.numbers if code is None else np.where(self.numbers == code, np.nan, self.numbers)
        )

    @property
    def numeric(self) -> bool:
        """Whether these are numbers, with at most a few stray words."""
        return not self.nominal and (not len(self.words) or self._few_words)

    @cached_property
    def _few_words(self) -> bool:
        if not len(self.present):
            return False
        share = len(self.words) / (len(self.words) + len(self.present))
        words = self.words[:1000].unique().to_pylist()
        if self.extent[1] <= TOP_GRADE and all(map(SIGNED_GRADE.fullmatch, words)):
            return share <= 0.01
        if self.whole and len(self.distinct_numbers) <= 10:  # Such as 0, 1, 2 and "3+".
            is_scale = len(self.distinct_numbers) > 2
            excused = is_scale and all(map(ABSENT.fullmatch, words))
            one_offs = is_scale and len(words) == len(self.words) and all(map(str.isalpha, words))
            return share <= (0.5 if excused else 0.05 if one_offs else 0.01)
        return share <= 0.1 or (share <= 0.5 and len(self.words.unique()) <= 3)

    @property
    def mixed_units(self) -> list[str]:
        """The units in the cells, if there are several, as with "2 kg" and "800 g"."""
        units = {standard(unit): unit for unit in self.units if is_unit(unit)}
        return list(units.values()) if len(units) > 1 else []

    @cached_property
    def variety(self) -> int:
        """About how many different values there are. Of measurements, only the first count."""
        if self.numeric and not self.whole and (first := len(np.unique(self.present[:500]))) > 2:
            return first
        if not self.numeric and len(self.present) + len(self.words) < len(self.numbers):
            return len(self.counts.keys() - {""})  # Among categories, "-" is one of them.
        return len(self.distinct_numbers) + (len(self.words.unique()) if len(self.words) else 0)

    @property
    def is_tick(self) -> bool:
        """Whether each cell is one and the same value or is empty, as for a box to be ticked."""
        if self.variety != 1:
            return False
        return len(self.present) < len(self.numbers) if self.numeric else self.counts[""] > 0

    @cached_property
    def spellings(self) -> tuple[Array, list[str]]:
        """Each row's position in a list of texts, where "" stands for a missing value."""
        if self.cells is None:
            values, codes = np.unique(self.numbers, return_inverse=True)
            return codes, [as_text(value + 0.0) for value in values.tolist()]
        encoded = self.cells.combine_chunks().dictionary_encode()
        texts = [_spelt(text) for text in encoded.dictionary.to_pylist()]
        blanks = () if self.literal else set(BLANKS) - ({"NA"} if _are_codes(texts) else set())
        return encoded.indices.to_numpy(), ["" if text in blanks else text for text in texts]

    def texts(self, most: int | None = None) -> list[str]:
        """The cells as typed, or the first few."""
        if self.cells is None:
            return [as_text(value) for value in self.numbers[:most].tolist()]
        return self.cells[:most].to_pylist()

    @cached_property
    def counts(self) -> Counter[str]:
        """How many rows have each of the spellings."""
        codes, texts = self.spellings
        counts: Counter[str] = Counter()
        for text, count in zip(texts, np.bincount(codes).tolist(), strict=True):
            counts[text] += count
        return counts

    @cached_property
    def case_matters(self) -> bool:
        return self.cells is not None and letter_case.matters(self.counts)

    def categories(self, merge: bool | None = None) -> tuple[Array, tuple[str, ...], list[str]]:
        """Each row's code (NaN where missing), the sorted categories, and the spellings merged.

        With `merge`, texts that differ only in letter case take their commonest spelling.
        None leaves that to the texts themselves.
        """
        merge = not self.case_matters if merge is None else merge
        return self._merged_categories if merge else self._categories(as_text)

    @cached_property
    def _merged_categories(self) -> tuple[Array, tuple[str, ...], list[str]]:
        return self._categories(loosely)

    def _categories(self, key: Callable[[str], str]) -> tuple[Array, tuple[str, ...], list[str]]:
        (codes, texts), counts = self.spellings, self.counts
        usual: dict[str, str] = {}
        for text, _ in counts.most_common():
            usual.setdefault(key(text), text)
        names = sorted(set(usual.values()) - {""}, key=_in_order)
        place = {name: float(code) for code, name in enumerate(names)}
        recoded = np.array([place.get(usual[key(text)], np.nan) for text in texts])
        return recoded[codes], tuple(names), [text for text in counts if usual[key(text)] != text]


@dataclass(eq=False)
class Table:
    """A file's columns, with what the reader found out about them."""

    columns: list[Column]
    notes: list[str] = field(default_factory=list)  # What the reader skipped or assumed.
    header: bool | None = None  # Whether a row gave the names. None for arrays, which have none.
    label: str | None = None  # Where the file itself says which it is.
    parts: tuple[str, ...] = ()  # The file's sheets or matrices, and the one that was read.
    part: str | None = None
    encoding: str | None = None  # Where it is an old one, which can only be guessed.
    saved: Dataset | None = None  # Where the file is a data set in our own format.
    sparse: bool = False  # Whether the file leaves out a column that is 0 in every row.
    mark: str = ""  # The decimal mark, where some of the numbers leave no doubt about it.
    separator: str = ""  # What stands between the cells, in a text file.
    places: Array | None = None  # Each row's number in a text file or a sheet, counted from 1.
    footer: dict[int, list[str]] = field(default_factory=dict)  # Totals and remarks, by row.

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def rows(self) -> int:
        return len(self.columns[0].numbers)

    @property
    def row_numbers(self) -> Array:
        """Each row's number as a spreadsheet shows it, which counts names and empty rows too."""
        return np.arange(1, self.rows + 1) if self.places is None else self.places

    def __getitem__(self, name: str) -> Column:
        return self._by_name[name]

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}


def unique_names(names: Iterable[str]) -> list[str]:
    """A column without a name is "column 3", counted from 0, and a second "x" is "x (2)"."""
    taken: dict[str, None] = {}
    repeats: Counter[str] = Counter()
    for place, typed in enumerate(names):
        name = first = as_text(typed) or f"column {place}"
        while name in taken:
            repeats[first] += 1
            name = f"{first} ({repeats[first] + 1})"
        taken[name] = None
    return list(taken)


def is_unnamed(name: str) -> bool:
    return bool(re.fullmatch(r"column \d+", name))


def without_count(name: str) -> str:
    """The name as typed, if `unique_names` has numbered it."""
    return re.sub(r" \(\d\d?\)$", "", name)


def _spelt(cell: str) -> str:
    """A cell as a category: 3.0 is "3", as a spreadsheet would show it."""
    text = as_text(cell)
    if WHOLE.fullmatch(text):
        return as_text(float(text.replace(",", ".")))
    return text


def _are_codes(texts: list[str]) -> bool:
    """Beside the likes of EU and APAC, NA is North America or Namibia, and no missing value."""
    others = set(texts) - {*BLANKS, "YES", "TRUE", "FALSE", "MALE", "FEMALE"}
    return len(others) > 1 and all(re.fullmatch("[A-Z]{2,5}", text) for text in others)


def _in_order(text: str) -> tuple[float, str, str]:
    plain = text if re.search(r",\d{3}", text) else text.replace(",", ".")
    number = float(plain) if re.fullmatch(r"-?\d+(\.\d+)?", plain) else np.inf
    return number, text.casefold(), text
