"""What a comparison comes to, in sentences: who leads and whether by luck, and how twins differ."""

from collections.abc import Mapping, Sequence
from math import isnan
from typing import NamedTuple

import numpy as np

from classlab.catalog.measures import MEASURES, Answers
from classlab.compare.entries import Choice
from classlab.compare.scoring import Score
from classlab.experiment import Experiment
from classlab.tables.wording import count
from mlcore.arrays import Array

LEVEL = 0.05  # A gap that luck would give more often than this is too close to call.
MOST_NAMED = 3
SAME_SPEED = 1.15  # Timings on a busy laptop vary by about this factor.


def ranked(scores: Mapping[Choice, Score], measure: str) -> list[Choice]:
    """The best first. Equals keep the catalog's order, whatever their times."""
    return sorted(scores, key=lambda choice: -round(scores[choice].measures[measure], 12))


class Verdict(NamedTuple):
    """`leader` scores best. `leaders` has it and those too close to call, if any model wins."""

    leader: Choice
    leaders: list[Choice]
    heading: str
    reason: str


def judge(
    rows: Experiment, scores: Mapping[Choice, Score], measure: str, unfitted: int = 0
) -> Verdict:
    """Test the leader against the better side of every other pair, and against the baseline.

    It does not win while some of the chosen models are `unfitted`.
    """
    leader, *others = ranked(scores, measure)
    best, by, y = scores[leader], MEASURES[measure], rows.judged[0].y
    if not len(rows.held.y):
        reason = "Learning the training rows by heart scores best on them. Hold some rows out."
        return Verdict(leader, [], "There is no winner without held-out rows.", reason)
    if isnan(best.measures[measure]):
        reason = "The held-out rows are all of one class."
        return Verdict(leader, [], f"{by.title} cannot be measured.", reason)
    guess = baseline(rows)
    if best.measures[measure] <= by.of(y, guess):
        reason = f"None has a higher {by.noun} than always answering the commonest class."
        return Verdict(leader, [], "No model beats the baseline.", reason)

    rivals: dict[object, Choice] = {}
    for choice in others:
        if choice.pair != leader.pair:
            rivals.setdefault(choice.pair, choice)
    p = {c: _p_value(rows, measure, best, c, scores[c].answers) for c in rivals.values()}
    close = [choice for choice in p if p[choice] >= LEVEL]
    if (luck := _p_value(rows, measure, best, None, guess)) >= LEVEL:
        reason = f"Even the lead of {leader.title} over the baseline may be luck"
        heading = "No model clearly beats the baseline."
        return Verdict(leader, [], heading, f"{reason} ({by.test}, {_p(luck)}).")
    if not p:
        return Verdict(leader, [], f"{leader.name} has no rival yet.", "")
    if not close:
        reason = f"Its lead over the other algorithms is unlikely to be luck ({by.test}"
        heading = f"{leader.name} {'leads so far' if unfitted else 'wins'}."
        return Verdict(leader, [leader], heading, f"{reason}, {_p(max(p.values()))}).")
    level = np.isclose(scores[close[0]].measures[measure], best.measures[measure], 0, 1e-12)
    lead = "shares the lead" if level else "may be ahead by luck"
    heading = f"Too close to call: {leader.name} {lead}."
    reason = f"These rows cannot tell it from {_listed([choice.name for choice in close])}"
    return Verdict(leader, [leader, *close], heading, f"{reason} ({by.test}, p ≥ {LEVEL}).")


def baseline(rows: Experiment) -> Answers:
    """The training rows' commonest class, as the answer for every judged row."""
    return Answers.baseline(rows.train.y, len(rows.judged[0].y), len(rows.train.class_names))


def _p_value(
    rows: Experiment, measure: str, best: Score, rival: Choice | None, answers: Answers
) -> float:
    """The paired test against a rival's answers. It is kept, since every repaint asks again."""
    if (measure, rival) not in best.p_values:
        by, y = MEASURES[measure], best.y[rows.distinct]
        ours, theirs = best.answers.take(rows.distinct), answers.take(rows.distinct)
        leads = by.of(y, ours) > by.of(y, theirs)  # Copies alone may have put it ahead.
        best.p_values[measure, rival] = by.p_value(y, ours, theirs) if leads else 1.0
    return best.p_values[measure, rival]


def _p(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {value:.3f}"


def _listed(names: Sequence[str]) -> str:
    if len(names) > MOST_NAMED + 1:
        names = [*names[:MOST_NAMED], f"{len(names) - MOST_NAMED} others"]
    comma = "; " if any("," in name for name in names) else ", "
    return " or ".join(filter(None, [comma.join(names[:-1]), names[-1]]))


class Twins(NamedTuple):
    """One of ours against its twin, on the judged rows."""

    same: Array  # For each row, whether they give the same answer.
    speed: float  # The twin's time to fit and predict, over ours.
    why_they_differ: str

    @classmethod
    def of(cls, choice: Choice, scores: Mapping[Choice, Score]) -> "Twins | None":
        """The pair that this model is in, if both are fitted."""
        ours, twin = (scores.get(choice._replace(side=side)) for side in ("ours", "scikit-learn"))
        if not (ours and twin):
            return None
        same = ours.answers.predicted == twin.answers.predicted
        return cls(same, twin.seconds / ours.seconds, choice.entry.why_they_differ)

    @property
    def agreement(self) -> str:
        if self.same.all():
            return f"They agree on {'all ' * (len(self.same) > 1)}{count(len(self.same), 'row')}."
        share = f"They agree on {self.same.sum():,} of {len(self.same):,} rows."
        return f"{share} {self.why_they_differ}".strip()

    @property
    def times(self) -> str:
        if (ratio := max(self.speed, 1 / self.speed)) < SAME_SPEED:
            return "They are about equally fast."
        faster = "Ours" if self.speed > 1 else "scikit-learn"
        return f"{faster} is {ratio:.{0 if ratio >= 10 else 1}f} times as fast."
