"""Every model works on every page, and so does a new one that has only its entry in the catalog."""

import json
from dataclasses import dataclass

import numpy as np
import pytest

import mlcore
from classlab import catalog, experiment, tables
from classlab.catalog import Kind, Setting
from classlab.classroom import league
from classlab.classroom.teacher import Teacher
from classlab.cli import main
from classlab.draw import digit_models
from classlab.draw.sketch import Sketch
from classlab.experiment.settings import Settings
from classlab.export import report, script
from classlab.runs import record, trainer
from classlab.runtime.jobs import Job
from classlab.ui.draw.why import PANELS
from classlab.workspace.items import Workspace
from classlab.workspace.store import FolderStore

SEVEN = [[[250, 200], [750, 200], [450, 850]]]
TABS = ("Steps", "Runs", "Sweep", "Take it away", "Models and new files")


@dataclass(eq=False)
class Centroids(mlcore.Model):
    """The nearest class mean. Each step drops the examples that lie furthest from theirs."""

    kept: float = 0.9

    step_name = "trim"

    def learn(self, examples, schedule):
        X, y, _ = examples
        classes = [X[y == k] for k in range(len(self.classes_))]
        for trim in range(1, 5):
            self.means_ = np.array([rows.mean(axis=0) for rows in classes])
            yield trim
            for k, rows in enumerate(classes):
                order = np.argsort(((rows - self.means_[k]) ** 2).sum(axis=1))
                classes[k] = rows[order[: 1 + int(self.kept * len(rows))]]

    def scores(self, X):
        return X @ self.means_.T - (self.means_**2).sum(axis=1) / 2

    def frame(self):
        return self.means_.ravel()

    def rewind(self, frame, X, y):
        return super().rewind(frame, X, y).restore({"means": frame.reshape(self.means_.shape)})


KEPT = Setting("kept", "Share kept", "Help.", 0.9, range=(0.1, 1.0), sweep=(0.5, 1.0), main=True)


@pytest.fixture(autouse=True)
def centroids(monkeypatch):
    kind = Kind("Centroids", "The nearest mean wins.", Centroids, (KEPT,))
    monkeypatch.setitem(catalog.MODELS, "centroids", kind)
    job = Job(lambda job: [])
    monkeypatch.setattr(digit_models, "peers", lambda: job)
    monkeypatch.setattr(league, "SLOW", float("inf"))


def sound(page):
    assert not page.run().exception
    assert not [error.value for error in page.error]
    return page


def button(page, start):
    return next(button for button in page.button if button.label.startswith(start))


def widget(page, label):
    return next(w for w in [*page.selectbox, *page.number_input] if w.label == label)


def train(page, label="Train"):
    page.toggle("full_speed").set_value(True)
    button(page, label).click().run().session_state.training.job.wait()
    return sound(page).session_state.training.run


def html(page):
    return " ".join(element.proto.body for element in page.get("html"))


def test_a_new_model_on_train_and_in_all_that_is_taken_from_it(visit, home, iris, capsys):
    page = visit("train", data="iris")
    widget(page, "Model").set_value("centroids").run()
    widget(page, "Share kept").set_value(0.4).run()
    run, workspace = train(page), Workspace(FolderStore(home))
    link = {"data": "iris", "model": "centroids", "kept": "0.4"}
    assert record.saved(workspace)[0].settings.changed() == link
    assert widget(visit("train", **link), "Share kept").value == 0.4
    assert "<b>4</b>trims" in html(page)

    page.session_state.train_tab = "Inside"
    page.select_slider[0].set_value(1)
    assert "<b>1</b>trim<" in html(sound(page))
    assert (
        page.session_state.inside_subject[1].answers.said.tolist()
        != workspace.model(run.id)
        .model.predict((rows := experiment.prepare(run.settings, workspace)).X_held)
        .tolist()
    )

    exec(script.python(run), {})
    assert f"held-out accuracy: {run.history[-1].held_accuracy:.2%}" in capsys.readouterr().out
    saved = workspace.model(run.id)
    assert "<td>Share kept</td><td>0.4</td>" in report.of_run("t", "d", run, saved, rows)

    page.session_state.train_tab = "Sweep"
    button(page.run(), "Sweep share kept").click().run().session_state.sweep.job.wait()
    assert train(sound(page), "Apply share kept").settings.value("kept") in KEPT.sweep

    file, out = home / "iris.npz", home / "model.npz"
    file.write_bytes(tables.pack(iris))
    command = f"--model centroids --set kept=0.4 --json --out {out}"
    assert main(["train", str(file), *command.split()]) == 0
    assert json.loads(capsys.readouterr().out)["test_accuracy"] == run.history[-1].held_accuracy
    assert np.array_equal(mlcore.load(out).model.means_, saved.model.means_)


