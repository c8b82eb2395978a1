"""Does the diagnosis name a planted cause, and does its remedy help?

Each case is a sound run with one thing done to it. It counts only if the planting had its effect,
which `planted` decides from a large fresh sample and scikit-learn's models, and with no look at the
diagnosis. `python -m benchmarks.diagnosis` runs the blind grid, on seeds that were not used in
writing the diagnosis; with `--development` it runs a smaller one that was.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from time import process_time
from typing import Any, NamedTuple

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

import mlcore
from classlab import catalog, experiment
from classlab.diagnosis.causes import find
from classlab.experiment.settings import Settings
from classlab.runs.live import Training
from classlab.runs.record import Run
from classlab.workspace.items import Workspace
from classlab.workspace.store import MemoryStore
from mlcore import metrics
from mlcore.data.toys import SHAPES

NAMES = {  # The verdicts that name each planted cause.
    "rate too high": {"rate_too_high"},
    "rate too low": {"rate_too_low"},
    "λ too high": {"too_much_penalty"},
    "too little capacity": {"too_simple"},
    "too few rows": {"too_few_rows", "needs_more_rows"},
    "noise": {"noise"},
    "a rare class": {"rare_class", "scarce_class"},
    "nothing wrong": {"sound"},
}
DEVELOPMENT = ("moons", "blobs", "iris", "bells", "digits"), (0,)
BLIND = (
    (
        "moons",
        "circles",
        "spirals",
        "blobs",
        "wine",
        "penguins",
        "breast-cancer",
        "bells",
        "ridge",
        "digits",
    ),
    (301, 302),
)
FRESH = 2000  # Rows. A real table has only the third of its rows that is kept back.
EFFECT, NEAR = 0.08, 0.03  # In balanced accuracy: a planting's least harm, and "as good as".
NOISE = {
    "moons": (0.15, 0.55),
    "circles": (0.12, 0.45),
    "spirals": (0.12, 0.5),
    "blobs": (0.2, 0.45),
}
SMALLER: dict[str, dict[str, Any]] = {
    "one-vs-all": {"degree": 1},
    "softmax": {"degree": 1},
    "network": {"hidden": (1,)},
    "convnet": {"hidden": (1,)},
    "knn": {"n_neighbors": 200},
    "bayes": {"var_smoothing": 1000.0},
    "tree": {"max_depth": 1},
    "forest": {"max_depth": 1},
    "svm": {"kernel": "linear"},
}


class Source(NamedTuple):
    """Where a case's rows come from, and what is done to them."""

    name: str
    seed: int
    flaw: str = ""  # "few", "noisy" or "rare"


class Case(NamedTuple):
    cause: str
    source: Source
    settings: Settings
    sound: Settings  # The same without the planting.


class Result(NamedTuple):
    run: Run
    train: mlcore.Dataset
    score: float  # Balanced accuracy on the fresh rows.
    worst_recall: float


class Outcome(NamedTuple):
    case: Case
    verdict: str
    gain: float | None  # On the fresh rows, from pressing the button, if there is one.
    circle: bool
    seconds: float

    @property
    def named(self) -> bool:
        return self.verdict in NAMES[self.case.cause]


def _generated(name: str, m: int, seed: int, noisy: bool) -> mlcore.Dataset:
    """A toy; three bell curves in 8 features; or two classes on either side of a wavy ridge."""
    if name in SHAPES:
        return mlcore.make_toy(name, m, NOISE[name][noisy], seed)
    rng = np.random.default_rng(seed)
    if name == "bells":
        y, centres = np.arange(m) % 3, np.linalg.qr(rng.normal(size=(8, 3)))[0].T
        X = centres[y] * (1.7 if noisy else 3.4) + rng.normal(size=(m, 8))
    else:
        X = rng.normal(size=(m, 4))
        height = X[:, 0] + X[:, 1] + 0.5 * np.sin(2 * X[:, 2])
        y = (height + rng.normal(size=m) * (1.2 if noisy else 0.05) > 0).astype(int)
    return mlcore.Dataset(X, y, tuple("ABC"[: y.max() + 1]), tuple("abcdefgh"[: X.shape[1]]))


