"""What scikit-learn's tools expect of a model. Nothing here imports it unless it is in use."""

import sys
import warnings
from typing import Any

from mlcore.refusal import Refusal


def classifier_tags() -> Any:
    from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

    return Tags(
        "classifier",
        TargetTags(required=True),
        classifier_tags=ClassifierTags(),
        input_tags=InputTags(sparse=True),
    )


def not_fitted(sentence: str) -> Refusal:
    """A refusal that scikit-learn's users can also catch as its `NotFittedError`."""
    if exceptions := sys.modules.get("sklearn.exceptions"):
        return type("NotFitted", (Refusal, exceptions.NotFittedError), {})(sentence)
    return Refusal(sentence)


def warn_of_a_column_of_labels() -> None:
    """The course keeps y in a column, so only scikit-learn's users are warned, as they expect."""
    if exceptions := sys.modules.get("sklearn.exceptions"):
        words = "A column-vector y was passed when a 1d array was expected. It is read as one."
        warnings.warn(words, exceptions.DataConversionWarning, stacklevel=6)
