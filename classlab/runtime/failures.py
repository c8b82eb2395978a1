"""What the user is told when work fails: a refusal's own sentence, or that they have met a bug."""

import logging

from mlcore.refusal import Refusal

NO_MEMORY = "There is not enough memory for this: try a smaller model or less data."
BUG = (
    "This is a bug in Classifier Lab, and not your mistake ({kind}). "
    "The details for a bug report are in the terminal where it was started."
)


def is_bug(error: BaseException) -> bool:
    return not isinstance(error, Refusal | MemoryError)


def sentence(error: BaseException) -> str:
    """What to say of an error. A bug's own message is no advice, so it is left to the log."""
    if is_bug(error):
        return BUG.format(kind=type(error).__name__)
    return NO_MEMORY if isinstance(error, MemoryError) else str(error)


def report(error: BaseException) -> str:
    """The error's sentence. A bug is also logged, with its traceback."""
    if is_bug(error):
        logging.getLogger("classlab").error("A bug in Classifier Lab:", exc_info=error)
    return sentence(error)
