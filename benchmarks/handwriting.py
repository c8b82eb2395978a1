"""How well every pretrained model reads real handwriting, and how it treats what is no digit."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import mlcore
from benchmarks import photos, shapes
from benchmarks.measure import Row, best, duration
from classlab.pictures import open_picture
from mlcore.arrays import Array
from mlcore.data.datasets import ASSETS
from mlcore.handwriting import from_picture, from_strokes, read, widen
from mlcore.handwriting.reading import SURE
from mlcore.io.model_files import PRETRAINED

SHARED = Path(__file__).parents[2] / "shared/handwriting"
CANVAS = 300


def cases() -> Iterator[Row]:
    rng, test = np.random.default_rng(0), mlcore.load_mnist("test")
    yield accuracy("MNIST test", test.X, test.y, 0.994)
    yield doubt('"Not sure" on MNIST test', test.X, most=0.02)
    junk = [from_strokes(shapes.drawn(kind, rng)) for kind in shapes.KINDS for _ in range(50)]
    yield doubt(f'"Not sure" on {len(shapes.KINDS)} untrained kinds of shape', np.array(junk))
    if SHARED.is_dir():
        yield from real_strokes(rng)
        files = sorted(SHARED.glob("pictures/*/*"))
        X = np.array([from_picture(open_picture(file)) for file in files])
        yield accuracy("Real pictures", X, np.array([int(file.name[0]) for file in files]), 0.97)
        yield doubt('"Not sure" on real pictures', X, most=0.02)
    else:
        yield Row("Real strokes and pictures", "skipped: needs the samples in ../shared")
    yield from costs(rng, test.X[:4000], test.y[:4000])


def real_strokes(rng: np.random.Generator) -> Iterator[Row]:
    drawings: list[dict] = []
    sources: list[str] = []
    for file in sorted(SHARED.glob("strokes/*.jsonl")):
        lines = file.read_text(encoding="utf-8").splitlines()
        drawings += map(json.loads, lines)
        sources += [file.stem] * len(lines)
    strokes = [[np.array(stroke, float) for stroke in d["strokes"]] for d in drawings]
    X, y = np.array([from_strokes(s) for s in strokes]), np.array([d["label"] for d in drawings])
    yield accuracy("Real strokes, pooled", X, y, 0.99)
    source = np.array(sources)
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
