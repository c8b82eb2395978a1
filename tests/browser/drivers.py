"""Firefox and WebKit, which Playwright drives only in builds of its own. Both speak WebDriver."""

import json
import os
import re
import socket
import subprocess
from base64 import b64decode
from contextlib import contextmanager, suppress
from itertools import count
from shutil import which
from time import monotonic, sleep

import httpx
import psutil
from websockets.sync.client import connect

PATIENCE = 240  # Seconds. Only a failure waits this long.
FIREFOX = which("firefox-esr") or which("firefox")
# It can then look up no host. Its remote agent switches off updates and telemetry by itself.
OFFLINE = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "app.shield.optoutstudies.enabled": False,
    "nimbus.rollouts.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",  # Firefox's word for none.
    "dom.push.connection.enabled": False,
    "media.gmp-manager.updateEnabled": False,
}
FIND = """
const all = (css, words = "") =>
  [...document.querySelectorAll(css)].filter((found) => found.textContent.includes(words));
const text = (css) => all(css)[0]?.textContent.trim();
"""


def until(attempt, what):
    deadline = monotonic() + PATIENCE
    while not (found := attempt()):
        assert monotonic() < deadline, f"Waited in vain for {what}"
        sleep(0.05)
    return found


class Window:
    """What a test does in a browser. A subclass has `open`, `resize`, `_run`, `_act` and `_png`."""

    def value(self, expression):
        """The value of some JavaScript, which may use `all` and `text`."""
        return json.loads(self._run(f"{FIND} return JSON.stringify(({expression}) ?? null);"))

    def wait(self, expression):
        return until(lambda: self.value(expression), expression)

    def see(self, words, css="body"):
        self.wait(f"all({css!r}, {words!r}).length")

    def settle(self):
        """Wait until the script has ended, and all that it shows has loaded."""
        busy = "[data-stale=true], [data-testid=stSkeleton]"
        idle = f"[data-test-script-state=notRunning]:not(:has({busy}))"
        self.wait(f"all({idle!r}).length && document.fonts.status === 'loaded'")

    def click(self, css, words=""):
        """It is found and clicked in one step, so it cannot move in between."""
        self.wait(f"all({css!r}, {words!r}).some((it) => !it.disabled && (it.click(), true))")

    def box(self, css):
        """Where an element is, once it is at rest."""
        seen = [None]

        def at_rest():
            seen.append(self.value(f"all({css!r})[0]?.getBoundingClientRect()"))
            return seen[-1] == seen[-2] and seen[-1]

        return until(at_rest, css)

    def draw(self, css, shares):
        """Press, move and let go. Each point is in shares of the element, from its top left."""
        box = self.box(css)
        first, *others = (
            {"type": "pointerMove", "duration": 0}
            | {"x": round(box["x"] + x * box["width"]), "y": round(box["y"] + y * box["height"])}
            for x, y in shares
        )
        down, up = ({"type": f"pointer{way}", "button": 0} for way in ("Down", "Up"))
        self._act([{"type": "pointer", "id": "mouse", "actions": [first, down, *others, up]}])

    def photograph(self, path):
        path.write_bytes(b64decode(self._png()))


class Firefox(Window):
    """WebDriver BiDi, which Firefox speaks itself."""

    def __init__(self, line):
        self._line, self._numbers = line, count()
        self._ask("session.new", capabilities={})
        self._tab = {"context": self._ask("browsingContext.create", type="tab")["context"]}

    def _ask(self, method, **params):
        self._line.send(json.dumps({"id": next(self._numbers), "method": method, "params": params}))
        answer = json.loads(self._line.recv(PATIENCE))
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, url):
        self._ask("browsingContext.navigate", **self._tab, url=url, wait="complete")

    def resize(self, **viewport):
        self._ask("browsingContext.setViewport", **self._tab, viewport=viewport)

    def _run(self, body):
        call = {"expression": f"(() => {{{body}}})()", "awaitPromise": False}
        answer = self._ask("script.evaluate", target=self._tab, **call)
        assert answer["type"] == "success", answer
        return answer["result"]["value"]

    def _act(self, actions):
        self._ask("input.performActions", **self._tab, actions=actions)

    def _png(self):
        return self._ask("browsingContext.captureScreenshot", **self._tab)["data"]


class WebKit(Window):
    """The older WebDriver, over HTTP."""

    def __init__(self, client):
        self._client, self._session = client, "/session"
        self._session += "/" + self._ask("", {"capabilities": {}})["sessionId"]

    def _ask(self, path, body=None):
        answer = self._client.request("POST" if body else "GET", self._session + path, json=body)
        assert answer.is_success, answer.text
        return answer.json()["value"]

    def open(self, url):
        self._ask("/url", {"url": url})

    def resize(self, **size):
        self._ask("/window/rect", size)

    def _run(self, body):
        return self._ask("/execute/sync", {"script": body, "args": []})

    def _act(self, actions):
        self._ask("/actions", {"actions": actions})

    def _png(self):
        return self._ask("/screenshot")


@contextmanager
def running(command, home, **environment):
    """A program with a home of its own and no proxy, which ends with all that it has started."""
    with (log := home / "browser.log").open("wb") as output:
        environment |= {"HOME": str(home), "PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
        process = psutil.Popen(
            command, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
    try:
        yield log
    finally:
        for one in [process, *process.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                one.kill()
        process.wait()


@contextmanager
def firefox(home):
    settings = (f"user_pref({json.dumps(name)}, {json.dumps(v)});" for name, v in OFFLINE.items())
    (profile := home / "profile").mkdir()
    (profile / "user.js").write_text("\n".join(settings))
    options = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"]
    with running([FIREFOX, *options], home, MOZ_REMOTE_SETTINGS_DEVTOOLS="1") as log:
        url = until(lambda: re.search(r"ws://127\.0\.0\.1:\d+(?=\s)", log.read_text()), "Firefox")
        with connect(
            f"{url[0]}/session",
            proxy=None,
            max_size=None,
            open_timeout=PATIENCE,
            ping_interval=None,
        ) as line:
            yield Firefox(line)


@contextmanager
def webkit(home):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def listens():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1920x1200x24"]
    command = [*screen, "WebKitWebDriver", "--host=127.0.0.1", f"--port={port}"]
    plain = {"NO_AT_BRIDGE": "1", "TMPDIR": str(home)}
    with running(command, home, **plain):
        until(listens, "WebKit's driver")
        url = f"http://127.0.0.1:{port}"
        with httpx.Client(base_url=url, timeout=PATIENCE, trust_env=False) as client:
            yield WebKit(client)


BROWSERS = {"firefox": (firefox, FIREFOX), "webkit": (webkit, which("WebKitWebDriver"))}
