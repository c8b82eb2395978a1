"""How long a run will take, so that a long one can say so before it starts."""

from math import prod

import mlcore
from classlab.catalog import gradient
from classlab.experiment.settings import Settings

LONG = 60  # Seconds.


def seconds(settings: Settings, m: int, n: int, K: int) -> float:
    """A laptop's time to train on m rows of n features and K classes, within a factor of 3."""
    kind, model = settings.kind, settings.make_model()
    usual = kind.seconds(m, n, K)
    if isinstance(model, mlcore.Classifier):
        return usual * gradient.work(model, m, n, K) / gradient.work(type(model)(), m, n, K)
    scaling = (setting for setting in kind.settings if setting.scales_time)
    return usual * prod(settings.value(setting.keyword) / setting.default for setting in scaling)


def warning(seconds: float) -> str:
    """The start of a sentence for work that takes this long, or nothing if that is not long."""
    if seconds < LONG:
        return ""
    count, unit = (seconds / 60, "minute") if seconds < 5400 else (seconds / 3600, "hour")
    count = round(float(f"{count:.1g}" if count < 10 else f"{count:.2g}"))
    return f"will take roughly {f'{count:,} {unit}s' if count > 1 else f'a {unit}'}"
