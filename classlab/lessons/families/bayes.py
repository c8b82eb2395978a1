"""Naive Bayes reads a message word by word, and each word multiplies the odds."""

from functools import cache
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

import mlcore
from classlab.experiment.settings import Settings
from classlab.figures import text
from classlab.figures.axes import Axis
from classlab.figures.charts import Line
from classlab.figures.colours import ACCENT, GREY, colour
from classlab.figures.templates import render
from classlab.lessons import figures, graphs
from classlab.lessons.lesson import OWN, Control, Lesson, OwnData, Prediction, Scene
from classlab.lessons.trained import Trained, trained
from mlcore.data.datasets import ASSETS
from mlcore.models.word_bayes import count_words, word_probabilities

WORDS = ("Are", "you", "free", "tomorrow", "to", "claim", "your", "prize")
ASKED = 4
CLASSES = ("not spam", "spam")
SETTINGS = Settings(data=OWN, held_out=0.25).but(model="word-bayes")


class Evidence(NamedTuple):
    """How often each class's training messages have a word, and what that does to the odds."""

    in_others: int
    in_spam: int
    factor: float


@cache
def messages() -> OwnData:
    lines = (ASSETS / "data/messages.tsv").read_text(encoding="utf-8").splitlines()
    labels, texts = zip(*(line.split("\t") for line in lines), strict=True)
    return OwnData("Made-up messages", mlcore.text_set(texts, labels, CLASSES))


def fit() -> Trained:
    return trained(SETTINGS, messages())


@cache
def evidence(word: str) -> Evidence:
    model, j = fit().model, fit().pipeline.prepare([word]).argmax()
    others, spam = np.exp(model.log_probabilities[:, j])
    return Evidence(int(model.counts_[0, j]), int(model.counts_[1, j]), spam / others)


def odds(read: int) -> float:
    """Of spam against not spam, after this many words."""
    others, spam = fit().model.priors_
    return float(spam / others * np.prod([evidence(word).factor for word in WORDS[:read]]))


def chance_of_spam(read: int) -> float:
    return odds(read) / (1 + odds(read))


def _ledger(read: int) -> Markup:
    """The message, and a bar for each word so far. Bars are logarithms, so they add up."""
    pushes = [np.log(evidence(word).factor) for word in WORDS]
    reach = max(abs(np.log(odds(n))) for n in range(len(WORDS) + 1))
    rows = [
        (f"“{word}”", "", f"× {np.exp(push):.2f}", push / reach)
        if i < read
        else (f"“{word}”", "", "", 0)
        for i, (word, push) in enumerate(zip(WORDS, pushes, strict=True))
    ]
    rows.append(("Odds of spam", "", f"{odds(read):.3g}", np.log(odds(read)) / reach))
    sides = [(name, colour(k)) for k, name in enumerate(CLASSES)]
    return render("inside/ledger.html", rows=rows, sides=sides)


def _message(read: int) -> Markup:
    sides = [int(evidence(word).factor > 1) for word in WORDS[:read]]
    return render("lessons/message.html", words=WORDS, sides=sides)


def _graph(read: int) -> Markup:
    chances = [chance_of_spam(n) for n in range(read + 1)]
    lines = [
        Line("", [0, len(WORDS)], [0.5, 0.5], GREY, dashed=True),
        Line("", range(read + 1), chances, figures.INK, dots=True),
        Line("", [read], chances[-1:], ACCENT),
    ]
    across = Axis("Words read", -0.4, len(WORDS) + 0.4)
    return graphs.graph(across, Axis("Probability of spam", -0.04, 1.04, form=".0%"), lines)


def scene(read: int) -> Scene:
    word, model, p = WORDS[read - 1], fit().model, chance_of_spam(read)
    in_others, in_spam, factor = evidence(word)
    others, spam = model.counts_.sum(axis=1)
    known = model.counts_.shape[1]
    answer = text.headline(
        (text.chance(p), "probability of spam"),
        (text.percent(fit().held_out), f"on {len(fit().rows.held.y)} held-out messages"),
    )
    return Scene(
        figures.group(
            _message(read),
            figures.beside(
                figures.group(answer, _ledger(read)), figures.group(_graph(read)), layout="halves"
            ),
            styles=["reading"],
        ),
        f"“{word}” is **{in_spam}** of the {spam:.0f} words of training spam, and **{in_others}** "
        f"of the {others:.0f} others. Each of the {known} known words gets 1 extra count.",
        [
            (
                "factor = P(word | spam) / P(word | not spam)",
                f"= ({in_spam + 1} / {spam + known:.0f}) / ({in_others + 1} / "
                f"{others + known:.0f}) = **{factor:.2f}**",
            ),
            (
                "odds = odds before × factor",
                f"= {odds(read - 1):.3g} × {factor:.2f} = **{odds(read):.3g}**",
            ),
            ("P(spam) = odds / (1 + odds)", f"= **{text.chance(p)}**"),
        ],
        fit().lab("Train this filter"),
    )


def prediction() -> Prediction:
    p, free = chance_of_spam(ASKED), evidence("free")
    return Prediction(
        f"Spammers love the word “free”. What will the filter make of “{' '.join(WORDS[:ASKED])}”?",
        {"Probably spam": p > 0.6, "About even": 0.4 <= p <= 0.6, "Probably not spam": p < 0.4},
        ASKED,
        f"“free” multiplies the odds by {free.factor:.1f}, but in those {ASKED} words the others "
        "outweigh it. The model is **naive** because each word counts alone, whatever its order "
        "or its neighbours. The later words tell another story.",
    )


LESSON = Lesson(
    id="naive-bayes",
    title="Naive Bayes",
    question="How does a spam filter make up its mind?",
    setting="It has counted the words of some made-up messages, half of them spam, so the **odds** "
    "start at 1 to 1. Each new word multiplies them by how much commoner it is in spam.",
    controls=(Control("Words read", range(1, len(WORDS) + 1), 1, "How far the filter has read."),),
    scene=scene,
    prediction=prediction,
    source=(count_words, word_probabilities, mlcore.WordBayes.scores),
    cover=lambda: render("lessons/message.html", words=WORDS[:ASKED], sides=[0, 0, 1, 0]),
)
