"""The keywords that a tree and a forest share."""

from dataclasses import dataclass
from math import isqrt

from mlcore.arrays import Array
from mlcore.model import Model
from mlcore.refusal import Refusal, number, whole


@dataclass(kw_only=True, eq=False)
class TreeKeywords(Model):
    """What a tree and a forest can both be told."""

    max_depth: int | None = None
    min_samples_leaf: int = 1
    min_weight_fraction_leaf: float = 0.0
    max_features: int | float | str | None = None  # Tried at each node: a count, share or rule.
    seed: int | None = 0

    def check_keywords(self) -> None:
        if self.max_depth is not None:
            whole("max_depth", self.max_depth)
        if self.seed is not None:
            whole("seed", self.seed, least=0)
        whole("min_samples_leaf", self.min_samples_leaf)
        number("min_weight_fraction_leaf", self.min_weight_fraction_leaf)
        self.features_to_try(1)

    def features_to_try(self, n: int) -> int:
        rule, rules = self.max_features, {None: n, "sqrt": isqrt(n), "log2": n.bit_length() - 1}
        if isinstance(rule, float) and 0 < rule <= 1:
            return max(1, int(rule * n))
        if isinstance(rule, str) and rule not in rules:
            raise Refusal(f'max_features must be "sqrt", "log2" or a number, not {rule!r:.40}.')
        named = rule is None or isinstance(rule, str)
        return max(1, rules[rule]) if named else min(n, whole("max_features", rule))  # type: ignore[index]

    def training_bytes(self, X: Array, K: int) -> float:
        return 20 * X.size

    def probabilities(self, Z: Array) -> Array:
        return Z
