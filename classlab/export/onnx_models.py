"""Each kind of model as ONNX operators, from its prepared rows to its scores and probabilities."""

from typing import Any

import numpy as np
from onnx import TensorProto

import mlcore
from classlab.export.onnx_graph import Graph
from mlcore.arrays import Array, as_rows
from mlcore.data.images import SIDE
from mlcore.models.convnet import KERNELS
from mlcore.models.growing.nodes import LEAF, Nodes
from mlcore.models.svm import LEAST_LEAD


def layers(model: Any, add: Graph, A: str) -> tuple[str, str]:
    Thetas, activation = model.unpack(model.theta_), getattr(model, "activation", "").capitalize()
    if isinstance(model, mlcore.ConvNet):
        A, Thetas = _convolved(add, A, Thetas[:2], activation), Thetas[2:]
    for layer, Theta in enumerate(Thetas):
        if layer > 0:
            A = add(activation, A)
        A = add("Gemm", A, Theta[:, 1:], Theta[:, 0], transB=1)  # A·Wᵀ + b
    # Sigmoids scaled to sum to 1 are softmax(log g(z)).
    logs = add("Neg", add("Softplus", add("Neg", A))) if model.loss.independent else A
    return A, add("Softmax", logs, axis=1)


def _convolved(add: Graph, X: str, Thetas: list[Array], activation: str) -> str:
    """ONNX keeps channels before height and width, where mlcore keeps them after."""
    A = add("Transpose", add("Reshape", X, [0, -1, SIDE, SIDE]), perm=[0, 1, 3, 2])
    for Theta, k in zip(Thetas, KERNELS, strict=True):
        W = Theta[:, 1:].reshape(len(Theta), k, k, -1).transpose(0, 3, 1, 2)
        A = add("MaxPool", add("Conv", A, W, Theta[:, 0]), kernel_shape=[2, 2], strides=[2, 2])
        A = add(activation, A)
    return add("Flatten", add("Transpose", A, perm=[0, 2, 3, 1]))


def neighbours(model: mlcore.KNeighbors, add: Graph, X: str) -> tuple[str, str]:
    X_train = as_rows(model.X_)
    centre = X_train.mean(axis=0, dtype=float)
    rows = add.widened(add("Identity", (X_train - centre).T))
    lengths = add("ReduceSumSquare", rows, axes=[0])
    twice = add("Mul", add("Sub", add.widened(X), add.exact(centre)), add.exact(2))
    distances = add("Sub", lengths, add("MatMul", twice, rows))  # But for each row's own length.
    nearest = add.second_output("TopK", distances, [model.most_voters], largest=0)
    weights = add("Gather", add.exact(model.weights_), nearest)
    left = add("Sub", add.exact(model.n_neighbors), add("CumSum", weights, 1, exclusive=1))
    votes = add("Min", weights, add("Max", left, add.exact(0)))
    ballots = add(
        "Gather", add.exact(np.eye(len(model.classes_))), add("Gather", model.y_, nearest)
    )
    tally = add("ReduceSum", add("Mul", ballots, add("Unsqueeze", votes, [2])), [1], keepdims=0)
    return tally, add("Div", tally, add("ReduceSum", tally, [1]))


def bayes(model: mlcore.NaiveBayes, add: Graph, X: str) -> tuple[str, str]:
    offsets = add("Sub", add("Unsqueeze", add.widened(X), [1]), add.exact(model.means_))
    misfit = add("Div", add("Mul", offsets, offsets), add.exact(2 * model.variances_))
    at_the_means = np.log(model.priors_) - np.log(2 * np.pi * model.variances_).sum(axis=1) / 2
    Z = add("Sub", add.exact(at_the_means), add("ReduceSum", misfit, [2], keepdims=0))
    return Z, add("Softmax", Z, axis=1)


def tree(model: mlcore.DecisionTree, add: Graph, X: str) -> tuple[str, str]:
    return _trees(add, X, model.nodes_, np.array([model.root_]), len(model.classes_), model.depth_)


def forest(model: mlcore.RandomForest, add: Graph, X: str) -> tuple[str, str]:
    return _trees(add, X, model.nodes_, model.roots_, len(model.classes_), len(model.nodes_))


def _trees(add: Graph, X: str, nodes: Nodes, roots: Array, K: int, depth: int) -> tuple[str, str]:
    """Each row goes down every tree together, one level at a time. A leaf leads to itself."""
    is_leaf = nodes.feature == LEAF
    feature, onward = (add("Identity", table) for table in nodes.signposts)
    threshold, X = add.exact(nodes.threshold), add.widened(X)
    at = add("Expand", roots, add("Concat", add("Shape", X, end=1), [len(roots)], axis=0))
    for _ in range(min(depth, nodes.depth(roots))):
        values = add("GatherElements", X, add("Gather", feature, at), axis=1)
        right = add("Greater", values, add("Gather", threshold, at))
        way = add("Add", add("Add", at, at), add("Cast", right, to=TensorProto.INT64))
        at = add("Gather", onward, way)
    # Most leaves are pure, so only the mixed nodes at which a row can end need rows of their own.
    mixed = np.flatnonzero((nodes.kinds > 1) & (is_leaf | (depth < nodes.depth(roots))))
    counts = np.vstack([np.eye(K), nodes.counts(mixed, K)])
    mixtures = counts / counts.sum(axis=1, keepdims=True)
    mixture_of = nodes.pure_class
    mixture_of[mixed] = K + np.arange(len(mixed))
    shares = add("Gather", add.exact(mixtures), add("Gather", mixture_of, at))
    P = add("ReduceMean", shares, axes=[1], keepdims=0)
    return P, P


def svm(model: mlcore.SVM, add: Graph, X: str) -> tuple[str, str]:
    K, X = len(model.classes_), add("Sub", add.widened(X), add.exact(model.centre_))
    vectors, own = as_rows(model.support_vectors_) - model.centre_, model.support_classes_
    if model.kernel == "linear":
        W = np.vstack([model.alphas_[own == a].T @ vectors[own == a] for a in range(K)])
        pulls = add("MatMul", X, add.exact(W.T))
    else:
        products = add("MatMul", X, add.exact(2 * vectors.T))
        lengths = add("Add", add("ReduceSumSquare", X, axes=[1]), add.exact((vectors**2).sum(1)))
        k = add("Exp", add("Mul", add("Sub", products, lengths), add.exact(model.gamma_)))
        members = [np.flatnonzero(own == a) for a in range(K)]
        each = [
            add("MatMul", add("Gather", k, rows, axis=1), add.exact(model.alphas_[rows]))
            for rows in members
        ]
        pulls = add("Concat", *each, axis=1)
    pulls = add("Reshape", pulls, [-1, K, K])
    f = add("Sub", pulls, add("Transpose", pulls, perm=[0, 2, 1]))
    f = add("Add", f, add.exact(model.intercepts_))
    wins = add("ReduceSum", add.widened(add("Greater", f, add.exact(0))), [2], keepdims=0)
    behind = add("Less", wins, add("ReduceMax", wins, axes=[1]))
    merit = add("ReduceSum", f, [2], keepdims=0) if model.break_ties else add.exact(0)
    sums = add("Where", behind, add.exact(-np.inf), merit)
    is_winner = add("Equal", add("ArgMax", sums, axis=1), np.arange(K))
    defeats = add("Min", add("ReduceMin", f, axes=[2], keepdims=0), add.exact(-LEAST_LEAD))
    Z = add("Where", is_winner, add.exact(0), defeats)
    return Z, add("Softmax", add("Mul", Z, add.exact(model.sharpness_)), axis=1)
