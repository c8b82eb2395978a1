"""What Evaluate finds about runs and saved models."""

import re
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics
from sklearn.inspection import permutation_importance

import mlcore
from classlab import tables
from classlab.catalog import MODELS
from classlab.evaluate import costs, groups, importance, matching, subjects, what_if
from classlab.evaluate.judged import ask, unwatched
from classlab.evaluate.report import Choices
from classlab.evaluate.subjects import Subject
from classlab.evaluate.views import calibration as calibration_view
from classlab.evaluate.views import costs as cost_view
from classlab.evaluate.views import overview, threshold
from classlab.experiment import Settings
from classlab.export import report
from classlab.runs import record
from mlcore.data.pipeline import as_pipeline
from mlcore.evaluation.calibration import Band
from mlcore.evaluation.groups import Rate


@pytest.mark.parametrize("kind", [name for name, kind in MODELS.items() if kind.for_tables])
def test_every_kind_of_run(run_of, judge, workspace, on_patients, kind):
    settings = on_patients.but(model=kind).recommended(480).but(epochs=20)
    judged = judge(run_of(settings.but(n_estimators=10) if kind == "forest" else settings))
    (run,), (positive, p) = record.saved(workspace), judged.against_rest(0)
    assert mlcore.accuracy(judged.y, judged.answers.predicted) == run.history[-1].held_accuracy
    assert (judged.usual_positive, judged.on, judged.caveat) == (0, "120 held-out rows", "")

    table = threshold.figure({"one": judged}, 0)
    texts, start = table["texts"], table["start"]
    assert texts["missed0"][start] == str(judged.counts(0).missed)
    assert texts["false_alarms0"][start] == str(judged.counts(0).false_alarms)
    for stop in range(0, len(texts["at"]) - 1, 41):
        called = p.round(12) >= round(float(texts["at"][stop][:-1]) / 100, 12)
        assert texts["recall"][stop] == f"{metrics.recall_score(positive, called):.1%}"
    assert f"(AUC) {metrics.roc_auc_score(positive, p):.3f}" in table["html"]

    found = what_if.what_if(judged, 3, 0, {0: 2, 2: np.nan})
    expected = judged.model.predict_proba([2, judged.inputs.X[3, 1], np.nan])[0, 0]
    assert found.shares.answer == pytest.approx(expected, abs=1e-5)

    html = report.of_evaluation("<u>title</u>", {"<u>one</u>": judged}, Choices(), unwatched)
    assert all(words in html for words in ("5-fold", "Brier", "Shapley", "95% interval", "shuffle"))
    assert not any(tag in html for tag in ("<i>ill", "<b>west", "<u>"))


def test_the_table_of_thresholds_is_bounded(workspace, judge):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(40_000, 2))
    data = mlcore.Dataset(X, (X[:, 0] + rng.logistic(size=len(X)) > 1) * 1, ("a", "b"), ("x", "y"))
    settings = Settings(data=workspace.add_dataset("many", data), held_out=0.9)
    table = threshold.figure({"": judge(subjects.offered(workspace, settings)["example"])}, 1)
    assert len(table["places"]) < 800 and len(table["html"]) < 100_000


@pytest.mark.parametrize("degree", [1, 2])
def test_importance_is_by_source_column(run_of, judge, on_patients, degree):
    judged = judge(run_of(on_patients.but(degree=degree)))

    class Whole(mlcore.Softmax):
        def predict(self, X):
            return judged.model.model.predict(judged.model.prepare(X))

    def score(model, X, y):
        return metrics.balanced_accuracy_score(y, model.predict(X))

    theirs = permutation_importance(
        Whole(), judged.inputs.X, judged.y, scoring=score, random_state=0
    )
    np.testing.assert_allclose(importance.importance(judged).falls, theirs.importances, atol=1e-12)
    assert importance.importance(judged, "auc").falls.mean(axis=1).argmax() == 1


