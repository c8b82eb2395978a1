"""start.py, with a real virtual environment and a stand-in for pip."""

import ast
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


class Clone:
    def __init__(self, folder):
        self.folder, self.installs, self.pip = folder, [], lambda: 0

    def start(self, *words):
        return runpy.run_path(self.folder / "start.py")["main"](["--install", *words])

    def leftover(self):
        (file := self.folder / ".venv/half-written").touch()
        return file


@pytest.fixture
def clone(tmp_path, monkeypatch):
    clone = Clone(tmp_path / "Zoë's clone")
    clone.folder.mkdir()
    for name in ("start.py", "requirements.txt", "pyproject.toml"):
        shutil.copy(ROOT / name, clone.folder)
    real = subprocess.call

    def call(command, **options):
        if "--editable" in command:
            clone.installs.append(command[-1])
            return clone.pip()
        return 0 if "pip" in command or "ensurepip" in command else real(command, **options)

    monkeypatch.setattr(subprocess, "call", call)
    return clone


def test_it_installs_once_and_again_after_a_change_or_a_move(clone):
    for extra in ("dev", "dev", "run"):
        assert clone.start(extra) == 0
    kept = clone.leftover()
    (clone.folder / "requirements.txt").write_text("numpy")
    clone.start()
    assert kept.exists()
    clone.folder = clone.folder.rename(clone.folder.with_name("moved"))
    clone.start()
    assert clone.installs == [".[dev]", ".", "."]


def test_an_old_python_gets_one_sentence_and_writes_nothing(clone, monkeypatch):
    ast.parse((ROOT / "start.py").read_text("utf-8"), feature_version=(3, 7))
    before = set(clone.folder.iterdir())
    main = runpy.run_path(clone.folder / "start.py")["main"]
    with monkeypatch.context() as patch, pytest.raises(SystemExit) as ended:
        patch.setattr(sys, "version_info", (3, 9, 6))
        main([])
    assert "needs Python 3.11 or later, and this is 3.9:" in ended.value.code
    assert set(clone.folder.iterdir()) == before


def test_an_interrupted_install_begins_afresh(clone, capsys):
    def interrupt():
        raise KeyboardInterrupt

    clone.pip = interrupt
    assert clone.start() == 130
    assert "The install was stopped" in capsys.readouterr().err
    clone.pip, half = lambda: 0, clone.leftover()
    assert clone.start() == 0
    assert len(clone.installs) == 2 and not half.exists()


def test_an_environment_whose_python_has_gone_is_replaced(clone):
    clone.start()
    (
        python := next(clone.folder.glob(".venv/*/python.exe"), clone.folder / ".venv/bin/python")
    ).unlink()
    clone.start()
    assert len(clone.installs) == 2 and python.exists()


def test_an_update_without_the_internet_keeps_what_was_there(clone):
    clone.start()
    clone.pip, kept = lambda: 1, clone.leftover()
    with pytest.raises(SystemExit, match="check the internet connection"):
        clone.start("dev")
    assert clone.start() == 0 and kept.exists()


def test_a_second_window_leaves_an_install_alone(clone):
    def meanwhile():
        written = clone.leftover()
        with pytest.raises(SystemExit, match="being installed in another window"):
            clone.start()
        return int(not written.exists())

    clone.pip = meanwhile
    assert clone.start() == 0
