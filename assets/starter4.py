"""Train a neural network by backpropagation, build two other classifiers, and measure them.

Replace each `raise NotImplementedError` with your own code, in any order. Check it at any time:

    classlab check my_ex4.py                          in a shell
    from classlab.exercise import check; check()      in a notebook

There are m examples, n features and K classes. The checker uses small sizes of its own, so take
them from the arrays. Vectors arrive flat, with a shape like (m,). Loops are as good as vectors.

Labels run from 1 to K, as in ex4data1.mat, where the digit 0 has the label 10.

If you began from the course's own files, keep your names and conventions: the checker knows them.
It reads your functions, and does not run the code outside them.
"""

import numpy as np


def sigmoid(z):
    """1 / (1 + e^-z), for a number or for each element of an array."""
    raise NotImplementedError


def sigmoid_gradient(z):
    """The sigmoid's slope at z: g (1 - g), where g = sigmoid(z)."""
    raise NotImplementedError


def random_weights(inputs, outputs):
    """One layer's first weights, as (outputs, inputs + 1): each at random from -0.12 to 0.12."""
    raise NotImplementedError


def nn_cost(Theta1, Theta2, X, y, lam):
    """The cost of a network with one hidden layer, where both layers use the sigmoid: one number.

    X is (m, n), without the ones. Theta1 is (hidden, n + 1) and Theta2 is (K, hidden + 1).
    y is (m,), with labels from 1 to K. Output 0 is for label 1.

    Let h be the (m, K) outputs, and Y have a 1 for each row's label and 0s elsewhere. Add up
    -Y log(h) - (1 - Y) log(1 - h), and divide by m. Then add lam / (2m) times the sum of the
    squared weights. Each Theta's first column holds biases, which are not weights.
    """
    raise NotImplementedError


def backpropagation(Theta1, Theta2, X, y, lam):
    """The slopes of `nn_cost`: two arrays, shaped like Theta1 and Theta2.

    The outputs' error is h - Y. Send it back through Theta2's weights, and multiply by the
    sigmoid's slope, to get the hidden layer's. A weight's slope is the mean of its unit's error
    times its input, plus lam / m times the weight.
    """
    raise NotImplementedError


def nearest_neighbours(X_train, y_train, X_new, k):
    """For each row of X_new, the commonest label among the k nearest rows of X_train.

    Distance is Euclidean. Break ties as you like.
    """
    raise NotImplementedError


def impurity(y):
    """Gini's impurity of some labels: 1 minus the sum of each label's squared share.

    You may use the entropy instead, -sum(share * log2(share)), here and in `best_split`.
    """
    raise NotImplementedError


def best_split(X, y):
    """The (feature, threshold) that leaves the least impurity. The feature counts from 0.

    Rows whose feature is at most the threshold go left, and the rest go right. Weight each side's
    impurity by its share of the rows. The threshold may be a value of the feature, or lie between
    two. Break ties as you like.
    """
    raise NotImplementedError


def precision(y, predicted):
    """Of the rows predicted to be 1, the share that are 1, or 0 if there are none.

    y and predicted are both (m,), of 0s and 1s.
    """
    raise NotImplementedError


def recall(y, predicted):
    """Of the rows that are 1, the share predicted to be 1, or 0 if there are none."""
    raise NotImplementedError


if __name__ == "__main__":
    from contextlib import suppress

    from scipy.io import loadmat

    data = loadmat("ex4data1.mat")
    X, y = data["X"][::5], data["y"].ravel()[::5].astype(int)
    X_new, y_new = data["X"][1::25], data["y"].ravel()[1::25].astype(int)

    print("Each part of this script runs once its functions are written.")
    with suppress(NotImplementedError):
        Theta1, Theta2 = random_weights(400, 25), random_weights(25, 10)
        for _ in range(300):
            slopes1, slopes2 = backpropagation(Theta1, Theta2, X, y, 1.0)
            Theta1, Theta2 = Theta1 - 2 * slopes1, Theta2 - 2 * slopes2
        print(f"The network's cost, on its training rows: {nn_cost(Theta1, Theta2, X, y, 1.0):.3f}")

    with suppress(NotImplementedError):
        said = np.ravel(nearest_neighbours(X, y, X_new, 3))
        print(f"Three neighbours, on held-out rows: {np.mean(said == y_new):.1%}")

        eights, said_eight = 1 * (y_new == 8), 1 * (said == 8)
        print(f"Their precision for the digit 8: {precision(eights, said_eight):.1%}")
        print(f"Their recall for the digit 8: {recall(eights, said_eight):.1%}")

    with suppress(NotImplementedError):
        feature, threshold = best_split(X[::10].round(1), y[::10])
        print(f"A tree would first ask whether pixel {feature} is at most {threshold:.2f}.")