def test_a_slow_model_is_weighed_on_fewer_rows_and_says_so(workspace, judge):
    judged = judge(subjects.offered(workspace, Settings())["example"])
    found = importance.importance(replace(judged, seconds=1000))
    patches = found.falls.mean(axis=1).reshape(5, 5)
    assert found.on == "200 of the 1,000 held-out rows"
    assert patches[2, 2] > 0.03 > abs(patches[0, 0])
    erased = what_if.what_if(judged, 0, 0, {7: 0})
    image = mlcore.as_images(judged.inputs.X[0]).copy()
    image[4:8, 8:12] = 0
    assert np.array_equal(mlcore.as_images(erased.x), image) and erased.shares.shares[7] == 0


def test_held_out_rows_have_no_say_in_the_threshold(run_of, judge, on_patients):
    judged = judge(run_of(on_patients))
    spoilt = replace(judged.rows.held, y=1 - judged.y, X=judged.inputs.X[::-1])
    other = replace(judged, inputs=spoilt, data=spoilt, rows=replace(judged.rows, held=spoilt))
    first, second = (
        costs.advise(j, costs.validate(j), 0, costs.Prices(20)) for j in (judged, other)
    )
    assert first.at == second.at < 0.2
    assert first.best.missed < first.own.missed and len(first.validation.y) == 480


def test_validation_rows_and_their_copies_are_new_to_the_model(run_of, judge, workspace):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(150, 5)).repeat(3, axis=0), rng.integers(2, size=150).repeat(3)
    id = workspace.add_dataset("noise", mlcore.Dataset(X, y, ("a", "b"), tuple("vwxyz")))
    found = costs.validate(judge(run_of(Settings(data=id).but(model="knn", n_neighbors=1))))
    assert mlcore.accuracy(found.y, found.P.argmax(axis=1)) < 0.65  # A leak would give about 1.


def test_keeping_makes_one_saved_model_and_leaves_the_run(run_of, judge, workspace, on_patients):
    run = run_of(on_patients)
    judged, before = judge(run), workspace.part(run.id, "model")
    advice = costs.advise(judged, costs.validate(judged), 0, costs.Prices(20))
    model = replace(judged.model, threshold=advice.threshold)
    (id,) = {subjects.keep(workspace, run, model) for _ in range(2)}
    assert workspace.part(run.id, "model") == before and workspace.model(run.id).threshold is None
    workspace.delete(run.id)
    kept = judge(subjects.offered(workspace, Settings())[id])
    assert (kept.counts(0), kept.on) == (advice.best, "120 held-out rows")
    table = threshold.figure({"": kept}, 0)
    assert table["texts"]["missed0"][table["start"]] == str(advice.best.missed)


def test_an_added_model_is_never_said_to_be_held_out(
    run_of, judge, workspace, on_patients, patients
):
    model = workspace.model(run_of(on_patients).id)
    id = workspace.add_model("from a friend", model)
    assert (
        "settings" in model.notes and subjects.offered(workspace, Settings())[id].settings is None
    )
    # The same rows, with their columns, categories and classes in another order, and a column more.
    X = np.column_stack([patients.X[:, ::-1], np.arange(600) % 2])
    X[:, 2] = 2 - X[:, 2]
    wards = {"Ward": patients.categories["ward"][::-1]}
    other = mlcore.Dataset(
        X, 1 - patients.y, ("WELL", "<i>ill</i>"), ("height", "age", "Ward", "sex")
    )
    data = workspace.add_dataset("again", replace(other, categories=wards))
    assert matching.suitable(model, workspace)[0] == [on_patients.data, data]
    judged = judge(Subject(id, "", data=data))
    assert np.array_equal(judged.y, patients.y)
    np.testing.assert_allclose(judged.answers.P, model.predict_proba(patients.X))
    assert groups.ways_to_split(judged)[3] == "sex (not used by the model)"
    assert groups.ways_to_split(judged)[2] == "Ward"
    assert len(costs.validate(judged).y) + len(costs.validate(judged).reported) == 600
    page = report.of_evaluation("", {"": judged}, Choices(), unwatched)
    assert "held-out" not in page.replace("--cl-held-out", "")  # That is the name of a colour.


