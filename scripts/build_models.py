"""Rebuild the three models of the course in assets/models, from its 5,000 digits.

python -m scripts.build_models
"""

import mlcore
from mlcore.data.datasets import ASSETS

MODELS = {
    "one-vs-all": mlcore.OneVsAll(lam=0.1),
    "softmax": mlcore.Softmax(lam=1),
    "network": mlcore.NeuralNet((25,), "sigmoid", "sigmoid", lam=1, optimizer="lbfgs", epochs=400),
}


def main() -> None:
    course, test = mlcore.load_digits(), mlcore.load_mnist("test")
    for name, model in MODELS.items():
        mlcore.save(model.fit(course.X, course.y), ASSETS / "models" / f"{name}.npz")
        print(
            f"{name}: {model.score(course.X, course.y):.2%} on the course set, "
            f"{model.score(test.X, test.y):.2%} on MNIST test"
        )


if __name__ == "__main__":
    main()
