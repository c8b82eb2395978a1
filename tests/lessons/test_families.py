"""The chapter "Other families", against scikit-learn."""

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import mlcore
from classlab.evaluate.judged import fit
from classlab.lessons.families import bayes, forest, kernels, split
from classlab.lessons.trained import Trained


def test_the_odds_after_each_word_are_scikit_learns():
    train, counter = bayes.fit().rows.train, CountVectorizer(analyzer=mlcore.words_of)
    counts = counter.fit_transform(train.values("message"))
    peer = MultinomialNB().fit(counts, train.y)
    assert bayes.odds(0) == 1
    for read, word in enumerate(bayes.WORDS, 1):
        p = peer.predict_proba(counter.transform([" ".join(bayes.WORDS[:read])]))[0, 1]
        assert bayes.chance_of_spam(read) == pytest.approx(p)
        others, spam = peer.feature_count_[:, counter.vocabulary_[word.lower()]]
        assert f"**{spam:.0f}** of the {counts[train.y == 1].sum()} " in bayes.scene(read).notice
        assert f"**{others:.0f}** of the {counts[train.y == 0].sum()} " in bayes.scene(read).notice
    assert p > 0.9 and bayes.prediction().right == "Probably not spam"
    spammy = [bayes.evidence(word).factor > 1 for word in bayes.WORDS[: bayes.ASKED]]
    assert spammy == [False, False, True, False]


def test_each_cut_has_scikit_learns_impurity_and_the_best_is_its_own():
    rows = split.stump().rows
    best = DecisionTreeClassifier(max_depth=1).fit(rows.X, rows.y).tree_
    assert (best.feature[0], best.threshold[0]) == (0, split.best_cut())
    assert split.prediction().at == split.best_cut()
    for cut in split.CUTS:
        peer = DecisionTreeClassifier(max_depth=1).fit(rows.X[:, :1] > cut, rows.y).tree_
        both = np.average(peer.impurity[1:], weights=peer.n_node_samples[1:])
        scene = split.scene(cut)
        for (_, numbers), value in zip(scene.formula, [*peer.impurity[1:], both], strict=True):
            assert numbers.endswith(f"**{value:.3f}**")
        assert ("No cut does better" in scene.notice) == (cut == best.threshold[0])


def test_each_vote_is_the_forest_that_stops_there_and_beats_its_average_tree():
    rows = forest.whole().rows
    for trees in forest.TREES:
        scene, (each, together) = forest.scene(trees), forest.accuracies(trees)
        model = fit(scene.lab.settings, rows, lambda _: None)
        assert len(model.model.roots_) == trees
        assert scene.lab.figure == f"{model.score(rows.held.X, rows.held.y):.2%}"
        p = model.predict_proba(rows.held.X)[forest.ringed(), rows.held.y[forest.ringed()]]
        assert scene.formula[0][1].endswith(f"**{p:.3f}**")
        assert ("**right**" in scene.notice) == (p > 0.5)
        assert trees == 1 or together > each.mean()
    assert forest.prediction().right == "Better"


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_forests_lead_is_no_luck_of_the_seed(seed):
    other = Trained(forest.SETTINGS.but(seed=seed))
    each = [other.model.tree(i).score(other.rows.X_held, other.rows.held.y) for i in range(49)]
    assert other.held_out > np.mean(each) + 0.02


def test_each_kernel_gives_scikit_learns_machine():
    for gamma in kernels.GAMMAS:
        ours = kernels.fit(gamma)
        peer = SVC(C=10, gamma=gamma) if gamma else SVC(C=10, kernel="linear")
        peer.fit(ours.rows.X, ours.rows.y)
        assert len(set(peer.support_) ^ set(ours.model.support_)) <= 1
        for x, f in zip(ours.rows.X_held, peer.decision_function(ours.rows.X_held), strict=True):
            pulls, b = kernels.terms(ours.model, x, gamma)
            assert pulls.sum() + b == pytest.approx(f, abs=0.03)
    straight, middling, last = (kernels.fit(gamma) for gamma in (0.0, 2.0, kernels.GAMMAS[-1]))
    assert middling.held_out > max(straight.held_out, last.held_out) + 0.05
    assert last.training >= middling.training and kernels.prediction().right == "Nearly all"


def test_the_whole_forest_is_handed_over_as_a_run_that_finishes():
    assert forest.scene(forest.TREES[-1]).lab.settings == forest.SETTINGS
