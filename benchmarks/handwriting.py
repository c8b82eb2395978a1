"""How well every pretrained model reads real handwriting, and how it treats what is no digit."""

import json
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import cycle
from pathlib import Path

import numpy as np

import mlcore
from benchmarks import closed_shapes, photos, shapes
from benchmarks.composed_numbers import composed, scanned
from benchmarks.measure import Row, best, duration
from classlab.pictures import open_picture
from mlcore.arrays import Array
from mlcore.data.datasets import ASSETS
from mlcore.handwriting import (
    Written,
    digits_in_picture,
    digits_in_strokes,
    from_picture,
    from_strokes,
    read,
    read_number,
    widen,
)
from mlcore.handwriting.reading import SURE
from mlcore.io.model_files import PRETRAINED

SHARED = Path(__file__).parents[2] / "shared/handwriting"
CANVAS = 300


def cases() -> Iterator[Row]:
    rng, test = np.random.default_rng(0), mlcore.load_mnist("test")
    yield accuracy("MNIST test", test.X, test.y, 0.994)
    yield doubt('"Not sure" on MNIST test', test.X, most=0.02)
    junk = [from_strokes(shapes.drawn(kind, rng)) for kind in shapes.KINDS for _ in range(50)]
    yield doubt(f'"Not sure" on {len(shapes.KINDS)} kinds of made-up doodle', np.array(junk))
    yield from closed(rng)
    if SHARED.is_dir():
        yield from real_strokes(rng)
        yield from real_doodles()
        yield from real_numbers(np.random.default_rng(1))
        files = sorted(SHARED.glob("pictures/*/*"))
        X = np.array([from_picture(open_picture(file)) for file in files])
        yield accuracy("Real pictures", X, np.array([int(file.name[0]) for file in files]), 0.97)
        yield doubt('"Not sure" on real pictures', X, most=0.02)
    else:
        yield Row("Real strokes and pictures", "skipped: needs the samples in ../shared")
    yield from costs(rng, test.X[:4000], test.y[:4000])


def closed(rng: np.random.Generator) -> Iterator[Row]:
    def rows(kinds: dict[str, list[Array]]) -> Array:
        drawings = [closed_shapes.drawn(shape, rng) for shape in kinds.values() for _ in range(50)]
        return np.array([from_strokes(strokes) for strokes in drawings])

    yield doubt('"Not sure" on houses, polygons and stars', rows(closed_shapes.TAUGHT))
    yield doubt('"Not sure" on closed shapes of untaught kinds', rows(closed_shapes.OTHERS))
    yield doubt('"Not sure" on circles and ovals', rows(closed_shapes.LOOPS), most=0.02)


def real_doodles() -> Iterator[Row]:
    doodles, reader = _drawings([SHARED.parent / "doodles.jsonl"]), mlcore.pretrained("reader")
    X = np.array([from_strokes(doodle["strokes"]) for doodle in doodles])
    yield doubt('"Not sure" on real doodles, by their pixels alone', X)
    numbers = [read_number(reader, digits_in_strokes(d["strokes"], reader)) for d in doodles]
    doubted = [number.verdict == "not sure" for number in numbers]
    yield from _by_halves('"Not sure" on real doodles, as on Draw', doubted, doodles, 0.9)


def real_numbers(rng: np.random.Generator) -> Iterator[Row]:
    """Half of the numbers are by one writer, and half by several. A doubted number is wrong."""
    digits, reader = _drawings(SHARED.glob("strokes/*.jsonl")), mlcore.pretrained("reader")
    several = [digit for digit in digits if len(digit["strokes"]) > 1]
    whole = [len(digits_in_strokes(digit["strokes"], reader)) == 1 for digit in several]
    yield from _by_halves("Digits of several strokes left whole", whole, several, 0.99)

    columns = {name: np.array([digit[name] for digit in digits]) for name in ("person", "blind")}
    firsts, numbers = [digits[i] for i in rng.choice(len(digits), 3000)], []
    for i, first in enumerate(firsts):
        same = "person" if i % 2 else "blind"
        others = rng.choice(np.flatnonzero(columns[same] == first[same]), rng.integers(1, 4))
        chosen = [first, *(digits[other] for other in others)]
        text = "".join(str(digit["label"]) for digit in chosen)
        numbers.append((text, composed([digit["strokes"] for digit in chosen], rng)))

    def scan(strokes: list[Array]) -> list[Written]:
        image = scanned(strokes, margin=rng.uniform(6, 100), line=int(rng.integers(2, 9)))
        return digits_in_picture(np.asarray(image), reader)

    def photo(strokes: list[Array]) -> list[Written]:
        return digits_in_picture(photos.photo(strokes, next(kinds), rng), reader)

    kinds = cycle(photos.KINDS)
    for case, count, find in (
        ("Numbers of 2 to 4 real digits", 3000, partial(digits_in_strokes, reader=reader)),
        ("The same in clean pictures", 400, scan),
        ("The same in made-up photos", 184, photo),
    ):
        readings = [(text, read_number(reader, find(ink))) for text, ink in numbers[:count]]
        right = [(number.text, number.verdict) == (text, "digit") for text, number in readings]
        yield from _by_halves(case, right, firsts[:count], 0.97)


