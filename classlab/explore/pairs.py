"""The scatter matrix of a table's columns."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

import mlcore
from classlab.figures.charts import FONT, Option, axis
from classlab.figures.colours import colour, symbol
from classlab.tables.saved_reading import form_in
from classlab.tables.wording import shortened

DAY = 86_400_000  # Milliseconds, in which ECharts counts time.


class _Scale(NamedTuple):
    """How a column stands on an axis: its title, what it is multiplied by, and the axis's kind."""

    name: str
    factor: int
    options: Option


def _scale(data: mlcore.Dataset, j: int) -> _Scale:
    name, form = data.feature_names[j], form_in(data, j)
    if name in data.categories and name not in data.messages:
        names = [shortened(text, 12) for text in data.categories[name]]
        return _Scale(name, 1, {"type": "category", "data": names})
    if form == "date":
        return _Scale(name, DAY, {"type": "time"})
    return _Scale(f"{name} (hours)" if form == "time" else name, 1, {})


def scatter_matrix(data: mlcore.Dataset, columns: Sequence[int]) -> Option:
    """Each of these features against each earlier one."""
    X, y, side = data.X, data.y, len(columns) - 1
    scales = {j: _scale(data, j) for j in columns}
    option: Option = {"grid": [], "xAxis": [], "yAxis": [], "series": [], "animation": False}
    option["useUTC"] = True
    width, height = 88 / side, 84 / side
    for i, j in np.argwhere(np.tri(side)).tolist():
        across, up, at = columns[j], columns[i + 1], len(option["grid"])
        option["grid"].append(
            {"left": f"{13 + j * width}%", "width": f"{width - 3}%", "outerBoundsMode": "none"}
            | {"top": f"{7 + i * height}%", "height": f"{height - 3}%"}
        )
        for key, column, outer in (("xAxis", across, i == side - 1), ("yAxis", up, j == 0)):
            name = scales[column].name if outer else ""
            small: Option = {
                "axisLabel": {"show": bool(outer), "hideOverlap": True},
                "splitNumber": 3,
            }
            plain: Option = axis(name, 28, gridIndex=at, **small) | {"nameTextStyle": {}}
            option[key].append(plain | scales[column].options)
        pairs = X[:, [across, up]] * [scales[across].factor, scales[up].factor]
        option["series"] += [
            {"type": "scatter", "name": data.class_names[k], "xAxisIndex": at, "yAxisIndex": at}
            | {"color": colour(k), "symbol": symbol(k), "symbolSize": 7}
            | {"data": pairs[(y == k) & np.isfinite(pairs).all(axis=1)].tolist()}
            for k in np.unique(y)
        ]
    return option | {"legend": {"top": 0, "type": "scroll", "textStyle": FONT}}
