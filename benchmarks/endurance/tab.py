"""A browser's tab, whose it is, and what has gone wrong in it."""

from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic
from urllib.parse import urlsplit

from playwright.sync_api import Download, Error, Page, Response

from classlab.runtime.failures import BUG

REACH = 4_000  # Milliseconds that a hand waits for a control.
LOADING = 120_000  # And for a page, which a busy machine may take long to send.
AT_REST = """() => document.querySelector('[data-test-script-state=notRunning]')
  && document.querySelector('[data-test-connection-state=CONNECTED]')
  && document.querySelector('[data-testid=stMain] [data-testid=stElementContainer]')
  && !document.querySelector(`[data-testid=stProgress], [data-testid=stSkeleton], progress,
    [data-stale=true], :is(.cl-make, .cl-play):not([data-settled=true])`)
  && ![...document.querySelectorAll('button:enabled')].some((b) => b.innerText === 'Stop')"""


@dataclass(eq=False)
class Person:
    """The owner, or a student. All their tabs share this."""

    mark: str  # In the names of their files and classes, and in nobody else's.
    home: Path  # Their workspace.
    files: dict[str, Path]  # To upload, by what they hold. Downloads are added.
    may_remove: dict[str, float] = field(default_factory=dict)  # By group: when they last asked.


class Tab:
    """It notes errors in the page's scripts and failed downloads as they happen."""

    def __init__(self, page: Page, url: str, person: Person) -> None:
        self.page, self.url, self.person = page, url, person
        self.trail: deque[str] = deque(maxlen=15)  # The latest actions.
        self.downloads, self._errors = 0, list[str]()
        self._arriving: list[Download] = []
        page.set_default_timeout(REACH)
        page.set_default_navigation_timeout(LOADING)
        page.on("pageerror", lambda error: self._errors.append(f"In a script: {error.stack}"))
        page.on("crash", lambda _: self._errors.append("The browser's tab has crashed."))
        page.on("download", lambda download: self._arriving.append(download))
        page.on("response", lambda response: self._note(response))
        page.on("dialog", lambda dialog: dialog.accept())

    @property
    def path(self) -> str:
        return urlsplit(self.page.url).path.strip("/")

    def open(self, link: str) -> None:
        with suppress(Error):  # The page may itself be on its way somewhere.
            self.page.goto(f"{self.url}/{link}")

    def reload(self) -> None:
        with suppress(Error):
            self.page.reload()

    def rests(self, seconds: float) -> bool:
        """Wait until nothing is under way. Long work, or a busy machine, may not allow that."""
        end = monotonic() + seconds
        with suppress(Error):
            for _ in range(2):  # The end of one rerun may bring on another.
                self.page.wait_for_timeout(300)
                left = max(1000 * (end - monotonic()), 1)
                self.page.wait_for_function(AT_REST, timeout=left, polling=200)
            return True
        return False

    def text(self) -> str:
        with suppress(Error):  # It is being replaced.
            return self.page.evaluate("document.body.textContent")
        return ""

    def errors(self) -> list[str]:
        """Those since the last call, and those on show."""
        self._keep_downloads()
        found, self._errors = self._errors, []
        with suppress(Error):
            found += self.page.get_by_test_id("stException").all_inner_texts()
            found += self.page.get_by_text(BUG.partition("(")[0]).all_inner_texts()
        return found

    def _note(self, response: Response) -> None:
        if response.status >= 400 and "/media/" in response.url:
            self._errors.append(f"A download got the status {response.status}.")

    def _keep_downloads(self) -> None:
        """A model or a workspace that has been taken away may be brought back."""
        while self._arriving:
            download = self._arriving.pop()
            path = self.person.files["table"].with_name(download.suggested_filename)
            with suppress(Error):  # A reload cancels it.
                download.save_as(path)
                self.downloads += 1
                self.person.files[f"downloaded{path.suffix}"] = path
