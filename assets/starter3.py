"""Read handwritten digits with one-vs-all logistic regression, and then with a neural network.

Replace each `raise NotImplementedError` with your own code, in any order. Check it at any time:

    classlab check my_ex3.py                          in a shell
    from classlab.exercise import check; check()      in a notebook

There are m examples, n features and K classes. The checker uses small sizes of its own, so take
them from the arrays. Vectors arrive flat, with a shape like (m,). You may return a flat vector, a
column or a list.

If you began from the course's own files, keep your names and conventions: the checker knows them.
It reads your functions, and does not run the code outside them.

Labels run from 1 to K, as in ex3data1.mat, where the digit 0 has the label 10. A prediction may
call that digit either 10 or 0. If you prefer row k of all_theta to be for the digit k, that passes
too, provided that one_vs_all and predict_one_vs_all agree.
"""

import numpy as np


def sigmoid(z):
    """1 / (1 + e^-z), for a number or for each element of an array."""
    raise NotImplementedError


def cost(theta, X, y, lam):
    """The cost of regularised logistic regression: one number.

    theta is (n + 1,). X is (m, n + 1), and already has its column of ones. y is (m,), of 0s and 1s.

    With h = sigmoid(X theta), it is the mean of -y log(h) - (1 - y) log(1 - h), plus lam / (2m)
    times the sum of the squared weights. The bias, theta[0], is not a weight.
    """
    raise NotImplementedError


def gradient(theta, X, y, lam):
    """The slope of `cost` along each element of theta: n + 1 numbers."""
    raise NotImplementedError


def one_vs_all(X, y, num_labels, lam):
    """Train one classifier for each label, with any optimiser, and return all_theta.

    X is (m, n), without the ones. y is (m,), with labels from 1 to num_labels.
    all_theta is (num_labels, n + 1). Its first row is for label 1, and each row's bias comes first.
    """
    raise NotImplementedError


def predict_one_vs_all(all_theta, X):
    """The label, from 1 to K, whose classifier is surest of each row. X is (m, n), without ones."""
    raise NotImplementedError


def feed_forward(Theta1, Theta2, X):
    """The outputs of a network with one hidden layer, as (m, K). Both layers use the sigmoid.

    X is (m, n), without the ones. Theta1 is (hidden, n + 1) and Theta2 is (K, hidden + 1).
    """
    raise NotImplementedError


def predict(Theta1, Theta2, X):
    """The label, from 1 to K, of the network's largest output for each row."""
    raise NotImplementedError


def softmax(Z):
    """Turn each row of the (m, K) scores into probabilities. Scores may be as large as 1,000."""
    raise NotImplementedError


if __name__ == "__main__":
    from scipy.io import loadmat

    data, weights = loadmat("ex3data1.mat"), loadmat("ex3weights.mat")
    X, y = data["X"], data["y"].ravel()

    said = predict_one_vs_all(one_vs_all(X, y, 10, 0.1), X)
    print(f"One-vs-all, on its training rows: {np.mean(np.ravel(said) % 10 == y % 10):.2%}")
    said = predict(weights["Theta1"], weights["Theta2"], X)
    print(f"The network, on its training rows: {np.mean(np.ravel(said) % 10 == y % 10):.2%}")
