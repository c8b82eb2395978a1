"""What Play answers to the browser's requests."""

import re
from dataclasses import dataclass
from itertools import count

import msgspec
import numpy as np
import pytest
from msgspec.structs import replace
from sklearn.neighbors import KNeighborsClassifier

import mlcore
from classlab import tables
from classlab.catalog import MODELS, Kind, Setting
from classlab.figures.axes import SIDE
from classlab.play import knobs, starts
from classlab.play.desk import Action, Desk, Request, shell
from classlab.play.scene import ALL, Scene, from_link, to_link
from classlab.workspace.items import Workspace
from classlab.workspace.store import MemoryStore

MOONS = starts.shape("moons")


class Tab:
    """Stands in for the browser, and keeps the slots as it would."""

    def __init__(self):
        self.desk, self.slots, self.ids = Desk(Workspace(MemoryStore())), {}, count()

    def ask(self, scene, **more):
        request = Request(str(next(self.ids)), scene, shown=self.desk.reply.id, **more)
        reply = self.desk.answer(request)
        self.slots |= msgspec.json.decode(msgspec.json.encode(reply))["slots"]
        return reply

    def scores(self, plane="main"):
        return [float(s) for s in re.findall(r"([\d.]+)%", self.slots[f"score-{plane}"])]


@pytest.fixture
def tab():
    return Tab()


def painted(*rows):
    return replace(starts.blank(), rows=tuple((*row, False) for row in rows))


def test_accuracies_and_votes_are_scikit_learns(tab):
    tab.ask(Scene(MOONS, "knn", {"knn": {"n_neighbors": "25"}}), pointer=(0.4, 0.5))
    train, held = MOONS.sides()
    peer = KNeighborsClassifier(25).fit(train.X, train.y)
    assert tab.scores() == [round(100 * peer.score(d.X, d.y), 1) for d in (train, held)]
    at = [a.low + share * (a.high - a.low) for a, share in zip(MOONS.axes, (0.4, 0.5), strict=True)]
    votes = [int(n) for n in re.findall(r"(\d+) votes?<", tab.slots["beside"])]
    assert votes == (25 * peer.predict_proba([at])[0]).round().tolist()


def test_the_boundary_runs_halfway_between_two_points(tab):
    tab.ask(Scene(painted((0, 0, 1), (0, 2, 3)), "softmax"))
    downs = np.array(re.findall(r"[ML][\d.]+ ([\d.]+)", tab.slots["lines-main"]), float)
    assert len(downs) and np.allclose(downs, SIDE / 3, atol=0.5)


def test_a_held_out_point_does_not_move_the_boundary(tab):
    before = tab.ask(Scene(MOONS, "svm")).images
    rows = tuple((0.0, 0.0, k, held) if held else (x, y, k, held) for x, y, k, held in MOONS.rows)
    assert tab.ask(Scene(replace(MOONS, rows=rows), "svm")).images == before


def test_the_trees_question_is_in_the_tables_units(tab):
    iris = mlcore.load_iris()
    points, _ = starts.table(iris.take(np.arange(100)), "iris", (1, 2))
    tab.ask(Scene(points, "tree"))
    threshold = re.search(r"petal length[^&]*&gt; ([\d.]+)\?", tab.slots["beside"])[1]
    assert 1.9 <= float(threshold) < 3  # The gap between setosa and versicolor.


@pytest.mark.parametrize("model", [*knobs.kinds(), ALL])
def test_every_model_copes_with_awkward_points(tab, model):
    plane = "knn" if model == ALL else "main"
    for points in (painted(), painted((0, 0, 2), (1, 1, 2))):
        assert not tab.ask(Scene(points, model), epochs=1).images
        assert "two classes" in tab.slots[f"note-{plane}"]
    one_each, all_equal = [(k - 2, k % 2, k) for k in range(5)], [(1, 1, k % 2) for k in range(6)]
    for rows in (one_each, all_equal, one_each[3:]):
        assert plane in tab.ask(Scene(painted(*rows), model), epochs=1).images
        assert not any(html for name, html in tab.slots.items() if name.startswith("note"))
        assert "nan" not in "".join(tab.slots.values())


@pytest.mark.parametrize("model", knobs.kinds())
def test_both_ends_of_every_control_work(tab, model):
    for setting in knobs.knobs(MODELS[model]):
        first, *_, last = knobs.stops(setting)
        for text in (first, last, "no such value"):
            scene = Scene(MOONS, model, {model: {setting.keyword: text}})
            assert "main" in tab.ask(scene, epochs=3).images


def test_a_network_solves_the_spirals_and_trains_only_when_asked(tab):
    scene = Scene(starts.shape("spirals"), "network")
    for _ in range(4):
        reply = tab.ask(scene, epochs=100)
    assert tab.scores()[0] >= 97 and tab.slots["epoch"] == "400"
    assert tab.desk.answer(Request(reply.id, scene, epochs=100)) is reply
    fewer = replace(scene, points=replace(scene.points, rows=scene.points.rows[1:]))
    tab.ask(fewer)
    assert tab.scores()[0] >= 97 and tab.slots["epoch"] == "400"
    tab.ask(replace(fewer, hidden=(8, 7)))
    assert tab.scores()[0] < 80 and tab.slots["epoch"] == "0"


