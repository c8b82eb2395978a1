"""From a picture to its pixels or its learnt features, as ONNX operators.

ONNX keeps maps as rows × channels × height × width, where mlcore has the channels last.
"""

from classlab.export.onnx_graph import Graph
from classlab.pictures.network import CREDIT, network_for
from mlcore import Pipeline
from mlcore.data import images
from mlcore.pictures import mobilenet
from mlcore.pictures.mobilenet import SIDE, Block, Layer, MobileNet
from mlcore.pictures.pooling import DETAILS, POOLS, Pool, averaging, places

SHAPE = (SIDE, SIDE, 3)
INPUT = {
    "pictures": "Upright RGB pictures squeezed to 224 × 224, from 0 to 255.",
    "doodles": "Black lines on white, from 0 to 255, as mlcore.pictures.doodles.draw gives them.",
}


def facts(model: Pipeline) -> dict[str, str]:
    """What the file says of itself."""
    return {"input": INPUT[model.holds]} | ({"credit": CREDIT} if network_for(model) else {})


def prepared(add: Graph, model: Pipeline, X: str) -> str:
    """From the pictures X to what the classifier takes."""
    X = _seen(add, model, X)
    for step in model.features.branches[0].steps if model.features else ():
        X = step.export(add, X)
    return X


def _seen(add: Graph, model: Pipeline, X: str) -> str:
    """The columns of each picture's row that this model takes."""
    if network := network_for(model):
        scaled = add("Div", add("Sub", X, mobilenet.MEAN), mobilenet.SPREAD)
        maps = _maps(add, network, add("Transpose", scaled, perm=[0, 3, 1, 2]))
        subject = _subject(add, maps[DETAILS.layer])
        pooled = [_pooled(add, pool, maps[pool.layer], subject) for pool in POOLS]
        return add("Concat", *pooled, *(add("Flatten", place) for place in subject), axis=1)
    A = add("Div", add("Transpose", X, perm=[0, 3, 2, 1]), 255.0)  # Column by column.
    R = averaging(SIDE, images.SIDE)
    A = add("MatMul", add("MatMul", R, A), R.T)
    if model.holds == "doodles":
        A = add("Sub", 1.0, add("ReduceMean", A, axes=[1]))
    return add("Flatten", A)


def _subject(add: Graph, details: str) -> list[str]:
    """Its place down and its place across, each as rows × 1 × 1 × 1."""
    offsets = add("Sub", details, add("GlobalAveragePool", details))
    standing_out = add("Pow", add("ReduceSumSquare", offsets, axes=[1]), 2.0)
    shares = add("Div", standing_out, add("ReduceSum", standing_out, [2, 3]))
    line = places(DETAILS.side)
    return [add("ReduceSum", add("Mul", shares, way), [2, 3]) for way in (line[:, None], line)]


def _pooled(add: Graph, pool: Pool, maps: str, subject: list[str]) -> str:
    def bells(place: str) -> str:
        offsets = add("Sub", pool.offsets, add("Mul", place, float(pool.grid > 1)))
        return add("Softmax", add("Div", add("Mul", offsets, offsets), -2 * pool.spread**2))

    down, across = map(bells, subject)
    cells = add("MatMul", add("MatMul", down, maps), add("Transpose", across, perm=[0, 1, 3, 2]))
    values = add("Flatten", add("Transpose", cells, perm=[0, 2, 3, 1]))
    values = add("Mul", add("Sign", values), add("Pow", add("Abs", values), float(pool.power)))
    return add("Mul", add("LpNormalization", values, axis=1), float(pool.length))


def _maps(add: Graph, network: MobileNet, A: str) -> list[str]:
    A, found = add("HardSwish", _conv(add, network.stem, A, stride=2)), []
    for stage in network.stages:
        for block in stage:
            A = _block(add, block, A)
        found.append(A)
    return [*found, add("HardSwish", _conv(add, network.top, A))]


def _block(add: Graph, block: Block, A: str) -> str:
    g = "Relu" if block.g is mobilenet.relu else "HardSwish"
    H = add(g, _conv(add, block.widen, A)) if block.widen else A
    H = add(g, _conv(add, block.depthwise, H, block.stride, group=len(block.depthwise.b)))
    if block.gate:
        squeezed = add("Relu", _conv(add, block.gate[0], add("GlobalAveragePool", H)))
        H = add("Mul", H, add("HardSigmoid", _conv(add, block.gate[1], squeezed), alpha=1 / 6))
    H = _conv(add, block.narrow, H)
    return add("Add", H, A) if block.adds_its_input else H


def _conv(add: Graph, layer: Layer, A: str, stride: int = 1, group: int = 1) -> str:
    W, pads = layer.W.transpose(3, 2, 0, 1), [len(layer.W) // 2] * 4
    return add("Conv", A, W, layer.b, strides=[stride] * 2, pads=pads, group=group)
