"""Every link of every plan is understood, and what a plan says of its page is so."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest

import mlcore
from classlab import catalog
from classlab.compare.entries import IRIS_TABLE
from classlab.evaluate import costs, judged, subjects
from classlab.experiment.settings import Settings, every_name
from classlab.lessons import plans
from classlab.lessons.contents import LESSONS
from classlab.lessons.trained import rows_of, trained
from classlab.make import messages, samples
from classlab.play import knobs, starts
from classlab.ui.evaluate.tabs import VIEWS
from classlab.workspace.items import Workspace
from classlab.workspace.store import MemoryStore

PARTS = [part for name in plans.NAMES for part in plans.plan(name).parts]
STEPS = [step for part in PARTS for step in part.steps]
LINKS = {step.link for step in STEPS} | {
    link for part in PARTS for link in re.findall(r"\]\((.*?)\)", part.after)
}
SLOW = (  # What pages go on to do once they have read their link. Each has tests of its own.
    "classlab.compare.comparison.Comparison.start",
    "classlab.compare.comparison.warm_up",
    "classlab.ui.data.browse.views",
    "classlab.ui.evaluate.work.judged",
    "classlab.ui.learn.lesson.show_lesson",
)


def query(link):
    return dict(parse_qsl(urlsplit(link).query))


def settings(link):
    return Settings.from_text(query(link))


def numbers(text):
    return re.findall(r"\d+(?:[.,]\d+)*%?", text)


def step_at(title):
    return next(step for step in STEPS if step.title == title)


def test_the_manual_has_the_same_plans_and_the_minutes_add_up():
    for name in plans.NAMES:
        page = (Path(__file__).parents[2] / f"docs/{name}.md").read_text(encoding="utf-8")
        assert page == plans.manual_page(name), "Run python -m scripts.build_plans"
    assert [sum(step.minutes for step in part.steps) for part in PARTS] == [45] + [60] * 7
    taught = [query(s.link).get("lesson") for p in plans.plan("six-weeks").parts for s in p.steps]
    assert set(LESSONS) <= set(taught)


def test_the_contents_lead_to_each_plan(visit, monkeypatch):
    monkeypatch.setattr("classlab.lessons.contents.page", lambda _: "")  # Its covers take time.
    page = visit("learn")
    for name in plans.NAMES:
        page.button(key=f"plan_{name}").click().run()
        links = [button.proto.url for button in page.get("link_button")]
        assert links == [step.link for step in plans.plan(name).parts[0].steps]
        page.button(key="learn_contents").click().run()


@pytest.mark.parametrize("link", sorted(LINKS))
def test_a_link_is_understood(visit, link, monkeypatch):
    for slow in SLOW:
        monkeypatch.setattr(slow, lambda *_, **__: None)
    (name, fragment), asked = (urlsplit(link).path, urlsplit(link).fragment), query(link)
    page = visit(name, **asked)
    state = page.session_state
    assert not page.error
    assert not page.toast
    if name == "play":
        scene = state.play_desk.scene
        understood = {"start": scene.points.source or "blank", "show": scene.model}
        understood |= scene.settings.get(scene.model, {})
    elif name == "make":  # The browser sends what follows the #.
        action = messages.Open(fragment.removeprefix("project="))
        assert not state.make_desk.answer(messages.Request("1", actions=[action])).refused
        assert fragment == f"project={state.make_desk.project.kind}"
        understood = {}
    else:
        understood = state.settings.as_text()
        kept = {"lesson": "lesson_shown", "read_by": "draw_model", "tab": "train_tab"}
        understood |= {word: state[key] for word, key in kept.items() if key in state}
        if "starter" in asked:
            understood["starter"] = str(page.radio(key="learn_starter").value)
    if name == "evaluate":
        assert asked["view"] in VIEWS
        understood |= {k: v for k, v in state.evaluate_chosen.items() if k not in every_name()}
    assert {word: understood.get(word) for word in asked} == asked
    if name == "compare":
        assert state.comparison.is_lesson == (asked["data"] == "iris")


def test_a_short_link_to_play_that_is_wrong_says_so(visit):
    for wrong in ({"show": "convnet"}, {"start": "nothing"}, {"n_neighbors": "4"}):
        assert visit("play", **wrong).toast[0].value.startswith("The link was not used")


@cache
def lessons_numbers(id):
    prediction = LESSONS[id].prediction()
    return numbers(" ".join([prediction.ask, prediction.right, prediction.why]))


def computed(step):
    """The numbers that a step may quote. A lesson's are computed, and tested, by the lesson."""
    page, asked = urlsplit(step.link).path, query(step.link)
    if page == "learn":
        return lessons_numbers(asked["lesson"])
    if page == "data":
        X = catalog.built_in(asked["data"]).X
        return [f"{n:,.0f}" for n in (*X.shape, abs(X.min()), X.max())]
    if page == "evaluate":
        fit = trained(settings(step.link))
        counts = mlcore.confusion(fit.rows.held.y, fit.model.predict(fit.rows.X_held), 10)
        return [*map(str, divmod((counts - np.diag(counts.diagonal())).argmax(), 10))]
    if page == "compare" and asked["data"] == "iris":
        rows = rows_of(settings(step.link))
        models = mlcore.DecisionTree(), mlcore.RandomForest()
        assert max(IRIS_TABLE.values()) == 1
        return [f"{min(m.fit(rows.X, rows.y).score(rows.X, rows.y) for m in models):.0%}"]
    if page == "compare":
        return [str(len(rows_of(settings(step.link)).held.y))]
    if page == "play":
        return [f"{neighbours_on(asked['start'], int(asked['n_neighbors']))[0]:.0%}"]
    fit = trained(settings(step.link))
    return [f"{fit.training:.0%}", f"{fit.held_out:.0%}"]


