import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.skipif(sys.platform != "linux", reason="the caps on memory and time need Linux")
def test_a_damaged_file_is_read_or_gets_one_sentence(tmp_path):
    command = [sys.executable, "-m", "tests.fuzz.run", tmp_path]
    child = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=600)
    assert child.returncode == 0, f"{list(tmp_path.iterdir())}\n{child.stderr}"
    assert child.stdout.endswith(" files, 0 faults\n")
