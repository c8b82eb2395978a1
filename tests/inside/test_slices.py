"""A boundary over two of several features shows something true of the model."""

import numpy as np
import pytest

import mlcore
from classlab import catalog, experiment
from classlab.experiment.settings import Settings
from classlab.figures.boundary import Plane, best_axes
from classlab.inside.inputs import Inputs
from classlab.inside.page import boundary
from classlab.inside.subject import suited
from classlab.workspace.items import Workspace
from classlab.workspace.store import MemoryStore


def fitted(data, model, axes=None):
    rows = experiment.prepare(Settings(data), Workspace(MemoryStore()))
    pipeline = rows.pipeline(model.fit(rows.X, rows.y))
    return pipeline, Plane(rows.train, rows.held, axes or best_axes(rows.train))


@pytest.mark.parametrize("data", ["iris", "wine", "penguins"])
def test_a_tree_has_no_slanting_edge(data):
    pipeline, flat = fitted(data, mlcore.DecisionTree(), (0, 1))
    plane = suited(flat, pipeline)
    leaves = pipeline.model.node_of(pipeline.prepare(plane.grid), 99).reshape(plane.side, -1)
    # A slanting edge is a staircase, with a step in nearly every row or column.
    cuts = (leaves[1:] != leaves[:-1]).any(1).sum() + (leaves[:, 1:] != leaves[:, :-1]).any(0).sum()
    shown = np.isin(pipeline.model.nodes_.feature, [0, 1]).sum()
    assert 0 < cuts <= shown + 7  # Its own questions, and the walls of eight boxes.


@pytest.mark.parametrize(
    "model", [mlcore.DecisionTree(), mlcore.RandomForest(20), mlcore.NaiveBayes("auto")]
)
def test_points_lie_on_their_answers_colour_where_a_text_tells_classes_apart(model):
    pipeline, flat = fitted("penguins", model)
    before, after = (plane.share_unlike(pipeline) for plane in (flat, suited(flat, pipeline)))
    assert after < before / 2


def test_a_slice_that_misleads_says_so_and_a_whole_picture_does_not():
    warning = "Other features change its answer"
    assert warning in boundary(*fitted("wine", mlcore.Softmax(), (2, 4)))
    assert warning not in boundary(*fitted("iris", mlcore.Softmax()))
    assert warning not in boundary(*fitted("moons", mlcore.KNeighbors(1)))


@pytest.mark.parametrize(("data", "has_flags"), [("iris", False), ("penguins", True)])
def test_a_weight_is_said_to_be_for_the_step_that_it_is_for(data, has_flags):
    rows = catalog.built_in(data)
    said = Inputs(mlcore.Features().fit(rows), rows).weights_are_for
    assert "one standard deviation" in said and ("no to yes" in said) == has_flags
