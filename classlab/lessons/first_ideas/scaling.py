"""What units do to distances, and how standardising undoes it."""

from functools import cache

import numpy as np
from markupsafe import Markup

from classlab.experiment.settings import Settings
from classlab.figures import text
from classlab.figures.colours import GREY
from classlab.figures.templates import render
from classlab.lessons import figures
from classlab.lessons.first_ideas import voters
from classlab.lessons.lesson import Control, Lesson, Prediction, Scene, trend
from classlab.lessons.trained import Trained, plane_of, rows_of, trained
from mlcore.arrays import Array
from mlcore.data.steps import Standardizer

BILL, MASS = 1, 4  # Columns of the data.
SETTINGS = Settings(data="penguins", columns=(BILL, MASS), held_out=0.3).but(model="knn")
UNITS = {False: "Millimetres and grams", True: "Standardised"}


def fit(standardised: bool) -> Trained:
    return trained(SETTINGS.but(standardize=standardised))


@cache
def ringed() -> int:
    return voters.first_rescued(fit(False), fit(True))


def say(standardised: bool) -> Array:
    """Each feature's share of the squared distance between two penguins, over all pairs."""
    variances = fit(standardised).rows.X.var(axis=0)
    return variances / variances.sum()


@cache
def _map(standardised: bool) -> Markup:
    now = fit(standardised)
    return now.plane.of(now.pipeline, over=voters.spokes(now, ringed())) + now.plane.legend()


def scene(standardised: bool) -> Scene:
    now, shares = fit(standardised), say(standardised)
    nearest = voters.voters(now, ringed())[0]
    bill, mass = np.abs(now.rows.X_held[ringed()] - now.rows.X[nearest])
    x = now.rows.held.X[ringed(), 1]
    grams = fit(False).rows.X[:, 1]
    lengths = [(n, s, GREY, text.chance(s)) for n, s in zip(("bill", "mass"), shares, strict=True)]
    bars = figures.captioned(
        "Each feature's share of the squared distance between penguins",
        render("figures/class_bars.html", bars=lengths, best=-1),
    )
    rescaled = (
        "Its mass becomes (x − mean) / spread",
        f"= ({x:,.0f} − {grams.mean():,.0f}) / {grams.std():.0f} "
        f"= **{now.rows.X_held[ringed(), 1]:.2f}**",
    )
    seen = (
        "Both features now count alike. The mean and the spread come from the training rows."
        if standardised
        else f"Masses spread over about {grams.std():.0f} g and bills over "
        f"{now.rows.X[:, 0].std():.0f} mm, so mass drowns out the bill, and the map is in stripes."
    )
    return Scene(
        figures.beside(
            figures.group(_map(standardised)),
            figures.group(now.scores("penguins"), bars),
            layout="graph-and-bars",
        ),
        f"{seen} The ringed penguin's {now.model.n_neighbors} nearest call it "
        f"{voters.outcome(now, ringed())}.",
        [
            rescaled if standardised else ("Its mass is used as it is:", f"**{x:,.0f}**"),
            (
                "Its nearest is at √(Δbill² + Δmass²)",
                f"= √({bill:.2f}² + {mass:.2f}²) = **{np.hypot(bill, mass):.2f}**",
            ),
        ],
        now.lab("Train on these penguins"),
    )


def prediction() -> Prediction:
    raw, scaled = fit(False).held_out, fit(True).held_out
    return Prediction(
        "Standardising changes only the units. What happens to the held-out accuracy?",
        trend(raw, scaled, 0.03),
        True,
        f"It goes from {raw:.0%} to {scaled:.0%}. A distance treats a gram like a millimetre, so "
        "the bill was all but ignored, although it is what tells Adelie from Chinstrap.",
    )


LESSON = Lesson(
    id="scaling",
    title="Scaling",
    question="Does it matter that a penguin was weighed in grams?",
    setting="Nearest neighbours names a penguin's species from its bill and its mass. To "
    "**standardise** a feature, take away its mean and divide by its spread, the standard "
    "deviation.",
    controls=(Control("Units", (False, True), False, write=UNITS.__getitem__, kind="buttons"),),
    scene=scene,
    prediction=prediction,
    source=(Standardizer.fit, Standardizer.transform),
    cover=lambda: plane_of(rows_of(SETTINGS)).draw(),
)
