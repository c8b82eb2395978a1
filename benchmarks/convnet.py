"""The default ConvNet on all of MNIST, beside the same layers and steps in PyTorch."""

from collections.abc import Iterator
from functools import partial

import torch
from threadpoolctl import threadpool_info
from torch import nn

import mlcore
from benchmarks.measure import Row, best, versus
from benchmarks.networks import torch_fit, torch_score


def cases() -> Iterator[Row]:
    torch.manual_seed(0)
    torch.set_num_threads(min(pool["num_threads"] for pool in threadpool_info()))
    train, test = mlcore.load_mnist(), mlcore.load_mnist("test")
    ours = mlcore.ConvNet()
    (first, second), (units,) = ours.channels, ours.hidden
    layers = nn.Sequential(
        nn.Unflatten(1, (1, 20, 20)),
        *(nn.Conv2d(1, first, 5), nn.MaxPool2d(2), nn.ReLU()),
        *(nn.Conv2d(first, second, 3), nn.MaxPool2d(2), nn.ReLU()),
        *(nn.Flatten(), nn.Linear(9 * second, units), nn.ReLU(), nn.Linear(units, 10)),
    ).to(memory_format=torch.channels_last)  # type: ignore[call-overload, unused-ignore]
    theirs = best(partial(torch_fit, layers, ours, train.X, train.y), repeats=1)
    seconds = best(partial(ours.fit, train.X, train.y), repeats=1)
    yield versus("Default ConvNet on MNIST, same steps", seconds, theirs, "PyTorch", 1 / 1.5)
    accuracy = ours.score(test.X, test.y)
    measured = f"{accuracy:.2%} (PyTorch {torch_score(layers, test):.2%})"
    yield Row("Its accuracy on MNIST test", measured, "99%", accuracy >= 0.99)
