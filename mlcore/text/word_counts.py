"""The preparation step that turns messages into numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from mlcore.data.steps import AddNode, Preparation
from mlcore.refusal import Refusal
from mlcore.text.messages import Bags

MOST_WORDS = 20_000  # In the vocabulary. Several columns of text share them equally.
NO_ONNX = "ONNX cannot split text into words as this model does: save it as .npz."


@dataclass(eq=False)
class WordCounts(Preparation):
    """A column for each word of the training messages, which says how often a message has it.

    Any other word is ignored. Most counts are 0, so the result is a SciPy sparse array.
    """

    most: int = MOST_WORDS  # It keeps those that most messages have.
    words: list[str] = field(default_factory=list)  # The vocabulary, in alphabetical order.

    def fit(self, X: Any) -> Self:
        bags: Bags = X
        messages = bags.messages_with()
        seen = sorted(np.flatnonzero(messages).tolist(), key=bags.words.__getitem__)
        commonest = np.sort(np.argsort(-messages[seen], kind="stable")[: self.most])
        self.words = [bags.words[seen[i]] for i in commonest.tolist()]
        return self

    def transform(self, X: Any) -> Any:
        from scipy.sparse import csr_array

        bags: Bags = X
        place = dict(zip(self.words, range(len(self.words)), strict=True))
        present = np.flatnonzero(bags.messages_with()).astype(np.int32)
        columns = np.array([place.get(bags.words[j], -1) for j in present.tolist()], np.int32)
        known = columns >= 0
        moves = np.ones(known.sum()), (present[known], columns[known])
        counts = bags.counts @ csr_array(moves, shape=(len(bags.words), len(place)))
        counts.sort_indices()
        return counts

    def export(self, add: AddNode, X: str) -> str:
        raise Refusal(NO_ONNX)

    def output_names(self, names: Sequence[str]) -> list[str]:
        return [f"“{word}” in {names[0]}" for word in self.words]
