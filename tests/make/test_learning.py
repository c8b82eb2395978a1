"""The model, its score, its answers, and what the other pages get of it."""

import msgspec
import numpy as np
import pytest
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

import mlcore
from classlab import experiment
from classlab.evaluate import subjects
from classlab.make import fitting, score
from classlab.make import messages as m
from classlab.pictures import examples, network
from classlab.runs import record
from classlab.runtime.lanes import Lane
from classlab.workspace import moving


def test_recordings_are_held_out_whole_where_shuffled_frames_would_flatter():
    rng, recording = np.random.default_rng(0), np.repeat(np.arange(12), 10)
    X = rng.normal(size=(12, 30))[recording] + rng.normal(0, 0.05, (120, 30))
    data = mlcore.Dataset(X, recording % 2, ("a", "b"), tuple(map(str, range(30))))

    def fit(rows):
        return mlcore.Pipeline(mlcore.Features(standardize=False), mlcore.KNeighbors(1)).fit(rows)

    grouped = score.grouped(data, [f"r{n}" for n in recording])
    honest = score.cross_validate(grouped, fit)
    folds = mlcore.folds(data.y, 5, groups=grouped.groups)
    assert all(not set(recording[a]) & set(recording[b]) for a, b in folds)
    assert (honest.answers == cross_val_predict(KNeighborsClassifier(1), X, data.y, cv=folds)).all()
    assert honest.accuracy < 0.8 < score.cross_validate(data, fit).accuracy
    assert honest.baseline == 0.5


def test_it_asks_for_a_second_recording_and_follows_every_change(open_tab, photos):
    tab = open_tab()
    tab.do(m.Add(0, photos[:2], "a"), m.Add(1, photos[4:6], "b"), m.Add(1, photos[6:], "c"))
    assert "second recording of “Class 1”." in tab.settle().slots["model"]
    assert "%" not in tab.slots["model"]
    tab.do(m.Add(0, photos[2:3], "d"))
    assert "right on 7 held-out examples" in tab.settle().slots["model"]
    assert "57.1%</b>by always saying the commonest class" in tab.slots["model"]
    tab.do(m.Move([0, 1, 6], 1))
    assert not tab.settle().reply.ready
    tab.do(m.Undo())
    assert "Trained on 7 examples" in tab.settle().slots["model"]


def test_a_frame_is_answered_and_explained_but_not_kept(open_tab, photos, home):
    tab = open_tab()
    tab.do(m.Add(0, photos[:3]), m.Add(1, photos[4:7]))
    saved = {file: file.read_bytes() for file in home.glob("projects/*")}
    tab.settle().do(probe=photos[5])
    assert ">Class 2</b>" in tab.slots["answer"]
    assert tab.slots["answer"].split('data-example="')[1].startswith('4"')
    assert "Unlike" not in tab.slots["answer"]
    assert "<svg" in tab.settle().slots["counted"]
    tab.do(probe=photos[0][:54] + bytes(len(photos[0]) - 54))  # All black.
    assert "Unlike every example" in tab.slots["answer"]
    assert tab.do(probe=b"no picture").refused
    assert {file: file.read_bytes() for file in home.glob("projects/*")} == saved


def test_a_doodle_is_guessed_from_its_first_stroke_on(open_tab):
    tab = open_tab("doodles")
    for label, end in enumerate([(90, 0), (0, 90)]):
        tab.do(m.Add(label, [msgspec.json.encode([[(0, n), end]]) for n in (1, 9)]))
    assert not tab.settle().do(probe=b"[[[5, 5]]]").refused
    tab.do(probe=b"[[[300, 20], [303, 380]]]")
    assert ">Class 2</b>" in tab.slots["answer"]
    assert tab.do(m.Add(0, [b"[[[5, 5]]]"])).notice == "Nothing is drawn."


def test_words_push_each_way_and_strange_ones_are_warned_of(open_tab):
    tab = open_tab("text")
    tab.do(m.Sample())
    tab.settle().do(probe=b"Click to claim cash tomorrow")
    marks = [piece.split("</mark>")[0] for piece in tab.slots["answer"].split("<mark")[1:]]
    pushes = {mark.rpartition(">")[2]: "cl-for" in mark for mark in marks}
    assert ">spam</b>" in tab.slots["answer"]
    assert (pushes["cash"], pushes["tomorrow"]) == (True, False)
    tab.do(probe=b"Wie geht es dir")
    assert "Unlike every example" in tab.slots["answer"]


def test_only_the_owner_can_download_the_network(open_tab, monkeypatch):
    def offline():
        raise mlcore.Refusal("It could not be fetched.")

    monkeypatch.setattr(network, "download", offline)
    owner, student = open_tab(), open_tab(is_owner=False)
    assert "Download the network" in owner.slots["model"]
    assert "Download the network" not in student.slots["model"]
    assert not student.do(m.Fetch()).busy
    while not owner.do(m.Fetch()).refused:
        pass
    assert owner.reply.notice == "It could not be fetched."


def test_one_switch_sets_learnt_features_against_pixels(open_tab, monkeypatch):
    monkeypatch.delenv("CLASSLAB_NETWORK")
    if not network.present():
        pytest.skip("needs the picture network: run classlab download")
    tab, scores = open_tab(), []
    for action in (m.Sample(), m.See(pixels=True)):
        tab.do(action)
        scores.append(tab.settle().desk.bench.learner.marks.honest.accuracy)
    assert scores[0] > 0.9 > 0.7 > scores[1]


