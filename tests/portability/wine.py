"""A pytest plugin for `.ci/windows`. It avoids what fails under Wine 8 through no fault of ours."""

import sys

import psutil
import pytest

NO_KERNEL = "test_kernel.py"  # Notebooks are checked with rpds, whose DLL does not load.
NO_CALAMINE = "python_calamine, which does not load"


def pytest_ignore_collect(collection_path):
    return collection_path.name == NO_KERNEL or None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.failed and NO_CALAMINE in report.longreprtext + report.capstderr:
        report.outcome = "skipped"
        report.longrepr = (str(item.path), 0, "Wine cannot load the reader of workbooks")
    return report


@pytest.fixture(autouse=True)
def young_processes(monkeypatch):
    """Wine gives our own processor time as any process's, so a new one would seem long overdue."""
    real, before = psutil.Process.cpu_times, psutil.Process().cpu_times()

    def cpu_times(process):
        now = real(process)
        return now._replace(user=now.user - before.user, system=now.system - before.system)

    monkeypatch.setattr(psutil.Process, "cpu_times", cpu_times)


class NoRuntime:
    """Stands in for onnxruntime, which only the tests use, and which crashes Wine."""

    @staticmethod
    def InferenceSession(*arguments, **options):
        pytest.skip("Wine cannot run onnxruntime")


sys.modules["onnxruntime"] = NoRuntime
