"""Visits to the pages, each followed by the checks, and the record of what they found."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from random import Random

from playwright.sync_api import Error

from benchmarks.endurance import figures, hands, saved
from benchmarks.endurance.server import Server
from benchmarks.endurance.tab import Tab

ACTIONS = 6, 18  # In one visit to a page.
PAUSES = (0, 100, 300, 600)  # Milliseconds after an action.
PATIENCE, PATIENCE_WITH_LOADING = 8, 60  # Seconds for a page to come to rest.
LOOKS = 10  # A page that is wrong may only be slow, so it gets this many looks.


class Trial:
    """A check that a busy page does not allow is skipped and counted. It never fails for that."""

    def __init__(self, server: Server, tabs: list[Tab], seed: int, folder: Path) -> None:
        self.server, self.tabs, self.random, self.folder = server, tabs, Random(seed), folder
        self.ledgers = {tab.person: saved.Ledger(tab.person) for tab in tabs}
        self.actions, self.checks = Counter[str](), Counter[str]()
        self.misses = 0  # Attempts whose control had gone, or could not be reached in time.
        self.faults: dict[str, str] = {}  # The first of each kind.
        self.megabytes: list[float] = []  # After each action since the last restart.

    def visit(self, tab: Tab, path: str) -> None:
        hands.go(tab, path, self.random)
        tab.rests(PATIENCE)
        for _ in range(self.random.randint(*ACTIONS)):
            if hands.act(tab, self.random):
                self.actions[tab.path or "home"] += 1
                self.megabytes.append(self.server.megabytes()[0])
            else:
                self.misses += 1
            tab.page.wait_for_timeout(self.random.choice(PAUSES))
            self.watch(tab)
            if tab.path != path:
                break
        self._check("controls against figures", tab, partial(figures.mismatch, tab), PATIENCE)

    def reload(self, tab: Tab, restart: bool) -> None:
        """With a restart, the other tabs are left to find the server again by themselves."""
        before = _steady_sight(tab)
        if restart:
            self.server.kill()
            self.server.start()
            self.megabytes.clear()
            self.checks["restarts"] += 1
        tab.trail.append("restart and reload" if restart else "reload")
        tab.reload()
        if before and before.results:
            self._check("figures after a reload", tab, partial(figures.changed_since, before, tab))
        for one in {t.person: t for t in self.tabs}.values() if restart else [tab]:
            self.audit(one)

    def audit(self, tab: Tab) -> None:
        def mislisted() -> str:
            if wrong := self.ledgers[tab.person].mislisted(tab):
                tab.open("workspace")  # Another tab may have saved something since.
            return wrong

        hands.go(tab, "workspace", self.random)
        self._check("listings of saved work", tab, mislisted)

    def follow_link(self, tab: Tab, other: Tab) -> None:
        """Open the address of someone else's tab, which names their data, run or project."""
        tab.trail.append(f"open {other.page.url}")
        tab.open(other.page.url.removeprefix(f"{other.url}/"))
        self._check("links of others", tab, lambda: "")

    def watch(self, tab: Tab) -> None:
        """The checks that need no page at rest."""
        others = [person for person in self.ledgers if person is not tab.person]
        found = [*self.server.new_tracebacks(), *tab.errors(), *saved.leaked(tab, others)]
        for fault in found + [lost for ledger in self.ledgers.values() for lost in ledger.lost()]:
            self._note(fault, tab)

    def _check(
        self, name: str, tab: Tab, wrong: Callable[[], str], seconds: float = PATIENCE_WITH_LOADING
    ) -> None:
        fault = None
        for look in range(LOOKS):
            fault = None
            tab.page.wait_for_timeout(300 * look)
            with suppress(Error, FileNotFoundError):  # The page or a card has just been replaced.
                fault = wrong() if tab.rests(seconds) else None
            if not fault:
                break
        self.checks[f"{name}, skipped" if fault is None else name] += 1
        if fault:
            self._note(fault, tab)
        self.watch(tab)

    def _note(self, fault: str, tab: Tab) -> None:
        if (kind := re.sub(r"\w*\d\w*", "", fault)) not in self.faults:
            self.faults[kind] = fault
            picture = self.folder / f"fault-{len(self.faults)}.png"
            with suppress(Error):
                tab.page.screenshot(path=picture)
            print(
                f"\nFAULT {fault}\nat {tab.page.url[:300]} ({picture})\nafter",
                *tab.trail,
                sep="\n  ",
                flush=True,
            )


def _steady_sight(tab: Tab) -> figures.Sight | None:
    """What the page shows, if that stays the same for a second."""
    with suppress(Error):
        if tab.rests(PATIENCE):
            first = figures.sight(tab)
            tab.page.wait_for_timeout(1000)
            return first if first == figures.sight(tab) and tab.rests(1) else None
    return None
