"""Making a class rare is a setting like the others."""

import numpy as np
import pytest

import mlcore
from classlab import experiment
from classlab.experiment import Settings
from classlab.runs import sweeps

CANCER = Settings(data="breast-cancer", rare_class=0, rare_percent=4.0)


def test_the_class_gets_its_share_and_the_others_lose_nothing():
    y = mlcore.load_breast_cancer().y
    kept = mlcore.make_rare(y, 0, 0.04)
    assert np.bincount(y[kept]).tolist() == [15, 357]
    assert set(kept) < set(mlcore.make_rare(y, 0, 0.1))
    assert set(kept) != set(mlcore.make_rare(y, 0, 0.04, seed=1))


@pytest.mark.parametrize("lesson", [False, True])
def test_the_split_has_the_kept_rows_under_their_own_numbers(lesson):
    data = mlcore.load_iris()
    settings = Settings(data="iris", rare_class=1, rare_percent=10.0, iris_lesson=lesson, seed=3)
    rows, kept = experiment.split_and_prepare(data, settings), experiment.kept_rows(data, settings)
    assert len(rows.y) + len(rows.held.y) == len(kept) == 111
    assert set(rows.origins) < set(kept)
    assert np.array_equal(data.X[rows.origins], rows.held.X)


@pytest.mark.parametrize("rare", range(3))
def test_a_tiny_share_leaves_the_class_on_both_sides(rare):
    data, settings = mlcore.load_wine(), Settings(data="wine", rare_class=rare, rare_percent=0.1)
    rows = experiment.split_and_prepare(data, settings)
    assert (np.sum(rows.y == rare), np.sum(rows.held.y == rare)) == (4, 1)
    assert "too few" in experiment.rarity_note(data, settings)


def test_the_note_says_what_happened():
    data = mlcore.load_breast_cancer()
    assert experiment.rarity_note(data, CANCER).endswith(
        "15 of its 212 rows, which is 4.03% of the data."
    )
    assert "keeps all its rows" in experiment.rarity_note(data, CANCER.but(rare_percent=50.0))


def test_it_is_in_links_only_when_used_and_belongs_to_one_data_set():
    assert Settings.from_text(CANCER.changed()) == CANCER
    assert CANCER.split() != CANCER.but(rare_percent=5.0).split()
    assert CANCER.but(data="wine").for_data() == Settings(data="wine").for_data()
    data, before = mlcore.load_iris(), Settings.from_text({"data": "iris"})
    assert before.changed() == {"data": "iris"}
    held = mlcore.split(data.y, 0.2, 0)[1]
    assert np.array_equal(experiment.split_and_prepare(data, before).origins, held)


def test_a_sweep_by_auc_recommends_the_best_value_that_also_answers_well():
    def trial(value, auc, balanced):
        scores = {"auc": auc, "balanced_accuracy": balanced}
        return sweeps.Trial(value, scores, scores, {"auc": 0.5, "balanced_accuracy": 0.5})

    trials = [trial(1000, 0.95, 0.5), trial(10, 0.94, 0.87), trial(1, 0.9, 0.88)]
    assert sweeps.recommended(trials, "auc").value == 10
