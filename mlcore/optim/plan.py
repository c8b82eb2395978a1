"""The keywords that say how a model goes downhill, and the plan that follows from them."""

from dataclasses import dataclass
from math import ceil
from typing import ClassVar, NamedTuple

from mlcore.optim.optimizers import OPTIMIZERS
from mlcore.refusal import choice, number, whole

MOST_EPOCHS = 500  # Unless more are asked for.


class Plan(NamedTuple):
    """A model's training keywords, checked and with every default filled in."""

    optimizer: str
    learning_rate: float
    decay: float  # After t updates the rate is learning_rate / (1 + decay·t).
    batch_size: int
    passes: int  # Times through the data that count as one epoch.
    epochs: int
    tol: float


@dataclass(kw_only=True, eq=False)
class TrainingKeywords:
    """What every gradient-trained model can be told. None leaves the choice to the model."""

    lam: float = 0.0
    optimizer: str | None = None
    learning_rate: float | None = None
    decay: float | None = None
    epochs: int | None = None
    batch_size: int | None = None  # None is the full batch.
    passes: int = 1
    tol: float = 1e-5
    seed: int | None = 0

    usual_optimizer: ClassVar[str] = "adam"
    usual_rate: ClassVar[float] = 0.01
    usual_decay: ClassVar[float] = 0.0
    usual_updates: ClassVar[int] = 2000
    least_epochs: ClassVar[int] = 4

    def plan(self, m: int) -> Plan:
        """How this model trains on m rows. A named optimiser keeps a constant rate by default."""
        number("lam", self.lam)
        if self.seed is not None:
            whole("seed", self.seed, least=0)
        name = self.usual_optimizer if self.optimizer is None else self.optimizer
        choice("optimizer", name, [*OPTIMIZERS, "lbfgs"])
        rate, decay = self.usual_rate, self.usual_decay
        if self.optimizer in OPTIMIZERS:
            rate, decay = OPTIMIZERS[name].usual_rate, 0.0
        if self.learning_rate is not None:
            rate = number("learning_rate", self.learning_rate, zero=False)
        batch = m if self.batch_size is None else whole("batch_size", self.batch_size)
        passes = whole("passes", self.passes)
        enough = ceil(self.usual_updates / (passes * ceil(m / batch)))
        epochs = (
            MOST_EPOCHS if name == "lbfgs" else max(self.least_epochs, min(MOST_EPOCHS, enough))
        )
        return Plan(
            name,
            rate,
            decay if self.decay is None else number("decay", self.decay),
            batch,
            passes,
            epochs if self.epochs is None else whole("epochs", self.epochs),
            number("tol", self.tol),
        )
