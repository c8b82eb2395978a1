"""Line and scatter charts, as ECharts options."""

from collections.abc import Sequence
from itertools import zip_longest
from math import ceil, floor, isfinite
from typing import Any, NamedTuple

import numpy as np

from classlab.figures.colours import GREY
from mlcore.arrays import Array

Option = dict[str, Any]
FONT = {"fontSize": "0.875rem"}  # The type scale's small size, which grows with the screen.
SHARE_STEPS = (1, 2, 5, 10, 20)  # Between ticks, in percent.


class Line(NamedTuple):
    """One series of a chart, and how it is drawn."""

    name: str
    x: Sequence[float] | Array
    y: Sequence[float] | Array
    colour: str
    dashed: bool = False
    dots: bool = False
    dotted: bool = False
    hollow: Sequence[bool] = ()  # For named points: which of them are rings.

    @property
    def stroke(self) -> str:
        """The line's style, as both ECharts and CSS name it."""
        return "dotted" if self.dotted else "dashed" if self.dashed else "solid"


def baseline(x: Sequence[float] | Array, level: float | None) -> list[Line]:
    """A level line across these x, for what always answering the commonest class gets."""
    if level is None or not len(x):
        return []
    return [Line("Baseline", [min(x), max(x)], [level, level], GREY, dotted=True)]


def axis(name: str, gap: int, *, log: bool = False, share: bool = False, **more: Any) -> Option:
    labels = FONT | {"hideOverlap": True} | ({"formatter": "percent"} if share else {})
    return {
        "type": "log" if log else "value",
        "scale": True,
        "name": name,
        "nameLocation": "middle",
        "nameGap": gap,
        "nameTextStyle": FONT,
        "axisLabel": labels,
        **more,
    }


def lines(
    series: Sequence[Line],
    x: str,
    y: str,
    *,
    log_x: bool = False,
    share: bool = False,
    may_soar: bool = False,
    legend: bool = True,
    compact: bool = False,
    mark: float | None = None,
    x_range: tuple[float, float] | None = None,
) -> Option:
    """Lines against labelled axes. `share` shows y as a percentage; `mark` is an x to point out.

    With `may_soar`, as for a loss, y turns logarithmic once a line rises far above its start.
    A `compact` chart is narrow, so y is named above it.
    """
    drawn: list[Option] = [
        {
            "type": "line",
            "name": line.name,
            "data": [
                [float(a), float(b)] for a, b in zip(line.x, line.y, strict=True) if isfinite(b)
            ],
            "color": line.colour,
            "showSymbol": line.dots or len(line.x) == 1,
            "symbol": "circle",
            "symbolSize": 9,
            "lineStyle": {"width": 3, "type": line.stroke},
        }
        for line in series
    ]
    if mark is not None and drawn:
        marks = [{"xAxis": float(mark)}]
        drawn[0]["markLine"] = {"symbol": "none", "label": {"show": False}, "data": marks}
    limits: Option = dict(zip(("min", "max"), x_range, strict=True)) if x_range else {}
    if all(float(a).is_integer() for line in series for a in line.x):
        limits["minInterval"] = 1
    heights = [point[1] for line in drawn for point in line["data"]] or [0, 1]
    top = max(heights)
    bounds = _share_bounds(min(heights), top) if share else {}
    if may_soar and any(max(s.y) > 5 * s.y[0] for s in series if len(s.y)):
        # A loss that soars would flatten everything else, and one that vanishes needs no room.
        bounds = {"log": True, "min": 0.001 if min(min(s.y) for s in series) < 0.1 else 0.1}
        bounds["axisLabel"] = FONT | {"formatter": "compact" if top < 1e15 else "scientific"}
    keys: Option = {"top": 0, "type": "scroll", "textStyle": FONT, "itemWidth": 30}
    if compact:
        limits["splitNumber"] = 3
        bounds |= {"nameLocation": "end", "nameGap": 12, "nameTextStyle": FONT | {"align": "left"}}
        bounds["splitNumber"] = 4
    return {
        "animation": False,
        "grid": {"top": "15%" if legend else 12, "bottom": 8, "left": 8, "right": 16},
        "legend": keys | {"itemStyle": {"opacity": 0}, "show": legend},
        "tooltip": {"trigger": "axis", "valueFormatter": "percent" if share else "%.4f"},
        "xAxis": axis(x, 28, log=log_x, **limits),
        "yAxis": axis(y, 44, share=share, **bounds),
        "series": drawn,
    }


def _share_bounds(low: float, high: float) -> Option:
    """An axis of percentages that begins and ends on a tick, with at most five equal steps."""
    for step in SHARE_STEPS:
        first, last = floor(round(100 * low / step, 6)), ceil(round(100 * high / step, 6))
        if last - first <= 5:
            break
    if first == last:  # A level line still needs an axis with some height.
        first, last = (first - 1, last) if first else (0, 1)
    return {"min": first * step / 100, "max": last * step / 100, "interval": step / 100}


def labelled_dots(dots: Sequence[Line], x: str, y: str) -> Option:
    """Named points, as a share against a logarithmic axis."""
    dots = sorted(dots, key=lambda dot: -dot.x[0])
    option = lines(dots, x, y, log_x=True, share=True)
    spots = np.array([[np.log10(dot.x[0]), dot.y[0]] for dot in dots])
    spots /= np.maximum(np.ptp(spots, axis=0), 1e-9)
    for i, series in enumerate(option["series"]):
        crowd = np.sum(np.all(abs(spots[:i] - spots[i]) < [0.15, 0.05], axis=1))
        side = ("top", "bottom")[crowd % 2]  # Neighbours' names take turns, ever further out.
        label = {"show": True, "formatter": "{a}", "position": side, "fontSize": "1rem"}
        label["distance"] = 5 + 17 * int(crowd // 2)
        ring = {"color": "transparent", "borderColor": dots[i].colour, "borderWidth": 2.5}
        series["data"] = [
            {"value": point, "itemStyle": ring if hollow else {}}
            for point, hollow in zip_longest(series["data"], dots[i].hollow)
        ]
        series["data"][0]["label"] = label
        series |= {"symbolSize": 14, "lineStyle": {"width": 1}}
    option["grid"] |= {"right": 120, "top": 30}
    return option | {"legend": {"show": False}, "tooltip": {"formatter": "{a}"}}
