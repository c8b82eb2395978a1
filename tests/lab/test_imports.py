import subprocess
import sys

TWO_THREADS = """
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from threading import Event
from classlab.runtime import imports

imports.take_turns()
begun = Event()
with ThreadPoolExecutor() as threads:
    whole = threads.submit(import_module, "package")
    begun.wait()
    part = threads.submit(import_module, "package.part")
    print(whole.result().ANSWER, part.result().ANSWER)
"""
PACKAGE = """
import time, __main__
__main__.begun.set()
time.sleep(0.3)  # For the other thread to reach `part`.
FIRST = 41
from package.part import ANSWER
"""


def test_two_threads_enter_a_package_from_both_ends(tmp_path):
    (tmp_path / "package").mkdir()
    (tmp_path / "package/__init__.py").write_text(PACKAGE)
    (tmp_path / "package/part.py").write_text("import package\nANSWER = package.FIRST + 1")
    code = f"import sys; sys.path.append({str(tmp_path)!r})\n{TWO_THREADS}"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["42", "42"]