def _drawings(files: Iterable[Path]) -> list[dict]:
    """Every second person is `blind`: errors on their drawings are counted, but not looked at."""
    drawings = [
        json.loads(line) | {"source": file.stem}
        for file in sorted(files)
        for line in file.read_text(encoding="utf-8").splitlines()
    ]
    people = sorted({(d["source"], str(d["writer"])) for d in drawings})
    for d in drawings:
        person = people.index((d["source"], str(d["writer"])))
        strokes = [np.array(stroke, float) for stroke in d["strokes"]]
        d.update(strokes=strokes, person=person, blind=person % 2 == 1)
    return drawings


def _by_halves(case: str, right: list[bool], drawings: list[dict], target: float) -> Iterator[Row]:
    blind = [good for good, drawing in zip(right, drawings, strict=True) if drawing["blind"]]
    for name, some in {case: right, f"{case}, blind half": blind}.items():
        share = float(np.mean(some))
        yield _row(name, len(some), {"reader": share}, f"{target:.0%}", share >= target)


def real_strokes(rng: np.random.Generator) -> Iterator[Row]:
    drawings = _drawings(SHARED.glob("strokes/*.jsonl"))
    strokes = [drawing["strokes"] for drawing in drawings]
    X, y = np.array([from_strokes(s) for s in strokes]), np.array([d["label"] for d in drawings])
    yield accuracy("Real strokes, pooled", X, y, 0.99)
    source = np.array([drawing["source"] for drawing in drawings])
    for name in np.unique(source):
        yield accuracy(f"Real strokes, {name}", X[source == name], y[source == name], 0.98)
    yield doubt('"Not sure" on real strokes', X, most=0.02)

    moved = np.array([from_strokes(_placed(s, rng), frame=CANVAS) for s in strokes])
    models = {name: mlcore.pretrained(name) for name in PRETRAINED}
    same = {name: model.score(moved, model.predict(X)) for name, model in models.items()}
    yield _row("The same answer, moved and scaled", len(X), same, "99.9%", same["reader"] >= 0.999)

    picks = rng.choice(len(y), (len(photos.KINDS), 10), replace=False)
    pairs = [(kind, i) for kind, some in zip(photos.KINDS, picks, strict=True) for i in some]
    made = np.array([from_picture(photos.photo(strokes[i], kind, rng)) for kind, i in pairs])
    yield accuracy("Real strokes in made-up photos", made, y[picks.ravel()], 0.97)


def costs(rng: np.random.Generator, X: Array, y: Array) -> Iterator[Row]:
    size = (ASSETS / "models/reader.npz").stat().st_size / 1e6
    yield Row("The reader's file", f"{size:.2f} MB", "under 2 MB", size < 2)
    reader, strokes = mlcore.pretrained("reader"), shapes.drawn(shapes.face, rng)
    small = photos.photo(strokes, "squared", rng)
    large = photos.photo(strokes, "small", rng, width=2016).repeat(2, axis=0).repeat(2, axis=1)
    for case, work in {
        "From strokes to the reader's answer": lambda: read(reader, from_strokes(strokes)),
        "from_picture, 640 × 480": lambda: from_picture(small),
        "from_picture, 12 megapixels": lambda: from_picture(large),
        "widen, 4,000 digits": lambda: widen(X, y),
    }.items():
        yield Row(case, duration(best(work)))


def accuracy(case: str, X: Array, y: Array, target: float) -> Row:
    shares = {name: mlcore.pretrained(name).score(X, y) for name in PRETRAINED}
    return _row(case, len(X), shares, f"{target:.1%}", shares["reader"] >= target)


def doubt(case: str, X: Array, most: float | None = None) -> Row:
    """Real digits have a limit on doubt, and other shapes should meet with it."""
    tops = {name: mlcore.pretrained(name).predict_proba(X).max(axis=1) for name in PRETRAINED}
    shares = {name: float((top < SURE).mean()) for name, top in tops.items()}
    if most is None:
        return _row(case, len(X), shares, "90%", shares["reader"] >= 0.9)
    return _row(case, len(X), shares, f"at most {most:.0%}", shares["reader"] <= most)


def _row(case: str, count: int, shares: dict[str, float], target: str, met: bool) -> Row:
    measured = "; ".join(f"{name} {share:.2%}" for name, share in shares.items())
    return Row(f"{case} ({count:,})", measured, f"reader: {target}", met)


def _placed(strokes: list[Array], rng: np.random.Generator) -> list[Array]:
    """Anywhere on the canvas, at any size from a fifth of it to all of it."""
    every, size = np.concatenate(strokes), CANVAS * rng.uniform(0.2, 1)
    corner, zoom = rng.uniform(0, CANVAS - size, 2), size / np.ptp(every, axis=0).max()
    return [corner + (stroke - every.min(axis=0)) * zoom for stroke in strokes]
