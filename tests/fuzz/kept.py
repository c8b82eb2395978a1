"""Samples of what the dashboard keeps: workspaces, Make's projects, and a class's lab."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import mlcore
from classlab import experiment
from classlab.evaluate import subjects
from classlab.experiment.settings import Settings
from classlab.figures import pictures, text
from classlab.hosting import challenges, starts
from classlab.hosting.lab import Lab
from classlab.make import messages
from classlab.make.desk import Desk
from classlab.pictures import sources
from classlab.runs import naming, record, replay, views
from classlab.runs.live import Training
from classlab.workspace import moving
from classlab.workspace.items import Workspace
from classlab.workspace.store import MemoryStore
from mlcore.refusal import Refusal
from tests.fuzz.examples import DOODLES, TEXTS
from tests.fuzz.samples import IRIS, picture


def loaded(content):
    moving.load(workspace := Workspace(MemoryStore()), content)
    return workspace


def with_runs():
    workspace = Workspace(MemoryStore())
    data = workspace.add_dataset("Flowers", IRIS)
    for settings in (Settings(data, model="softmax"), Settings(data).but(model="tree")):
        Training(settings, workspace, False, lambda: True).job.wait()
    model = workspace.model(record.saved(workspace)[0].id)
    workspace.add_model("Tree", model, settings=settings.as_text())
    workspace.add_dataset("Doodles", sources.find(DOODLES).dataset(None))
    return moving.pack(workspace.store)


def look_through(content):
    """What My work, Data, Train and Evaluate do with each item."""
    workspace = loaded(content)
    runs = [record.with_baseline(run, workspace) for run in record.saved(workspace)]
    names = naming.names(runs, workspace.data_titles())
    views.summary({names[run.id]: run for run in runs}).encode()
    subjects.offered(workspace, Settings())
    for id in workspace.titles("data"):
        with suppress(Refusal):
            if (data := workspace.dataset(id)).visual:
                pictures.sources(data, np.arange(len(data.y)))
    for run in runs:
        with suppress(Refusal):
            views.headline(run, run.history[-1]), views.history_csv(run)
            rows, kept = experiment.prepare(run.settings, workspace), replay.of(workspace, run)
            replay.answers(run, run.history[-1], workspace.model(run.id), rows, kept.answers)
            for step in list(kept.frames)[:1]:
                replay.model_at(workspace, run, step).predict(rows.train.X)


def ask(desk, *actions):
    last = desk.reply
    request = messages.Request(f"{last.id}.", last.project, last.id, actions=[*actions])
    try:
        reply = desk.answer(request)
    except Refusal as refusal:
        raise AssertionError("Without a reply, nobody could even delete the project.") from refusal
    desk.bench.learner.wait()
    "".join(reply.slots.values()).encode()


def with_a_project(kind, contents):
    desk = Desk(Workspace(MemoryStore()), False)
    ask(desk, messages.Open(kind), *(messages.Add(k, [one]) for k, one in enumerate(contents)))
    assert len(desk.project.examples) == len(contents)
    return moving.pack(desk.workspace.store)


def work_on(content):
    desk = Desk(loaded(content), False)
    ask(desk, messages.Open())
    classes = dict(desk.project.classes)
    ask(desk, messages.Try(0), messages.AddClass())
    assert classes.items() <= desk.project.classes.items()
    ask(desk, messages.Remove([1]), messages.Undo())


def with_a_class():
    """A student who has entered a challenge, and the lab's files."""
    with TemporaryDirectory() as folder:
        lab = Lab(Path(folder))
        student = lab.enrol()
        data = lab.teachers.add_dataset("Flowers", mlcore.load_iris())
        challenges.begin(lab, data, "accuracy", 5)
        starts.send(lab, "train", {"data": data})
        workspace = lab.students.workspace(student.id)
        for model in (mlcore.NaiveBayes(), mlcore.DecisionTree()):
            id = workspace.add_model("Mine", mlcore.Pipeline(mlcore.Features(), model).fit(IRIS))
        challenges.enter(lab, student.id, id, "Mine")
        paths = (path for path in Path(folder, "lab").rglob("*") if path.is_file())
        return student, {p.relative_to(folder).as_posix(): p.read_bytes() for p in paths}


def take_part(student, files, name, content):
    with TemporaryDirectory() as folder:
        for path, file in (files | {name: content}).items():
            Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, path).write_bytes(file)
        lab = Lab(Path(folder))
        starts.take(lab, student)
        challenge = challenges.current(lab)
        for standing in challenges.standings(lab, challenge):
            text.percent(standing.best, 1)
        first = next(iter(lab.students.workspace(student.id).titles("models")))
        challenges.enter(lab, student.id, first, "Mine")


def samples():
    student, files = with_a_class()
    handout = next(
        name for name in files if name.startswith("lab/handouts/data") and "json" in name
    )
    lab = {"start": "lab/start.json", "challenge": "lab/challenge.json", "handout": handout}
    lab |= {"hidden-rows": "lab/hidden-rows.npz", "terms": "lab/terms.json"}
    projects = {
        "pictures": [picture("png"), picture("bmp")],
        "text": [TEXTS[0][0].encode(), TEXTS[-1][0].encode()],
    }
    return {
        "workspace": (with_runs(), look_through),
        **{
            f"project-{kind}": (with_a_project(kind, two), work_on)
            for kind, two in projects.items()
        },
        **{
            kind: (files[name], partial(take_part, student, files, name))
            for kind, name in lab.items()
        },
    }
