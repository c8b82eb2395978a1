"""The settings that belong to no model: those that shape the rows, and the choice of model."""

from math import inf

from classlab.catalog import Setting
from mlcore.data.steps import FILLS

NO_CLASS = -1

ROWS = (
    Setting("data", "Data", "The examples to learn from. Add your own on the Data page.", "digits"),
    Setting("size", "Points", "How many points to make.", 300, range=(20, 2000)),
    Setting("noise", "Noise", "How far the points stray from their shape.", 0.2, range=(0.0, 1.0)),
    Setting(
        "rare_class",
        "Make a class rare",
        "Leave out most of one class's rows, to see how a high accuracy can hide missing it.",
        NO_CLASS,
        range=(NO_CLASS, 999_999),
    ),
    Setting(
        "rare_percent",
        "Its share (%)",
        "How much of the data the rare class makes up. The seed picks the rows that stay.",
        5.0,
        range=(0.01, 50.0),
        usual=(1.0, 2.0, 5.0, 10.0, 20.0),
    ),
    Setting("columns", "Features", "Train on only these features.", ()),
    Setting(
        "standardize",
        "Standardise",
        "Give every feature mean 0 and spread 1, as measured on the training rows.",
        True,
    ),
    Setting(
        "tame",
        "Pull in wild values",
        "Otherwise a few values such as 999999 flatten their column when it is standardised.",
        True,
    ),
    Setting(
        "fill",
        "Fill gaps with",
        "What stands in for a missing number, as measured on the training rows.",
        "median",
        options=tuple(FILLS),
    ),
    Setting(
        "degree",
        "Polynomial degree",
        "Add products of features up to this degree, so that a straight boundary can bend.",
        1,
        range=(1, 12),
    ),
    Setting(
        "learnt_features",
        "Learnt features",
        "The model sees what a pretrained network finds in each picture. Off, it sees the pixels.",
        True,
    ),
    Setting(
        "held_out",
        "Held-out share",
        "The share of rows kept out of training, to judge the model fairly.",
        0.2,
        range=(0.0, 0.9),
    ),
    Setting(
        "group_copies",
        "Keep copies of a row together",
        "Otherwise a model can be judged on copies of the rows that it has learnt.",
        True,
    ),
    Setting(
        "iris_lesson",
        "The lesson's split and start",
        "Use the published lesson's 120 training rows and starting weights.",
        False,
    ),
    Setting(
        "augment",
        "Extra distortions and styles",
        "Also train on distorted copies, and on digits made in the world's writing styles.",
        False,
    ),
    Setting(
        "seed",
        "Seed",
        "Fixes the split, and whatever training leaves to chance, such as the starting weights.",
        0,
        range=(0, 999_999),
    ),
)
MODEL = Setting("model", "Model", "The kind of classifier to train.", "one-vs-all")
BALANCED = Setting(
    "balanced",
    "Weight classes equally",
    "Each class counts as much in training, however few rows it has. Rare ones are missed less.",
    False,
)
LAST_STEP = Setting(
    "last_step",
    "Stopped at step",
    "Where Stop ended a model that has no epochs to count.",
    inf,
    range=(0.0, inf),
)
