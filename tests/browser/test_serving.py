"""`classlab serve` behind nginx with HTTPS, set up as the guide says, through a kill."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from time import sleep
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks.browser import ROOT

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
NO_OTHER_HOST = """
import sys

def guard(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        target = arguments[0 if ".get" in event else 1]
        if "127.0.0.1" not in str(target):
            print("Reached for", target, flush=True)
            raise OSError("blocked by the test")

sys.addaudithook(guard)
"""


def free_ports(count):
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [one.getsockname()[1] for one in held]


@contextmanager
def listening(command, port, log, stop, **options):
    with log.open("ab") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, **options)
    try:
        while True:
            assert process.poll() is None, log.read_text()
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            sleep(0.02)
        yield
    finally:
        stop(process)
        process.wait()


def nginx(folder, http, https, first, second):
    """The guide's configuration, with only its ports and the certificate's folder changed."""
    guide = (ROOT / "docs/reference/school-server.md").read_text(encoding="utf-8")
    (text,) = re.findall(r"```nginx\n(.*?)```", guide, re.DOTALL)
    ours = {"listen 80": f"listen 127.0.0.1:{http}", "listen 443": f"listen 127.0.0.1:{https}"}
    ours |= {":8501": f":{first}", ":8502": f":{second}", "/etc/ssl/classlab": str(folder)}
    text = re.sub("|".join(ours), lambda found: ours[found[0]], text)
    assert re.findall(r"listen (?!127\.0\.0\.1:)", text) == []
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    main = f"daemon off; master_process off; pid {folder}/pid; error_log stderr; events {{}}"
    (folder / "nginx.conf").write_text(f"{main} http {{ access_log off; {scratch}\n{text} }}")
    key = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=127.0.0.1"
    files = "-keyout key.pem -out certificate.pem"
    subprocess.run(f"openssl {key} {files}".split(), cwd=folder, check=True, capture_output=True)
    command = [NGINX, "-e", "stderr", "-c", folder / "nginx.conf"]
    return listening(command, https, folder / "nginx.log", subprocess.Popen.terminate)


def saved_runs(page, url):
    """The data set of each run in this browser's downloaded workspace."""
    page.goto(f"{url}/workspace")
    expect(page.get_by_text("A downloaded workspace")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download my workspace").click()
    with ZipFile(download.value.path()) as zipped:
        cards = [name for name in zipped.namelist() if re.fullmatch(r"runs/\w+\.json", name)]
        return [json.loads(zipped.read(name))["details"]["settings"]["data"] for name in cards]


@pytest.mark.skipif(not NGINX and not os.environ.get("CI"), reason="needs nginx")
def test_each_student_finds_their_own_work_after_a_kill(browser, tmp_path, home):
    _, https, first, second = ports = free_ports(4)
    url, log = f"https://127.0.0.1:{https}", tmp_path / "server.log"
    (tmp_path / "sitecustomize.py").write_text(NO_OTHER_HOST)
    environment = os.environ | {"PYTHONPATH": f"{tmp_path}{os.pathsep}{ROOT}"}

    def serve(port):
        options = f"serve --address 127.0.0.1 --port {port} --url {url} --no-browser".split()
        command = [sys.executable, "-m", "classlab", *options]
        return listening(command, port, log, subprocess.Popen.kill, env=environment)

    with ExitStack() as stack:
        stack.enter_context(nginx(tmp_path, *ports))
        contexts = [browser.new_context(ignore_https_errors=True) for _ in range(3)]
        ann, bo, teacher = (stack.enter_context(context).new_page() for context in contexts)
        for context in contexts:
            context.set_default_timeout(90_000)
        with serve(first):
            bo.goto(f"{url}/train?data=wine&model=bayes")  # A link that a friend has shared.
            link, code = re.search(rf"({url}/join/(\w+)-\w+)", log.read_text()).groups()
            bo.get_by_label("Type the code").fill(code)
            bo.get_by_role("button", name="Join").click()
            ann.request.get(link)
            ann.goto(f"{url}/train?data=iris&model=bayes")
            for student in (ann, bo):
                student.get_by_role("button", name="Train", exact=True).click()
            for student in (ann, bo):
                expect(student).to_have_url(re.compile("run=runs"))
                expect(student.get_by_role("button", name="Evaluate")).to_be_enabled()
                assert student.evaluate("isSecureContext")  # Which the camera needs.
                student.goto("about:blank")
            with pytest.raises(InvalidStatus, match="403"):
                stream = f"ws://127.0.0.1:{first}/_stcore/stream"
                connect(stream, origin="http://other.example", proxy=None)
        with serve(second):
            assert [saved_runs(student, url) for student in (ann, bo)] == [["iris"], ["wine"]]
            teacher.goto(re.search(rf"{url}/teacher\S+", log.read_text())[0])
            expect(teacher.locator(".st-key-lab_link")).to_contain_text(link)
    assert not (home / "runs").exists()
    assert not re.search("Traceback|Reached for|Streamlit", log.read_text())
