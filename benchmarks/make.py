"""Make in Chromium: the live camera, retraining after a new example, and a great many photos."""

import os
from collections.abc import Iterator, Sequence
from io import BytesIO
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
import psutil
from PIL import Image
from playwright.sync_api import Page

from benchmarks import browser
from benchmarks.measure import Row, duration
from classlab.make.samples import SHAPES, shape_picture
from classlab.pictures import network
from mlcore.io.archive import write_bytes

CAMERA, PHOTO = (640, 480), (4000, 3000)
EXAMPLES, SECONDS = 300, 5
PHOTOS = int(os.environ.get("MAKE_PHOTOS", 5000))

# For each live answer, the milliseconds since its frame was taken.
WATCH = """async (seconds) => {
  const delays = [], note = ({ detail }) => delays.push(detail), root = document.querySelector(".cl-make");
  root.addEventListener("answered", note);
  await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
  root.removeEventListener("answered", note);
  return delays;
}"""  # noqa: E501
# The seconds from recording one frame until the page says that the model has learnt it.
ONE_MORE = """async () => {
  const trained = () => document.querySelector("[data-trained]").dataset.trained;
  const before = trained(), start = performance.now();
  document.querySelector("[data-hold]").click();
  while (trained() === before) await new Promise(requestAnimationFrame);
  return (performance.now() - start) / 1000;
}"""


def picture(shape: str, seed: int) -> Image.Image:
    return Image.open(BytesIO(shape_picture(shape, np.random.default_rng(seed))))


def camera_playing(video: Path, pictures: Sequence[Image.Image], frames_each: int) -> list[str]:
    """Chromium's options for a camera that plays these over and over, at 30 frames a second."""
    motion_jpeg = BytesIO()
    for each in pictures:
        for _ in range(frames_each):
            each.resize(CAMERA).save(motion_jpeg, "jpeg")
    write_bytes(video, motion_jpeg.getvalue())  # A new file, since Chromium may still hold the old.
    fake = "--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"
    return [*fake, f"--use-file-for-fake-video-capture={video}"]


def settle(page: Page, seconds: float = 90) -> None:
    """Wait until the page shows all that has been done."""
    page.locator('.cl-make[data-settled="true"]').wait_for(timeout=1000 * seconds)


def press(page: Page, name: str, which: int = 0) -> None:
    page.locator(".cl-make").get_by_role("button", name=name, exact=True).nth(which).click()


def add_folder(page: Page, folder: Path) -> None:
    page.locator("input[webkitdirectory]").set_input_files(folder, timeout=0)
    page.locator(".cl-make-intake").wait_for()


def write_photos(folder: Path, count: int, size: tuple[int, int], different: int) -> Path:
    """Grainy JPEG files, in a folder for each shape. Beyond the `different` ones come links."""
    grain, shapes = np.random.default_rng(0).integers(-12, 12, (*size[::-1], 1)), list(SHAPES)
    for n in range(count):
        shape = shapes[n % different % len(shapes)]
        (file := folder / shape / f"{n}.jpg").parent.mkdir(parents=True, exist_ok=True)
        if n < different:
            pixels = (np.asarray(picture(shape, n).resize(size)) + grain).clip(0, 255)
            Image.fromarray(pixels.astype(np.uint8)).save(file, quality=90)
        else:
            file.hardlink_to(file.with_stem(str(n % different)))
    return folder


def live(page: Page, folder: Path) -> Iterator[Row]:
    add_folder(page, write_photos(folder, EXAMPLES, CAMERA, EXAMPLES))
    settle(page)
    press(page, "Camera")
    page.locator(".cl-make-answer").wait_for()
    delays = page.evaluate(WATCH, SECONDS)
    rate, slow = len(delays) / SECONDS, quantiles(delays, n=10)[-1]
    measured = f"{rate:.0f} answers a second, {median(delays):.0f} ms behind"
    measured += f" (nine in ten within {slow:.0f} ms)"
    yield Row("The live camera", measured, "20, and 100 ms", rate >= 20 and slow < 100)
    times = []
    for _ in range(5):
        times.append(page.evaluate(ONE_MORE))
        page.wait_for_timeout(2000)
    case = f"A new example, to the retrained model, with {EXAMPLES}"
    yield Row(case, duration(median(times)), "300 ms", median(times) <= 0.3)
    press(page, "Turn the camera off")


def many_photos(page: Page, folder: Path, server: psutil.Process) -> Row:
    press(page, "New project")
    settle(page)
    write_photos(folder, PHOTOS, PHOTO, 30)
    start, peaks, shares = perf_counter(), np.zeros(2), set()
    add_folder(page, folder)
    while not page.locator('.cl-make[data-settled="true"]').count():
        shares.add(page.evaluate("document.querySelector('progress')?.value"))
        others = psutil.Process().children(recursive=True)
        tabs = [p for p in others if "--type=renderer" in " ".join(p.cmdline())]
        ours = sum(process.memory_info().rss for process in (server, *server.children()))
        sizes = ours, max(tab.memory_info().rss for tab in tabs)
        peaks = np.maximum(peaks, np.array(sizes) / 1e6)
        page.wait_for_timeout(500)
    measured = f"{duration(perf_counter() - start)}, in {len(shares)} steps of the bar; at most "
    measured += f"{peaks[0]:.0f} MB in the server and its workers, and {peaks[1]:.0f} MB in the tab"
    met = bool(peaks.max() < 1000) and len(shares) > 2
    return Row(f"{PHOTOS:,} photos of 12 megapixels", measured, "A bar, and 1 GB", met)


def cases() -> Iterator[Row]:
    network.require()
    with TemporaryDirectory() as name:
        folder = Path(name)
        film = [picture(shape, 1000 + n) for shape in SHAPES for n in range(30)]
        with (
            browser.serve(folder / "home") as server,
            browser.chromium(*camera_playing(folder / "camera.mjpeg", film, 1)) as chromium,
        ):
            page = browser.open_page(chromium, f"{server.url}/make")
            settle(page)
            yield from live(page, folder / "small")
            yield many_photos(page, folder / "large", psutil.Process(server.process.pid))
