import io
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.naive_bayes import GaussianNB, MultinomialNB

import mlcore
from mlcore.models.bayes import GENEROUS
from mlcore.text.messages import encode
from mlcore.text.word_counts import WordCounts
from mlcore.text.words import places_of_words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("WIN £900, now!", "win £ 900 now !"),
        ("Don’t call 08001234567", "don't call ###########"),
        ("l'hôtel l'ho\u0302tel", "l hôtel l hôtel"),
        ("Ｓtraße STRASSE İzmir", "strasse strasse izmir"),
        ("नमस्ते दुनिया।", "नमस्ते दुनिया"),
        ("مَرْحَبًا مرحبا", "مرحبا مرحبا"),
        ("免费领iPhone。", "免 费 领 iphone 免费 费领"),
        ("ｶﾞｷ", "ガ キ ガキ"),
        ("ดีมาก", "ดี ม า ก ดีม มา าก"),
        ("ok👍🏽❤️🇫🇷", "ok 👍 ❤ 🇫🇷"),
    ],
)
def test_words_in_any_script(text, words):
    assert mlcore.words_of(text) == words.split()
    for word, start, end in places_of_words(text):
        assert word in mlcore.words_of(text[start:end])


def fitted(data, model=None):
    return mlcore.Pipeline(mlcore.Features(), model or mlcore.WordBayes()).fit(data)


def test_a_model_knows_only_its_training_words_and_keeps_no_message():
    data = mlcore.text_set(["b a a", "c b", "secret b b"], ["x", "y", "y"])
    model = fitted(data.take(np.array([0, 1])))
    assert model.prepare(data).toarray().tolist() == [[2, 1, 0], [0, 1, 1], [0, 2, 0]]
    mlcore.save(model, file := io.BytesIO())
    header = np.load(io.BytesIO(file.getvalue()))["header"].item()
    assert b"secret" not in header and b"b a a" not in header
    assert mlcore.load(file.getvalue()).predict(["A a", "c"]).tolist() == ["x", "y"]
    with pytest.raises(mlcore.Refusal, match="reads text"):
        model.predict(data.X)


@pytest.mark.parametrize("alpha", [0.1, 1])
def test_word_bayes_is_multinomial_naive_bayes(alpha):
    rng = np.random.default_rng(0)
    X, y, weights = rng.poisson(0.4, (90, 25)), rng.integers(3, size=90), rng.random(90) + 0.1
    ours, theirs = mlcore.WordBayes(alpha), MultinomialNB(alpha=alpha)
    P = theirs.fit(X, y, weights).predict_proba(X)
    assert ours.fit(X, y, weights).predict_proba(X) == pytest.approx(P, abs=1e-12)


def test_a_measurement_beside_the_words_adds_a_bell_curves_evidence():
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=90)
    counts, ages = rng.poisson(0.4, (90, 25)), rng.normal(y - 1)[:, None]
    words = MultinomialNB().fit(counts, y).predict_joint_log_proba(counts)
    bells = GaussianNB(priors=np.ones(3) / 3, var_smoothing=GENEROUS).fit(ages, y)
    P, X = softmax(words + bells.predict_joint_log_proba(ages), axis=1), np.c_[ages, counts]
    assert mlcore.WordBayes().fit(X, y).predict_proba(X) == pytest.approx(P, abs=1e-9)


def test_a_full_vocabulary_keeps_the_words_that_most_messages_have():
    codes, messages = encode(["a a a a d", "b d c", "d c"])
    assert WordCounts(most=2).fit(messages.bags(codes)).words == ["c", "d"]


def test_an_earlier_step_can_be_had_again(texts):
    X = mlcore.Features().fit(texts).transform(texts)
    steps = list(mlcore.train(model := mlcore.WordBayes(class_weight="balanced"), X, texts.y))
    again = model.rewind(steps[3].model.frame(), X, texts.y)
    assert again.predict_proba(X) == pytest.approx(steps[3].model.predict_proba(X))


def test_a_push_of_naive_bayes_is_the_log_of_a_ratio():
    model = fitted(mlcore.text_set(["win win cash", "see you"], ["spam", "ham"]))
    found = mlcore.word_pushes(model, "Win, WIN you zebra")
    assert (found.answer, found.rival, found.unknown) == ("spam", "ham", ["zebra"])
    expected = {"win": 2 * np.log((3 / 7) / (1 / 6)), "you": np.log((1 / 7) / (2 / 6))}
    assert {push.word: push.push for push in found.words} == pytest.approx(expected)
    assert [text for text, _ in found.marked()] == ["Win", ", ", "WIN", " ", "you", " zebra"]


@pytest.mark.parametrize(
    "model",
    [mlcore.Softmax(), mlcore.NeuralNet((8,), epochs=40), mlcore.RandomForest(20), mlcore.SVM()],
    ids=lambda model: type(model).__name__,
)
def test_the_pushes_of_any_model_add_up_to_its_lead(texts, model):
    pipeline, message = fitted(texts, model), "Claim your free prize at lunch"
    found = mlcore.word_pushes(pipeline, message)
    pushes = {push.word: push.push for push in found.words}
    Z = model.class_scores(pipeline.prepare(message))[0]
    assert found.start + sum(pushes.values()) == pytest.approx(Z[1] - Z[0], abs=1e-4)
    assert pushes["lunch"] < 0 < min(pushes["free"], pushes["prize"])


def test_the_pushes_of_logistic_regression_add_up_to_its_log_odds(texts):
    found = mlcore.word_pushes(fitted(texts, mlcore.OneVsAll()), "Claim your free prize at lunch")
    log_odds = np.log(found.probability / (1 - found.probability))
    assert found.start + sum(push.push for push in found.words) == pytest.approx(log_odds, abs=1e-3)


def test_copies_of_a_message_stay_together():
    messages = ["Call me", "call  ME.", "later", "", "", "Call me"]
    groups = mlcore.group_copies(mlcore.text_set(messages, "ababab")).groups
    assert groups.tolist() == [0, 0, 2, 3, 4, 0]


def test_a_stock_answer_beside_other_columns_is_no_copy():
    data = mlcore.text_set(["no comment"] * 40 + ["fine by me"] * 2, "ab" * 21)
    X = np.column_stack([data.X, np.arange(42)])
    data = replace(data, X=X, feature_names=("message", "age"))
    assert mlcore.group_copies(data).groups.tolist() == [*range(41), 40]


def test_too_much_or_too_little_text_is_refused():
    with pytest.raises(mlcore.Refusal, match="limit of 100,000 characters"):
        mlcore.text_set(["a " * 60_000, "b"], "xy")
    with pytest.raises(mlcore.Refusal, match="no words"):
        fitted(mlcore.text_set(["...", "--"], "xy"))
