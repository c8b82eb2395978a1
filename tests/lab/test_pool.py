"""The pool: real processes where that is the point, and otherwise workers in this process."""

import gc
import os
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from io import BytesIO
from operator import getitem
from threading import Event
from time import sleep

import numpy as np
import psutil
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet

import mlcore
from classlab import experiment, tables
from classlab.experiment import waiting
from classlab.experiment.settings import Settings
from classlab.runs import record, trainer
from classlab.runs.live import Training
from classlab.runtime import headroom, lanes, parcels, pool, post, turns, worker
from classlab.runtime.caches import Cache, Made
from classlab.runtime.jobs import Job
from mlcore.refusal import whole

NETWORK = Settings("iris", model="network", hidden=(9,), optimizer="adam", epochs=20)
gate, calls = Event(), []


@pytest.fixture(autouse=True)
def closed_gate(monkeypatch):
    monkeypatch.setattr(pool, "LOOK", 0.01)
    gate.clear(), calls.clear()
    yield
    gate.set()


@pytest.fixture(scope="module")
def processes():
    yield (real := pool.Pool())
    real.close()


def until(condition):
    for _ in range(12_000):
        if condition():
            return
        sleep(0.005)
    pytest.fail("It never came about.")


def fitting(workers, function, *arguments, owner="", seconds=1):
    return Job(lambda job: [workers.fit(job, seconds, function, *arguments)], owner=owner)


def ended(job):
    job.wait()
    return job


def held_up(name):
    calls.append(name)
    gate.wait()
    return name


def spin(turn, name):
    while not (turn.stop() or gate.is_set()):
        calls.append(name)
        sleep(0.001)


def about_the_worker(rows):
    warnings.warn("This will go.", DeprecationWarning, stacklevel=1)
    warnings.warn("Your rows are odd.", UserWarning, stacklevel=1)
    print("Chatter, which must not reach the pipe.")
    return psutil.Process().nice(), os.environ["VECLIB_MAXIMUM_THREADS"], rows.sum(), rows[::2]


def test_a_worker_is_modest_shares_the_rows_and_shows_only_deprecations(capfd, monkeypatch):
    monkeypatch.delenv("PYTHONWARNINGS", raising=False)
    real, rows = pool.Pool(), np.arange(400_000.0).reshape(-1, 4)[::-1, 1:]
    ((priority, threads, total, half),) = ended(fitting(real, about_the_worker, rows)).results
    real.close()
    assert priority != psutil.Process().nice() or priority == 19
    assert (threads, total) == ("1", rows.sum())
    assert np.array_equal(half, rows[::2]) and np.shares_memory(half, rows)
    assert "This will go." in (console := capfd.readouterr().err) and "odd" not in console


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere, all tasks have one low priority")
def test_tasks_give_way_for_just_as_long_as_many_are_served(processes, monkeypatch):
    monkeypatch.setattr(processes, "_done", Cache(0))
    found = []
    for many in (False, True, False):
        monkeypatch.setattr(processes, "serves_many", lambda many=many: many)
        processes._done.drop_large()
        found += ended(fitting(processes, os.nice, 0)).results
    assert found == [min(19, os.nice(0) + lower) for lower in (5, 15, 5)]


def test_a_worker_reads_times_as_the_dashboard_does_although_it_has_no_pandas(processes):
    times = np.datetime64("2024-01-31", "ns") + np.arange(6) * np.timedelta64(10**14 + 1, "ns")
    columns = {"when": times, "zoned": pa.array(times, pa.timestamp("ns", "UTC"))}
    columns |= {"took": times - times[0], "label": list("ababab")}
    parquet.write_table(pa.table(columns), file := BytesIO())
    (theirs,) = ended(fitting(processes, tables.read, file.getvalue())).results
    ours = tables.read(file.getvalue())
    assert [c.texts() for c in theirs.columns] == [c.texts() for c in ours.columns]
    assert ended(fitting(processes, import_module, "pandas")).met_bug


def test_a_worker_that_is_warm_takes_further_modules_once_each(monkeypatch):
    loaded, workers = [], pool.shared()
    monkeypatch.setattr(pool, "import_module", loaded.append)
    for name in ("json", "json", "csv", "json"):
        workers.warm_up("brief", name)
        until(lambda: not any(worker.tasks for worker in workers.lanes["brief"].workers))
    assert loaded == ["json", "csv"]


def test_a_worker_tells_a_bug_from_a_refusal(processes, caplog):
    refused = ended(fitting(processes, whole, "Epochs", 0))
    assert refused.error.startswith("Epochs must be") and not caplog.text
    assert ended(fitting(processes, getitem, {}, "absent")).met_bug
    assert "KeyError: 'absent'" in caplog.text


