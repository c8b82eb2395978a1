"""The chapter "Is it any good?", against scikit-learn and the lab itself."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

from classlab import catalog
from classlab.evaluate import subjects
from classlab.evaluate.groups import split_by, ways_to_split
from classlab.evaluate.judged import judge
from classlab.lessons.handover import settings_in
from classlab.lessons.judging import groups, leak, thresholds
from classlab.lessons.trained import Trained
from classlab.workspace.items import Workspace
from classlab.workspace.store import MemoryStore


def on_evaluate(lab):
    workspace, (name, model) = Workspace(MemoryStore()), lab.judged
    settings = settings_in(workspace, lab)
    id = subjects.keep(workspace, subjects.Subject(subjects.EXAMPLE, name, settings), model)
    return judge(subjects.offered(workspace, settings)[id], workspace)


def test_each_threshold_has_scikit_learns_counts_and_evaluate_agrees():
    rows = thresholds.fit().rows
    p = LogisticRegression(tol=1e-10).fit(rows.X, rows.y).predict_proba(rows.X_held)[:, 1]
    for threshold in thresholds.THRESHOLDS:
        scene, truth = thresholds.scene(threshold), (rows.held.y, p >= threshold)
        cleared, alarms, missed, found = metrics.confusion_matrix(*truth).ravel()
        for words in (
            f"{found} found",
            f"{missed} missed",
            f"{cleared} cleared",
            f"{alarms} false",
        ):
            assert f">{words}" in scene.picture
        assert f"area {metrics.roc_auc_score(rows.held.y, p):.2f}" in scene.picture
        assert f"{metrics.recall_score(*truth):.1%}" in scene.formula[1][1]
        assert scene.lab.figure == f"{metrics.accuracy_score(*truth):.1%}"
        assert on_evaluate(scene.lab).counts(1) == (found, missed, alarms, cleared)
    assert found == alarms == 0 and thresholds.prediction().right == "It rises"


def test_the_probability_axis_is_labelled_truly():
    assert thresholds._place(np.array([0.01, 0.5, 0.99])) == pytest.approx([1, 2, 3], abs=0.01)


def test_the_tree_gets_every_leaked_row_right_and_learns_nothing():
    for copies in leak.COPIES:
        fit = leak.fit(copies)
        seen = set(map(tuple, fit.rows.train.X))
        known = np.array([tuple(row) in seen for row in fit.rows.held.X])
        assert leak.scene(copies).formula[0][1] == f"{known.sum()} of {known.sum()}"
        assert known.any() == (copies > 1)
        assert leak.on_new_patients(copies) == pytest.approx(0.5, abs=0.04)
    assert leak.prediction().right == "About 100%"


def test_keeping_copies_together_ends_the_leak():
    for copies in leak.COPIES[1:]:
        mended = Trained(leak.SETTINGS.but(group_copies=True), leak.fit(copies).own)
        assert not leak.leaked(mended.rows.train, mended.rows.held).any() and mended.held_out < 0.7


def test_each_sex_has_the_rates_that_evaluate_first_shows_and_no_line_makes_them_equal():
    for cut in groups.CUTS:
        scene = groups.scene(cut)
        judged = on_evaluate(scene.lab)
        female, male, _ = split_by(judged, next(iter(ways_to_split(judged))), groups.GENTOO)
        rates = [female.recall, male.recall, female.false_alarm_rate, male.false_alarm_rate]
        assert [numbers for _, numbers in scene.formula] == [
            f"= {rate.hits} / {rate.rows} = **{rate.share:.1%}**" for rate in rates
        ]
        hers, his = (getattr(sex, dict(scene.lab.choices)["rate"]).share for sex in (female, male))
        assert female.name == "female" and scene.lab.figure == f"{hers:.1%}"
        assert his - hers > 0.1
    assert groups.prediction().right == "Males"


def test_males_are_heavier_in_each_species():
    data = catalog.built_in("penguins")
    mass, sex = data.values("body mass (g)"), data.values("sex")
    for species in (data.y == k for k in range(3)):
        assert mass[species & (sex == "male")].mean() > mass[species & (sex == "female")].mean()


def test_a_workspace_gains_each_data_set_once():
    workspace = Workspace(MemoryStore())
    first, other, again = (settings_in(workspace, leak.scene(n).lab).data for n in (2, 3, 2))
    assert first == again != other and len(workspace.items("data")) == 2
    workspace.delete(first)
    assert len(workspace.dataset(settings_in(workspace, leak.scene(2).lab).data).y) == 160
