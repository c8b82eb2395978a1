"""Naive Bayes on word counts: each class is a bag from which words are drawn at random.

    P(k | message) ∝ P(k) · Πⱼ P(word j | k) ^ xⱼ,    where word j occurs xⱼ times

It is naive because it takes each word to be drawn without regard to the others. It learns in one
go, by counting, so its steps are the number of examples that it has been given.
"""

from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from typing import Self

import numpy as np

from mlcore.arrays import Array, written_out
from mlcore.data.examples import Examples, first_examples, growing_samples
from mlcore.model import Model
from mlcore.models.bayes import GENEROUS, NaiveBayes
from mlcore.refusal import number
from mlcore.schedule import Schedule


def count_words(examples: Examples) -> Array:
    """K × n: how often each word occurs in all the messages of each class."""
    from scipy.sparse import csr_array  # Slow to import.

    X, y, weights = examples
    membership = csr_array((np.ones(len(y)) if weights is None else weights, (y, range(len(y)))))
    return written_out(membership @ X)


def word_probabilities(counts: Array, alpha: float) -> Array:
    """P(word j | k) = (Nₖⱼ + α) / Σⱼ (Nₖⱼ + α). Without α, one unseen word rules a class out."""
    smoothed = counts + alpha
    return smoothed / smoothed.sum(axis=1, keepdims=True)


@dataclass(eq=False)
class WordBayes(Model):
    """Multinomial naive Bayes, which pretends to have seen every word `alpha` more times.

    A column with a negative value cannot be a count. It is a standardised measurement, such as a
    sender's age beside the message, and gets a bell curve for each class as in `NaiveBayes`.
    """

    alpha: float = 1.0

    step_name = "example"
    keeps_sparse = True
    additive = True

    def check_keywords(self) -> None:
        number("alpha", self.alpha, zero=False)

    def learn(self, examples: Examples, schedule: Schedule) -> Iterator[float]:
        measured = np.unique((examples.X < 0).nonzero()[1])
        for sample in growing_samples(examples, schedule.watched):
            self.restore(self._counted(sample, measured))
            yield len(sample.y)

    def _counted(self, examples: Examples, measured: Array) -> dict[str, Array]:
        X, y, weights = examples
        totals, counts = np.bincount(y, weights), count_words(examples)
        counts[:, measured] = 0
        state = {"priors": totals / totals.sum(), "counts": counts, "measured": measured}
        if len(measured):
            bells = NaiveBayes(GENEROUS).fit(written_out(X[:, measured]), y, weights)
            state |= {"means": bells.means_, "variances": bells.variances_}
        return state | {"examples": np.array([len(y)])}

    def scores(self, X: Array) -> Array:
        """log P(k) + Σⱼ xⱼ · log P(word j | k), and the evidence of any measurements."""
        Z = np.log(self.priors_) + X @ self.log_probabilities.T
        if len(self.measured_):
            Z += self._bells.scores(written_out(X[:, self.measured_]))
        return Z

    def restore(self, state: Mapping[str, Array]) -> Self:
        self.priors_, self.counts_ = state["priors"], state["counts"]
        self.measured_, self.examples_ = state["measured"], state["examples"]
        K, n = len(self.classes_), self.n_features_in_
        if self.counts_.shape != (K, n) or self.counts_.min() < 0 or self.priors_.min() <= 0:
            raise ValueError("The counts do not fit the model.")
        counted = np.delete(np.arange(n), self.measured_)
        self.log_probabilities = np.zeros((K, n))  # It stays 0 for a measurement.
        P = word_probabilities(self.counts_[:, counted], self.alpha)
        self.log_probabilities[:, counted] = np.log(P)
        if len(self.measured_):
            self.means_, self.variances_ = state["means"], state["variances"]
            bells = {"priors": np.ones(K) / K, "means": self.means_, "variances": self.variances_}
            self._bells = NaiveBayes().build(len(self.measured_), self.classes_).restore(bells)
        return self

    def frame(self) -> Array:
        return self.examples_

    def rewind(self, frame: Array, X: Array, y: Array) -> Self:
        earlier = copy(self)
        examples = earlier.begin(X, y, None)
        sample = examples.take(first_examples(examples.y, int(frame[0])))
        return earlier.restore(self._counted(sample, self.measured_))
