"""Small files for a visitor to upload. Their names and classes bear the visitor's own mark."""

import json
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import numpy as np
from PIL import Image, ImageDraw

import mlcore
from classlab.make.samples import MESSAGES, SHAPES, shape_picture
from classlab.tables import to_csv
from mlcore.handwriting.styles import example

EACH = 6  # Pictures or doodles of a class.


def write(folder: Path, mark: str) -> dict[str, Path]:
    """By what each file holds."""
    rng, iris = np.random.default_rng(0), mlcore.load_iris()
    flowers = ([*x, f"{mark} {iris.class_names[k]}"] for x, k in zip(iris.X, iris.y, strict=True))
    messages = ([text, f"{mark} {name}"] for name, texts in MESSAGES.items() for text in texts)
    contents = {
        "table.csv": to_csv([*iris.feature_names, "kind"], flowers),
        "text.csv": to_csv(["message", "label"], messages),
        "pictures.zip": _pictures(mark, rng),
        "doodles.jsonl": _doodles(mark, rng),
        "digit.png": _digit(rng),
        "noise.dat": rng.bytes(500),
    }
    folder.mkdir(parents=True, exist_ok=True)
    paths = {Path(name).stem: folder / f"{mark} {name}" for name in contents}
    for path, content in zip(paths.values(), contents.values(), strict=True):
        path.write_bytes(content)
    return paths


def _pictures(mark: str, rng: np.random.Generator) -> bytes:
    file = BytesIO()
    with ZipFile(file, "w") as zipped:
        for n, shape in enumerate([*SHAPES] * EACH):
            with zipped.open(f"{mark} {shape}/{n}.jpg", "w") as member:
                Image.open(BytesIO(shape_picture(shape, rng))).save(member, "jpeg")
    return file.getvalue()


def _doodles(mark: str, rng: np.random.Generator) -> bytes:
    lines = (
        {"label": f"{mark} {corners}", "strokes": [rng.uniform(0, 100, (corners, 2)).tolist()]}
        for corners in (2, 9) * EACH
    )
    return "\n".join(map(json.dumps, lines)).encode()


def _digit(rng: np.random.Generator) -> bytes:
    image, file = Image.new("L", (200, 200), "white"), BytesIO()
    for stroke in example(rng):
        ImageDraw.Draw(image).line((30 + 140 * stroke).ravel().tolist(), "black", 12)
    image.save(file, "png")
    return file.getvalue()
