"""A model together with its preparation and class names: all that is needed for new rows."""

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from mlcore.arrays import Array, is_sparse
from mlcore.data.cells import Cells
from mlcore.data.columns import by_name, value_finder
from mlcore.data.datasets import DIGIT_NAMES, PIXEL_NAMES, Dataset, Holds
from mlcore.data.features import Features
from mlcore.evaluation.thresholds import Threshold
from mlcore.metrics import accuracy
from mlcore.model import Model
from mlcore.refusal import Refusal, choice


@dataclass(eq=False)
class Pipeline:
    """`features` (None for images, which go in as they are), then `model`.

    The model's own classes are positions in `class_names`. `notes` is any JSON to keep with it.
    With a `threshold`, that rule gives the answers, in place of the most likely class.
    """

    features: Features | None
    model: Any
    class_names: tuple[str, ...] = ()
    notes: dict[str, Any] = field(default_factory=dict)
    holds: Holds = "table"  # What the data that it learnt from holds.
    threshold: Threshold | None = None

    def fit(self, data: Dataset, y: object = None) -> Self:
        if y is not None or not isinstance(data, Dataset):
            raise Refusal("A Pipeline is fitted to a Dataset: use fit(mlcore.table_set(X, y)).")
        self.class_names, self.notes = data.class_names, {**self.notes, **data.notes}
        self.holds = data.holds
        if data.pictured:  # Something has to choose between the pixels and the learnt features.
            self.features = self.features or Features()
        if self.features:
            self.features.fit(data)
        if isinstance(weights := getattr(self.model, "class_weight", None), Mapping):
            self.model.class_weight = {self._position(k): w for k, w in weights.items()}
        try:
            self.model.fit(self.prepare(data), data.y)
        finally:
            if isinstance(weights, Mapping):
                self.model.class_weight = weights
        return self

    def _position(self, label: Any) -> int:
        """Of a class, by its name. A number that is no class's name is a position already."""
        if (found := value_finder(self.class_names)(label)) is not None:
            return found
        if label not in range(len(self.class_names)):
            raise Refusal(f"class_weight must be given by name, such as {self.class_names[0]!r}.")
        return int(label)

    def prepare(self, X: Any) -> Array:
        """The rows as the model takes them.

        X is a `Dataset` or an array as in one, a DataFrame or dict of columns by name in any
        order, or a list of messages.
        """
        if self.features:
            return self.features.transform(X)
        if isinstance(X, Dataset | Cells):
            return X.X
        if hasattr(X, "keys") and PIXEL_NAMES[0] in X:
            return by_name(X, PIXEL_NAMES, {})
        return X if is_sparse(X) else np.asarray(X)

    @property
    def classes_(self) -> Array:
        return np.array(self.class_names)[self.model.classes_]

    def predict(self, X: Any) -> Array:
        """The name of the class that it answers, for each row."""
        return np.array(self.class_names)[self._answers(X)]

    def _answers(self, X: Any) -> Array:
        """Positions in `class_names`. Without a threshold, the model may be any library's."""
        if not self.threshold:
            return self.model.predict(self.prepare(X))
        return self.model.classes_[self.choose(self.model.class_scores(self.prepare(X)))]

    def choose(self, Z: Array) -> Array:
        """Each row's answer, as a column of the model's scores Z."""
        if not self.threshold:
            return Z.argmax(axis=1)
        P = self.model.probabilities(Z.astype(np.float64))
        return self.threshold.choose(Z, P, self.column_of(self.threshold.positive))

    def answer_prepared(self, X: Array) -> tuple[Array, Array]:
        """What `choose` says of rows that `prepare` has made, and their probabilities."""
        Z = self.model.class_scores(X)
        P = self.model.probabilities(Z.astype(np.float64))
        if not np.isfinite(P).all():
            raise Refusal("The model's scores overflow: it has diverged, or its file is damaged.")
        return self.choose(Z), P

    def column_of(self, name: str) -> int:
        """Where this class stands among the scores and the probabilities."""
        names = self.classes_.tolist()
        return names.index(choice("The class", name, names))

    def predict_proba(self, X: Any) -> Array:
        return self.model.predict_proba(self.prepare(X))

    def score(self, X: Any, y: ArrayLike | None = None) -> float:
        """The accuracy, where y holds class names. A `Dataset` brings its own.

        Whole numbers are positions: in a `Dataset`'s `class_names` or, beside an array, in these.
        """
        y = np.asarray(X.y if y is None and isinstance(X, Dataset) else y)
        if isinstance(X, Dataset) and y.dtype.kind in "iu":
            y = np.array(X.class_names)[y]
        if y.dtype.kind not in "iu" or hasattr(X, "keys"):
            found = map(value_finder(self.class_names), y.ravel().tolist())
            y = np.array([-1 if k is None else k for k in found])
            if (y < 0).all():
                raise Refusal("None of these labels is the name of one of the model's classes.")
        return accuracy(y, self._answers(X))


def core_of(model: Model | Pipeline) -> Any:
    """The classifier itself, whether or not it is in a pipeline."""
    return model.model if isinstance(model, Pipeline) else model


def features_of(model: Model | Pipeline) -> Features | None:
    """The preparation that comes before the classifier, if there is any."""
    return model.features if isinstance(model, Pipeline) else None


def holds_of(model: Model | Pipeline) -> Holds:
    """What a model takes. Only a pipeline is told, so a bare classifier is judged by its shape."""
    if isinstance(model, Pipeline):
        return model.holds
    return presumed_holds(model.n_features_in_, model.classes_)


def presumed_holds(inputs: int, classes: Iterable[object]) -> Holds:
    """What unprepared rows must be, where nothing says so."""
    if inputs != len(PIXEL_NAMES):
        return "table"
    return "digits" if set(map(str, classes)) <= set(DIGIT_NAMES) else "images"


def threshold_of(model: Model | Pipeline) -> Threshold | None:
    """The threshold that is kept with the model, if there is one."""
    return model.threshold if isinstance(model, Pipeline) else None


def as_pipeline(model: Model | Pipeline) -> Pipeline:
    """The model itself if it is a pipeline, or else a pipeline that gives the same answers."""
    if isinstance(model, Pipeline):
        return model
    numbered = copy(model)
    numbered.classes_ = np.arange(len(model.classes_))
    return Pipeline(None, numbered, tuple(map(str, model.classes_)), holds=holds_of(model))