def neighbours_on(shape, k):
    assert str(k) in knobs.stops(knobs.knobs(catalog.MODELS["knn"])[0])
    train, held = starts.shape(shape).sides()
    model = mlcore.KNeighbors(k).fit(train.X, train.y)
    return model.score(train.X, train.y), model.score(held.X, held.y)


def test_every_number_that_a_plan_quotes():
    quoting = [(s, found) for s in STEPS if (found := numbers(f"{s.see} {s.ask} {s.answer}"))]
    assert len(quoting) > 25
    for step, quoted in quoting:
        if "view=costs" in step.link:
            assert quoted == at_each_price(step)
        elif step.link.startswith(("train", "evaluate")):
            assert quoted == computed(step), step.title
        else:
            assert set(quoted) <= set(computed(step)), step.title


def losses(link, **changes):
    chosen = settings(link).but(**changes)
    rows = rows_of(chosen)
    steps = mlcore.train(chosen.make_model(), rows.X[::5], rows.y[::5])  # A fifth is quicker.
    return np.array([step.loss for step in steps])


def test_what_the_plans_say_of_learning_rates():
    falls = -np.diff(losses(step_at("Steps that are too small").link))
    assert falls[-1] > falls[0] / 2 > 0
    large = losses(link := step_at("Steps that are too large").link)
    assert large.max() > 2 * large[0]
    assert np.sum(np.diff(large) > 0) > 5
    assert losses(link, learning_rate=1.0)[-1] < 0.7 * large[-1]


def test_what_the_plans_say_of_fitting_too_little_and_too_much():
    assert trained(settings(step_at("A model that is too simple").link)).held_out < 0.55
    free = settings(step_at("A model that is too free").link)
    assert trained(free).training == 1
    assert trained(free).held_out < 0.8 < trained(free.but(lam=1.0)).held_out
    one, many = (neighbours_on("moons", k) for k in (1, 15))
    assert many[0] < one[0]
    assert many[1] > one[1]


def at_each_price(step):
    """The thresholds, then the misses, then the false alarms."""
    workspace = Workspace(MemoryStore())
    case = judged.judge(subjects.offered(workspace, settings(step.link))["example"], workspace)
    rows, k = costs.validate(case), case.usual_positive
    advice = [costs.advise(case, rows, k, costs.Prices(miss, 1)) for miss in (1, 5, 20)]
    found = [(f"{a.at:.0%}", *(str(int(n)) for n in a.best[1:3])) for a in advice]
    assert case.names[k] == "B"
    return np.transpose(found).ravel().tolist()


def test_what_the_plans_say_of_penguins_and_scams():
    fit = trained(settings(step_at("A game of questions").link))
    first = fit.model.nodes_.feature[fit.model.root_]
    assert "flipper" in fit.rows.features.output_names[first]
    texts, labels = zip(
        *((t, k) for k, some in samples.MESSAGES.items() for t in some), strict=True
    )
    spam = mlcore.Pipeline(mlcore.Features(), mlcore.WordBayes()).fit(
        mlcore.text_set(texts, labels)
    )
    scams = ["Pay the fee", "Pay the fee and see you at dinner"]
    assert spam.predict(scams).tolist() == ["spam", "not spam"]
