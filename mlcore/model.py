"""What every classifier is. Pages, files and comparisons know nothing more of a model than this.

A new model is a dataclass of its keywords, with two methods: `learn` and `scores`. It keeps what it
learns as arrays whose names end in an underscore, as scikit-learn does. The rest comes from here.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass, fields
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from mlcore import scikit_learn
from mlcore.activations import softmax
from mlcore.arrays import Array, as_rows, is_sparse
from mlcore.data.columns import column_names, in_order
from mlcore.data.examples import ClassWeight, Examples, check_examples
from mlcore.metrics import accuracy, log_loss
from mlcore.refusal import Refusal, choice
from mlcore.schedule import Schedule


@dataclass(kw_only=True, eq=False)
class Model(ABC):
    """A classifier: it learns from examples a step at a time, and gives each class a score."""

    class_weight: ClassWeight = None  # "balanced", or a weight for each label.

    step_name: ClassVar[str] = "step"  # What `learn` counts, such as "epoch" or "tree".
    keeps_sparse: ClassVar[bool] = False  # Otherwise a sparse X is made dense on its way in.
    additive: ClassVar[bool] = False  # Whether a score is a sum, with a term for each feature.
    most_bytes: ClassVar[float] = 2.8e9  # Of memory. With the program itself, that is 3 GB.
    definitions: ClassVar[dict[tuple[str, str], type["Model"]]] = {}  # For opening model files.

    def __init_subclass__(cls) -> None:
        cls.definitions.pop((cls.__module__, cls.__name__), None)  # The newest comes last.
        cls.definitions[cls.__module__, cls.__name__] = cls

    # What each model writes for itself.

    @abstractmethod
    def learn(self, examples: Examples, schedule: Schedule) -> Iterator[float]:
        """Yield the number of steps made, whenever the model is ready to be used.

        Earlier steps are kept as shallow copies, so replace an array rather than change it.
        """

    @abstractmethod
    def scores(self, X: Array) -> Array:
        """Z: m × K finite scores for checked rows. The highest in a row is its prediction."""

    def probabilities(self, Z: Array) -> Array:
        """Scores as shares of 1, in the same order."""
        return softmax(Z)

    def mean_loss(self, Z: Array, y: Array) -> float:
        """How wrong these scores are, where y holds positions in `classes_`."""
        return log_loss(y, self.probabilities(Z.astype(np.float64)))

    def training_cost(self, examples: Examples) -> float:
        """What a step reports as its `loss`."""
        return self.mean_loss(self.scores(examples.X), examples.y)

    def check_keywords(self) -> None:  # noqa: B027
        """Refuse keywords that make no sense."""

    def training_bytes(self, X: Array, K: int) -> float:
        """The most memory that training takes besides X, as measured. 0 if it is not known."""
        return 0

    # Saving and replaying.

    def state(self) -> dict[str, Array]:
        """All that was learnt, as arrays of numbers."""
        return {
            name[:-1]: value
            for name, value in vars(self).items()
            if name.endswith("_") and name not in _ABOUT_THE_DATA
            if isinstance(value, np.ndarray) or is_sparse(value)
        }

    def restore(self, state: Mapping[str, Array]) -> Self:
        """Take over a `state`. It may come from a damaged file, and then anything may be raised."""
        vars(self).update({f"{name}_": array for name, array in state.items()})
        return self

    def frame(self) -> Array:
        """The few numbers that set this step apart from the last. Every step has equally many."""
        return np.zeros(0)

    def rewind(self, frame: Array, X: Array, y: Array) -> Self:
        """A copy of this model as it was at an earlier step, from its `frame` and training rows."""
        return copy(self)

    # What every model offers its user, in scikit-learn's manner.

    def build(self, n: int, classes: Array) -> Self:
        """Get ready for n features and these classes."""
        self.check_keywords()
        self.n_features_in_, self.classes_ = n, classes
        return self

    def check_room(self, X: Array, K: int, in_use: float = 0) -> None:
        """Refuse to train on X if that, and the bytes already in use, would pass `most_bytes`."""
        if (needed := in_use + self.training_bytes(X, K)) > self.most_bytes:
            raise Refusal(
                f"Training on {X.shape[0]:,} rows of {X.shape[1]:,} features and {K:,} classes "
                f"would need {needed / 1e9:,.1f} GB of memory, and the limit is "
                f"{self.most_bytes / 1e9:g}: use fewer of these, or a smaller model."
            )

    def begin(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None) -> Examples:
        """Check the examples, and forget whatever was learnt before."""
        rows = as_rows(X, self.keeps_sparse)
        classes, examples = check_examples(rows, y, sample_weight, self.class_weight)
        self.check_keywords()
        self.check_room(examples.X, len(classes))
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)
        if (names := column_names(X)) is not None:
            self.feature_names_in_ = names
        self.build(rows.shape[1], classes)
        return examples

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        start: ArrayLike | None = None,
    ) -> Self:
        """Train to the end. `start` gives a gradient-trained model its first parameters."""
        examples = self.begin(X, y, sample_weight)
        *_, self.epochs_ = self.learn(examples, Schedule(start, watched=False))
        return self

    def require_trained(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise scikit_learn.not_fitted("This model is not trained yet: call fit first.")

    def class_scores(self, X: ArrayLike) -> Array:
        """The scores Z. A single row may be given on its own, and named columns in any order."""
        self.require_trained()
        if hasattr(self, "feature_names_in_"):
            X = in_order(X, self.feature_names_in_)
        rows = as_rows(X, self.keeps_sparse, lone_row=True)
        if rows.shape[1] != self.n_features_in_:
            raise Refusal(
                f"X has {rows.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )
        return self.scores(rows)

    def predict(self, X: ArrayLike) -> Array:
        """The class with the highest score, for each row."""
        best = self.class_scores(X).argmax(axis=1)
        return self.classes_[best]

    def predict_proba(self, X: ArrayLike) -> Array:
        """m × K probabilities, in the order of `classes_`. Each row sums to 1."""
        return self.probabilities(self.class_scores(X).astype(np.float64))

    def decision_function(self, X: ArrayLike) -> Array:
        """The scores or, with two classes, how far the second is ahead of the first."""
        Z = self.class_scores(X).astype(np.float64)
        return Z[:, 1] - Z[:, 0] if Z.shape[1] == 2 else Z

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The accuracy on these rows."""
        return accuracy(y, self.predict(X), sample_weight)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {keyword.name: getattr(self, keyword.name) for keyword in fields(self)}

    def set_params(self, **keywords: Any) -> Self:
        for name, value in keywords.items():
            setattr(self, choice("The keyword", name, self.get_params()), value)
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return any(name.endswith("_") and name not in _ABOUT_THE_DATA for name in vars(self))

    def __sklearn_tags__(self) -> Any:
        return scikit_learn.classifier_tags()


_ABOUT_THE_DATA = {"classes_", "n_features_in_", "feature_names_in_"}
