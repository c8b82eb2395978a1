"""What the dashboard does itself for one person goes to a worker when many are served."""

import gzip
import zipfile
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

import mlcore
from classlab import experiment, tables
from classlab.evaluate import remote
from classlab.experiment import rows
from classlab.experiment.settings import Settings
from classlab.pictures import sources
from classlab.runtime import caches, headroom, pool, post
from classlab.runtime.jobs import result_of
from classlab.workspace import moving, reading
from classlab.workspace.items import Workspace
from classlab.workspace.store import MEGABYTE, MemoryStore


@pytest.fixture
def student(monkeypatch):
    pool.shared().serves_many = lambda: True
    monkeypatch.setattr(post, "BULKY", 1000)
    return Workspace(MemoryStore(MEGABYTE))


def csv(m):
    lines = (f"{i * 7 % 13}.5,{'red' if i % 3 else 'blå'},{'ab'[i % 2]}" for i in range(m))
    return "\n".join(["size,colour,label", *lines]).encode()


def used_a_worker():
    return any(lane.workers for lane in pool.shared().lanes.values())


def built(table):
    data, notes = tables.build(table, tables.propose(table))
    return tables.pack(data), notes


def test_a_table_is_the_same_from_a_worker_which_keeps_nothing(student):
    assert built(reading.read(student, tables.read, csv(300))) == built(tables.read(csv(300)))
    assert used_a_worker() and not pool.shared()._done._small
    with pytest.raises(mlcore.Refusal, match="empty"):
        reading.read(student, tables.read, b"")


def test_someone_alone_needs_no_worker_to_read(workspace):
    assert reading.read(workspace, tables.read, csv(30)).rows == 30 and not used_a_worker()


def test_what_a_student_has_open_is_bounded_however_small_the_files(student, monkeypatch):
    monkeypatch.setattr(reading, "ALWAYS_ALLOWED", 0)
    with pytest.raises(mlcore.Refusal, match="room for 3 MB"):
        reading.read(student, tables.read, gzip.compress(csv(100_000)))
    tabs = [reading.read(student, tables.read, csv(40_000)) for _ in range(2)]
    with pytest.raises(mlcore.Refusal, match="other tabs"):
        reading.read(student, tables.read, csv(10))
    del tabs[0]
    assert reading.read(student, tables.read, csv(10)).rows == 10


@pytest.mark.parametrize("kind", ["digits", "table"])
def test_rows_that_a_worker_prepared_are_the_scripts(student, digits, monkeypatch, kind):
    monkeypatch.setattr(rows, "FEW_CELLS", 0)
    data = digits.take(slice(None, None, 50)) if kind == "digits" else mlcore.load_penguins()
    settings = Settings(student.add_dataset("Mine", data), augment=True, degree=2)
    ours, scripts = experiment.prepare(settings, student), rows.split_and_prepare(data, settings)
    assert used_a_worker()
    for part in ("X", "y", "X_train", "X_held", "origins"):
        assert np.array_equal(getattr(ours, part), getattr(scripts, part))


def test_a_server_that_is_short_of_memory_begins_only_small_work(student, monkeypatch):
    monkeypatch.setattr(headroom, "LOW", 1)
    assert reading.read(student, tables.read, csv(30)).rows == 30
    with pytest.raises(mlcore.Refusal, match="short of memory"):
        experiment.prepare(Settings("wine", degree=6, seed=7), student)


def test_a_zip_of_pictures_is_read_in_a_worker(student, tmp_path, monkeypatch):
    monkeypatch.setenv("CLASSLAB_NETWORK", str(tmp_path))
    with zipfile.ZipFile(file := BytesIO(), "w") as archive:
        for i in range(4):
            with archive.open(f"{i % 2}/{i}.png", "w") as member:
                Image.new("L", (8, 8), 60 * i).save(member, "png")
        archive.writestr("1/notes.txt", "hello")
    source = sources.find(file.getvalue())
    data, notes = result_of(
        lambda job: remote.compute(job, id, source.with_notes, private=True), ""
    )
    assert np.array_equal(data.X, source.dataset(None).X, equal_nan=True) and "notes" in notes[0]


def test_a_second_download_of_a_workspace_is_the_same_file(student, iris, monkeypatch):
    student.add_dataset("Mine", iris)
    first = moving.pack(student.store)
    monkeypatch.setattr(zipfile.time, "time", lambda: 2e9)
    assert moving.pack(student.store) == first


def test_a_value_that_nobody_has_used_for_long_is_let_go(monkeypatch):
    clock = [0]
    monkeypatch.setattr(caches, "monotonic", lambda: clock[0])
    cache = caches.Cache(1000, most_idle=10)
    cache.put("used", 1, 1)
    cache.put("idle", 2, 1)
    clock[0] = 8
    cache.get("used")
    clock[0] = 12
    cache.put("new", 3, 1)
    assert [cache.get(key) for key in ("used", "idle", "new")] == [1, None, 3]
