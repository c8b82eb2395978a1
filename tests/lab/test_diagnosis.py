"""Each verdict on real runs that have it, and that its suggestion helps."""

import pytest

from classlab import tables
from classlab.experiment.settings import Settings
from classlab.runs.diagnosis import diagnose

GD = Settings(model="softmax", optimizer="gd", epochs=40)
NETWORK = Settings(model="network", optimizer="adam", learning_rate=0.01, lam=0.0)


def cost(run):
    return run.history[-1].cost


def held_out_loss(run):
    return run.history[-1].held_loss


def held_out_errors(run):
    return 1 - run.history[-1].held_accuracy


@pytest.mark.parametrize(
    ("verdict", "settings", "trouble"),
    [
        ("Diverged", GD.but(learning_rate=10.0, lam=10_000.0), cost),
        ("Diverged", GD.but(data="iris", learning_rate=10.0, lam=30.0), cost),
        ("Diverged", NETWORK.but(learning_rate=50.0, epochs=5, batch_size=200), cost),
        ("Oscillating", GD.but(data="iris", standardize=False, learning_rate=0.5), cost),
        ("Oscillating", GD.but(learning_rate=10.0, epochs=20), cost),
        ("Too slow", GD.but(learning_rate=0.001), cost),
        ("Too slow", NETWORK.but(data="moons", learning_rate=1e-5, epochs=50), cost),
        ("Still improving", GD.but(epochs=10), cost),
        ("Still improving", Settings(epochs=3), cost),
        ("Overfitting", Settings(model="softmax", lam=0.0), held_out_errors),
        ("Overfitting", Settings("moons", size=100, noise=0.35, degree=9, lam=0.0), held_out_loss),
        ("Overfitting", NETWORK.but(epochs=30, batch_size=50, held_out=0.8), held_out_errors),
        (
            "Overfitting",
            NETWORK.but(data="moons", size=100, noise=0.4, hidden=(50, 50), epochs=500),
            held_out_loss,
        ),
        ("Overfitting", Settings(model="softmax", held_out=0.9), held_out_errors),
        ("Underfitting", Settings(lam=3000.0), held_out_errors),
        ("Underfitting", Settings("circles"), held_out_errors),
        ("Underfitting", Settings("spirals"), held_out_errors),
        ("Underfitting", NETWORK.but(data="circles", hidden=(1,), epochs=600), held_out_errors),
    ],
)
def test_a_verdict_and_its_cure(trained, verdict, settings, trouble):
    run = trained(settings).run
    found = diagnose(run)
    assert found.verdict == verdict, found.sentence
    assert trouble(trained(settings.but(**found.change)).run) < 0.97 * trouble(run)


@pytest.mark.parametrize("data", ["digits", "iris", "blobs"])
@pytest.mark.parametrize("model", ["one-vs-all", "softmax"])
def test_a_sound_run_has_converged(trained, data, model):
    found = diagnose(trained(Settings(data, model=model)).run)
    assert (found.verdict, found.change) == ("Converged", {})


@pytest.mark.parametrize("lam", [0.0, 1.0, 5.0])
def test_a_network_that_is_ahead_on_its_training_rows_is_not_underfitting(
    trained, workspace, shared, lam
):
    table = tables.read(shared / "tables/titanic_train.csv")
    id = workspace.add_dataset("titanic", tables.build(table, tables.propose(table))[0])
    run = trained(Settings(id, model="network", lam=lam).recommended(713)).run
    assert run.history[-1].accuracy > run.history[-1].held_accuracy + 0.03
    assert diagnose(run).verdict in ("Overfitting", "Converged")
