"""However its columns are written, a model reads its own training file as it did in training."""

import csv
from datetime import date, timedelta
from io import StringIO

import numpy as np
import pytest

import mlcore
from classlab import tables

EUROPEAN = str.maketrans(".,", ",.")
STYLES = [
    lambda u: f"{20 * u:.0f}",
    lambda u: f"{6000 * u**2:,.0f}",
    lambda u: f"{400 + 1500 * u:,.0f} €",
    lambda u: f"{1 + 8 * u:.3f}",
    lambda u: f"{3000 * u**3:,.2f}",
    lambda u: f"{7.1 + 0.2 * u:.1f}",
    lambda u: f"{100 * u:.1f}%",
    lambda u: f"{20 * u:.0f}/20",
    lambda u: f"{140 + 40 * u:.0f}{' cm' * (u > 0.8)}",
    lambda u: f"{50 + 20 * u:.2f}" if u < 0.45 else f"1:{20 * u:05.2f}",
    lambda u: f"{9 * u:.0f} mins {3000 * u % 59:.0f} secs" if u > 0.2 else f"{200 * u:.0f} secs",
    lambda u: f"{8 + int(10 * u)}:{int(3000 * u % 60):02}",
    lambda u: f"{date(2023, 1, 1) + timedelta(700 * u):%d/%m/%y}",
    lambda u: f"{date(2023, 1, 1) + timedelta(700 * u):%y-%m-%d}",
    lambda u: ["1", "2-", "2", "3+"][int(4 * u)],
    lambda u: "absent" if u < 0.1 else f"{8 * u:.0f}",
    lambda u: "x" * (u > 0.5),
]


def table_text(rng):
    """Each column has its own style, and one in five has the other country's marks."""
    m, european = rng.choice([15, 40]), rng.random() < 0.5
    columns = []
    for k in rng.choice(len(STYLES), 3):
        cells = [STYLES[k](u) for u in rng.random(m).tolist()]
        swapped = european != (rng.random() < 0.2)
        columns.append([cell.translate(EUROPEAN) if swapped else cell for cell in cells])
    text = StringIO()
    writer = csv.writer(text, delimiter=";" if european else ",")
    writer.writerow(["first", "second", "third", "label"])
    writer.writerows(zip(*columns, np.resize(["yes", "no"], m), strict=True))
    return text.getvalue().encode()


@pytest.mark.parametrize("seed", range(40))
def test_a_training_file_gets_its_training_answers_whole_or_by_rows(dataset, seed):
    content = table_text(np.random.default_rng(seed))
    data = dataset(content)[0]
    model = mlcore.Pipeline(mlcore.Features(), mlcore.Softmax()).fit(data)
    found = tables.predict(model, content).probabilities
    assert found == pytest.approx(model.predict_proba(data), abs=1e-9)
    names, *rows = content.splitlines()
    for row, right in zip(rows[:3], found, strict=False):
        assert tables.predict(model, names + b"\n" + row).probabilities[0] == pytest.approx(right)
