"""The style sheets share one page, so one must not restyle another's figures by accident."""

import re
from collections import defaultdict

from mlcore.data.datasets import ASSETS


def test_each_class_is_defined_by_one_sheet():
    sheets = defaultdict(set)
    for sheet in ASSETS.glob("*.css"):
        # Each class that a rule begins with, alone or as the scope of what follows.
        for name in re.findall(r"^\.(cl-[\w-]+)[ ,]", sheet.read_text("utf-8"), re.M):
            sheets[name].add(sheet.name)
    assert len(sheets) > 30
    assert {name: found for name, found in sheets.items() if len(found) > 1} == {}
