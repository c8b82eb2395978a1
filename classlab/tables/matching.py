"""Which of a new file's columns are the ones that a model takes."""

from dataclasses import replace

from classlab.tables.decisions import left_out, propose
from classlab.tables.pixels import COUNTS, Pixels, could_be_pixels, guess_pixels, usual_order
from classlab.tables.saved_reading import Reading
from classlab.tables.table import Column, Table, is_unnamed, without_count
from classlab.tables.units import check_units, split_name
from classlab.tables.wording import count, quoted
from mlcore import Classifier, Pipeline
from mlcore.data.columns import finder, loosely, positions
from mlcore.data.pipeline import holds_of
from mlcore.refusal import Refusal


def by_name(table: Table, names: list[str], reading: Reading) -> list[Column]:
    """A unit may have moved between a column's name and its cells, but must be the same."""
    find, stems = finder(table.names), finder(split_name(name)[0] for name in table.names)
    wanted = []
    for name in names:
        stem, unit = split_name(name)
        if find(name) is None and (j := stems(stem)) is not None:
            other = table.columns[j]
            unit = reading.numbers[name].unit if name in reading.numbers else unit
            given = tuple(filter(None, split_name(other.name)[1:])) or other.units
            check_units(stem, given, unit)
            name = other.name if unit and given else name
        wanted.append(name)
    places = positions(wanted, table.names)
    was, now = _neighbours(reading.columns, reading), _neighbours(table.names, reading)
    if moved := [name for name in names if name in was and was[name] != now.get(name, was[name])]:
        raise Refusal(
            f"{quoted(moved[:1])} had no name of its own in training, and the columns before it "
            "have changed: put them as they were, or name every column and train again."
        )
    return [table.columns[j] for j in places]


def _neighbours(names: list[str], reading: Reading) -> dict[str, str]:
    """For each made-up name, such as "column 3" or "Mark (2)", the last true one before it."""
    unused, known = finder(set(reading.columns) - set(reading.features)), set(names)
    neighbours, last = {}, ""
    for name in names:
        if is_unnamed(name) or (name != without_count(name) and without_count(name) in known):
            neighbours[name] = last
        elif unused(name) is None:
            last = loosely(name)
    return neighbours


def by_place(table: Table, names: list[str], reading: Reading, classes: list[str]) -> list[Column]:
    """Without names, columns stand as in training, with or without the label and unused ones."""
    columns = [column for column in table.columns if column.name != table.label]
    labels, is_class = set(reading.labels), finder([*classes, ""])
    trained = reading.columns
    if not trained and all(map(is_unnamed, [*names, *labels])) and len(columns) > len(names):
        trained = [f"column {j}" for j in range(len(columns) + 1)]  # The model kept no reading.
    kept = [set(trained), set(trained) - set(reading.copies), {*reading.features, *labels}]
    labelled = [[name for name in trained if name in some] for some in kept]
    if not reading.columns:
        labelled.insert(0, trained[:-1])

    def holds_label(layout: list[str]) -> bool:
        pairs = zip(layout, columns, strict=False)
        cells = [text for name, c in pairs if name in labels for text in c.spellings[1][:50]]
        return len(labels) > 1 or all(is_class(text) is not None for text in cells)

    layouts = [
        *filter(holds_label, labelled),
        *([name for name in layout if name not in labels] for layout in labelled),
        names,
        trained,
    ]
    for layout in layouts:
        if len(layout) == len(columns) and set(names) <= set(layout):
            found = dict(zip(layout, columns, strict=True))
            return [found[name] for name in names]
    raise Refusal(
        f"With no names to go by, the file needs the training file's columns, or just these "
        f"{len(names):,} in this order: {quoted(names, 12)}. It has {len(columns):,}."
    )


def pixel_columns(table: Table, model: Classifier | Pipeline) -> tuple[list[Column], Pixels]:
    label, columns = None, table.columns
    if len(columns) not in COUNTS:
        reasons = left_out(table)
        columns = [column for column in columns if column.name not in reasons]
    if len(columns) not in COUNTS:
        if len(table.columns) - 1 in COUNTS and table.rows == 1:
            name = table.label or table.names[0 if table.columns[0].numbers[0] else -1]
        else:
            name = propose(table).label or ""
        columns = [column for column in columns if column.name != name]
        label = table[name] if name else None
    if not could_be_pixels(columns):
        raise Refusal(
            "The model reads images, so it needs 400 or 784 columns of pixels, but the table has "
            f"{count(len(table.columns), 'column')}: use a model trained on such a table."
        )
    guess = guess_pixels(columns, label)
    trained = model.notes.get("pixels") if isinstance(model, Pipeline) else None
    if trained in ([len(columns), "rows"], [len(columns), "columns"]):
        return columns, replace(guess, order=trained[1])
    if holds_of(model) != "digits":  # Only digits show their way up.
        return columns, replace(guess, order=usual_order(len(columns)))
    return columns, guess


def by_count(table: Table, n: int) -> list[Column]:
    """A bare model knows only how many numbers it takes."""
    if len(table.columns) == n:
        return table.columns
    columns = [table[name] for name in propose(table).features]
    if len(columns) != n:
        raise Refusal(f"The model takes {n:,} features, but the table has {len(columns):,}.")
    return columns
