"""Inside a ConvNet: each filter beside the map that it makes of an example."""

import numpy as np
from markupsafe import Markup

import mlcore
from classlab.figures import tiles
from classlab.figures.text import count
from classlab.inside import layers
from classlab.inside.subject import Focus, Panel
from mlcore.activations import ACTIVATIONS
from mlcore.arrays import Array
from mlcore.data.images import PIXELS
from mlcore.explain import activity
from mlcore.models.convnet import KERNELS


def view(focus: Focus) -> list[Panel]:
    model = focus.subject.model
    Thetas, (first, second) = model.unpack(model.theta_), maps(model, focus.x)
    k, pooled = KERNELS[1], activity(model, focus.x)
    slices = Thetas[1][:, 1:].reshape(len(second), k, k, -1).transpose(0, 3, 1, 2)
    sizes = [
        f"{count(len(A), 'map')} of {A.shape[1]} × {A.shape[2]}"
        for A in (first, second, *pooled[:2])
    ]
    source = f"{pooled[1].size:,} map values", _mosaic(abs(pooled[1]) / (abs(pooled[1]).max() or 1))
    dense = layers.diagram(focus, Thetas[2:], pooled[2:], source)
    steps = [
        ("The picture", "20 × 20 pixels"),
        (f"{KERNELS[0]} × {KERNELS[0]} filters", sizes[0]),
        ("Pooling", sizes[2]),
        (f"{k} × {k} filters", sizes[1]),
        ("Pooling", sizes[3]),
    ]
    return [
        Panel(
            "Each first filter, and its map of the example",
            "A filter slides over the picture. Its map lights up where the picture matches it.",
            _pairs(focus, model.filters_, first),
            "Green weights are positive and pink ones negative. Each map has its own scale."
            + " A filter's red, green and blue weights are added up." * (len(focus.x) > PIXELS),
            wide=True,
        ),
        dense._replace(
            figure=focus.render("steps", steps=steps) + dense.figure,
            note=f"Pooling keeps the largest value of each 2 × 2 square. {dense.note}",
            wide=True,
        ),
        Panel(
            "Each second filter, and its map",
            "These filters read the first maps, so they respond to combinations of edges.",
            _pairs(focus, np.array([_mosaic(stack) for stack in slices]), second),
            f"A filter has a {k} × {k} patch for each of the {len(first)} first maps.",
            wide=True,
        ),
    ]


def glance(pipeline: mlcore.Pipeline) -> tuple[str, Markup]:
    apart = np.pad(pipeline.model.filters_, ((0, 0), (1, 0), (1, 0)))
    grid = tiles.tiles(map(tiles.signed, apart), columns=7, size=90)
    return "First filters: green +, pink −", grid


def maps(model: mlcore.ConvNet, x: Array) -> list[Array]:
    """Both rounds' maps of one image before pooling, each as filters × height × width."""
    Thetas, g = model.unpack(model.theta_), ACTIVATIONS[model.activation].apply
    _, (stages, _) = model.forward(Thetas, x[None].astype(model.theta_.dtype))
    return [
        g(Theta[:, 1:] @ stage.patches + Theta[:, :1])[..., 0].transpose(2, 0, 1)
        for Theta, stage in zip(Thetas, stages, strict=False)
    ]


def _mosaic(patches: Array) -> Array:
    """Small squares laid out in one large square, with a gap between them."""
    across = int(np.ceil(np.sqrt(len(patches))))
    padded = np.pad(patches, ((0, across**2 - len(patches)), (0, 1), (0, 1)))
    return np.block([list(row) for row in np.split(padded, across)])[:-1, :-1]


def _pairs(focus: Focus, filters: Array, found: Array) -> Markup:
    brightness = ((values - values.min()) / (np.ptp(values) or 1) for values in found)
    pairs = zip(map(tiles.signed, filters), map(tiles.ink, brightness), strict=True)
    return focus.render("filters", pairs=pairs)