@pytest.mark.parametrize(("shape", "inputs"), [("xor", ("x₁x₂",)), ("circles", ("x₂²", "x₁²"))])
def test_the_right_inputs_need_no_hidden_layer(tab, shape, inputs):
    for _ in range(5):
        tab.ask(Scene(starts.shape(shape), "network", hidden=(), inputs=inputs), epochs=100)
    assert tab.scores()[0] >= 95
    assert tab.slots["wires"].count("M") == 2 * len(inputs)


def test_a_slot_is_sent_again_when_the_one_around_it_is_replaced(tab):
    points = painted((0, 0, 0), (1, 1, 1))
    tab.ask(Scene(points, "softmax"))
    assert not tab.ask(Scene(points, "softmax")).slots
    assert "score-main" in tab.ask(Scene(points, "one-vs-all")).slots


@pytest.mark.parametrize("model", ["knn", "tree", "network"])
def test_a_tables_names_stay_text(tab, model):
    X = np.array([[0, 5.0], [1, 5], [2, 5], [3, 5]])
    data = mlcore.Dataset(X, np.array([0, 0, 1, 1]), ('"><zz>', "<zz>"), ("<zz>a", "<zz>b"))
    source = tab.desk.workspace.add_dataset("<zz>", data)
    tab.ask(Scene(MOONS, model), action=Action("start", source))
    assert "<zz" not in "".join(tab.slots.values()) and "&lt;zz&gt;a" in tab.slots["stage"]


@pytest.mark.parametrize(
    "action", [Action("open", "damaged"), Action("start", "data/gone"), Action("keep")]
)
def test_a_refused_action_says_why_and_keeps_the_points(tab, action):
    scene = Scene(painted((0, 0, 0)))
    reply = tab.ask(scene, action=action)
    assert reply.notice and reply.scene is None and tab.desk.to_keep is None


def test_a_new_entry_in_the_catalog_appears(tab, monkeypatch):
    @dataclass(eq=False)
    class Cut(mlcore.Model):
        at: float = 0.0

        def learn(self, examples, schedule):
            self.at_ = np.array([self.at])
            yield 1

        def scores(self, X):
            return (X[:, :1] - self.at_) * [-1, 1]

    at = Setting("at", "Cut at", "Where it cuts.", 0.0, range=(-2.0, 2.0))
    monkeypatch.setitem(MODELS, "cut", Kind("One cut", "It cuts once.", Cut, (at,)))
    points = painted((-1, 0, 0), (1, 0, 1))
    tab.ask(Scene(points, "cut"))
    assert "One cut" in shell() and "Cut at" in tab.slots["controls"] and tab.scores() == [100]
    tab.ask(Scene(points, ALL, {"cut": {"at": "2"}}))
    assert tab.scores("cut") == [50]


def pupils():
    """Month-first dates, weights in kg, and a pass from 50 marks or from June."""
    marks = [*range(0, 101, 7), 49, 50] * 3
    lines = [
        f"{1 + i % 12:02}/{13 + i % 15}/2026,{20 + i % 9}.5 kg,{mark},{mark >= 50},{i % 12 >= 5}"
        for i, mark in enumerate(marks)
    ]
    return tables.read("\n".join(["day,weight,mark,passed,late", *lines]).encode())


def points_of(label, columns):
    data, _ = tables.build(table := pupils(), tables.propose(table, label))
    return starts.table(data, "pupils", [data.feature_names.index(name) for name in columns])[0]


def test_points_from_a_table_keep_its_dates_and_units(tab):
    scene = from_link(to_link(Scene(points_of("late", ["day", "weight"]), "tree")))
    tab.ask(scene)
    assert "day &gt; 2026-06-0" in tab.slots["beside"]
    assert "2026-" in tab.slots["stage"]
    model = mlcore.Pipeline(mlcore.Features(), mlcore.DecisionTree()).fit(scene.points.dataset())
    assert tables.predict(model, b"day,weight\n02/10/2026,21 kg").labels == ["False"]
    with pytest.raises(mlcore.Refusal, match="lb"):
        tables.predict(model, b"day,weight\n02/10/2026,45 lb")


def test_a_trees_threshold_is_not_rounded_onto_a_value(tab):
    points = points_of("passed", ["mark", "weight"])
    wide = tuple((5000 if x == 98 else x, y, k, False) for x, y, k, _ in points.rows)
    axes = replace(points.axes[0], high=6000), points.axes[1]
    tab.ask(Scene(replace(points, rows=wide, axes=axes), "tree"))
    assert "mark &gt; 49.5?" in tab.slots["beside"]
