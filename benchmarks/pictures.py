"""Photos and doodles: accuracy from ten examples a class, the network's speed, and a large folder.

The accuracies need the samples in ../shared. The network must be there: run `classlab download`.
"""

import subprocess
import sys
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
import psutil
from PIL import Image
from sklearn.datasets import load_sample_images

import mlcore
from benchmarks.measure import Row, best, duration, versus
from classlab.pictures import examples, network, sources
from mlcore.arrays import Array
from mlcore.pictures import mobilenet, rows

SHARED = Path(__file__).parents[2] / "shared"
SAMPLES = {
    "Rock, paper, scissors": ("photos/rock-paper-scissors", 0.97),
    "Hand signs": ("photos/signs", 0.85),
    "Doodles": ("doodles.jsonl", 0.88),
}
SEEDS = range(1000, 1005)  # No setting was chosen with these.
PHOTOS = 5000


def from_ten(data: mlcore.Dataset, learnt: bool, seed: int) -> float:
    """The accuracy on all other examples of a model that has seen ten of each class."""
    rng, classes = np.random.default_rng(seed), np.unique(data.y)
    ten = np.concatenate([rng.choice(np.flatnonzero(data.y == k), 10, False) for k in classes])
    model = mlcore.Pipeline(mlcore.Features(learnt=learnt), mlcore.Softmax()).fit(data.take(ten))
    rest = data.take(np.setdiff1d(np.arange(len(data.y)), ten))
    return model.score(rest.X, rest.y)


def accuracies() -> Iterator[Row]:
    for title, (name, target) in SAMPLES.items():
        if (SHARED / name).exists() and (source := sources.find(SHARED / name)):
            data = source.dataset(network.require())
            learnt, pixels = (
                np.mean([from_ten(data, on, seed) for seed in SEEDS]) for on in (True, False)
            )
            measured = f"{learnt:.1%} (pixels {pixels:.1%})"
            yield Row(f"{title}, ten a class", measured, f"{target:.0%}", bool(learnt >= target))


def in_pytorch(net: mobilenet.MobileNet, picture: Array) -> Array:
    """The same layers in PyTorch. With batch norm folded in, they are quicker than timm's."""
    import torch
    from torch.nn import functional as F

    def conv(layer: mobilenet.Layer, A: torch.Tensor, stride: int = 1) -> torch.Tensor:
        W, b = torch.from_numpy(layer.W).permute(3, 2, 0, 1), torch.from_numpy(layer.b)
        return F.conv2d(A, W, b, stride, len(layer.W) // 2, groups=A.shape[1] // W.shape[1])

    with torch.inference_mode():
        A = torch.from_numpy((picture - mobilenet.MEAN) / mobilenet.SPREAD).permute(2, 0, 1)[None]
        A = F.hardswish(conv(net.stem, A, 2))
        for block in (block for stage in net.stages for block in stage):
            g = F.relu if block.g is mobilenet.relu else F.hardswish
            H = g(conv(block.widen, A)) if block.widen else A
            H = g(conv(block.depthwise, H, block.stride))
            if block.gate:
                squeezed = F.relu(conv(block.gate[0], H.mean((2, 3), keepdim=True)))
                H = H * F.hardsigmoid(conv(block.gate[1], squeezed))
            A = conv(block.narrow, H) + A if block.adds_its_input else conv(block.narrow, H)
        return F.hardswish(conv(net.top, A))[0].permute(1, 2, 0).numpy()


def photo(size: tuple[int, int]) -> bytes:
    file = BytesIO()
    Image.fromarray(load_sample_images().images[0]).resize(size).save(file, "jpeg", quality=90)
    return file.getvalue()


def against_pytorch() -> Row:
    net, picture = network.require(), examples.square(photo((640, 480)))
    assert np.abs(net.maps(picture)[-1] - in_pytorch(net, picture)).max() < 0.001
    ours, theirs = best(lambda: net.maps(picture), 50), best(lambda: in_pytorch(net, picture), 50)
    return versus("The network, on one picture", ours, theirs, "PyTorch", 1)


def retraining() -> Row:
    net, content, rng = network.require(), photo((640, 480)), np.random.default_rng(0)
    picture, y = examples.square(content), np.arange(300) % 3
    shifted = (np.roll(picture, (60 * k, rng.integers(224)), (0, 1)) for k in y[1:])
    known = [rows.view(one, "pictures", net).row for one in shifted]

    def retrain() -> None:
        data = rows.picture_set([examples.from_file(content, net).row, *known], y, "abc")
        mlcore.Pipeline(mlcore.Features(), mlcore.Softmax()).fit(data)

    seconds = best(retrain)
    return Row("A new example, to the model of 300", duration(seconds), "300 ms", seconds <= 0.3)


def large_folder(count: int = PHOTOS) -> Row:
    """`classlab train` on links to one photo, so that the folder takes no room on the disk."""
    with TemporaryDirectory() as name:
        (original := Path(name, "photo.jpg")).write_bytes(photo((4000, 3000)))
        for i in range(count):
            (folder := Path(name, "photos", str(i % 2))).mkdir(parents=True, exist_ok=True)
            (folder / f"{i}.jpg").hardlink_to(original)
        command = [sys.executable, "-m", "classlab", "train", str(folder.parent)]
        began, peak = perf_counter(), 0
        with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None:
                peak = max(peak, process.memory_info().rss)
                psutil.wait_procs([process], 0.02)
        assert process.returncode == 0
    measured = f"{peak / 2**20:.0f} MB, {duration(perf_counter() - began)}"
    return Row(f"Training on {count:,} photos of 12 megapixels", measured, "1 GB", peak < 10**9)


def cases() -> Iterator[Row]:
    yield from accuracies()
    yield against_pytorch()
    yield retraining()
    yield large_folder()
