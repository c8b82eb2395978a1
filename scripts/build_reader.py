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

import numpy as np
from threadpoolctl import threadpool_limits

import mlcore
from mlcore.arrays import Array
from mlcore.datasets import ASSETS, Dataset
from mlcore.handwriting import distort, generate
from mlcore.optimizers import Adam
from scripts.non_digits import non_digits

CHANNELS, HIDDEN = (32, 64), (256,)
ROUNDS, FIRST_ROUNDS, BATCH, RATE, WEIGHT_DECAY = 44, 3, 128, 0.003, 0.05
REAL, GENERATED, NON_DIGITS = 45_000, 54_000, 14_000
LEAN = 0.2


def lesson(
    mnist: Dataset, first: mlcore.ConvNet | None, rng: np.random.Generator
) -> tuple[Array, Array]:
    """One round's rows, and the probabilities that each should get."""
    real = mnist.take(rng.permutation(len(mnist.y))[:REAL])
    made, digits = generate(GENERATED, rng)
    X, Y = np.vstack([real.X, made]), np.eye(10)[np.r_[real.y, digits]]
    if first:
        shapes = non_digits(NON_DIGITS, mnist.X, rng)
        doubt = (1 - LEAN) / 10 + LEAN * first.predict_proba(shapes)
        X, Y = np.vstack([X, shapes]), np.vstack([Y, doubt])
    # Generated shapes vary already, so more of them are left as they are.
    bent = rng.random(len(X)) < np.where(np.arange(len(X)) < REAL, 0.85, 0.6)
    X[bent] = distort(X[bent], rng)
    return X, Y.astype(np.float32)


def build(rounds: int, first: mlcore.ConvNet | None, rng: np.random.Generator) -> mlcore.ConvNet:
    """Adam at a rate that rises quickly and falls to 0, with the weights shrinking at each step."""
    mnist = mlcore.load_mnist("train")
    model = mlcore.ConvNet(hidden=HIDDEN, channels=CHANNELS).build(400, np.arange(10))
    theta = model.initial(rng).astype(np.float32)
    adam = Adam(theta)
    for done in range(rounds):
        X, Y = lesson(mnist, first, rng)
        batches = np.array_split(rng.permutation(len(X)), ceil(len(X) / BATCH))
        for i, rows in enumerate(batches):
            progress = (done + i / len(batches)) / rounds
            rate = RATE * min(progress / 0.02, 1 - progress)
            theta *= 1 - rate * WEIGHT_DECAY
            adam.step(model.gradient(theta, X[rows], Y[rows]), rate)
        print(f"Round {done + 1} of {rounds}", flush=True)
    return model.at(theta)


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the pretrained reader.")
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    parser.add_argument("--out", type=Path, default=ASSETS / "models/reader.npz")
    args = parser.parse_args()
    rng = np.random.default_rng(0)
    with threadpool_limits(1):  # The same sums in the same order, however many cores there are.
        reader = build(args.rounds, build(FIRST_ROUNDS, None, rng), rng)
    mlcore.save(reader, args.out)
    test = mlcore.load_mnist("test")
    print(f"reader: {reader.score(test.X, test.y):.2%} on MNIST test")


if __name__ == "__main__":
    main()