def test_a_bare_model_and_a_class_that_it_does_not_know(workspace, judge, iris):
    labels = np.array(iris.class_names)[iris.y[50:]]
    id = workspace.add_model("two species", mlcore.Softmax().fit(iris.X[50:], labels))
    assert matching.suitable(as_pipeline(workspace.model(id)), workspace)[0] == ["iris"]
    judged = judge(Subject(id, "", data="iris"))
    assert judged.names == ("versicolor", "virginica", "setosa") and judged.positives == [0, 1]
    assert judged.confusion[2].tolist() == [50, 0, 0]
    assert ask(judged.model, iris.X, 3).P[:, 2].max() == 0


def test_only_models_with_the_same_rows_are_overlaid(on_patients):
    one = Subject("a", "", on_patients)
    assert one.shares_rows_with(Subject("b", "", on_patients.but(model="tree", degree=2)))
    for other in (on_patients.but(seed=1), on_patients.but(held_out=0.3), Settings(), None):
        assert not one.shares_rows_with(Subject("b", "", other, on_patients.data))


def test_groups_by_a_column_that_was_left_out(run_of, judge, on_patients):
    judged = judge(run_of(on_patients.but(columns=(1,))))
    right, X = judged.answers.predicted == judged.y, judged.data.X
    wards = groups.split_by(judged, 0, 0)
    assert [ward.accuracy.share for ward in wards] == [right[X[:, 0] == k].mean() for k in range(3)]
    assert sum(ward.recall.hits for ward in wards) == judged.counts(0).found
    *bands, missing = groups.split_by(judged, 2, 0)
    assert (missing.name, missing.accuracy.rows) == ("(missing)", np.isnan(X[:, 2]).sum())
    assert bands[0].accuracy.rows == np.sum(X[:, 2] < float(bands[0].name.split()[1]))
    sureness = judged.answers.P.max(axis=1)[what_if.mistakes(judged)]
    assert sureness.tolist() == sorted(sureness, reverse=True) and len(sureness) == np.sum(~right)


def test_without_held_out_rows_it_says_so(run_of, judge):
    judged = judge(run_of(Settings(data="iris", held_out=0.0)))
    assert "150 training rows" in overview.headline(judged, 0) and "too good" in judged.caveat


def test_mammography_at_default_settings(shared, workspace, judge):
    table = tables.read((shared / "more-tables/mammography.csv").read_bytes())
    id = workspace.add_dataset("mammography", tables.build(table, tables.propose(table))[0])
    judged = judge(subjects.offered(workspace, Settings(data=id))["example"])
    missed = np.sum((judged.y == 1) & (judged.answers.predicted == 0))
    assert f"{missed} of 52</b> positives" in overview.headline(judged, judged.usual_positive)


def test_tied_rows_are_drawn_on_the_side_where_they_are_counted(run_of, judge):
    judged = judge(run_of(Settings(data="moons", noise=0.5, model="knn").but(n_neighbors=2)))
    assert (judged.answers.P[:, 1] == 0.5).any()
    for k in (0, 1):
        table = threshold.figure({"one": judged}, k)
        line = 100 * table["places"][table["start"]]
        bars = np.array(re.findall(r'<rect x="(.*?)" width="(.*?)"', table["html"]), float)
        tied = bars[np.abs(bars[:, 0] - 50) < 5]
        called = judged.answers.predicted[judged.answers.P[:, k] == 0.5][0] == k
        assert len(tied) and (tied[:, 0] > line if called else tied.sum(axis=1) < line).all()


def test_one_false_alarm_is_singular(workspace, judge):
    judged = judge(Subject(subjects.EXAMPLE, "", Settings(data="moons")))
    texts = threshold.figure({"one": judged}, 1)["texts"]
    said = set(map(" ".join, zip(texts["false_alarms0"], texts["alarms"], strict=True)))
    assert {"0 false alarms", "1 false alarm"} <= said and "1 false alarms" not in said


def test_it_says_when_a_class_was_made_rare(judge):
    settings = Settings(data="breast-cancer", rare_class=0, rare_percent=4.0)
    judged = judge(Subject(subjects.EXAMPLE, "", settings))
    assert "keeps 15 of its 212 rows" in overview.headline(judged, 0)


def test_a_few_positives_get_an_interval(judge):
    settings = Settings(data="breast-cancer", rare_class=0, rare_percent=4.0)
    judged = judge(Subject(subjects.EXAMPLE, "", settings))
    low, high = binomtest(int(judged.counts(0).missed), 3).proportion_ci(method="wilson")
    assert f"from {low:.0%} to {high:.0%} of them" in overview.headline(judged, 0)
    assert "anywhere from" not in overview.headline(judged, 1)


