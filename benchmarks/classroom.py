"""A class of simulated phones against the real dashboard, on loopback, and what a model learns."""

import json
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import replace
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory
from time import perf_counter, sleep, time
from typing import Any, NamedTuple

import numpy as np
from playwright.sync_api import Browser, Page

import mlcore
from benchmarks import browser as driver
from benchmarks.measure import Row, duration
from classlab import catalog
from classlab.classroom import submission
from classlab.classroom.learning import Learning
from classlab.classroom.models import Reader
from classlab.classroom.routes import WATCH, device_id
from classlab.classroom.suspects import likelier_labels
from classlab.classroom.teacher import Teacher
from classlab.workspace.items import Workspace
from classlab.workspace.store import MemoryStore
from mlcore.refusal import Refusal

SHARED = driver.ROOT.parent / "shared"
PERIOD = 2  # Seconds between one phone's drawings.
LOOPBACK = "127.0.0.1 (this computer only)"
WATCH_WALL = """() => {
  window.seen = {};
  new MutationObserver(() => {
    for (const tile of document.querySelectorAll(".cl-wall [data-pick]"))
      seen[tile.dataset.pick] ??= Date.now() / 1000;
  }).observe(document.body, { childList: true, subtree: true });
}"""


class Class(NamedTuple):
    page: Page
    port: int
    code: str
    labels: int = 1  # How many of them the phones send.


class Answer(NamedTuple):
    id: str
    sent: float
    seconds: float


def start(page: Page, prompts: str = "") -> Class:
    """Start or continue a class from the Classroom page, for this computer only."""
    address = page.get_by_role("combobox", name="Address for phones")
    if address.input_value() != LOOPBACK:
        driver.choose(page, "Address for phones", LOOPBACK)
    assert address.input_value() == LOOPBACK
    if prompts:
        page.get_by_role("textbox", name="What to draw").fill(prompts)
        page.keyboard.press("Enter")
        page.get_by_text("No model has seen these prompts").wait_for()
    page.get_by_role("button", name="Start", exact=True).click()
    same_class = page.get_by_role("button", name="Continue this class")
    same_class.or_(page.locator("#join-address")).first.wait_for()
    if same_class.count():
        same_class.click()
    port = int(page.locator("#join-address").inner_text().removeprefix("127.0.0.1:"))
    return Class(page, port, page.locator("#join-code").inner_text())


def post(line: HTTPConnection, body: bytes, listen: bool = True) -> int:
    """The answer's status, or 0 if the connection was lost."""
    with suppress(OSError, HTTPException):
        line.request("POST", "/draw", body)
        if listen:
            response = line.getresponse()
            response.read()
            return response.status
    line.close()
    return 0