@pytest.mark.parametrize("model", ["knn", "bayes", "tree", "forest", "svm", "centroids"])
def test_a_digit_model_on_train_on_draw_and_in_the_classroom(visit, home, model):
    page = visit("train", model=model, held_out="0.9")
    labels = {w.label for w in [*page.selectbox, *page.number_input]}
    of_the_data = {"Data", "Model", "Seed", "Make a class rare"}
    settings = catalog.MODELS[model].settings
    switches = {s.title for s in settings if isinstance(s.default, bool)}
    assert labels - of_the_data == {s.title for s in settings} - switches
    assert switches <= {w.label for w in page.toggle}
    run = train(page)
    assert run.history[-1].held_accuracy > 0.6
    assert "cost J" not in html(page)
    assert button(page, "Continue").disabled
    for tab in TABS:
        page.session_state.train_tab = tab
        sound(page)

    draw, sketch = visit("draw"), Sketch()
    sketch.replace([[[90, 60], [205, 62], [135, 245]]])
    draw.session_state.pad_sketch = sketch
    draw.selectbox[0].set_value(run.id)
    for panel in PANELS:
        draw.session_state.why = panel
        assert sound(draw).selectbox[0].value == run.id

    teacher = Teacher(Workspace(FolderStore(home)))
    drawing = teacher.room.add("a", "1", 7, SEVEN)
    teacher.league.standings()
    teacher.league.job.wait(), teacher.league.testing.wait()
    standing = dict(teacher.league.standings())[f"#1 {catalog.MODELS[model].title}"]
    assert (standing.tried, standing.mnist > 0.6) == (1, True)
    teacher.choose_reader(run.id)
    (guess,) = teacher.reader()[1].guess([teacher.room.add("a", "2", 7, SEVEN)])
    assert guess.label == int(teacher.workspace.model(run.id).predict(drawing.row[None])[0])
    assert standing.right == (guess.label == 7)
    assert run.id not in teacher.pupils()


def test_a_setting_takes_words_or_numbers(visit):
    page = visit("train", data="moons", model="tree", max_depth="7")
    assert widget(page, "Greatest depth").value == "7"
    widget(page, "Greatest depth").set_value("no limit").run()
    assert page.session_state.settings == Settings("moons", model="tree")


def test_stop_and_continue_after_a_reload(visit, monkeypatch):
    monkeypatch.setattr(trainer, "PACE", 1e6)
    page = visit("train", data="moons", model="forest", n_estimators="30")
    training = button(page, "Train").click().run().session_state.training
    button(page, "Stop").click().run()
    training.job.wait()
    assert (training.run.outcome, training.run.history[-1].epoch) == ("stopped", 1)
    again = visit("train", **training.run.settings_to_repeat.changed())
    assert "Train ends after 1 tree" in " ".join(caption.value for caption in again.caption)
    run = train(again, "Continue")
    assert (run.number, run.outcome, run.history[-1].epoch) == (1, "finished", 30)
    assert again.session_state.settings == run.settings


def test_long_training_says_so_first(visit):
    assert not visit("train", model="convnet", epochs="1").info
    assert "will take roughly" in visit("train", model="convnet", epochs="999").info[0].value
