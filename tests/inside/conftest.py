import re
from html import unescape

import numpy as np
import pytest

import mlcore
from classlab import catalog
from classlab.experiment import Experiment
from classlab.inside import page
from classlab.inside.subject import Focus, Subject
from classlab.runs.replay import Answers

QUICK = {"forest": {"n_estimators": 7}, "network": {"hidden": (12, 5), "epochs": 30}}
QUICK["convnet"] = {"channels": (3, 5), "hidden": (8,), "epochs": 1}


def make_subject(kind, data, held=None, standardize=True, degree=1, **keywords):
    """A model of this kind, trained on all but the `held` rows, which are every fourth."""
    held = np.arange(0, len(data.y), 4) if held is None else np.asarray(held, int)
    inner = np.setdiff1d(np.arange(len(data.y)), held)
    train, test = data.take(inner), data.take(held)
    features = None if data.images else mlcore.Features(standardize, degree).fit(train)
    X, X_held = ((features.transform(data.X) if features else data.X)[r] for r in (inner, held))
    rows = Experiment(train, test, features, X, train.y, X, X_held, held if len(held) else inner)
    model = catalog.MODELS[kind].model(**QUICK.get(kind, {}) | keywords)
    said = model.fit(X, train.y).predict(rows.judged[1])
    return Subject(rows.pipeline(model), rows, Answers(np.arange(len(said)), said, rows.judged_on))


class Look:
    """A subject's view of one example."""

    def __init__(self, subject, row=0, **picks):
        self.focus = Focus(subject, row, picks)
        self.panels = page.family(subject.pipeline).view(self.focus)
        self.html = page.figure(self.focus, self.panels)

    def words(self, title=""):
        """The text of the first panel whose title has this in it, with a | for each run of tags."""
        panel = next(panel for panel in self.panels if title in panel.title)
        figure = unescape(re.sub(r"(\s*<[^>]*>\s*)+", "|", str(panel.figure)))
        return f"{panel.title}|{panel.sentence}|{figure}|{panel.note}".replace("−", "-")

    def numbers(self, title):
        """Those cells of a panel that hold a signed number."""
        cells = re.findall(r"(?<=\|)[+-][\d,]+\.\d\d(?=\|)", self.words(title))
        return [float(cell.replace(",", "")) for cell in cells]


@pytest.fixture(scope="session")
def subject_of():
    return make_subject


@pytest.fixture(scope="session")
def look():
    return Look


@pytest.fixture(scope="session")
def few_digits(digits):
    return digits.take(np.arange(0, 5000, 25))


@pytest.fixture(scope="session")
def birds():
    """Text columns before and between numbers, gaps in both, and names that look like HTML."""
    rng = np.random.default_rng(0)
    y = np.arange(120) % 3
    island = np.where(rng.random(120) < 0.9, y == 1, 2)
    mass, bill = rng.normal(3500 + 700 * (y == 2), 300).round(), rng.normal(40 + 2 * y, 3).round(1)
    X = np.column_stack([island, mass, rng.integers(2, size=120), bill])
    X[::8, 1] = X[5::40, 2] = np.nan
    texts = {"island": ("Biscoe", "Dream", "<i>far</i>"), "<b>x</b>": ("'\"", "&amp;")}
    names = "island", "mass (g)", "<b>x</b>", "<u>bill</u>"
    return mlcore.Dataset(X, y, ("<b>x</b>", "$a$", '"><script>'), names, texts)
