"""`classlab` opens a browser at its own address. A script stands in for the browser."""

import os
import re
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from time import sleep
from urllib.request import ProxyHandler, build_opener

import pytest

from classlab.cli.open import APP

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the stand-in is a shell script")


@pytest.mark.parametrize("flags", [[], ["--no-browser"]])
def test_a_browser_opens_once_at_the_port_that_was_free(tmp_path, flags):
    opened, browser = tmp_path / "opened", tmp_path / "browser"
    opened.touch()
    browser.write_text(f'#!/bin/sh\necho "$1" >> "{opened}"\n')
    browser.chmod(0o755)
    with ExitStack() as stack:
        with suppress(OSError):  # Then it is taken already.
            stack.enter_context(socket.create_server(("127.0.0.1", 8501)))
        server = subprocess.Popen(
            [sys.executable, "-u", "-m", "classlab", *flags],
            cwd=APP.parent,
            env=os.environ | {"BROWSER": str(browser)},
            stdout=subprocess.PIPE,
            text=True,
        )
        stack.enter_context(server)
        stack.callback(server.kill)
        url = next(found[0] for line in server.stdout if (found := re.search(r"http://\S+", line)))
        assert re.fullmatch(r"http://127\.0\.0\.1:(?!8501)\d+", url)
        assert build_opener(ProxyHandler({})).open(url, timeout=60).status == 200
        for _ in range(0 if flags else 600):
            if opened.read_text():
                break
            sleep(0.1)
    assert opened.read_text().split() == ([] if flags else [url])
