import numpy as np
import pytest

import mlcore

SHARED = [
    "the",
    "a",
    "to",
    "you",
    "is",
    "for",
    "and",
    "now",
    "today",
    "your",
    "we",
    "on",
    "it",
    "at",
    "this",
]
OWN = {
    "ham": [
        "lunch",
        "home",
        "later",
        "mum",
        "meeting",
        "sorry",
        "tonight",
        "bus",
        "homework",
        "dinner",
    ],
    "spam": [
        "win",
        "prize",
        "free",
        "cash",
        "claim",
        "urgent",
        "offer",
        "winner",
        "credit",
        "voucher",
    ],
}


def make_messages(count, seed=0):
    """Labels and messages. Each has two of its class's words, and sometimes any other."""
    rng = np.random.default_rng(seed)
    labels, messages = ["ham", "ham", "spam"] * (count // 3), []
    for label in labels:
        words = [*rng.choice(SHARED, 5), *rng.choice(OWN[label], 2)]
        words += [rng.choice(OWN["ham"] + OWN["spam"])] * (rng.random() < 0.3)
        messages.append(" ".join(rng.permutation(words)).capitalize())
    return labels, messages


@pytest.fixture(scope="session")
def messages():
    return make_messages


@pytest.fixture(scope="session")
def texts():
    labels, messages = make_messages(150)
    return mlcore.text_set(messages, labels)
