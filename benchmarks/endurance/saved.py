"""No lost item: what was saved stays on the disk, and is listed for its owner and nobody else."""

import json
from collections import Counter
from time import monotonic

from benchmarks.endurance.tab import Person, Tab
from classlab.workspace.shelf import GROUPS

DELAY = 60  # Seconds that a busy server may take to delete what it was asked to.
ROWS = """(tables) => tables.flatMap((table) => [...table.tBodies[0].rows])
  .map((row) => row.cells[0].textContent)"""


class Ledger:
    """The items that one person has ever saved, and has not asked to delete."""

    def __init__(self, person: Person) -> None:
        self.person, self.ids, self.ever = person, set[str](), 0

    def _on_disk(self) -> set[str]:
        home = self.person.home
        return {f"{g}/{card.stem}" for g in GROUPS for card in (home / g).glob("[!.]*.json")}

    def lost(self) -> list[str]:
        """Take note of what is new, and give what has gone without being asked to."""
        now, asked = self._on_disk(), self.person.may_remove
        excused = tuple(group for group, when in asked.items() if monotonic() - when < DELAY)
        gone, self.ever = self.ids - now, self.ever + len(now - self.ids)
        self.ids = now
        return [f"{id} has gone from the disk." for id in gone if not id.startswith(excused)]

    def mislisted(self, tab: Tab) -> str:
        """How My work, in a tab that has just opened it, differs from the disk."""
        listed = tab.page.locator("[data-testid=stMain] table").evaluate_all(ROWS)
        ids = self._on_disk()
        if len(listed) != len(ids):
            return f"My work lists {len(listed)} items, but {len(ids)} are saved."
        for start, count in Counter(map(self._start_of_title, ids)).items():
            if sum(title.startswith(start) for title in listed) < count:
                return f"My work does not list “{start}”."
        return ""

    def _start_of_title(self, id: str) -> str:
        card = json.loads((self.person.home / f"{id}.json").read_bytes())
        return f"#{card['details']['number']} " if id.startswith("runs/") else card["name"]


def leaked(tab: Tab, others: list[Person]) -> list[str]:
    text = tab.text()
    return [
        f"{tab.person.mark} sees work of {other.mark}." for other in others if other.mark in text
    ]
