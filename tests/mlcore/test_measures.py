"""The measures that respect a rare class, and the paired tests, against scikit-learn and SciPy."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from sklearn import metrics
from sklearn.dummy import DummyClassifier

import mlcore
from mlcore.metrics import Tally
from mlcore.significance import delong, mcnemar, swap_test

pytestmark = pytest.mark.filterwarnings("ignore:y_pred contains classes not in y_true")


def guesses(seed, K, m=80):
    """Uneven classes, and two models' probabilities with many ties."""
    rng = np.random.default_rng(seed)
    y = np.r_[np.arange(K), np.arange(K), rng.choice(K, m, p=rng.dirichlet(np.ones(K)))]
    votes = (rng.integers(1, 6, (len(y), K)) + skill * np.eye(K)[y] for skill in (2, 1))
    return y, *(V / V.sum(axis=1, keepdims=True) for V in votes)


@pytest.mark.parametrize("K", [2, 3, 7])
@pytest.mark.parametrize("seed", range(4))
def test_measures_equal_scikit_learns(seed, K):
    y, P, _ = guesses(seed, K)
    names = np.array(list("abcdefg"))
    for actual in (names[y], names[np.maximum(y, 1 if K > 2 else 0)]):  # Then with a class absent.
        said = names[P.argmax(axis=1)]
        expected = metrics.balanced_accuracy_score(actual, said)
        assert mlcore.balanced_accuracy(actual, said) == approx(expected)
        assert mlcore.f1(actual, said) == approx(metrics.f1_score(actual, said, average="macro"))
    scores = P[:, 1] if K == 2 else P
    assert mlcore.auc(y, scores) == approx(metrics.roc_auc_score(y, scores, multi_class="ovr"))
    dummy = DummyClassifier().fit(P[:9], y[:9])
    assert mlcore.baseline_accuracy(y[:9], y[9:]) == approx(dummy.score(P[9:], y[9:]))


def test_auc_needs_two_classes():
    assert np.isnan(mlcore.auc([1, 1], [0.2, 0.9]))


@pytest.mark.parametrize(("wins", "losses"), [(0, 1), (6, 0), (4, 4), (3, 12), (2600, 2450)])
def test_mcnemar_is_the_binomial_test(wins, losses):
    first, second = (np.repeat(said, [wins, losses, 9, 5]) for said in ([0, 1, 0, 1], [1, 0, 0, 2]))
    y = np.zeros(len(first), int)
    assert mcnemar(y, first, second) == approx(stats.binomtest(wins, wins + losses).pvalue)
    assert mcnemar(y, first, first) == swap_test(y, first, first, Tally.f1) == 1


@pytest.mark.parametrize("name", ["balanced_accuracy", "f1"])
@pytest.mark.parametrize("seed", range(3))
def test_swapping_is_scipys_permutation_test(seed, name):
    y, *both = guesses(seed, 3, m=4)
    first, second = (P.argmax(axis=1) for P in both)
    measure = getattr(mlcore, name)
    exact = stats.permutation_test(
        (first, second),
        lambda a, b: abs(measure(y, a) - measure(y, b)),
        permutation_type="samples",
        alternative="greater",
    )
    assert swap_test(y, first, second, getattr(Tally, name)) == approx(exact.pvalue, abs=0.03)


@pytest.mark.parametrize("K", [2, 4])
def test_delong_agrees_with_a_bootstrap_within_classes(K):
    y, P, Q = guesses(1, K, m=300)
    rng, classes = np.random.default_rng(0), [np.flatnonzero(y == k) for k in range(K)]
    draws = (np.concatenate([rng.choice(c, len(c)) for c in classes]) for _ in range(400))
    spread = np.std([mlcore.auc(y[r], P[r]) - mlcore.auc(y[r], Q[r]) for r in draws])
    z = abs(mlcore.auc(y, P) - mlcore.auc(y, Q)) / spread
    assert stats.norm.isf(delong(y, P, Q) / 2) == approx(z, rel=0.12)
    assert delong(y, P, P) == 1
