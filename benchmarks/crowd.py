"""A class at work: how long its clicks take, its memory, and what the heaviest run does to both.

The students are scripts on this computer, since thirty browsers would only measure the browsers.
Each does what a seeded die says, and pauses between clicks as a quick person does.
"""

import argparse
import asyncio
import json
import os
import re
import socket
import subprocess
import sys
from collections import defaultdict
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager, suppress
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import numpy as np
import psutil

from benchmarks.measure import Row, duration
from benchmarks.tab import Tab, joined
from classlab.catalog.gradient import MOST_EPOCHS

STUDENTS, SECONDS = 30, 60
ROUNDS = 3  # A minute has only 25 clicks beyond its p95, which then varies twofold by chance.
PAUSE = 2, 8  # Seconds between a student's clicks.
WATCHING = 15  # The most seconds that anyone waits for a run or a comparison.
STROKE, STROKE_PAUSE = 5, 0.1  # A drag on Play: its requests, and the seconds between them.
DATA = "Iris", "Moons", "Penguins", "Spirals", "Wine", "Course digits|Handwritten"
HEAVIEST = (
    "data=mnist&augment=on&model=network&hidden=1024-1024-1024-1024-1024-1024"
    f"&optimizer=adam&learning_rate=0.001&batch_size=64&epochs={MOST_EPOCHS}&speed=full"
)
SLOW, MOST_BYTES, MOST_RATIO = 0.3, 1.5e9, 1.5
FULL = 0.5  # A dashboard that is busy for this share of the time still answers most clicks at once.


class Student:
    """One tab's habits. Each click's seconds are added to `clicks`, by its kind."""

    def __init__(self, tab: Tab, seed: int, clicks: dict[str, list[float]]) -> None:
        self.tab, self.die, self.clicks = tab, Random(seed), clicks

    async def work(self) -> None:
        await asyncio.sleep(self.die.uniform(0, PAUSE[1]))
        while True:
            await self.die.choice([self.browse, self.play, self.train, self.compare])()

    async def browse(self) -> None:
        await self._do("Open Data", self.tab.open("data"))
        await self._do("Choose data on Data", self._choose_data())
        await self._do("Open Learn", self.tab.open("learn"))

    async def play(self) -> None:
        await self._do("Open Play", self.tab.open("play"), pause=(0, 0))
        await self._do("Open Play", self._ask_play({"action": {"name": "open"}}))
        scene = self._play_reply()["scene"]
        for _ in range(2):
            scene["model"] = self.die.choice(["knn", "tree", "svm", "softmax", "bayes"])
            rows = scene["points"]["rows"]
            moved, towards = self.die.sample(rows, 2)
            for _ in range(STROKE):
                moved[:2] = [0.8 * a + 0.2 * b for a, b in zip(moved[:2], towards, strict=False)]
                asked = self._ask_play({"scene": scene, "shown": self._play_reply()["id"]})
                await self._do("Drag a point on Play", asked, (STROKE_PAUSE, STROKE_PAUSE))
            await asyncio.sleep(self.die.uniform(*PAUSE))

    async def train(self) -> None:
        await self._do("Open Train", self.tab.open("train"))
        await self._do("Choose data on Train", self._choose_data())
        model = self.die.choice(self.tab.find("selectbox", "set_model")[0].options)
        await self._do("Choose a model", self.tab.set("selectbox", "set_model", string_value=model))
        await self._do("Press Train", self.tab.click("Train"))
        await self._watch()
        await self._do("Open Evaluate", self.tab.open("evaluate"))

    async def compare(self) -> None:
        await self._do("Open Compare", self.tab.open("compare"))
        await self._do("Press Compare", self.tab.click("compare"))
        await self._watch()

    def _choose_data(self) -> Awaitable[float]:
        wanted, options = self.die.choice(DATA), self.tab.find("selectbox", "set_data")[0].options
        title = next(option for option in options if re.match(wanted, option))
        return self.tab.set("selectbox", "set_data", string_value=title)

    def _ask_play(self, request: dict[str, object]) -> Awaitable[float]:
        state = {"request": json.dumps(request | {"id": str(self.die.random())})}
        return self.tab.set("bidi_component", "play_line", json_value=json.dumps(state))

    def _play_reply(self) -> dict[str, Any]:
        return json.loads(self.tab.find("bidi_component", "play_line")[0].bytes)

    async def _do(
        self, kind: str, click: Awaitable[float], pause: tuple[float, float] = PAUSE
    ) -> None:
        seconds = await click
        self.clicks[kind].append(seconds)
        await asyncio.sleep(self.die.uniform(*pause))

    async def _watch(self) -> None:
        until = perf_counter() + WATCHING
        while self.tab.moving and perf_counter() < until:
            await asyncio.sleep(0.5)


