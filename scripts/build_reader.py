"""Rebuild assets/models/reader.npz from MNIST's training digits and the skeletons.

python -m scripts.build_reader

Every round is new data: MNIST distorted afresh, generated digits, and shapes that are no digit.
Those are taught as "all ten nearly equally likely", so the best probability shows doubt. They
lean a little towards the guess of a quick first model that knows only digits. That way an odd
digit that the reader doubts still gets a sensible best guess.
"""

import argparse
from math import ceil
from pathlib import Path
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

import mlcore
from mlcore.arrays import Array
from mlcore.data.datasets import ASSETS, Dataset
from mlcore.handwriting import distort, generate
from mlcore.optim.optimizers import Adam
from scripts.non_digits import non_digits
from scripts.plain_shapes import plain_shapes

CHANNELS, HIDDEN = (32, 64), (256,)
BATCH, WEIGHT_DECAY, LEAN = 128, 0.05, 0.2
# The shares that are distorted. Generated shapes vary already, and a bent pentagon is a 0.
BENT_GENERATED, BENT_PLAIN = 0.6, 0.15


class Phase(NamedTuple):
    """A stretch of training, and what each of its rounds holds."""

    rounds: int
    rate: float
    generated: int  # Digits in a round, beside all of MNIST's.
    non_digits: int
    plain_shapes: int
    bent: float  # The share of MNIST's digits that are distorted.


FIRST = Phase(3, 0.003, 54_000, 0, 0, 0.85)
MAIN = Phase(50, 0.003, 54_000, 14_000, 0, 0.85)
# Distorted digits are stranger than real ones, so the later rounds come closer to the real thing.
GENTLE = Phase(5, 0.0005, 30_000, 10_000, 0, 0.5)
# Telling a pentagon from a 0 is a fine point, which is taught once the digits are known.
SHAPES = Phase(4, 0.0006, 30_000, 8_000, 6_000, 0.5)


def lesson(
    phase: Phase, mnist: Dataset, first: mlcore.ConvNet | None, rng: np.random.Generator
) -> tuple[Array, Array]:
    """One round's rows, and the probabilities that each should get."""
    real = mnist.take(rng.permutation(len(mnist.y)))
    made, digits = generate(phase.generated, rng)
    X, Y = np.vstack([real.X, made]), np.eye(10)[np.r_[real.y, digits]]
    bending = [np.full(len(real.y), phase.bent), np.full(len(made), BENT_GENERATED)]
    if first:
        odd = non_digits(phase.non_digits, mnist.X, rng)
        plain = plain_shapes(phase.plain_shapes, rng)
        shapes = np.vstack([odd, plain])
        doubt = (1 - LEAN) / 10 + LEAN * first.predict_proba(shapes)
        X, Y = np.vstack([X, shapes]), np.vstack([Y, doubt])
        bending += [np.full(len(odd), BENT_GENERATED), np.full(len(plain), BENT_PLAIN)]
    bent = rng.random(len(X)) < np.concatenate(bending)
    X[bent] = distort(X[bent], rng)
    return X, Y.astype(np.float32)


def build(
    phase: Phase,
    first: mlcore.ConvNet | None,
    rng: np.random.Generator,
    start: Array | None = None,
) -> mlcore.ConvNet:
    """Adam at a rate that rises quickly and falls to 0, with the weights shrinking at each step."""
    mnist = mlcore.load_mnist("train")
    model = mlcore.ConvNet(hidden=HIDDEN, channels=CHANNELS).build(400, np.arange(10))
    theta = (model.initial(rng) if start is None else start).astype(np.float32)
    adam = Adam(theta)
    for done in range(phase.rounds):
        X, Y = lesson(phase, mnist, first, rng)
        batches = np.array_split(rng.permutation(len(X)), ceil(len(X) / BATCH))
        for i, rows in enumerate(batches):
            progress = (done + i / len(batches)) / phase.rounds
            rate = phase.rate * min(progress / 0.02, 1 - progress)
            theta *= 1 - rate * WEIGHT_DECAY
            adam.step(model.gradient(theta, X[rows], Y[rows]), rate)
        print(f"Round {done + 1} of {phase.rounds}", flush=True)
    return model.at(theta)


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the pretrained reader.")
    parser.add_argument("--out", type=Path, default=ASSETS / "models/reader.npz")
    args = parser.parse_args()
    rng = np.random.default_rng(0)
    with threadpool_limits(1):  # The same sums in the same order, however many cores there are.
        first = build(FIRST, None, rng)
        reader = build(MAIN, first, rng)
        for seed, phase in enumerate([GENTLE, SHAPES], 1):
            reader = build(phase, first, np.random.default_rng(seed), reader.theta_)
    mlcore.save(reader, args.out)
    test = mlcore.load_mnist("test")
    print(f"reader: {reader.score(test.X, test.y):.2%} on MNIST test")


if __name__ == "__main__":
    main()