def test_the_result_is_an_ordinary_data_set_and_model(open_tab, photos):
    tab = open_tab()
    tab.do(*(m.Add(n // 4, photos[n : n + 2], f"r{n}") for n in range(0, 8, 2)), m.AddClass())
    name, content = tab.do(m.Take("model")).download
    assert (name, mlcore.load(content).class_names) == ("my-pictures.npz", ("Class 1", "Class 2"))
    assert tab.do(m.Take("onnx")).download[0] == "my-pictures.onnx"

    workspace, left = tab.desk.workspace, []
    for action in (m.AddClass(), m.AddClass(), m.Remove([0])):
        tab.do(action, m.Take("evaluate"))
        left.append(tab.desk.leaving)
    (_, settings, model), judged = left[2], subjects.offered(workspace, left[2][1])
    assert left[0] == left[1] != left[2]
    assert [item.id for g in ("data", "models") for item in workspace.items(g)] == [
        settings.data,
        model,
    ]
    assert judged[model].settings == settings
    rows = experiment.prepare(settings, workspace)
    assert len(rows.held.y) and not set(rows.held.groups) & set(rows.train.groups)

    record.reserve_data(workspace, settings.data)  # As a run does.
    tab.do(m.Undo(), m.Take("train"))
    assert len(workspace.items("data")) == 2


def test_real_messages_score_as_they_should(open_tab, shared):
    tab = open_tab("text").upload({"sms.tsv": (shared / "more-tables/sms.tsv").read_bytes()})
    assert tab.counts == {"ham": 4827, "spam": 747}
    assert tab.desk.bench.learner.marks.honest.accuracy > 0.98


@pytest.mark.parametrize(
    ("first", "second"),
    [(["a", "b"], ["a", "b"]), (["..."], ["--"]), (["a", "b", "..."], ["c", "d"]), (["a"], ["b"])],
)
def test_odd_texts_meet_no_bug(open_tab, first, second):
    tab = open_tab("text")
    tab.do(*(m.Add(k, [*map(str.encode, texts)]) for k, texts in enumerate([first, second])))
    reply = tab.settle().do(m.Take("data"), probe=b"a ...")
    assert reply.ready != reply.refused


@pytest.mark.parametrize("kind", ["pictures", "text"])
def test_a_large_project_is_fitted_in_the_pool_to_the_same_model(open_tab, monkeypatch, kind):
    submit, owners, found = Lane.submit, [], []
    monkeypatch.setattr(
        Lane, "submit", lambda lane, task: (owners.append(task.owner), submit(lane, task))
    )
    for visitor in ("small", "large"):
        tab = open_tab(kind)
        tab.desk.visitor = visitor
        tab.do(m.Sample())
        learner = tab.settle().desk.bench.learner
        found.append(learner.trained.model.predict_proba(learner.trained.data))
        tab.do(m.Take("evaluate"))
        (_, settings, model), workspace = tab.desk.leaving, tab.desk.workspace
        rows = experiment.prepare(settings, workspace)
        on_train = rows.pipeline(settings.make_model().fit(rows.X, rows.y)).predict_proba(rows.held)
        assert np.allclose(workspace.model(model).predict_proba(rows.held), on_train, atol=1e-4)
        monkeypatch.setattr(fitting, "FEW_PICTURES", 0)
        monkeypatch.setattr(fitting, "FEW_LETTERS", 0)
    assert np.allclose(*found)
    # Two more fits, less the score, which is the same for both and so is worked out once.
    assert owners.count("large") == owners.count("small") + 1 and "" not in owners


def test_learnt_features_outlast_a_restart_but_not_their_example(open_tab, photos, monkeypatch):
    monkeypatch.delenv("CLASSLAB_NETWORK")
    if not network.present():
        pytest.skip("needs the picture network: run classlab download")
    tab = open_tab()
    tab.do(m.Add(0, photos[:3]), m.Add(1, photos[4:7]))
    X, store = tab.settle().desk.bench.learner.trained.data.X, tab.desk.workspace.store
    (cache,) = store.names("projects", ".cache")
    assert b".cache" not in moving.pack(store)

    def rows_after_restart():
        return open_tab(restart=True).settle().desk.bench.learner.trained.data.X

    with monkeypatch.context() as patch:
        patch.delattr(examples, "view")
        assert (rows_after_restart() == X).all()
    store.write(cache, b"damaged")
    assert np.allclose(rows_after_restart(), X)
    tab.do(m.Remove([0]))
    tab.settle()
    assert X[1].tobytes() in store.read(cache) and X[0].tobytes() not in store.read(cache)


def test_a_fold_with_no_words_does_not_cost_the_model(open_tab):
    tab = open_tab("text")
    tab.do(m.Add(0, [b":)", b"good day"]), m.Add(1, [b":(", b"bad night"]))
    learner = tab.settle().desk.bench.learner
    assert not learner.error
    assert learner.trained.model.predict(["good"]).tolist() == ["Class 1"]


def test_a_tried_picture_gets_the_downloaded_models_probability(open_tab, photos):
    tab = open_tab("pictures")
    tab.do(m.Add(0, photos[:3]), m.Add(1, photos[4:7]))
    tab.settle().do(m.Try(None, photos[3]))
    np.testing.assert_array_equal(
        tab.desk.tryout._view.row, examples.from_file(photos[3], None).row
    )


def test_undo_says_so_when_another_tab_has_used_the_new_class(open_tab):
    first = open_tab("text")
    first.do(m.AddClass())
    open_tab(first.reply.project).do(m.Add(2, [b"hello"]))
    assert "left the new class alone" in first.do(m.Undo()).notice
