"""A click names the button that the browser shows, which the server may have replaced by then."""

import asyncio
from types import SimpleNamespace

import pytest
from streamlit.proto.BackMsg_pb2 import BackendOperationRequest
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage

from classlab.ui.common import downloads
from mlcore.refusal import Refusal


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0)
    monkeypatch.setattr(downloads, "monotonic", lambda: clock.now)
    return clock


@pytest.fixture
def files(clock):
    return downloads.PatientFiles(MemoryMediaFileStorage("/media"))


def redraw(files, content=lambda: b"later"):
    """What Streamlit does in a run of a page with one download. It gives the button's id."""
    files.clear_session_refs()
    id = files.add_deferred(content, None, "1.0", "rows.csv")
    files.remove_orphaned_files()
    return id


def click(files, id):
    request = BackendOperationRequest(deferred_file={"file_id": id})
    return asyncio.run(downloads.Clicks(lambda: files).handle(request, "tab"))


def fetch(files, response):
    return files.read_file(response.deferred_file.url.removeprefix("/media/"))


def test_a_click_gets_what_was_on_show_however_often_the_page_is_redrawn(files, clock):
    shown = redraw(files, lambda: b"on show")
    clock.now += 3600
    redraw(files)
    response = click(files, shown)
    for _ in range(5):
        redraw(files)
    assert fetch(files, response).content == b"on show"


def test_old_buttons_and_files_are_let_go_but_not_the_one_on_show(files, clock, caplog):
    old = redraw(files)
    response, new = click(files, old), redraw(files, lambda: b"new")
    clock.now += downloads.GRACE + 1
    for _ in range(2):
        files.remove_orphaned_files()
    assert fetch(files, response) is None
    assert click(files, old).error_msg == downloads.OUT_OF_DATE
    assert fetch(files, click(files, new)).content == b"new"
    assert "Traceback" not in caplog.text


@pytest.mark.parametrize(
    ("error", "said", "logged"), [(Refusal("No rows."), "No rows.", 0), (KeyError(), "a bug", 1)]
)
def test_a_file_that_cannot_be_made_gets_a_sentence(files, caplog, error, said, logged):
    def content():
        raise error

    assert said in click(files, redraw(files, content)).error_msg
    assert caplog.text.count("Traceback") == logged
