"""What matters: how much worse a model does when each source column is shuffled."""

from typing import NamedTuple

import numpy as np

from classlab.catalog.measures import DEFAULT_MEASURE, MEASURES, Answers, Measure
from classlab.evaluate import parts
from classlab.evaluate.judged import Judged, Progress, answers_from, unwatched
from mlcore.arrays import Array
from mlcore.data.cells import Cells
from mlcore.evaluation import rescoring
from mlcore.evaluation.importance import permutation_importance

REPEATS = 5
PATIENCE = 20  # Seconds. A model that would take longer on all the rows is given fewer.
SAMPLES = (50_000, 20_000, 10_000, 5000, 2000, 1000, 500, 200)


class Importance(NamedTuple):
    """How far a measure fell, as parts × shuffles."""

    falls: Array
    measure_name: str
    on: str

    @property
    def measure(self) -> Measure:
        return MEASURES[self.measure_name]


def seconds(judged: Judged) -> float:
    """About how long it would take on all the judged rows."""
    return judged.seconds * REPEATS * parts.count(judged.inputs)


def importance(
    judged: Judged, measure_name: str = DEFAULT_MEASURE, progress: Progress = unwatched
) -> Importance:
    model, data, on, m = judged.model, judged.inputs, judged.on, len(judged.y)
    affordable = m * PATIENCE / max(seconds(judged), PATIENCE)
    if affordable < m and (most := next((n for n in SAMPLES if n <= affordable), SAMPLES[-1])) < m:
        data, on = data.take(judged.sample(most)), f"{most:,} of the {on}"
    core, measure, count, done = model.model, MEASURES[measure_name], parts.count(data), 0

    def figure(Z: Array) -> float:
        nonlocal done
        progress((done := done + 1) / (1 + REPEATS * count))
        if measure.needs_probabilities:
            return measure.of(data.y, answers_from(model, Z, len(judged.names)))
        return measure.of(data.y, Answers(core.classes_[model.choose(Z)], np.empty(0)))

    # Shuffling a column before preparing it, or its results afterwards, comes to the same.
    if (part_of := parts.prepared_part_of(data, model.features)) is not None:
        X = model.prepare(data.X)
        after = rescoring.for_model(core, X, not (measure.needs_probabilities or model.threshold))
    else:
        X, part_of = data.X, parts.part_of(data)
        after = rescoring.by_rows(
            lambda rows: core.class_scores(model.prepare(Cells(rows, data.categories))), X
        )
    columns = [np.flatnonzero(part_of == part).tolist() for part in range(count)]
    falls = list(permutation_importance(after, figure, X, columns, REPEATS))
    return Importance(np.array(falls), measure_name, on)
