"""A pytest plugin for `.ci/windows`. It skips what fails under Wine 8 through no fault of ours."""

import sys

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


class NoRuntime:
    """Stands in for onnxruntime, which only the tests use, and which crashes Wine."""

    @staticmethod
    def InferenceSession(*arguments, **options):
        pytest.skip("Wine cannot run onnxruntime")


sys.modules["onnxruntime"] = NoRuntime
