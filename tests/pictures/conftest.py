import os
from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageDraw

from classlab.pictures import examples
from classlab.pictures import network as network_file

SHAPES = ("ring", "square", "stripes")


@pytest.fixture(scope="session")
def network():
    if not network_file.present() and not os.environ.get("CI"):
        pytest.skip("needs the picture network: run `classlab download`")
    return network_file.require()


@pytest.fixture
def no_network(tmp_path, monkeypatch):
    monkeypatch.setenv("CLASSLAB_NETWORK", str(tmp_path / "network"))


def _photo(shape, seed=0, kind="png", at=None):
    """A shape of any colour, somewhere on a mottled wall."""
    rng = np.random.default_rng([SHAPES.index(shape), seed])
    wall = Image.fromarray(rng.integers(170, 230, (6, 8, 3), np.uint8)).resize((160, 120))
    (x, y), colour = at or rng.integers((30, 15), (80, 55)), tuple(rng.integers(0, 110, 3))
    pen = ImageDraw.Draw(wall)
    if shape == "ring":
        pen.ellipse([x, y, x + 50, y + 50], outline=colour, width=6)
    elif shape == "square":
        pen.rectangle([x, y, x + 50, y + 50], colour)
    else:
        for line in range(0, 50, 10):
            pen.line([x + line, y, x + line, y + 50], colour, 4)
    file = BytesIO()
    wall.save(file, kind)
    return file.getvalue()


@pytest.fixture(scope="session")
def photo():
    return _photo


@pytest.fixture(scope="session")
def shapes(network):
    found = [examples.from_file(_photo(s, i), network) for s in SHAPES for i in range(10)]
    return examples.dataset(found, np.arange(30) // 10, SHAPES, "pictures")


@pytest.fixture
def folder(tmp_path):
    for shape in SHAPES[:2]:
        (tmp_path / "photos" / shape).mkdir(parents=True)
        for i in range(5):
            (tmp_path / "photos" / shape / f"{i}.jpg").write_bytes(_photo(shape, i, "jpeg"))
    return tmp_path / "photos"


@pytest.fixture(scope="session")
def doodle():
    def strokes(shape, seed=0):
        turn = np.linspace(0, 2 * np.pi, 20)
        ring = [np.c_[np.cos(turn), np.sin(turn)]]
        cross = [np.array([[-1, 0], [0, 0], [1, 0]]), np.array([[0, -1], [0, 0], [0, 1]])]
        rng = np.random.default_rng(seed)
        paths = ring if shape == "ring" else cross
        return [(100 * path + rng.normal(0, 6, path.shape)).tolist() for path in paths]

    return strokes
