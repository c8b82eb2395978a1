"""Train's buttons act on the settings in place, however often or late they are pressed."""

import mlcore
from classlab.runs import record, trainer


def button(test, start):
    return next((b for b in test.button if b.label.startswith(start)), None)


def test_more_clicks_on_train_start_no_more_work(visit, monkeypatch):
    monkeypatch.setattr(trainer, "PACE", 1e6)
    test = visit("train", data="iris")
    first = button(test, "Train").click().run().session_state.training
    for _ in range(2):
        assert button(test, "Train").click().run().session_state.training is first
    button(test, "Stop").click().run()
    first.job.wait()
    assert [run.outcome for run in record.saved(test.session_state.workspace)] == ["stopped"]


def test_a_suggestion_is_not_offered_for_other_settings(visit):
    test = visit("train", data="iris", optimizer="gd", learning_rate="10", lam="100")
    test.toggle("full_speed").set_value(True)
    button(test, "Train").click().run().session_state.training.job.wait()
    test.run().session_state.trials[1].wait()
    assert button(test.run(), "Try ")
    next(box for box in test.selectbox if box.label == "Model").set_value("softmax").run()
    assert not button(test, "Try ")


def test_full_speed_is_kept_in_the_address(visit):
    test = visit("train", data="iris", speed="full")
    assert test.toggle("full_speed").value
    assert any('["speed", "full"]' in element.proto.body for element in test.get("html"))


def test_a_greyed_out_setting_says_why(visit):
    for query, reason in (
        ({}, "picks its own learning rate"),
        ({"model": "svm", "kernel": "linear"}, "Gamma needs the curved (RBF) kernel."),
    ):
        assert any(reason in note.value for note in visit("train", data="iris", **query).caption)


def test_a_click_after_a_run_asks_its_model_nothing_again(visit, monkeypatch):
    test = visit("train", data="iris", model="network", hidden="7-7", epochs="3", speed="full")
    button(test, "Train").click().run().session_state.training.job.wait()
    test.run().session_state.trials[1].wait()
    test.run()
    asked, forward = [], mlcore.NeuralNet.forward
    monkeypatch.setattr(mlcore.NeuralNet, "forward", lambda *a: asked.append(1) or forward(*a))
    assert not test.toggle("full_speed").set_value(False).run().exception
    assert not asked


def test_a_setting_that_arrives_with_another_model_is_dropped(visit):
    test = visit("train", data="iris", model="bayes")
    boxes = {box.label: box for box in test.selectbox}
    boxes["Model"].set_value("tree")
    boxes["Smoothing"].select_index(1 - bool(boxes["Smoothing"].index))
    assert not test.run().exception
    assert test.session_state.settings.changed() == {"data": "iris", "model": "tree"}
