"""Only our own refusals are advice. Anything else is logged, and called a bug."""

import pytest
from streamlit.testing.v1 import AppTest

from classlab import cli
from classlab.cli import train
from classlab.runtime.jobs import Job
from mlcore.refusal import Refusal

BUGS = [ValueError("shapes differ"), KeyError("shapes differ")]


def raising(error):
    def fail(*_):
        raise error

    return fail


def ended(work):
    job = Job(work)
    job.wait()
    return job


@pytest.mark.parametrize("bug", BUGS)
def test_a_bug_in_a_job(bug, caplog):
    job = ended(raising(bug))
    assert job.met_bug and "a bug" in job.error and "shapes differ" not in job.error
    assert "shapes differ" in caplog.text and "Traceback" in caplog.text


@pytest.mark.parametrize(
    ("error", "words"), [(Refusal("Add rows."), "Add rows."), (MemoryError(), "not enough memory")]
)
def test_a_refusal_in_a_job(error, words, caplog):
    job = ended(raising(error))
    assert words in job.error and not job.met_bug and not caplog.text


@pytest.mark.parametrize("bug", BUGS)
def test_a_bug_in_the_command(bug, monkeypatch, capsys, caplog):
    monkeypatch.setattr(train, "run", raising(bug))
    assert cli.main(["train", "any.csv"]) == 70
    assert "a bug" in capsys.readouterr().err and "shapes differ" in caplog.text


def test_a_bug_on_a_page_is_not_shown_as_advice():
    script = "import app\nassert app.on_error(ValueError('shapes differ'))"
    (error,) = AppTest.from_string(script, default_timeout=60).run().error
    assert "a bug" in error.value and "shapes differ" not in error.value


def test_a_port_that_cannot_exist_is_refused(capsys):
    assert cli.main(["--port", "99999"]) == 1
    assert "from 1 to 65535" in capsys.readouterr().err