def phone(room: Class, seed: int, drawings: int) -> list[Answer]:
    """Draws loops, and sends each until it is answered. One connection in 20 drops unanswered."""
    rng, secret, answers, began = np.random.default_rng(seed), token_hex(12), [], time()
    offset, turn = rng.uniform(0, PERIOD), np.linspace(0, 6.5, 120)[:, None]
    line, watching = (HTTPConnection("127.0.0.1", room.port, timeout=20) for _ in range(2))
    caller = {"code": room.code, "device": secret}
    with closing(line), closing(watching):
        for i in range(drawings):
            loop = 500 + rng.uniform(200, 400, 2) * np.sin(turn + np.array([0, rng.uniform(1, 2)]))
            message = caller | {"id": f"{i:08x}", "digit": (seed + i) % room.labels}
            body = json.dumps(message | {"strokes": [loop.astype(int).tolist()]}).encode()
            sleep(max(0, began + offset + PERIOD * i - time()))
            if i % (WATCH // PERIOD) == 0:  # The page keeps a question open, to hear of the end.
                watching.close()
                with suppress(OSError):
                    watching.request("POST", "/watch", json.dumps(caller))
            sent = time()
            if rng.random() < 0.05:
                post(line, body, listen=False)
            while (status := post(line, body)) != 200 and time() < sent + 60:
                sleep(0.5)
            assert status == 200, f"A drawing was never answered: status {status}."
            answers.append(Answer(f"{device_id(secret)}-{i:08x}", sent, time() - sent))
    return answers


def crowd(room: Class, phones: int, seconds: int) -> list[Answer]:
    with ThreadPoolExecutor(phones) as pool:
        each = pool.map(lambda seed: phone(room, seed, seconds // PERIOD), range(phones))
        return [answer for answers in each for answer in answers]


def stored(home: Path) -> list[str]:
    return sorted(path.stem for path in home.glob("drawings/*.json"))


def p95(seconds: list[float]) -> float:
    return float(np.percentile(seconds, 95))


def within(case: str, seconds: float, limit: float) -> Row:
    return Row(case, duration(seconds), duration(limit), seconds < limit)


def while_training(browser: Browser, url: str, room: Class) -> Iterator[Row]:
    trainer = driver.open_page(browser, f"{url}/train?data=mnist&model=convnet&epochs=200")
    trainer.get_by_role("button", name="Train", exact=True).click()
    stop = trainer.get_by_role("button", name="Stop", exact=True)
    stop.wait_for()
    room.page.evaluate(WATCH_WALL)
    answers = crowd(room, 30, 30)
    room.page.wait_for_timeout(2000)
    stop.click()  # It is there only if the model was still training.
    trainer.context.close()
    seen = room.page.evaluate("seen")
    case = "30 phones while a ConvNet trains"
    yield within(f"{case}: answer, p95", p95([answer.seconds for answer in answers]), 0.1)
    delays = [seen.get(answer.id, time()) - answer.sent for answer in answers]
    yield within(f"{case}: on the wall, slowest of {len(delays)}", max(delays), 1)


def refusals(room: Class) -> Iterator[Row]:
    good = {"code": room.code, "device": token_hex(8), "id": token_hex(8), "digit": 1}
    changes: list[dict[str, Any]] = [{"code": None}, {"strokes": 7}, {"strokes": [[[1, 1]] * 1001]}]
    bodies = [b"{", b"x" * 1_000_000, *(json.dumps(good | bad).encode() for bad in changes)]
    with ThreadPoolExecutor(1) as pool, closing(HTTPConnection("127.0.0.1", room.port)) as line:
        class_, times, refused = pool.submit(crowd, room, 30, 10), [], 0
        for body in bodies * 400:
            began = perf_counter()
            refused += 400 <= post(line, body) < 500
            times.append(perf_counter() - began)
            sleep(0.004)
        answers = class_.result()
    case = f"{len(times):,} malformed, oversized or codeless requests"
    measured = f"{refused:,} refused, p95 {duration(p95(times))}"
    yield Row(case, measured, "all, within 100 ms", refused == len(times) and p95(times) < 0.1)
    yield within("30 phones meanwhile: answer, p95", p95([a.seconds for a in answers]), 0.1)


def counted(case: str, room: Class, home: Path, before: list[str], answers: list[Answer]) -> Row:
    room.page.wait_for_timeout(2000)
    shown = int(room.page.locator("#drawn").inner_text().replace(",", "")) - len(before)
    whole = stored(home) == sorted(before + [answer.id for answer in answers])
    measured = f"{len(answers):,} answered, {len(stored(home)) - len(before):,} on disk"
    met = whole and shown == len(answers)
    return Row(case, f"{measured}, {shown:,} counted", "none lost or doubled", met)


def full_house(case: str, room: Class, home: Path, seconds: int) -> Iterator[Row]:
    before, answers = stored(home), crowd(room, 300, seconds)
    yield counted(f"{case} for {seconds} s", room, home, before, answers)
    yield within(f"{case} for {seconds} s: answer, p95", p95([a.seconds for a in answers]), 0.25)


def served_with_prompts(browser: Browser, home: Path, seconds: int = 120) -> Iterator[Row]:
    with driver.serve(home) as server:
        room = start(driver.open_page(browser, f"{server.url}/classroom"), "a, b, c, d, e, f, g, h")
        yield from full_house("300 phones with prompts", room._replace(labels=8), home, seconds)
        room.page.context.close()


def served(browser: Browser, home: Path, seconds: int = 120) -> Iterator[Row]:
    with ThreadPoolExecutor(1) as pool:
        with driver.serve(home) as server:
            room = start(driver.open_page(browser, f"{server.url}/classroom"))
            room.page.get_by_text("models join as they finish").wait_for(
                state="hidden", timeout=3e5
            )
            yield from while_training(browser, server.url, room)
            yield from refusals(room)
            yield from full_house("300 phones", room, home, seconds)
            before, cut_short = stored(home), pool.submit(crowd, room, 30, 10)
            sleep(5)
        room.page.context.close()
        with driver.serve(home) as server:  # Leaving the last block killed the first one.
            room = start(driver.open_page(browser, f"{server.url}/classroom"))
            yield counted(
                "Killed in mid-class, and restarted", room, home, before, cut_short.result()
            )


def framed(strokes: list[list[list[float]]]) -> submission.Strokes:
    every = np.concatenate(strokes)
    scale = 0.8 * submission.FRAME / np.ptp(every, axis=0).max()
    return [((stroke - every.min(axis=0)) * scale).tolist() for stroke in strokes]


def pen_class(lines: list[dict[str, Any]], seed: int) -> list[submission.Submission]:
    """One of each digit from each writer, as a phone would send it."""
    chosen = {}
    for i in np.random.default_rng(seed).permutation(len(lines)):
        chosen[lines[i]["writer"].replace("-", ""), lines[i]["label"]] = lines[i]["strokes"]
    drawings = []
    for (writer, digit), strokes in chosen.items():
        drawings.append(submission.prepare(f"{writer}-{digit}", digit, framed(strokes))[0])
    return drawings


def pen_lines() -> list[dict[str, Any]]:
    text = (SHARED / "handwriting/strokes/pendigits.jsonl").read_text(encoding="utf-8")
    return [json.loads(line) for line in text.splitlines()]


def learning(classes: int = 10) -> Iterator[Row]:
    if not SHARED.is_dir():
        yield Row("Learning from 30 pen writers", "needs the pen writers' digits in ../shared")
        return
    lines = pen_lines()
    for title, model in (
        ("The course's weights", mlcore.load(SHARED / "course/ex3weights.mat")),
        ("The pretrained 400-25-10 network", catalog.pretrained("network")),
    ):
        results = []
        for seed in range(classes):
            drawings, began = pen_class(lines, seed), perf_counter()
            lesson = Learning(title, Reader(model), drawings, seed)
            lesson.job.wait()
            cost = 100 * (lesson.before.mnist - lesson.after.mnist)
            results.append(
                (lesson.before.errors, lesson.after.errors, cost, perf_counter() - began)
            )
        before, after, costs, seconds = np.array(results).T
        cut, halved = 1 - after.sum() / before.sum(), (after <= before / 2).sum()
        measured = f"{before.sum():.0f} → {after.sum():.0f} (−{cut:.0%}); halved in {halved}"
        yield Row(f"{title}: held-out errors in {classes} classes", measured, "−50%", cut >= 0.5)
        yield Row(f"{title}: most MNIST points lost", f"{costs.max():.2f}", "1", costs.max() <= 1)
        yield within(f"{title}: slowest lesson", seconds.max(), 5)


def suspect_labels(classes: int = 10) -> Iterator[Row]:
    if not SHARED.is_dir():
        return
    lines, referee = pen_lines(), catalog.pretrained("reader")
    honest = [one for seed in range(classes) for one in pen_class(lines, seed)]
    shifts = np.random.default_rng(0).integers(1, 10, len(honest))
    wrong = [
        replace(one, label=(one.label + k) % 10) for one, k in zip(honest, shifts, strict=True)
    ]
    for kind, drawings in (("Right", honest), ("Wrong", wrong)):
        flagged = np.mean([label is not None for label in likelier_labels(referee, drawings)])
        yield Row(f"{kind} labels flagged as suspect, of {len(drawings):,}", f"{flagged:.1%}")


def doodling(people: int = 30, classes: int = 3) -> Iterator[Row]:
    """Separate classes, in which everyone draws each of eight things once."""
    if not SHARED.is_dir():
        return
    text = (SHARED / "doodles.jsonl").read_text(encoding="utf-8")
    lines = [json.loads(line) for line in text.splitlines()]
    prompts = tuple(sorted({line["label"] for line in lines}))
    writers = list(dict.fromkeys(line["writer"] for line in lines))
    scores, flags = defaultdict(list), defaultdict(list)
    for present in np.reshape(writers[: people * classes], (classes, people)).tolist():
        teacher = Teacher(Workspace(MemoryStore()))
        teacher.set_prompts(prompts)
        for i, line in enumerate(line for line in lines if line["writer"] in present):
            mistake = (1 + i % 7) * (i % 19 == 0)
            label = (prompts.index(line["label"]) + mistake) % len(prompts)
            with suppress(Refusal):  # Too many points for a phone.
                teacher.room.add(
                    str(line["writer"]), f"{i}x{mistake}", label, framed(line["strokes"])
                )
        teacher.catch_up()
        live = teacher.live
        assert live and live.job
        live.job.wait()
        for entrant in live.entrants.values():
            scores[entrant.title].append(live.folds.accuracy(entrant) or 0)
        suspects = live.suspects()
        for one in teacher.room.drawings():
            flags["Right" if one.id.endswith("x0") else "Wrong"].append(one.id in suspects)
    for title, accuracies in scores.items():
        case = f"{people} people's doodles, 1 label in 19 wrong: {title}"
        yield Row(case, f"{np.mean(accuracies):.1%}")
    for kind, flagged in flags.items():
        yield Row(
            f"{kind} labels of doodles flagged, of {len(flagged):,}", f"{np.mean(flagged):.1%}"
        )


def cases() -> Iterator[Row]:
    yield from learning()
    yield from suspect_labels()
    yield from doodling()
    with driver.chromium() as browser:
        for scene in (served, served_with_prompts):
            with TemporaryDirectory() as home:
                yield from scene(browser, Path(home))
