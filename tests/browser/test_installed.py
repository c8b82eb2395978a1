import subprocess
import sys
from zipfile import ZipFile

from playwright.sync_api import expect

from benchmarks import browser as driver
from benchmarks.pages import LANDMARKS


def test_the_wheel_works_away_from_the_checkout(browser, tmp_path, monkeypatch):
    build = [
        sys.executable,
        "-m",
        "build",
        "--wheel",
        "--no-isolation",
        "-o",
        tmp_path,
        driver.ROOT,
    ]
    subprocess.run(build, check=True, capture_output=True)
    with ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    monkeypatch.chdir(tmp_path)

    code = "from classlab.cli.open import APP; print(APP)\n"
    code += "from mlcore.data.datasets import ASSETS; print(ASSETS)"
    app, assets = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    assert assets == str(tmp_path / "site/mlcore/assets")
    assert app == str(tmp_path / "site/classlab/dashboard/app.py")
    with driver.serve(tmp_path / "home", app) as server:
        page = driver.open_page(browser, server.url)
        for title, landmark in LANDMARKS.items():
            driver.go(page, title)
            expect(page.locator(landmark).first).to_be_attached()
        page.context.close()
    assert "Traceback" not in server.log.read_text()
