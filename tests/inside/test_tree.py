"""A tree's questions read as the data does, and its nodes hold the right rows."""

import re
from dataclasses import replace

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

import mlcore
from classlab.inside import questions
from classlab.inside.inputs import pixel_place
from classlab.inside.outline import MOST_COLUMNS, Outline


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-5, 0), (10, 1.7e9)])
def test_thresholds_are_those_of_a_tree_on_the_raw_data(scale, shift, subject_of, look, iris):
    data = iris.take(np.arange(50, 150)).select([3])
    twin = DecisionTreeClassifier(max_depth=1).fit(data.X, data.y).tree_
    subject = subject_of("tree", replace(data, X=data.X * scale + shift), held=[], max_depth=1)
    words = look(subject).words("The tree")
    threshold = float(re.search(r" > (\S+)\?", words)[1])
    assert (threshold - shift) / scale == pytest.approx(twin.threshold[0])
    assert re.findall(r"(\d+) rows", words) == [str(size) for size in twin.n_node_samples]


def test_a_reader_who_follows_the_questions_gives_the_same_answers(subject_of, look, birds):
    subject, asked = subject_of("tree", birds), set()
    fill = np.nanmedian(subject.rows.train.X, axis=0)
    for row, given in enumerate(subject.rows.held.X):
        words = look(subject, row).words("path")
        for question, answer in re.findall(r"\|([^|]+)\?\|(Yes|No)", words):
            name, verb, value = re.fullmatch(r"(.+) (is|>) (.+)", question).groups()
            j = birds.feature_names.index(name)
            if verb == "is":
                text = "missing" if np.isnan(given[j]) else birds.categories[name][int(given[j])]
                assert (text == value) == (answer == "Yes")
            elif (cell := fill[j] if np.isnan(given[j]) else given[j]) != float(value):
                assert (cell > float(value)) == (answer == "Yes")
            asked.add(question)
        assert f"leaf says|{subject.pipeline.predict(given)[0]}|" in words
        if np.isnan(given[1]) and "mass" in words:
            assert f"missing, taken as {fill[1]:.0f}" in words
    assert "island is Dream" in asked


def test_every_node_of_a_deep_tree_can_be_reached_and_has_its_rows(subject_of, look):
    rng = np.random.default_rng(0)
    noise = mlcore.Dataset(
        rng.random((700, 2)), rng.integers(3, size=700), ("a", "b", "c"), ("u", "v")
    )
    subject = subject_of("tree", noise)
    tree, outline = subject.model, Outline(subject)
    assert outline.levels == tree.depth_ + 1 > 15
    assert np.array_equal(
        outline.size, tree.nodes_.counts(np.arange(len(tree.nodes_)), 3).sum(axis=1)
    )
    for node in outline.nodes[::7].tolist():
        reached = tree.node_of(subject.rows.X, outline.depth[node])
        assert np.array_equal(outline.rows(node), np.flatnonzero(reached == node))
        opened = outline.opened(outline.top_for(node))
        assert (node if outline.asks[node] else outline.parent[node]) in opened
        assert len(opened) < MOST_COLUMNS
    deepest = int(outline.nodes[-1])
    seen = look(subject, node=deepest)
    assert f'cl-chosen" data-pick="node={deepest}"' in seen.panels[0].figure
    assert 'data-pick="node=0"' in seen.panels[0].figure  # The way back.
    assert seen.panels[1].title.startswith(f"The {outline.size[deepest]} training row")


@pytest.mark.parametrize("depth", [0, 2, 99])
def test_the_pixels_asked_about(depth, subject_of, few_digits):
    subject = subject_of("tree", few_digits)
    tree, expected = subject.model.rewind([depth], None, None), np.zeros(400)
    for x in subject.rows.X:
        np.add.at(expected, tree.nodes_.feature[tree.path(x)[:-1]], 1)
    assert np.array_equal(questions.rows_asked(tree.nodes_, np.array([0]), 400, depth), expected)
    assert mlcore.as_images(np.arange(400))[pixel_place(47)] == 47
