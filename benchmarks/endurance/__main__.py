"""Seeded random use of every page, with uploads, double clicks, reloads and restarts.

It fails on a traceback, a stale result, a lost or leaked item, or memory that keeps growing.
"""

import argparse
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random
from tempfile import mkdtemp
from time import monotonic

from playwright.sync_api import Browser

from benchmarks import browser
from benchmarks.endurance import files, memory
from benchmarks.endurance.server import Server
from benchmarks.endurance.tab import LOADING, Person, Tab
from benchmarks.endurance.trial import Trial

PATHS = ["", "draw", "play", "evaluate", "compare", "learn", "classroom", "workspace"]
PATHS += ["make", "data", "train"] * 2
# Minutes. One more comes at the end, after a life that is long enough to judge its memory.
RESTARTS = [2.5, 5]
RELOADED, LINKED = 0.3, 0.2  # Shares of the visits that end so.
MOST_SKIPPED = 0.25  # Of the checks. A busy page skips a few, and a stuck one skips them all.


def tabs_of_owner(chromium: Browser, server: Server, folder: Path) -> list[Tab]:
    context = chromium.new_context(**browser.SCREENS["laptop"])
    owner = Person("Owner", server.home, files.write(folder / "Owner", "Owner"))
    return [Tab(context.new_page(), server.url, owner) for _ in range(2)]


def tabs_of_students(chromium: Browser, server: Server, folder: Path, count: int) -> list[Tab]:
    tabs: list[Tab] = []
    for mark in (f"Student {n + 1:02}" for n in range(count)):
        context = chromium.new_context(**browser.SCREENS["laptop"])
        context.request.get(server.link("join"), timeout=LOADING)
        homes = {seat.parent for seat in server.home.glob("lab/students/*/seat.json")}
        (home,) = homes - {tab.person.home for tab in tabs}
        student = Person(mark, home, files.write(folder / mark, mark))
        tabs.append(Tab(context.new_page(), server.url, student))
    return tabs


def rounds(paths: list[str], random: Random) -> Iterator[str]:
    """Every page comes up before any comes up again."""
    while True:
        yield from random.sample(paths, len(paths))


def endure(trial: Trial, paths: list[str], minutes: float) -> bool:
    """Whether the memory levelled off."""
    random, start, restarts, told = trial.random, monotonic(), list(RESTARTS), 0
    for path in rounds(paths, random):
        if (minute := (monotonic() - start) / 60) > minutes:
            break
        trial.visit(tab := random.choice(trial.tabs), path)
        if restart := bool(restarts) and minute > restarts[0]:
            del restarts[0]
        if restart or random.random() < RELOADED:
            trial.reload(tab, restart)
        elif (other := random.choice(trial.tabs)).person != tab.person and random.random() < LINKED:
            trial.follow_link(other, tab)
        if int(minute) > told:
            told, (server, workers) = int(minute), trial.server.megabytes()
            print(
                f"Minute {told}: {trial.actions.total():,} actions. The server has {server:.0f} MB "
                f"and {trial.server.process.num_threads()} threads, its workers {workers:.0f} MB.",
                flush=True,
            )
    is_level, sentence = memory.verdict(trial.megabytes)
    print(sentence)
    trial.reload(trial.tabs[0], restart=True)
    return is_level


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.endurance", description=__doc__)
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--students", type=int, default=0, help="so many use `classlab serve`")
    parser.add_argument("--pages", nargs="+", metavar="PATH", help="only these, such as train")
    args, folder = parser.parse_args(), Path(mkdtemp(prefix="endurance-"))
    server = Server(folder, for_a_class=bool(args.students))
    paths = [path.replace("classroom", "class") for path in PATHS] if args.students else PATHS
    server.start()
    try:
        with browser.chromium() as chromium:
            if args.students:
                tabs = tabs_of_students(chromium, server, folder, args.students)
            else:
                tabs = tabs_of_owner(chromium, server, folder)
            for tab in tabs:
                tab.open("")
            trial = Trial(server, tabs, args.seed, folder)
            is_level = endure(trial, args.pages or paths, args.minutes)
    finally:
        server.kill()
    for title, counts in (("Actions", trial.actions), ("Checks", trial.checks)):
        print(f"{title}:", "; ".join(f"{name} {n:,}" for name, n in sorted(counts.items())))
    items = sum(ledger.ever for ledger in trial.ledgers.values())
    downloads = sum(tab.downloads for tab in tabs)
    print(f"Saved items: {items}. Downloads: {downloads}. Missed controls: {trial.misses}.")
    skipped = sum(n for name, n in trial.checks.items() if name.endswith("skipped"))
    if skipped > MOST_SKIPPED * trial.checks.total():
        print(f"Failed: the pages came to rest too seldom to be checked. See {folder}.")
        return 1
    if trial.faults or not is_level:
        print(f"Failed, with {len(trial.faults)} kinds of fault. The files are in {folder}.")
        return 1
    shutil.rmtree(folder)
    print("Passed.")
    return 0


sys.exit(main())
