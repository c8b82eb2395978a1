"""What the user should know about their rows: copies, a class made rare, and wild values."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

import mlcore
from classlab.experiment.rows import Experiment, grouped, kept_rows
from classlab.experiment.settings import Settings
from mlcore.data.copies import group_copies
from mlcore.data.datasets import BY_ROW
from mlcore.data.wild_cells import tame_range


def copies_note(data: mlcore.Dataset, settings: Settings) -> str:
    """What to tell the user of the copies in this data, if it has any."""
    if "group_copies" in settings.ignored():
        return ""
    if (groups := grouped(data).groups) is None:
        return ""
    count = len(groups) - len(np.unique(groups))
    copies = "is a copy of another row" if count == 1 else "are copies of other rows"
    found = f"{count:,} of the {len(groups):,} rows {copies}."
    if data.groups is not None:
        sentence = f"The rows come in {len(groups) - count:,} groups, which no split divides."
        return sentence if count else ""
    if data.pictured:
        found = f"{count:,} of the {len(groups):,} {data.holds} {'is' if count == 1 else 'are'} "
        found += "the same as another, or nearly."
    elif data.messages and len(data.feature_names) > 1:
        found = (
            f"In {count:,} of the {len(groups):,} rows, a text has the same words as in another "
        )
        found += "row. That counts as a copy, whatever the other columns hold."
    if settings.group_copies:
        return f"{found} Copies stay on one side of every split, so they cannot inflate the score."
    return f"{found} They may fall on both sides of a split, which inflates the held-out score."


def leaked(rows: Experiment, settings: Settings) -> int:
    """How many held-out rows have a copy among the training rows."""
    if settings.group_copies or "group_copies" in settings.ignored():
        return 0
    train, held = rows.train, rows.held
    known = (name for name in BY_ROW if getattr(train, name) is not None)
    joined: Any = {n: np.concatenate([getattr(train, n), getattr(held, n)]) for n in known}
    groups, m = group_copies(replace(train, **joined)).groups, len(train.y)
    return 0 if groups is None else int(np.isin(groups[m:], groups[:m]).sum())


def rarity_note(data: mlcore.Dataset, settings: Settings) -> str:
    """What making a class rare has done to this data, if it was asked for."""
    if "rare_class" in settings.ignored():
        return ""
    kept, k = kept_rows(data, settings), settings.rare_class
    had, has = np.sum(data.y == k), np.sum(data.y[kept] == k)
    name, share = f"“{data.class_names[k]}”", f"{100 * has / len(kept):.3g}% of the data"
    if has == had:
        return f"{name} keeps all its rows, since it has only {had:,}, which is {share}."
    note = f"{name} is made rare: it keeps {has:,} of its {had:,} rows, which is {share}."
    if (has - 0.5) / (len(kept) - 0.5) > settings.rare_percent / 100:
        note += " Fewer would be too few to train on and to judge by."
    return note


def outvoted(settings: Settings, m: int) -> str:
    """What to tell the user if all of the m training rows are every row's neighbours."""
    if "n_neighbors" not in settings.kind.defaults or (k := settings.value("n_neighbors")) < m:
        return ""
    return f"With k = {k:,}, all {m:,} training rows vote every time, so the answer never changes."


@lru_cache(1)
def has_wild_values(data: mlcore.Dataset) -> bool:
    """Whether any column of numbers has values that `tame` would pull in."""
    columns = (
        data.X[:, j] for j, name in enumerate(data.feature_names) if name not in data.categories
    )
    return data.holds in ("table", "text") and any(
        np.isfinite(tame_range(c)).any() for c in columns
    )
