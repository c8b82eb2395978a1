"""An axis of a figure that is drawn as SVG: where a value stands on it, and its round ticks."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from classlab.tables.remarks import shown
from mlcore.arrays import Array

MOST_TICKS = 5
LONG_TICK = 6  # Characters. Labels longer than this get twice the room.
SIDE = 360  # Of the square that a figure's SVG is drawn in, whatever its size on screen.


class Axis(NamedTuple):
    """From `low` to `high`. With `labels`, the values 0, 1, 2, … stand for those texts.

    It may run backwards.
    """

    name: str
    low: float
    high: float
    labels: Sequence[str] = ()
    form: str = ",.12g"  # How a tick is written.
    least_step: float = 0
    stands_for: str = ""  # "date" or "time", where the values count days or hours.

    def share(self, values: Any) -> Any:
        """How far along the axis these values are, from 0 to 1."""
        return (values - self.low) / (self.high - self.low)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        """Each tick's share and text."""
        if self.labels:
            named = list(enumerate(self.labels))[:: -(-len(self.labels) // MOST_TICKS)]
            return [(self.share(k), name) for k, name in named if self.low <= k <= self.high]
        ticks = self._round_ticks(MOST_TICKS)
        crowded = any(len(text) > LONG_TICK for _, text in ticks)
        fewer = self._round_ticks(MOST_TICKS / 2) if crowded else ticks
        return fewer if len(fewer) > 1 else ticks[:: max(1, len(ticks) - 1)]  # One gives no scale.

    def _round_ticks(self, most: float) -> list[tuple[float, str]]:
        low, high = sorted([float(self.low), float(self.high)])  # 0.1 is not round in float32.
        least = max((high - low) / most, float(self.least_step))
        steps = 10 ** np.floor(np.log10(least)) * np.array([1, 2, 5, 10])
        step = steps[steps >= least * (1 - 1e-9)][0]
        values = np.arange(np.ceil(low / step), np.floor(high / step + 1e-9) + 1) * step
        return [(self.share(value), self._written(value + 0.0)) for value in values]

    def _written(self, value: float) -> str:
        if self.stands_for:
            return shown(value, self.stands_for)
        may_be_years = 1500 < self.low < self.high < 2500
        return format(value, self.form.replace(",", "") if may_be_years else self.form)


def _places(spots: Array) -> list[str]:
    return [f"{SIDE * across:.1f} {SIDE * (1 - up):.1f}" for across, up in spots.tolist()]


def line(spots: Array) -> str:
    """An SVG path through these spots, each of which is a share across and a share up."""
    return "M" + "L".join(_places(spots))


def marks(spots: Array, shape: str = "h0") -> str:
    """An SVG path with this shape at each spot. The default is a dot, under a round pen."""
    return "".join(f"M{place}{shape}" for place in _places(spots))
