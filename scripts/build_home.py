"""Rebuild the home page's pictures in assets/home. Each shows what its page really gives.

python -m scripts.build_home
"""

from base64 import b64encode
from io import BytesIO

import numpy as np
from PIL import Image

import mlcore
from classlab.draw import sketch
from classlab.figures import contours
from classlab.figures.axes import SIDE, line, marks
from classlab.figures.boundary import Plane
from classlab.figures.colours import ACCENT, GREY, colour
from classlab.inside import weight_pictures
from classlab.make import samples
from mlcore import handwriting
from mlcore.data.datasets import ASSETS
from mlcore.handwriting.styles import example

ROUND_PEN = 'fill="none" stroke-linecap="round" stroke-linejoin="round"'
BACKDROP = f'<rect width="{SIDE}" height="{SIDE}" fill="#f6f7f9"/>'


def image(source: str, x: float, y: float, side: float, more: str = "") -> str:
    return f'<image href="{source}" x="{x}" y="{y}" width="{side}" height="{side}" {more}/>'


def draw() -> str:
    """The first example that the reader takes for a 3, beside its probabilities."""
    reader, rng = mlcore.pretrained("reader"), np.random.default_rng(3)
    while True:
        strokes = [0.15 + 0.7 * stroke for stroke in example(rng)]
        on_canvas = [(sketch.SIDE * stroke).tolist() for stroke in strokes]
        written = handwriting.digits_in_strokes(
            on_canvas, reader, frame=sketch.SIDE, line=sketch.LINE
        )
        chances = reader.predict_proba(written[0].row[None])[0]
        if chances.argmax() == 3:
            break
    ink = "".join(line(np.column_stack([s[:, 0] - 0.17, 1 - s[:, 1]])) for s in strokes)
    parts = [f'<rect width="{SIDE}" height="{SIDE}" fill="#20242e"/>']
    parts.append(f'<path d="{ink}" stroke="#fff" stroke-width="20" {ROUND_PEN}/>')
    for digit, chance in enumerate(chances):
        y = 34 + 30 * digit
        parts += [
            f'<text x="236" y="{y + 18}" fill="#fff" font-size="22">{digit}</text>',
            f'<rect x="258" y="{y}" width="84" height="20" rx="3" fill="#fff2"/>',
            f'<rect x="258" y="{y}" width="{84 * chance:.1f}" height="20" rx="3" '
            f'fill="{colour(digit)}"/>',
        ]
    return "".join(parts)


def play() -> str:
    """An SVM on two spirals."""
    spirals = mlcore.make_toy("spirals", noise=0.1)
    plane, model = Plane(spirals), mlcore.SVM(C=10, gamma=12 / spirals.X.var() / 4)
    shading = plane.shading(model.fit(spirals.X, spirals.y).predict_proba(plane.grid))
    return BACKDROP + image(shading, 0, 0, SIDE) + str(plane.points)


def make() -> str:
    """Make's sample pictures, a class to a row, each framed in its class's colour."""
    rng, third, parts = np.random.default_rng(1), SIDE // 3, []
    for k, shape in enumerate(samples.SHAPES):
        parts.append(f'<rect y="{third * k}" width="{SIDE}" height="{third}" fill="{colour(k)}"/>')
        for place in range(3):
            photo = Image.open(BytesIO(samples.shape_picture(shape, rng))).resize((third, third))
            file = BytesIO()
            photo.quantize(8).save(file, "png", optimize=True)
            source = "data:image/png;base64," + b64encode(file.getvalue()).decode()
            parts.append(image(source, 9 + (third - 3) * place, third * k + 6, third - 12))
    return "".join(parts)


def train() -> str:
    """Logistic regression's weights for the digits 0 to 8, as Train shows them."""
    digits = mlcore.load_digits()
    model = mlcore.OneVsAll().fit(digits.X, digits.y)
    pictures = weight_pictures.pictures(model.coef_[:9])
    outlines = weight_pictures.outlines(digits, range(9))
    crisp = 'style="image-rendering: pixelated"'
    return BACKDROP + "".join(
        f'<g transform="scale({1 / 3:.4f}) translate({SIDE * (k % 3)} {SIDE * (k // 3)})">'
        f"{image(picture, 0, 0, SIDE, crisp)}"
        f'<path d="{outline}" stroke="#20242e" stroke-width="8" {ROUND_PEN}/></g>'
        for k, (picture, outline) in enumerate(zip(pictures, outlines, strict=True))
    )


def learn() -> str:
    """Gradient descent on logistic regression's cost, for two measurements of two irises."""
    iris = mlcore.load_iris()
    X, y = iris.X[iris.y > 0][:, [0, 2]], iris.y[iris.y > 0] - 1
    X, signs = (X - X.mean(axis=0)) / X.std(axis=0), 2 * y - 1
    low, span, penalty, rate = np.array([-2.6, -1.3]), 5.2, 0.03, 1.0
    across, down = np.meshgrid(*[(np.arange(40) + 0.5) / 40] * 2)
    W = low + span * np.dstack([across, 1 - down])
    J = np.logaddexp(0, -signs * (W @ X.T)).mean(axis=2) + penalty / 2 * (W**2).sum(axis=2)
    height = np.sqrt((J - J.min()) / np.ptp(J))
    rings = "".join(contours.level_line(height, level) for level in np.arange(0.05, 1, 0.08))
    path = [low + span * np.array([0.06, 0.1])]
    for _ in range(30):
        pull = signs / (1 + np.exp(signs * (X @ path[-1])))
        path.append(path[-1] - rate * (penalty * path[-1] - pull @ X / len(y)))
    spots = (np.array(path) - low) / span
    strokes = (rings, GREY, 2), (line(spots), ACCENT, 4), (marks(spots), ACCENT, 15)
    return BACKDROP + "".join(
        f'<path d="{d}" stroke="{hue}" stroke-width="{width}" {ROUND_PEN}/>'
        for d, hue, width in strokes
    )


def main() -> None:
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {SIDE} {SIDE}" '
    for picture in (draw, play, make, train, learn):
        svg = f'{opening}font-family="sans-serif">{picture()}</svg>\n'
        (ASSETS / "home" / f"{picture.__name__}.svg").write_text(svg, encoding="utf-8")


if __name__ == "__main__":
    main()