@cache
def rows_of(source: Source) -> tuple[mlcore.Dataset, mlcore.Dataset]:
    """The rows that the user has, and fresh ones from the same source."""
    name, seed, flaw = source
    rng = np.random.default_rng(seed)
    if real := name in catalog.LOADERS:
        data = catalog.built_in(name)
        if data.images:  # Three digits, so that a few hundred rows are enough for them.
            digits = rng.choice(10, 3, replace=False)
            data = data.take(np.isin(data.y, digits))
        if flaw == "noisy":  # About a third of the labels are drawn anew.
            redrawn = rng.random(len(data.y)) < (0.4 if len(np.unique(data.y)) == 2 else 0.3)
            data = replace(data, y=np.where(redrawn, rng.permutation(data.y), data.y))
    else:
        data = _generated(name, FRESH + 1200, seed, noisy=flaw in ("noisy", "rare"))
    share = 0.65 if data.images else 1 / 3 if real else FRESH / len(data.y)
    given, fresh = (data.take(rows) for rows in mlcore.split(data.y, share, seed))
    if flaw == "rare":  # The last class keeps a twelfth of its rows.
        last = np.flatnonzero(given.y == given.y.max())
        return given.take(np.delete(np.arange(len(given.y)), last[len(last) // 12 :])), fresh
    most = int(rng.integers(20, 45)) if flaw == "few" else 600 if flaw == "noisy" else 450
    return given.take(mlcore.split(given.y, max(0, 1 - most / len(given.y)), seed)[0]), fresh


@cache
def result(source: Source, settings: Settings) -> Result:
    """A run as the Train page makes it."""
    given, fresh = rows_of(source)
    workspace, id = _workspace(source)
    training = Training(settings.but(data=id), workspace, paced=False, wanted=lambda: True)
    training.job.wait()
    assert training.model, training.job.error
    workspace.delete(training.run.id)
    rows = experiment.prepare(training.run.settings, workspace)
    with np.errstate(all="ignore"):
        said = training.model.model.predict(
            rows.features.transform(fresh.X) if rows.features else fresh.X
        )
    recalls = mlcore.precision_recall(mlcore.confusion(fresh.y, said, len(given.class_names)))[1]
    return Result(training.run, rows.train, float(np.nanmean(recalls)), float(np.nanmin(recalls)))


@cache
def _workspace(source: Source) -> tuple[Workspace, str]:
    workspace = Workspace(MemoryStore())
    return workspace, workspace.add_dataset(source.name, rows_of(source)[0])


@cache
def attainable(source: Source) -> float:
    """The best score on the fresh rows of four of scikit-learn's models."""
    given, fresh = rows_of(source)
    prepare = (lambda X: X) if given.images else mlcore.Features().fit(given).transform
    X, X_fresh = prepare(given.X), prepare(fresh.X)
    peers = (
        LogisticRegression(max_iter=500),
        SVC(),
        KNeighborsClassifier(),
        ExtraTreesClassifier(30, min_samples_leaf=2, random_state=0),
    )
    answers = (peer.fit(X, given.y).predict(X_fresh) for peer in peers)
    return max(metrics.balanced_accuracy(fresh.y, said) for said in answers)


def planted(case: Case) -> bool:
    """Whether the planting had its effect on a run that was otherwise sound."""

    def as_good_as_any(source: Source) -> bool:
        return result(source, case.sound).score >= attainable(source) - NEAR

    clean = case.source._replace(flaw="")
    if case.cause == "noise":  # Nothing does well any more, and this run does as well as any.
        return attainable(case.source) <= 0.86 and as_good_as_any(case.source)
    if case.cause == "a rare class":  # Over half of it is missed, though it can be found.
        got = result(case.source, case.settings)
        unthinned = result(
            case.source._replace(flaw="noisy" * (clean.name not in catalog.LOADERS)), case.sound
        )
        return got.worst_recall < 0.5 and got.score <= unthinned.score - EFFECT
    if not as_good_as_any(clean) or result(clean, case.sound).score < 0.93:
        return False
    if case.cause == "nothing wrong":
        return True
    return result(case.source, case.settings).score <= result(clean, case.sound).score - EFFECT


def grid(names: tuple[str, ...], seeds: tuple[int, ...]) -> Iterator[Case]:
    """Every planting, for every model on every source. Doses are drawn at random."""
    for seed, (at, name) in ((seed, source) for seed in seeds for source in enumerate(names)):
        clean, rng = Source(name, seed), np.random.default_rng([seed, at])
        data = rows_of(clean)[0]
        for model, kind in catalog.MODELS.items():
            if not kind.suits(data):
                continue
            sound = _sound(model, clean)
            yield Case("nothing wrong", clean, sound, sound)
            yield Case("too little capacity", clean, sound.but(**SMALLER.get(model, {})), sound)
            for cause, flaw in (
                ("too few rows", "few"),
                ("noise", "noisy"),
                ("a rare class", "rare"),
            ):
                if not (kind.images_only and flaw == "noisy"):
                    yield Case(cause, clean._replace(flaw=flaw), sound, sound)
            if kind.by_gradient:
                lam = float(f"{10 ** rng.uniform(2, 4):.1g}")
                yield Case("λ too high", clean, sound.but(lam=lam), sound)
                if sound.optimizer == "lbfgs":
                    sound = sound.recommended(len(data.y), str(rng.choice(["gd", "momentum"])))
                for cause, power in ("rate too high", 1), ("rate too low", -1):
                    rate = sound.learning_rate * 10 ** (power * rng.uniform(2.5, 4))
                    yield Case(cause, clean, sound.but(learning_rate=float(f"{rate:.1g}")), sound)


def _sound(model: str, source: Source) -> Settings:
    """The page's settings for this model, made smaller where that saves time."""
    settings = Settings(model=model, seed=source.seed)
    if settings.kind.by_gradient:
        settings = settings.but(lam=settings.kind.defaults["lam"]).recommended(360)
    curved = {"degree": 3} if source.name in ("moons", "circles") else {}
    quicker: dict[str, dict[str, Any]] = {
        "one-vs-all": curved,
        "softmax": curved,
        "network": {"hidden": (32,), "epochs": 80.0},
        "convnet": {"hidden": (32,), "epochs": 4.0},
        "forest": {"n_estimators": 30},
    }
    return settings.but(**quicker.get(model, {}))


def judge(case: Case) -> Outcome:
    """The verdict, what its button gains, and whether pressing on and on ever comes back."""
    first = now = result(case.source, case.settings)
    began = process_time()
    verdict = found = find(first.run, first.train)
    seconds, seen, gain, circle = process_time() - began, {first.run.settings}, None, False
    while found.remedy and not (circle := found.remedy.settings in seen):
        seen.add(found.remedy.settings)
        now = result(case.source, found.remedy.settings.but(data=case.settings.data))
        gain = now.score - first.score if gain is None else gain
        found = find(now.run, now.train)
    return Outcome(case, verdict.cause, gain, circle, seconds)


def main() -> None:
    threadpool_limits(1)
    outcomes = []
    for case in filter(planted, grid(*DEVELOPMENT if "--development" in sys.argv else BLIND)):
        outcomes.append(outcome := judge(case))
        if not outcome.named or outcome.circle or (outcome.gain is not None and outcome.gain <= 0):
            print(
                len(outcomes),
                case.cause,
                *case.source,
                case.settings.changed(),
                *outcome[1:4],
                flush=True,
            )
    for cause in NAMES:
        named = [outcome.named for outcome in outcomes if outcome.case.cause == cause]
        print(f"{cause}: {sum(named)} of {len(named)} named")
    gains = [outcome.gain for outcome in outcomes if outcome.gain is not None]
    print(f"In all: {sum(outcome.named for outcome in outcomes)} of {len(outcomes)} named")
    print("By model:", dict(Counter(outcome.case.settings.model for outcome in outcomes)))
    print(f"Remedies: {sum(gain > 0 for gain in gains)} of {len(gains)} help")
    print(f"Circles: {sum(outcome.circle for outcome in outcomes)}")
    median, most = np.percentile([outcome.seconds for outcome in outcomes], [50, 100])
    print(f"Processor seconds for a verdict: median {median:.2f}, most {most:.2f}")


if __name__ == "__main__":
    main()
