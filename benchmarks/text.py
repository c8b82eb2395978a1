"""Naive Bayes on text messages, beside scikit-learn's, and the memory that many categories take.

The messages are a file of lines with a label, a tab and a message, named by CLASSLAB_MESSAGES.
"""

import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

import mlcore
from benchmarks.measure import Row, best, versus
from mlcore.arrays import Array

MESSAGES = Path(
    os.environ.get("CLASSLAB_MESSAGES", Path(__file__).parents[2] / "shared/more-tables/sms.tsv")
)
PEER = "CountVectorizer and MultinomialNB"
# ru_maxrss would be the peak of the process that started this one, if that was higher.
PEAK = """
import re, sys
from classlab.cli import main
main(sys.argv[1:])
print(int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) // 1024)
"""
Folds = Sequence[tuple[Array, Array]]


def ours(messages: Array, labels: Array, folds: Folds) -> float:
    """The share right over all folds, starting from the bare text."""
    data, right = mlcore.text_set(messages, labels), []
    for inner, outer in folds:
        model = mlcore.Pipeline(mlcore.Features(), mlcore.WordBayes()).fit(data.take(inner))
        right.append(model.predict(data.take(outer)) == labels[outer])
    return float(np.concatenate(right).mean())


def theirs(messages: Array, labels: Array, folds: Folds) -> float:
    right = []
    for inner, outer in folds:
        model: Any = make_pipeline(CountVectorizer(), MultinomialNB())
        model.fit(messages[inner], labels[inner])
        right.append(model.predict(messages[outer]) == labels[outer])
    return float(np.concatenate(right).mean())


def on_messages() -> Iterator[Row]:
    lines = MESSAGES.read_text(encoding="utf-8").rstrip("\n").split("\n")
    labels, messages = np.array([line.split("\t", 1) for line in lines], object).T
    data = mlcore.group_copies(mlcore.text_set(messages, labels))
    draws = [mlcore.folds(data.y, 5, seed, data.groups) for seed in range(3)]
    mine, peer = (np.mean([f(messages, labels, folds) for folds in draws]) for f in (ours, theirs))
    case = f"{len(lines):,} messages, 5-fold cross-validation"
    yield Row(f"{case}, accuracy", f"{mine:.2%} ({PEER} {peer:.2%})", "98.5%", bool(mine >= 0.985))
    for title, folds, speedup in ((case, draws[0], 2), ("One fold of those", draws[0][:1], 1)):
        times = [best(partial(f, messages, labels, folds)) for f in (ours, theirs)]
        yield versus(f"{title}, time", times[0], times[1], PEER, speedup)


def many_categories() -> Row:
    city, item = np.random.default_rng(0).integers(1000, size=(2, 50_000))
    lines = (
        f"city {i},item {j},{'ab'[(i + j % 3) % 2]}\n" for i, j in zip(city, item, strict=True)
    )
    with TemporaryDirectory() as folder:
        (file := Path(folder, "table.csv")).write_text("city,item,label\n" + "".join(lines))
        printed = subprocess.check_output([sys.executable, "-c", PEAK, "train", file])
    peak = int(printed.split()[-1])
    case = "`classlab train` on 50,000 rows with two columns of 1,000 categories"
    return Row(case, f"{peak} MB", "400 MB", peak < 400)


def cases() -> Iterator[Row]:
    if MESSAGES.exists():
        yield from on_messages()
    else:
        yield Row("Text messages", "skipped: name a file with CLASSLAB_MESSAGES")
    if sys.platform == "linux":  # Only there is the peak kept in /proc.
        yield many_categories()
