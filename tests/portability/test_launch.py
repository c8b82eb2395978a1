"""The real command starts, and runs each page for a client that speaks Streamlit's protocol."""

import os
import re
import socket
import struct
import subprocess
import sys

import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from classlab.cli.open import APP

WORDS = {"draw": "Nothing drawn", "play": "cl-play", "classroom": "Address for phones"}


def shown(line, page):
    request = BackMsg()
    request.rerun_script.page_name = page
    line.send(request.SerializeToString())
    messages = [ForwardMsg()]
    while not messages[-1].HasField("script_finished"):
        messages.append(ForwardMsg.FromString(line.recv(timeout=300)))
    return "".join(map(str, messages))


def hang_up(port):
    """As a laptop does that leaves the Wi-Fi while it connects."""
    with socket.create_connection(("127.0.0.1", port)) as line:
        line.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))


def test_the_dashboard_starts_outlasts_hang_ups_and_shows_its_pages(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen(
        [sys.executable, "-m", "classlab", "--no-browser", f"--port={port}"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(APP.parent)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ) as server:
        try:
            said = next(line for line in server.stdout if "Classifier Lab is at" in line)
            assert re.search(rf"http://127\.0\.0\.1:{port}$", said)
            for _ in range(20):  # It holds its port before it says so.
                hang_up(port)
            url = f"ws://127.0.0.1:{port}/_stcore/stream"
            with connect(url, proxy=None, max_size=None, open_timeout=300) as line:
                for page, words in WORDS.items():
                    assert words in shown(line, page)
        finally:
            for process in [*psutil.Process(server.pid).children(recursive=True), server]:
                process.kill()
            print(log := server.stdout.read())
        assert "Traceback" not in log