def test_a_cancel_ends_a_worker_that_does_not_listen(processes, monkeypatch):
    monkeypatch.setattr(lanes, "LAST_WORDS", 0)
    process = psutil.Process(ended(fitting(processes, os.getpid)).results[0])
    job = fitting(processes, sleep, 600)
    until(lambda: processes.lanes["brief"].workers[0].tasks)
    job.cancel()
    until(lambda: not process.is_running())


@pytest.mark.parametrize(
    ("code", "words"), [(worker.OUT_OF_MEMORY, "not enough memory"), (3, "a bug")]
)
def test_a_dead_worker_is_called_what_it_was(processes, code, words):
    assert words in ended(fitting(processes, os._exit, code)).error


def test_a_worker_may_take_more_memory_while_there_is_plenty():
    gigabyte = 10**9
    assert not headroom.takes_too_much(3 * gigabyte, 2 * gigabyte, 8 * gigabyte)
    assert headroom.takes_too_much(5 * gigabyte, 2 * gigabyte, 8 * gigabyte)
    assert headroom.takes_too_much(3 * gigabyte, gigabyte / 2, 8 * gigabyte)
    assert not headroom.takes_too_much(gigabyte / 2, gigabyte / 2, 8 * gigabyte)


def test_the_same_work_is_done_once_and_goes_on_while_anyone_wants_it():
    jobs = [fitting(pool.shared(), held_up, "same", owner=str(i)) for i in range(30)]
    until(lambda: [len(work.followers) for work in pool.shared()._under_way.values()] == [30])
    jobs[0].cancel(), jobs[0].wait(), gate.set()
    jobs.append(fitting(pool.shared(), held_up, "same"))
    assert [ended(job).results for job in jobs[1:]] == [["same"]] * 30
    assert calls == ["same"]


def test_the_queue_shows_places_and_puts_a_first_task_before_a_second():
    jobs = {}
    for name in ("a1", "b1", "a2", "c1"):
        jobs[name] = job = fitting(pool.shared(), held_up, name, owner=name[0], seconds=100)
        until(lambda: name in calls or job.place)  # noqa: B023
    until(lambda: (jobs["c1"].place, jobs["a2"].place) == (1, 2))
    assert "number 2 in the queue" in jobs["a2"].waiting
    assert ended(fitting(pool.shared(), abs, -1, owner="d")).results == [1]  # Brief work gets by.
    jobs["c1"].cancel()
    until(lambda: jobs["a2"].place == 1)
    gate.set(), jobs["a2"].wait()
    assert calls == ["a1", "b1", "a2"]


def test_a_long_run_gives_way_and_is_kept(workspace, monkeypatch):
    monkeypatch.setattr(pool, "LARGE_BYTES", 0)
    monkeypatch.setattr(trainer, "PACE", 1e6)
    long = [Training(NETWORK, workspace, True, lambda: True, owner=name) for name in "ab"]
    until(lambda: all(training.model for training in long))
    monkeypatch.setattr(lanes, "LONGEST", 0)
    third = Training(NETWORK, workspace, False, lambda: True, owner="c")
    third.job.wait()
    assert third.run.outcome == "finished"
    first, second = sorted(long, key=lambda training: not training.job.remark)
    first.job.wait()
    assert "others a turn" in first.job.remark and second.job.running
    assert sorted(run.outcome for run in record.saved(workspace)) == ["finished", "stopped"]
    second.job.cancel(), second.job.wait()


def test_a_run_whose_worker_dies_keeps_the_step_on_show(workspace, monkeypatch):
    monkeypatch.setattr(trainer, "PACE", 1e6)
    training = Training(NETWORK, workspace, True, lambda: True)
    until(lambda: training.model)
    pool.shared().lanes["shared"].workers[0].kill()
    assert ended(training.job).error
    assert [run.outcome for run in record.saved(workspace)] == ["stopped"]


def test_people_take_turns_however_many_tasks_each_has(monkeypatch):
    monkeypatch.setattr(turns, "SLICE", -1)
    monkeypatch.setattr(turns, "OVERDUE", 600)
    pool.shared().lanes["shared"].size = 1
    names = ["a1", "a2", "a3", "b1", "c1"]
    for name in names:
        Job(lambda job, name=name: pool.shared().run(job, "shared", spin, name), owner=name[0])
    until(lambda: set(calls) == set(names))
    start = len(calls)
    until(lambda: len(calls) > start + 90)
    later = calls[start : start + 90]
    assert set(later) == set(names)
    assert later.count("b1") >= 29 and later.count("c1") >= 29


def test_many_runs_in_a_few_workers_end_as_each_would_alone(workspace, trained):
    runs = [
        Training(NETWORK.but(seed=i), workspace, False, lambda: True, owner=str(i))
        for i in range(12)
    ]
    assert [ended(one.job).error for one in runs] == [""] * 12
    assert len(pool.shared().lanes["shared"].workers) <= 4
    assert runs[7].run.history[-1][2:] == trained(NETWORK.but(seed=7)).run.history[-1][2:]


