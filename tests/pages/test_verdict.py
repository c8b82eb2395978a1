"""The verdict on Train: at once, after its trials, and after Stop."""

from threading import Event

from classlab.diagnosis import causes
from mlcore.training import Stopped


def button(test, start):
    return next((button for button in test.button if button.label.startswith(start)), None)


def train(test, label="Train"):
    test.toggle("full_speed").set_value(True)
    button(test, label).click().run().session_state.training.job.wait()
    assert not test.run().exception
    return test.session_state.trials[1]


def test_stop_and_a_new_run_end_the_trials(visit, monkeypatch):
    def endless(run, train, stop):
        while not stop():
            Event().wait(0.01)
        raise Stopped

    test = visit("train", data="circles")
    with monkeypatch.context() as patch:
        patch.setattr(causes, "find", endless)
        first = train(test)
        assert "always answering" in test.info[0].value
        second = train(test)
        assert first.cancelled
        assert not second.cancelled
        button(test, "Stop").click().run()
        second.wait()
    assert button(test.run(), "Stop").disabled
    button(test, "Finish the diagnosis").click().run().session_state.trials[1].wait()
    assert "Underfitting" in test.run().warning[0].value
    train(test, "Try polynomial degree").wait()
    assert "No fault found" in test.run().info[0].value


def test_a_sweep_can_be_judged_by_another_measure(visit):
    test = visit("train", data="breast-cancer")
    test.session_state.train_tab = "Sweep"
    button(test.run(), "Sweep λ").click()
    test.session_state.train_tab = "Sweep"
    test.run().session_state.sweep.job.wait()
    for measure, noun in ("balanced_accuracy", "balanced accuracy"), ("auc", "AUC"):
        test.radio("sweep_measure").set_value(measure)
        test.session_state.train_tab = "Sweep"
        assert any(f"{noun} on the validation rows" in text.value for text in test.run().markdown)
