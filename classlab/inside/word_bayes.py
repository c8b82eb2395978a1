"""Inside naive Bayes on words: the counts behind each word's evidence."""

import numpy as np

from classlab.figures import text
from classlab.figures.text import signed
from classlab.figures.words import MOST_LISTS
from classlab.inside import parts
from classlab.inside.subject import Focus, Panel

MOST_WORDS = 12


def view(focus: Focus) -> list[Panel]:
    return [_counts(focus)]


def learnt(focus: Focus) -> Panel:
    subject, (shown, note) = focus.subject, parts.first_classes(focus.subject, MOST_LISTS)
    counts = subject.model.counts_[shown]
    common = np.argsort(-counts.sum(axis=0), kind="stable")[:MOST_WORDS]
    rows = ([subject.inputs.names[j], *(f"{n:,.6g}" for n in counts[:, j])] for j in common)
    figure = text.table(["Word", *(f"Times in {subject.names[k]}" for k in shown)], rows)
    return Panel("Its commonest words", "Training only counts words.", figure, note)


def _counts(focus: Focus) -> Panel:
    subject, model, pair = focus.subject, focus.subject.model, [focus.answer, focus.rival]
    answer, rival = (subject.names[k] for k in pair)
    logs = model.log_probabilities[pair]
    present = np.setdiff1d(np.flatnonzero(focus.x), model.measured_)
    evidence = logs[0] - logs[1]
    rows = (
        [
            subject.inputs.names[j],
            *(f"{n:,.6g}" for n in model.counts_[pair, j]),
            *(f"1 in {np.exp(-log):,.0f}" for log in logs[:, j]),
            signed(evidence[j]),
        ]
        for j in present[np.argsort(-np.abs(evidence[present]), kind="stable")][:MOST_WORDS]
    )
    header = ["Word", f"Times in {answer}", f"Times in {rival}"]
    header += [f"Chance in {answer}", f"Chance in {rival}", "Push, each time"]
    totals = model.counts_[pair].sum(axis=1)
    note = (
        f"The training messages of {answer} hold {totals[0]:,.0f} words, and those of {rival} "
        f"{totals[1]:,.0f}. Every count has {model.alpha:g} added before it becomes a chance. "
        "The push is the natural logarithm of the ratio of the two chances, so +2.30 "
        f"multiplies the odds of {answer} by ten."
    )
    note += " Counts are weighted, so that the classes count equally." * bool(model.class_weight)
    note += " Each column of numbers adds a bell curve's evidence." * bool(len(model.measured_))
    return Panel(
        "Where the pushes come from",
        "Training only counts words. A word speaks for the class that uses it more often.",
        text.table(header, rows),
        note,
    )
