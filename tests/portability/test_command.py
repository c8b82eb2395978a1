"""The command where the shell, the code page or the libraries are not those of Linux."""

import json
import os
import subprocess
import sys
from io import BytesIO, TextIOWrapper
from pathlib import Path

import pytest
from PIL import Image, ImageDraw

from classlab import tables
from classlab.cli import COMMANDS, main
from classlab.cli.patterns import expanded
from classlab.exercise import check
from mlcore import Refusal

WRONG_COST = "def lr_cost_function(theta, X, y, lam):\n    raise ValueError('θ and λ')\n"


def test_a_pattern_gives_its_files_in_order(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("b.png", "a.png", "a [1].png", ".hidden.png", "a.txt"):
        Path(name).touch()
    assert expanded(["*.png", "a.txt"]) == ["a [1].png", "a.png", "b.png", "a.txt"]
    assert expanded(["a [1].*", "?.txt", "*.jpg"]) == ["a [1].png", "a.txt", "*.jpg"]


def test_predict_reads_every_picture_that_a_pattern_names(tmp_path, capsys):
    for digit, line in {1: [150, 50, 148, 250], 7: [90, 60, 205, 62, 135, 245]}.items():
        ImageDraw.Draw(picture := Image.new("L", (300, 300), 255)).line(line, 0, 10)
        picture.save(tmp_path / f"{digit}.png")
    assert main(["predict", str(tmp_path / "*.png"), "--json"]) == 0
    answers = map(json.loads, capsys.readouterr().out.splitlines())
    assert [answer["prediction"] for answer in answers] == [1, 7]


@pytest.fixture
def printed(monkeypatch):
    """What a function writes to a pipe of Windows in Western Europe."""

    def printed(function, *arguments):
        with monkeypatch.context() as patch:
            patch.delenv("PYTHONIOENCODING", raising=False)
            patch.setattr(sys, "stdout", pipe := TextIOWrapper(BytesIO(), "cp1252"))
            function(*arguments)
        pipe.flush()
        return pipe.buffer.getvalue()

    return printed


def test_greek_letters_go_through_a_pipe(tmp_path, printed):
    (work := tmp_path / "work.py").write_text(WRONG_COST, "utf-8")
    assert "θ and λ" in printed(main, ["check", str(tmp_path / "*.py")]).decode()
    assert rb"\u03b8 and \u03bb" in printed(check, work)


@pytest.mark.parametrize("command", COMMANDS)
def test_help_goes_through_a_pipe(command, printed):
    shown = printed(pytest.raises, SystemExit, main, [command, "--help"])
    assert shown.decode().startswith(f"usage: classlab {command}")


def test_without_h5py_only_its_files_are_refused(monkeypatch):
    monkeypatch.setitem(sys.modules, "h5py", None)
    start = b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM"
    with pytest.raises(Refusal, match=r"lacks the library h5py.*-v7"):
        tables.read(start.ljust(512) + b"\x89HDF\r\n\x1a\n".ljust(512))
    assert len(tables.read(b"a,b\n1,x\n2,y\n").columns) == 2


def test_without_a_decoder_only_heic_is_refused(tmp_path):
    Image.new("L", (30, 30)).save(blank := tmp_path / "blank.png")
    heic = Path(__file__).parents[1] / "files/seven.heic"
    code = (
        "import sys; sys.modules.update(pi_heif=None, pillow_heif=None); import classlab.__main__"
    )
    ran = subprocess.run(
        [sys.executable, "-c", code, "predict", heic, blank],
        env=os.environ | {"PYTHONPATH": str(heic.parents[2])},
        capture_output=True,
        encoding="utf-8",
    )
    assert "cannot read HEIC pictures: save this one as JPEG" in ran.stderr
    assert ran.stdout.strip().endswith("nothing drawn")
