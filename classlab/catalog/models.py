"""Every model of ours. An entry here puts a model on every page, and in the command."""

from functools import cache

import mlcore
from classlab.catalog import gradient, peers
from classlab.catalog.kinds import Kind, Pairing, Setting

TEXT_MODEL = "word-bayes"  # The default for data that holds text.
ONE_OPTIMUM = "Both seek the same optimum, but their solvers stop at different points."
ONE_FORMULA = "They use the same formula, and differ in rounding."
DEPTH = Setting(
    "max_depth",
    "Greatest depth",
    "The most questions that a tree may ask about one example. Fewer give a simpler model.",
    None,
    range=(1, 100),
    options=(None,),
    usual=(1, 2, 3, 4, 5, 6, 8, 10, 15, 20, None),
    sweep=(1, 2, 3, 5, 8, 12, 20),
    main=True,
)

MODELS = {
    "one-vs-all": Kind(
        "Logistic regression",
        "Each class weighs the features to tell itself from the rest, and the surest class wins.",
        mlcore.OneVsAll,
        gradient.settings_of(mlcore.OneVsAll),
        seconds=gradient.seconds_of(mlcore.OneVsAll),
        one_minimum=True,
        inside="classlab.inside.linear",
        twin=peers.one_vs_all,
        pairing=Pairing(ONE_OPTIMUM),
        onnx="layers",
    ),
    "softmax": Kind(
        "Softmax regression",
        "Each class adds up the features with its own weights, and the sums become probabilities.",
        mlcore.Softmax,
        gradient.settings_of(mlcore.Softmax),
        seconds=gradient.seconds_of(mlcore.Softmax),
        one_minimum=True,
        inside="classlab.inside.linear",
        twin=peers.softmax,
        pairing=Pairing(ONE_OPTIMUM),
        onnx="layers",
    ),
    "network": Kind(
        "Neural network",
        "Layers of neurons learn features of their own, so that the boundary can curve.",
        mlcore.NeuralNet,
        gradient.settings_of(mlcore.NeuralNet),
        seconds=gradient.seconds_of(mlcore.NeuralNet),
        inside="classlab.inside.network",
        twin=peers.network,
        pairing=Pairing(
            "They differ by chance: each starts from its own random weights.",
            fixed={"learning_rate": 0.005, "decay": 0.0},  # scikit-learn's Adam has no decay.
        ),
        onnx="layers",
    ),
    "convnet": Kind(
        "Convolutional network",
        "Small filters slide over the picture to find strokes, and a network reads what they find.",
        mlcore.ConvNet,
        gradient.settings_of(mlcore.ConvNet),
        seconds=gradient.seconds_of(mlcore.ConvNet, reuse=8),
        images_only=True,
        inside="classlab.inside.convnet",
        onnx="layers",
    ),
    "knn": Kind(
        "Nearest neighbours",
        "It remembers every training example, and the k nearest to a new one vote on its class.",
        mlcore.KNeighbors,
        (
            Setting(
                "n_neighbors",
                "Neighbours (k)",
                "How many of the nearest examples vote. More give a smoother boundary.",
                5,
                range=(1, 1000),
                usual=(1, 2, 3, 5, 7, 10, 15, 25, 50, 100),
                sweep=(100, 50, 25, 10, 5, 3, 1),
                main=True,
            ),
        ),
        seconds=lambda m, n, K: 2e-11 * m * min(m, 25_000) * (n + 100),  # All of it in predicting.
        counts_examples=True,
        most_scored=5000,
        inside="classlab.inside.neighbours",
        twin=peers.neighbours,
        pairing=Pairing("They differ on ties between equally near neighbours."),
        onnx="neighbours",
    ),
    "bayes": Kind(
        "Naive Bayes",
        "Each class has a bell curve for every feature, and the class that fits best wins.",
        mlcore.NaiveBayes,
        (
            Setting(
                "var_smoothing",
                "Smoothing",
                "Widens every bell curve. Auto does so if a feature never varies within a class.",
                "auto",
                range=(0.0, 1000.0),
                options=("auto",),
                usual=("auto", 1e-9, 1e-6, 0.001, 0.01, 0.05, 0.1, 0.5, 1.0, 10.0),
                sweep=(10.0, 1.0, 0.1, 0.01, 0.001, 1e-6, 1e-9),
                main=True,
            ),
        ),
        seconds=lambda m, n, K: 1e-8 * m * n,
        counts_examples=True,
        by_area="texts",
        inside="classlab.inside.bayes",
        twin=peers.bayes,
        pairing=Pairing(ONE_FORMULA),
        onnx="bayes",
        on_text=TEXT_MODEL,
    ),
    TEXT_MODEL: Kind(
        "Naive Bayes on words",
        "It counts how often each class uses each word, and every word of a message is evidence.",
        mlcore.WordBayes,
        (
            Setting(
                "alpha",
                "Smoothing",
                "Added to every word's count, so that one unseen word cannot rule a class out.",
                1.0,
                range=(1e-6, 1000.0),
                usual=(0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0),
                sweep=(10.0, 3.0, 1.0, 0.3, 0.1, 0.03, 0.01),
                main=True,
            ),
        ),
        seconds=lambda m, n, K: 1e-6 * m + 1e-7 * n * K,
        text_only=True,
        counts_examples=True,
        inside="classlab.inside.word_bayes",
        twin=peers.word_bayes,
        pairing=Pairing(ONE_FORMULA),
    ),
    "tree": Kind(
        "Decision tree",
        "It asks one yes-or-no question about a feature after another, until it can name a class.",
        mlcore.DecisionTree,
        (DEPTH,),
        seconds=lambda m, n, K: 3e-7 * m * n,
        per_level=4e-8,
        by_area="all",
        inside="classlab.inside.tree",
        twin=peers.tree,
        pairing=Pairing("They differ on ties: chance picks among equally good questions."),
        onnx="tree",
    ),
    "forest": Kind(
        "Random forest",
        "Many trees each learn from a random sample of the examples, and then they vote.",
        mlcore.RandomForest,
        (
            Setting(
                "n_estimators",
                "Trees",
                "How many trees vote. More give a steadier answer, and take longer.",
                100,
                range=(1, 500),
                usual=(1, 3, 10, 30, 100, 300),
                sweep=(1, 3, 10, 30, 100),
                scales_time=True,
                main=True,
            ),
            DEPTH,
        ),
        seconds=lambda m, n, K: 2.2e-6 * m**1.3 * n**0.5,
        per_level=3e-6,
        by_area="all",
        inside="classlab.inside.forest",
        twin=peers.forest,
        pairing=Pairing("They differ by chance: each draws its own random rows and features."),
        onnx="forest",
    ),
    "svm": Kind(
        "Support vector machine",
        "An SVM draws the boundary that leaves the widest gap between the classes.",
        mlcore.SVM,
        (
            Setting(
                "kernel",
                "Kernel",
                "The straight, or linear, kernel draws a flat boundary, and RBF any curve.",
                "rbf",
                options=("rbf", "linear"),
                words=(("rbf", "curved (RBF)"), ("linear", "straight")),
                main=True,
            ),
            Setting(
                "C",
                "Strictness (C)",
                "What an example inside the margin costs. Less gives a simpler model.",
                1.0,
                range=(1e-6, 1e6),
                usual=(0.001, 0.01, 0.1, 1.0, 10.0, 100.0, 1000.0),
                sweep=(0.01, 0.1, 0.3, 1.0, 3.0, 10.0, 100.0),
                symbol="C",
                main=True,
            ),
            Setting(
                "gamma",
                "Gamma",
                "With the curved kernel, more shortens an example's reach. Scale suits most data.",
                "scale",
                range=(1e-9, 1e6),
                options=("scale", "auto"),
                usual=("scale", "auto", 0.001, 0.01, 0.1, 1.0, 10.0, 100.0),
                sweep=(0.001, 0.01, 0.03, 0.1, 0.3, 1.0, 10.0, 100.0),
                main=True,
                only_with=("kernel", "rbf"),
            ),
            Setting(
                "break_ties",
                "Break ties by score",
                "Otherwise a tied vote among three or more classes goes to the first of them.",
                True,
            ),
        ),
        seconds=lambda m, n, K: 0.02 + 1e-8 * m * m * (1 + n / 400) + 1.5e-4 * K * (K - 1) / 2,
        one_minimum=True,
        most_scored=10_000,
        inside="classlab.inside.svm",
        twin=peers.svm,
        pairing=Pairing(
            ONE_OPTIMUM,
            fixed={"break_ties": True},  # The twin's probabilities can only follow that rule.
            slower=8,
            forms={
                "linear-svm": ("Linear SVM", {"kernel": "linear"}),
                "rbf-svm": ("Kernel SVM", {"kernel": "rbf"}),
            },
        ),
        onnx="svm",
    ),
}
PRETRAINED_TITLES = {
    "reader": "Reader",
    "network": "400-25-10 network",
    "softmax": "Softmax regression",
    "one-vs-all": "Logistic regression",
}

pretrained = cache(mlcore.pretrained)


def kind_of(model: mlcore.Model) -> Kind | None:
    """The entry for this model's own class, or else for the nearest class that it derives from."""
    kinds = {kind.model: kind for kind in MODELS.values()}
    return next((kinds[parent] for parent in type(model).__mro__ if parent in kinds), None)
