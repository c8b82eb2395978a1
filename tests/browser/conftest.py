import os

import pytest
from playwright.sync_api import expect

from benchmarks import browser as driver

expect.set_options(timeout=90_000)  # Only a failure waits this long.
WATCH_SOCKETS = """
import sys

def watch(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        target = arguments[0 if ".get" in event else 1]
        if "127.0.0.1" not in str(target):
            print("Reached for", target, file=sys.stderr)

sys.addaudithook(watch)
print("Watching sockets", file=sys.stderr)
"""


@pytest.fixture(scope="module")
def browser():
    if not driver.LEAN_CHROMIUM and not os.environ.get("CI"):
        pytest.skip("needs Chromium: install it, or set CHROMIUM to a browser's path")
    with driver.chromium(lean=True) as browser:
        yield browser


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    """The dashboard. It may log no traceback, and may not look up or contact another host."""
    hooks = tmp_path_factory.mktemp("hooks")
    (hooks / "sitecustomize.py").write_text(WATCH_SOCKETS)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(hooks), prepend=os.pathsep)
        with driver.serve(tmp_path_factory.mktemp("workspace")) as server:
            yield server
    log = server.log.read_text()
    assert "Watching sockets" in log
    assert "Traceback" not in log
    assert "Reached for" not in log


@pytest.fixture
def visit(browser, server):
    """Opens a tab at a path. No tab may show a traceback, or ask anything of another host."""
    pages, outside = [], []

    def watch(request):
        if not request.url.startswith(("http://127.0.0.1:", "data:", "blob:")):
            outside.append(request.url)

    def visit(path="", screen="laptop", theme="light"):
        pages.append(browser.new_context(**driver.SCREENS[screen], color_scheme=theme).new_page())
        pages[-1].on("request", watch)
        pages[-1].goto(f"{server.url}/{path}")
        driver.settle(pages[-1])
        return pages[-1]

    yield visit
    crashes = [text for p in pages for text in p.get_by_test_id("stException").all_inner_texts()]
    for page in pages:
        page.context.close()
    assert (crashes, outside) == ([], [])
