"""The scatter matrix shows dates and categories as the file has them."""

from datetime import UTC, datetime

from classlab import tables
from classlab.explore.pairs import scatter_matrix


def test_dates_and_categories_get_axes_of_their_own_kind():
    rows = (f"2024-05-{day:02},{('wet', 'dry')[day % 3 > 0]},{day % 2}" for day in range(1, 29))
    table = tables.read("\n".join(["day,ground,label", *rows]).encode())
    option = scatter_matrix(tables.build(table, tables.propose(table))[0], [0, 1])
    moment, ground = option["series"][1]["data"][0]
    assert option["xAxis"][0]["type"] == "time"
    assert datetime.fromtimestamp(moment / 1000, UTC) == datetime(2024, 5, 1, tzinfo=UTC)
    assert option["yAxis"][0]["data"][int(ground)] == "dry"