def test_costs_stand_beside_both_rules_that_need_no_model(judge):
    judged = judge(Subject(subjects.EXAMPLE, "", Settings(data="iris")))
    html = cost_view.figure(costs.advise(judged, costs.validate(judged), 1, costs.Prices(5, 1)))
    words = html.striptags().replace(" ", "")
    assert "always“versicolor”02033.3%20" in words and "never“versicolor”10066.7%50" in words


def test_a_digit_model_with_a_threshold_says_that_draw_omits_it(workspace, judge):
    model = replace(as_pipeline(mlcore.pretrained("softmax")), threshold=mlcore.Threshold("8", 0.2))
    judged = judge(Subject(workspace.add_model("eights", model), "", data="digits"))
    assert "Draw does not list it" in overview.headline(judged, 8)


def written_as(flags, marks):
    """Pupils who pass with a tutor or over 50 marks, in one of several ways of writing."""
    lines = [f"{flags[i % 2]},{marks.format(i % 97)},{i % 2 or i % 97 > 50:d}" for i in range(200)]
    table = tables.read("\n".join(["tutor,mark,label", *lines]).encode())
    return tables.build(table, tables.propose(table))[0]


def judged_across(workspace, judge, trained, given):
    model = mlcore.Pipeline(mlcore.Features(), mlcore.DecisionTree()).fit(written_as(*trained))
    id, data = workspace.add_model("m", model), workspace.add_dataset("d", written_as(*given))
    return judge(Subject(id, "", data=data))


@pytest.mark.parametrize("given", [(("no", "yes"), "{}"), ("01", "{}"), (("False", "True"), "{}%")])
def test_rows_that_are_written_another_way_are_read_as_a_new_file_is(workspace, judge, given):
    judged = judged_across(workspace, judge, (("FALSE", "TRUE"), "{}"), given)
    assert np.array_equal(judged.answers.predicted, judged.y)
    assert "unlike" not in judged.caveat


def test_rows_in_another_unit_are_refused_and_strange_ones_are_named(workspace, judge):
    with pytest.raises(mlcore.Refusal, match="lb"):
        judged_across(workspace, judge, ("ny", "{} kg"), ("ny", "{} lb"))
    caveat = judged_across(workspace, judge, ("ny", "{}%"), ("ab", "{}")).caveat
    assert "“tutor” and “mark” are unlike" in caveat


def test_rows_with_another_label_come_last_and_are_warned_of(workspace, judge):
    data = written_as("ny", "{}")
    model = mlcore.Pipeline(mlcore.Features(), mlcore.DecisionTree()).fit(data)
    bus = workspace.add_dataset("bus", replace(data, notes={"label": "Bus"}))
    own = workspace.add_dataset("own", data)
    assert matching.suitable(model, workspace, bus)[0] == [own, bus]
    caveat = judge(Subject(workspace.add_model("m", model), "", data=bus)).caveat
    assert "answers “label”, but these rows are labelled by “Bus”" in caveat


@pytest.mark.parametrize(("hits", "rows"), [(0, 2), (0, 4), (3, 10)])
def test_a_promise_is_called_too_high_only_beyond_luck(hits, rows):
    verdict = calibration_view._verdict(Band(0.7, 0.8, 0.75, Rate(hits, rows)))
    assert (verdict == "too high") == (binomtest(hits, rows, 0.75, "less").pvalue < 0.025)


def test_the_current_rows_come_first_and_unsuitable_ones_have_a_reason(workspace):
    data = written_as("ny", "{} kg")
    model = mlcore.Pipeline(mlcore.Features(), mlcore.DecisionTree()).fit(data)
    one, other = (workspace.add_dataset(name, data) for name in ("spring", "autumn"))
    pounds = workspace.add_dataset("pounds", written_as("ny", "{} lb"))
    assert matching.suitable(model, workspace, one)[0] == [one, other]
    ids, refused = matching.suitable(model, workspace, other)
    assert ids == [other, one] and "lb" in refused[pounds]
