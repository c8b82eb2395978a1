"""The Data page's figures say true things, whatever the data."""

import re
from urllib.request import urlopen

import numpy as np
import pytest
from PIL import Image
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

import mlcore
from classlab.explore import classes, distributions, example, maps, rows
from classlab.explore.columns import Column
from classlab.explore.survey import Survey
from classlab.figures import tiles

NASTY = "<b>x</b>'\""


def survey_of(data):
    return Survey(data, np.arange(len(data.y)))


def table(X, y, categories=None):
    X, y = np.asarray(X, float).reshape(len(y), -1), np.asarray(y)
    labels = tuple(f"{NASTY} {k}" for k in range(y.max() + 1))
    names = tuple(f"{NASTY} f{j}" for j in range(X.shape[1]))
    return mlcore.Dataset(
        X, y, labels, names, dict.fromkeys(names, categories) if categories else {}
    )


def words(html):
    return " ".join(re.sub("<[^>]*>", " ", html).split())


rng = np.random.default_rng(0)
TWO = np.arange(60) % 2
AWKWARD = {
    "one feature": table(rng.normal(size=60), TWO),
    "one text": table(rng.integers(3, size=60), TWO, (NASTY, "b", "c")),
    "only texts": table(rng.integers(9, size=(60, 3)), TWO, (NASTY, *"bcdefghi")),
    "all different texts": table(np.arange(60), TWO, tuple(map(str, range(60)))),
    "200 classes": table(rng.normal(size=(400, 3)), np.arange(400) % 200),
    "constant": table(np.full((60, 3), 0.1), TWO),
    "empty column": table(np.column_stack([np.full(60, np.nan), TWO]), TWO),
    "huge and tiny": table(rng.normal(size=(60, 3)) * [1e30, 1e-30, 1] + [0, 0, 1e12], TWO),
    "wide": table(rng.normal(size=(60, 700)), TWO),
    "a class with no rows": table(rng.normal(size=(60, 2)), 2 * TWO),
    "one class": table(rng.normal(size=(2, 2)), [0, 0]),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_data_is_drawn_and_its_text_stays_text(name):
    survey = survey_of(data := AWKWARD[name])
    n = data.X.shape[1]
    layouts = [maps.principal_components(survey), *([maps.own_features(survey)] if n <= 2 else [])]
    for shown in (survey.classes, survey.classes[:1]):
        figures = [
            classes.summary(survey, NASTY),
            distributions.figure(survey, shown, range(n), n),
            example.figure(survey, 0, shown, n),
            *(rows.figure(survey, survey.rows_of(shown), 0, n, hot) for hot in (False, True)),
            *(maps.Points(survey, layout, shown).figure(0) for layout in layouts),
        ]
        for figure in figures:
            assert "<b>x" not in figure
            assert not re.search(r"\b(nan|inf)\b", figure)


def test_the_summary_has_the_counts_and_the_baseline():
    said = words(classes.summary(survey_of(mlcore.load_breast_cancer())))
    assert "“benign”, the commonest class, would be right on 62.7%" in said
    assert "malignant : 212 rows benign : 357 rows" in said


def test_the_maps_axes_hold_scikit_learns_shares_of_the_spread():
    data = mlcore.load_wine()
    theirs, layout = PCA(2), maps.principal_components(survey_of(data))
    Z = theirs.fit_transform(StandardScaler().fit_transform(data.X))
    assert np.allclose(layout.place(np.arange(178)), Z)
    for axis, share in zip(layout[:2], theirs.explained_variance_ratio_, strict=True):
        assert f"{share:.1%}" in axis.name


def test_a_rare_class_shows_and_wild_cells_flatten_nothing():
    rng, y = np.random.default_rng(1), (np.arange(50_000) < 7).astype(int)
    X = rng.normal(size=(len(y), 2))
    X[100:103, 0], X[[0, 200, 201], 0] = 999_999, np.nan
    survey = survey_of(table(X, y))
    column = Column(survey, 0, [0, 1])
    assert column.tally() == ([2, 1], 3)
    common, rare = column.histograms()
    assert np.count_nonzero(common) > 20
    assert rare.max() == 1
    points = maps.Points(survey, maps.principal_components(survey), (0, 1))
    assert set(range(7)) <= set(points.rows)
    assert points.spots.std(axis=0).min() > 0.05


def test_whole_numbers_fill_their_bins_evenly():
    survey = survey_of(table(np.repeat(np.arange(90), 4), np.arange(360) % 2))
    assert set(Column(survey, 0, [0]).histograms()[0][:-1]) == {1}


def test_an_example_stands_against_each_classs_usual_values():
    survey = survey_of(mlcore.load_penguins())
    said = words(example.figure(survey, 0, survey.classes, 0))
    assert "Row 1 is labelled Adelie" in said
    assert "island Torgersen Adelie 34% have the same Chinstrap 0%" in said  # 52 of the 152
    assert "172 low for its class" in words(example.figure(survey, 28, survey.classes, 0))
    assert "bill length (mm) missing" in words(example.figure(survey, 3, survey.classes, 0))
    gaps = words(distributions.figure(survey, survey.classes, (5,), 0))
    assert "11 gaps: 6 in Adelie, 5 in Gentoo." in gaps


def test_the_pages_reach_every_row_once():
    survey, seen = survey_of(mlcore.load_wine()), []
    shown, place = survey.rows_of([0, 2]), 0
    while len(seen) < len(shown):
        page = rows.figure(survey, shown, shown[place], 0)
        seen += map(int, re.findall(r'data-pick="row=(\d+)"', page))
        place = int(re.search(r'place=(\d+)" aria-label="Next rows', page)[1])
    assert seen == np.flatnonzero(survey.data.y != 1).tolist()


def test_a_mosaic_puts_each_image_under_its_own_button():
    images = np.random.default_rng(0).integers(0, 2, (5, 20, 20))
    html = tiles.mosaic(images, {7 * i: f"<{i}>" for i in range(5)}, 14, columns=3, size=40)
    sheet = np.array(Image.open(urlopen(re.search(r'src="(.*?)"', html)[1])))
    assert sheet.shape == (2 * 21, 3 * 21, 2)
    for i, image in enumerate(images):
        top, left = 21 * (i // 3), 21 * (i % 3)
        assert (sheet[top : top + 20, left : left + 20, 0] == 255 * image).all()
    assert np.count_nonzero(sheet[..., 1]) == images.size  # All else is clear.
    assert re.findall(r'data-pick="(\d+)"', html) == ["0", "7", "14", "21", "28"]
    assert 'aria-label="&lt;2&gt;" class="cl-marked"' in html
