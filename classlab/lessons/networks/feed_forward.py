"""Feed-forward through 400-25-10, with our weights or the student's own."""

import mlcore
from classlab import catalog
from classlab.experiment.presets import PRESETS
from classlab.figures import text, tiles
from classlab.lessons import digits, figures
from classlab.lessons.lesson import Lab, Lesson, Prediction, Scene, Upload
from mlcore.activations import sigmoid
from mlcore.explain import activity
from mlcore.layers import dense

ASKED = 8


def scene(sample: int, own: mlcore.NeuralNet | None = None) -> Scene:
    data, row = catalog.built_in("digits"), digits.samples()[sample]
    model = own or catalog.pretrained("network")
    x, (Theta1, Theta2) = data.X[row], model.unpack(model.theta_)
    a, z = activity(model, x)[0], model.class_scores(x)[0]
    h, best, j = sigmoid(z), int(z.argmax()), int(a.argmax())
    shown = tiles.tiles([digits.picture(row)], columns=1, size=160)
    units = figures.gauges(digits.first_layer(model), a, j)
    return Scene(
        figures.beside(
            figures.captioned(f"{len(x)} pixels, x →", shown),
            figures.captioned(f"{len(a)} hidden units, a →", units),
            figures.captioned("10 outputs, h", text.bars(data.class_names, h, best=best)),
            layout="three-layers",
        ),
        f"From these bars alone, the outputs name the digit **{best}**. "
        f"{'Your' if own else 'Our'} weights get {digits.accuracy(model):.2%} of the "
        f"{len(data.y):,} training digits right.",
        [
            (
                "For the ringed unit, a = g(w·x + b)",
                f"= g({figures.score(Theta1[j], x)}) = **{a[j]:.3f}**",
            ),
            (
                f"For output {best}, h = g(w·a + b)",
                f"= g({figures.score(Theta2[best], a)}) = **{h[best]:.3f}**",
            ),
        ],
        Lab(
            "Find its mistakes",
            PRESETS["network"].settings,
            text.percent(digits.accuracy(model), 1),
            "on those digits, rounded",
            "evaluate",
            (f"{'Your' if own else 'Our'} {len(x)}-{len(a)}-10 network", model),
            (("rows", "digits"), ("view", "confusion")),
        ),
        digits.picker(sample),
    )


def prediction() -> Prediction:
    x = catalog.built_in("digits").X[digits.samples()[ASKED]]
    a = activity(catalog.pretrained("network"), x)[0]
    on = int((a > 0.5).sum())
    return Prediction(
        f"How many of our {len(a)} hidden units will be over half on for the {ASKED} in the first "
        "row?",
        {
            "One or two": on <= 2,
            "A good many": 2 < on < len(a) - 2,
            "All, or nearly": on >= len(a) - 2,
        },
        ASKED,
        f"{on} of them are. A unit seldom stands for one digit. Most find a pattern that "
        "several digits share, and the outputs tell the digits apart by the combination.",
    )


LESSON = Lesson(
    id="7",
    title="Feed-forward",
    question="What happens to a digit on its way through a network?",
    setting="Each **hidden unit** looks for the pattern in its weights, and its bar shows how much "
    "it found. The outputs then weigh those bars. Both layers use the sigmoid, g.",
    controls=(digits.CONTROL,),
    scene=scene,
    prediction=prediction,
    source=(mlcore.NeuralNet.forward, dense, sigmoid),
    cover=lambda: digits.cover(digits.first_layer(catalog.pretrained("network"))[:9]),
    upload=Upload(
        "Or use your own ex3weights.mat",
        "mat",
        "A .mat file with Theta1 and Theta2, as the course saves them.",
        digits.read_network,
        "Use our weights again",
    ),
)
