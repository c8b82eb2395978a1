"""Pictures through runs, reports, scripts, Inside and Evaluate, none of which runs the network."""

from base64 import b64decode
from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

import mlcore
from classlab import catalog, experiment, tables
from classlab.compare.entries import left_out
from classlab.diagnosis import remedies
from classlab.evaluate import matching
from classlab.experiment import Settings
from classlab.export import report, script
from classlab.inside import page, weight_pictures
from classlab.inside.subject import Focus, Subject
from classlab.pictures import examples
from classlab.runs.live import Training
from classlab.workspace.items import Workspace
from classlab.workspace.store import FolderStore
from mlcore.pictures.rows import view

SMALL = {"hidden": (4,), "epochs": 2.0}
QUICK = {"forest": {"n_estimators": 3}, "network": SMALL, "convnet": SMALL}


@pytest.mark.parametrize("model", [n for n, kind in catalog.MODELS.items() if not kind.text_only])
def test_inside_every_model_examples_are_pictures(shapes, model):
    settings = Settings("data.npz").but(model=model, **QUICK.get(model, {}))
    rows = experiment.split_and_prepare(shapes, settings)
    pipeline = rows.pipeline(settings.make_model().fit(rows.X, rows.y))
    focus = Focus(Subject(pipeline, rows), 0)
    html = page.figure(focus, page.panels_of(page.family(pipeline), focus))
    assert "Green speaks for" in html and "On the plane" not in html and "standardis" not in html
    assert ("inputs are learnt features" in html) == (model != "convnet")


def test_a_run_has_a_report_and_a_script_even_without_the_network(
    shapes, no_network, home, capsys, monkeypatch
):
    workspace = Workspace(FolderStore(home))
    settings = Settings(workspace.add_dataset("shapes", shapes), model="softmax")
    training = Training(settings, workspace, paced=False, wanted=lambda: True)
    training.job.wait()
    run, rows = training.run, experiment.prepare(settings, workspace)
    html = report.of_run("t", "d", run, workspace.model(run.id), rows)
    assert run.holds == "pictures" and "data:image/jpeg" in html and "classlab download" in html
    monkeypatch.chdir(home)
    (home / script.DATA_FILE).write_bytes(tables.pack(shapes))
    exec(script.python(run), {})
    assert f"held-out accuracy: {run.history[-1].held_accuracy:.2%}" in capsys.readouterr().out


def test_learnt_features_are_a_remedy_only_where_they_can_be_had(shapes):
    pixels = Settings("data.npz", learnt_features=False)
    assert [r.settings.learnt_features for r in remedies.learnt_features(pixels, shapes)] == [True]
    assert not remedies.learnt_features(pixels.but(model="convnet"), shapes)
    assert not remedies.learnt_features(pixels, replace(shapes, X=shapes.X * float("nan")))


def test_a_saved_model_is_judged_only_on_its_own_kind(shapes, iris):
    model = mlcore.Pipeline(None, mlcore.Softmax()).fit(shapes)
    assert matching.as_inputs(shapes, model).pictured
    with pytest.raises(mlcore.Refusal, match="kind of example"):
        matching.as_inputs(replace(iris, class_names=shapes.class_names), model)


@pytest.mark.parametrize("model", ["softmax", "network"])
@pytest.mark.parametrize("holds", ["pictures", "doodles"])
def test_weights_of_pixels_are_shown_as_pictures(photo, doodle, holds, model):
    found = [
        examples.from_file(photo(shape, i), None)
        if holds == "pictures"
        else examples.from_strokes(doodle(shape, i), None)
        for shape in ("ring", "square")
        for i in range(5)
    ]
    data = examples.dataset(found, np.arange(10) // 5, ["ring", "square"], holds)
    settings = Settings("data.npz").but(model=model, learnt_features=False, **QUICK.get(model, {}))
    rows = experiment.split_and_prepare(data, settings)
    pipeline = rows.pipeline(settings.make_model().fit(rows.X, rows.y))
    panels = page.panels_of(page.family(pipeline), Focus(Subject(pipeline, rows), 0))
    (weights,) = (p for p in panels if p.title.endswith(("weights", "looks for")))
    assert weights.figure.count("data:image/png") == {"softmax": 2, "network": 4}[model]
    assert "convolutional network is left out" in left_out(data)


def test_a_colour_weight_is_drawn_at_its_own_pixel():
    photo = np.full((224, 224, 3), 128.0)
    photo[:56, 168:] = 255, 128, 0  # Orange, at the top right.
    weights = view(photo, "pictures", None).row[:1200] - 128 / 255
    (source,) = weight_pictures.pictures(weights[None], blur=False)
    drawn = np.asarray(Image.open(BytesIO(b64decode(source.partition(",")[2]))))
    assert np.allclose(drawn[[1, 18], [18, 1]], [(255, 128, 0), (128, 128, 128)], atol=3)