@contextmanager
def served() -> Iterator[tuple[str, psutil.Process]]:
    """`classlab serve` on loopback with an empty workspace: the link to join, and its process."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        options = ["--address=127.0.0.1", f"--port={free.getsockname()[1]}", "--no-browser"]
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as home,
        subprocess.Popen(
            [sys.executable, "-m", "classlab", "serve", *options],
            env=os.environ | {"CLASSLAB_HOME": home},
            stdout=subprocess.PIPE,
            text=True,
        ) as server,
    ):
        try:
            links = (re.search(r"http://\S+/join/\S*\w", line) for line in server.stdout or ())
            yield next(filter(None, links))[0], psutil.Process(server.pid)
        finally:
            server.kill()


def memory(server: psutil.Process) -> int:
    """The bytes of the server and its workers, with what they share counted once (on Linux)."""
    total = 0
    for process in [server, *server.children(recursive=True)]:
        with suppress(psutil.Error):
            used = process.memory_full_info()
            total += getattr(used, "pss", used.rss)
    return total


class Lesson:
    """What was measured while the class worked for a while."""

    def __init__(self) -> None:
        self.clicks: dict[str, list[float]] = defaultdict(list)
        self.failures: list[str] = []
        self.peak = 0
        self._busy = self._active = 0.0  # The dashboard's seconds, and the sum of the students'.

    @property
    def demand(self) -> float:
        """The share of the dashboard's core that one student takes.

        A student who waits for an answer asks for nothing, so that time is left out.
        """
        return self._busy / (self._active - sum(map(sum, self.clicks.values())))

    def percentile(self, percent: float) -> float:
        return float(np.percentile(np.concatenate([*self.clicks.values()]), percent))

    async def hold(self, link: str, server: psutil.Process, seeds: range, seconds: float) -> None:
        async def attend(seed: int) -> None:
            async with joined(link) as tab:
                await tab.open("")
                try:
                    await Student(tab, seed, self.clicks).work()
                finally:
                    self.failures += tab.failures

        began, used = perf_counter(), sum(server.cpu_times()[:2])
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(attend(seed)) for seed in seeds]
            while perf_counter() < began + seconds:
                await asyncio.sleep(1)
                self.peak = max(self.peak, await asyncio.to_thread(memory, server))
            for task in tasks:
                task.cancel()
        self._active += len(seeds) * (perf_counter() - began)
        self._busy += sum(server.cpu_times()[:2]) - used

    async def add(self, seeds: range, seconds: float, heaviest: bool) -> None:
        """On a new server, so that the class finds nothing worked out already."""
        with served() as (link, server):
            await asyncio.sleep(5)  # The teacher starts it before the class arrives.
            async with joined(link, HEAVIEST if heaviest else "") as tab:
                await tab.open("train")
                if heaviest:
                    await tab.click("Train")
                await self.hold(link, server, seeds, seconds)
                self.failures += tab.failures + ["The run ended."] * (heaviest and not tab.moving)


def cases(
    students: int = STUDENTS, seconds: float = SECONDS, rounds: int = ROUNDS
) -> Iterator[Row]:
    usual, beside = Lesson(), Lesson()
    for start in range(0, rounds * students, students):  # In turns, since a machine's speed drifts.
        seeds = range(start, start + students)
        asyncio.run(usual.add(seeds, seconds, heaviest=False))
        asyncio.run(beside.add(seeds, seconds, heaviest=True))
    for kind, times in sorted(usual.clicks.items()):
        middle, late = map(duration, np.percentile(times, [50, 95]))
        yield Row(f"{kind}, {len(times)} times", f"{middle}, and {late} at p95")
    slow, case = usual.percentile(95), f"{students} students"
    yield Row(f"{case}: a click at p95", duration(slow), duration(SLOW), slow <= SLOW)
    peak = f"{usual.peak / 1e6:,.0f} MB"
    yield Row(f"{case}: peak memory of all processes", peak, "1,500 MB", usual.peak < MOST_BYTES)
    serves = f"{FULL / usual.demand:.0f} (each takes {usual.demand:.1%} of it)"
    yield Row("Students who keep the dashboard's core half busy", serves)
    for percent in (50, 95):
        ratio = beside.percentile(percent) / usual.percentile(percent)
        case = f"Their clicks beside the heaviest run, at p{percent}"
        yield Row(case, f"{ratio:.2f}× as long", f"{MOST_RATIO}×", ratio <= MOST_RATIO)
    yield Row("Peak memory with the heaviest run", f"{beside.peak / 1e6:,.0f} MB")
    failures = usual.failures + beside.failures
    first = " ".join(failures[0].split()) if failures else ""
    yield Row("Errors on their pages", f"{len(failures)} {first}", "0", not failures)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.crowd", description=__doc__)
    parser.add_argument("--students", type=int, default=STUDENTS)
    parser.add_argument("--seconds", type=float, default=SECONDS, help="of each lesson")
    parser.add_argument("--rounds", type=int, default=ROUNDS, help="of two lessons each")
    for row in cases(**vars(parser.parse_args())):
        print(f"{row.case}: {row.measured}" + f" (target {row.target})" * bool(row.target))