def test_continue_needs_no_retracing(trained, monkeypatch):
    training = trained(NETWORK)
    monkeypatch.setattr(trainer, "Trainer", None)
    training.resume(25)
    assert not ended(training.job).error
    assert [point.epoch for point in training.run.history] == list(range(26))


def test_only_large_runs_have_a_worker_to_themselves():
    network = Settings(model="network").recommended(60_000)
    runs = [network, network.but(hidden=(1024,) * 6), Settings(model="softmax")]
    sizes = [waiting.memory(settings, 60_000, 400, 10) for settings in runs]
    assert list(map(pool.lane_for, sizes)) == ["shared", "large", "large"]


def test_an_array_or_a_result_has_one_file_which_goes_with_it(tmp_path):
    here, there = post.Post(tmp_path, lends=True), post.Post(tmp_path, lends=False)
    rows = np.asfortranarray(np.random.default_rng(0).random((1000, 400)))
    for view in (rows, rows[100:900], rows.T[::-1]):
        assert len(parcel := here.pack(view)) < 1000
        assert np.array_equal(there.unpack(parcel), view)
    assert len(list(tmp_path.iterdir())) == 1
    made = {"sums": np.tile(rows, 2), "odd": np.arange(3, dtype=np.uint8), "same": rows}
    parcel = there.hand_over(made | {"same": there.unpack(here.pack(rows))})
    assert len(parcel) < 1000
    moved = here.unpack(parcel)
    assert all(np.array_equal(moved[name], made[name]) for name in made)
    assert np.shares_memory(moved["same"], rows) and moved["sums"].flags.aligned
    assert np.array_equal(there.unpack(here.pack(moved["sums"][5:])), made["sums"][5:])
    assert len(list(tmp_path.iterdir())) == 2
    del rows, view, moved, made
    gc.collect()
    assert os.name == "nt" or not list(tmp_path.iterdir())
    here.pack(np.zeros(parcels.LARGE))  # By the next loan, even Windows has let go of them.
    assert not list(tmp_path.iterdir())


@given(st.integers(0, 99_999))
def test_a_fingerprint_follows_the_content(place):
    rows, other = np.zeros(100_000), np.zeros(100_000)
    other[place] = 1e-300
    same = parcels.fingerprint(("fit", rows))
    assert same == parcels.fingerprint(("fit", rows.copy()))
    for changed in (other, rows.reshape(-1, 2), rows.view(np.int64)):
        assert same != parcels.fingerprint(("fit", changed))


def test_a_closed_pool_starts_no_further_worker():
    (closed := pool.shared()).close()
    job = Job(lambda job: [closed.fit(job, 0, abs, -1)])
    job.wait()
    assert not (job.results or job.error or closed.lanes["brief"].workers)


def test_a_cache_is_bounded_and_a_large_value_pushes_nothing_out():
    cache = Cache(100)
    for key, size in ("a", 40), ("b", 40), ("huge", 500):
        cache.put(key, key, size)
    cache.get("a"), cache.put("c", "c", 40)
    assert [cache.get(key) for key in ("a", "b", "c", "huge")] == ["a", None, "c", "huge"]


def test_a_few_people_each_keep_a_large_value_of_their_own():
    calls = []
    made = Made(1000)

    def large(name, holder):
        return made.get(name, lambda: calls.append(name) or bytes(1000), holder)

    for name, person in ("a", 1), ("b", 2), ("a", 1), ("b", 2), ("a", 3), ("c", 1), ("b", 2):
        large(name, holder=person)
    assert calls == ["a", "b", "c"]
    for person in range(10, 20):
        large(person, holder=person)
    assert large("b", holder=2) and calls[-1] == "b"


def test_callers_who_come_together_share_one_call():
    made = Made(1000)
    with ThreadPoolExecutor(8) as threads:
        answers = threads.map(lambda key: made.get(key, lambda: held_up(key)), ["x"] * 8)
        gate.set()
    assert (list(answers), calls) == (["x"] * 8, ["x"])


def test_a_class_does_not_evict_its_own_prepared_rows(workspace):
    each = [Settings("moons", seed=seed) for seed in range(30)]
    first = [experiment.prepare(settings, workspace) for settings in each]
    assert [experiment.prepare(settings, workspace) for settings in each] == first


def test_a_run_that_would_not_fit_is_refused_in_a_sentence(workspace, monkeypatch):
    monkeypatch.setattr(mlcore.Model, "most_bytes", 1000)
    job = ended(Training(NETWORK, workspace, paced=False, wanted=lambda: True).job)
    assert "GB of memory" in str(job.error)
