import json
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from math import inf
from pathlib import Path
from time import sleep

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mlcore
from classlab.draw import digit_models
from classlab.experiment.settings import TITLES, Settings
from classlab.runs import record, replay
from classlab.workspace.cards import Item
from classlab.workspace.items import Workspace
from classlab.workspace.store import FolderStore, MemoryStore
from mlcore.io import held
from mlcore.io.archive import write_bytes
from mlcore.refusal import Refusal


def files(home):
    """The items' files, without the lock and the count of runs."""
    names = (path.relative_to(home).as_posix() for path in home.rglob("*") if path.is_file())
    return sorted(set(names) - {"items.lock", "runs/last-number"})


def test_work_survives_a_restart_and_can_be_renamed_and_deleted(home, workspace, trained, iris):
    data = workspace.add_dataset("flowers", iris)
    run = trained(Settings(data)).run
    model = workspace.add_model("mine", mlcore.pretrained("softmax"))
    workspace.rename(run.id, "First try")

    again = Workspace(FolderStore(home))
    (kept,) = record.saved(again)
    assert (kept.name, kept.settings, kept.history) == ("First try", run.settings, run.history)
    assert np.array_equal(again.dataset(data).X, iris.X)
    assert again.model(run.id).predict(iris.X[:1]).tolist() == ["setosa"]
    assert digit_models.titles(again)[model] == "mine"
    for id in (data, run.id, model):
        again.delete(id)
    assert files(home) == []
    assert record.saved(workspace) == []


def test_a_workspace_of_format_1_opens(home, workspace):
    shutil.copytree(Path(__file__).parent / "workspace-1", home)
    (run,) = record.saved(workspace)
    data = workspace.dataset(run.settings.data)
    assert (run.name, run.settings.lam, workspace.data_titles()[run.settings.data]) == (
        "Kept",
        0.5,
        "flowers",
    )
    assert workspace.model(run.id).score(data.X, data.y) == run.history[-1].accuracy
    assert list(replay.of(workspace, run).frames) == [0, 1, 2]
    assert not run.settings.tame
    (saved,) = workspace.items("models")
    assert workspace.model(saved.id).predict(data.X[:1]).tolist() == ["setosa"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda card: b"",
        lambda card: b"\xff\x00",
        lambda card: b"[]",
        lambda card: json.dumps(card | {"version": 99}).encode(),
        lambda card: json.dumps(card | {"details": {}}).encode(),
        lambda card: json.dumps(card | {"created": 10**400}).encode(),
        lambda card: json.dumps(card | {"details": card["details"] | {"number": "1"}}).encode(),
        lambda card: json.dumps(card | {"details": card["details"] | {"history": [[1]]}}).encode(),
    ],
)
def test_one_damaged_file_hides_nothing_else(home, workspace, trained, damage):
    first, second = (trained(Settings("iris", lam=lam)).run for lam in (1.0, 2.0))
    path = home / f"{first.id}.json"
    path.write_bytes(damage(json.loads(path.read_bytes())))
    assert [run.id for run in record.saved(workspace)] == [second.id]
    assert workspace.damaged == {first.id}


def test_a_kill_in_mid_write_leaves_whole_items(home, workspace):
    code = (
        "import mlcore; from classlab.workspace.items import *\n"
        "from classlab.workspace.store import *\n"
        "workspace, data = Workspace(FolderStore(home())), mlcore.load_digits()\n"
        "while True: workspace.add_dataset('digits', data)"
    )
    with subprocess.Popen([sys.executable, "-c", code], cwd=Path(__file__).parents[2]) as writer:
        while len(workspace.items("data")) < 2 and writer.poll() is None:
            sleep(0.01)
        writer.kill()
    assert {workspace.dataset(item.id).X.shape for item in workspace.items("data")} == {(5000, 400)}
    assert not workspace.damaged
    restarted = Workspace(FolderStore(home))
    assert len(files(home)) == 2 * len(restarted.items("data"))


def test_leftovers_are_swept_and_nothing_else(home, workspace, iris):
    workspace.add_dataset("whole", iris)
    (home / f"{workspace.add_dataset('damaged', iris)}.json").write_text("{")
    (home / "data/mine.data.npz").write_text("not named by us")
    (home / "data/ba9876543210.data.npz").write_text("a backup has yet to deliver its card")
    before = files(home)
    for name in (".0123456789abcdef.part", "0123456789ab.data.npz", "0123456789ab.changing"):
        (home / "data" / name).write_text("cut short")
    Workspace(FolderStore(home))
    assert files(home) == before


def test_a_second_dashboard_does_not_sweep_a_save_in_progress(home, workspace, iris, monkeypatch):
    def write_as_another_starts(path, content):
        Workspace(FolderStore(home))
        write_bytes(path, content)

    monkeypatch.setattr("classlab.workspace.store.write_bytes", write_as_another_starts)
    assert len(workspace.dataset(workspace.add_dataset("slow", iris)).y) == 150


def refusing(*_):
    raise PermissionError(13, "Permission denied")


def test_a_failed_save_leaves_nothing_behind(home, workspace, iris, monkeypatch):
    monkeypatch.setattr(
        "classlab.workspace.store.write_bytes",
        lambda path, data: (refusing if path.suffix == ".json" else write_bytes)(path, data),
    )
    with pytest.raises(Refusal, match="could not be saved: Permission denied"):
        workspace.add_dataset("lost", iris)
    assert files(home) == []


@pytest.mark.parametrize("refused", [("locked",), ("write", "delete")])
def test_a_read_only_workspace_answers_in_sentences(workspace, iris, monkeypatch, refused):
    id = workspace.add_dataset("mine", iris)
    for method in refused:  # Permissions would not stop the tests where they run as root.
        monkeypatch.setattr(workspace.store, method, refusing)
    with pytest.raises(Refusal, match="could not be deleted: Permission denied"):
        workspace.delete(id)
    with pytest.raises(Refusal, match="could not be renamed"):
        workspace.rename(id, "other")
    assert workspace.titles("data") == {id: "mine"}
    assert [record.next_number(workspace) for _ in range(2)] == [1, 2]


def test_dashboards_on_one_workspace_never_share_a_run_number(home):
    dashboards = [Workspace(FolderStore(home)) for _ in range(3)]
    with ThreadPoolExecutor(3) as pool:
        assert sorted(pool.map(record.next_number, dashboards * 5)) == list(range(1, 16))


def test_a_card_keeps_infinite_figures_and_opens_with_half_a_character(workspace):
    workspace.put(Item("runs/0123456789ab", "a\ud83d", 1.0, {"history": [[0, inf, None]]}))
    (item,) = workspace.items("runs")
    assert (item.name, item.details) == ("a?", {"history": [[0, inf, None]]})


def test_a_link_cannot_name_a_file_outside_the_workspace(home, workspace, iris):
    id = Workspace(FolderStore(home.parent)).add_dataset("outside", iris)
    workspace.add_dataset("inside", iris)
    for name in (f"../{id}", f"data/../../{id}", str(home.parent / id)):
        with pytest.raises(ValueError, match="not in this workspace"):
            workspace.dataset(name)


@pytest.mark.parametrize("on_disk", [True, False])
def test_a_full_workspace_says_so_and_deleting_makes_room(home, iris, on_disk):
    workspace = Workspace(FolderStore(home) if on_disk else MemoryStore())
    first = workspace.add_dataset("Iris", iris)
    workspace.store.quota = sum(workspace.store.sizes().values()) + 1000
    with pytest.raises(Refusal, match="too full for it"):
        workspace.add_dataset("more", iris)
    assert workspace.titles("data", ["Iris"]) == {first: "Iris (2)"}
    workspace.delete(first)
    assert list(workspace.titles("data")) == []
    workspace.add_dataset("more", iris)


@pytest.fixture
def hold(monkeypatch):
    """Like an antivirus program: refuses a method of Path so many times for each matching file."""
    monkeypatch.setattr(held, "sleep", lambda seconds: None)

    def hold(method, times, ending=""):
        original, tries = getattr(Path, method), Counter()

        def guarded(path, *arguments, **options):
            tries[path] += 1
            if path.name.endswith(ending) and tries[path] <= times:
                raise PermissionError(13, "The file is being used by another process")
            return original(path, *arguments, **options)

        monkeypatch.setattr(Path, method, guarded)

    return hold


def test_files_that_are_briefly_held_are_waited_for(home, workspace, iris, hold):
    for method in ("replace", "read_bytes", "unlink"):
        hold(method, 3)
    id = workspace.add_dataset("mine", iris)
    assert workspace.titles("data") == {id: "mine"} and len(workspace.dataset(id).y) == 150
    workspace.delete(id)
    assert files(home) == []


def test_a_card_that_is_held_for_long_is_not_damaged_and_comes_back(workspace, iris, hold):
    id = workspace.add_dataset("mine", iris)
    hold("read_bytes", len(held.PAUSES) + 2)
    for _ in range(2):  # Only the first look waits.
        assert (workspace.items("data"), workspace.held, workspace.damaged) == ([], {id}, set())
    assert (workspace.titles("data"), workspace.held) == ({id: "mine"}, set())


def test_held_arrays_do_not_fail_a_deletion_and_go_later(home, workspace, iris, hold):
    id = workspace.add_dataset("mine", iris)
    hold("unlink", len(held.PAUSES) + 2, ".npz")
    workspace.delete(id)
    assert workspace.items("data") == [] and f"{id}.data.npz" in files(home)
    Workspace(FolderStore(home))
    assert files(home) == []


def test_copies_of_a_data_set_are_one_object(iris):
    first, second = Workspace(MemoryStore()), Workspace(MemoryStore())
    opened = [one.dataset(one.add_dataset("Iris", iris)) for one in (first, second)]
    assert opened[0] is opened[1]


@given(st.dictionaries(st.sampled_from(list(TITLES)), st.text("0123456789-.,e onfa", max_size=6)))
def test_any_link_gives_settings_or_a_sentence(texts):
    try:
        settings = Settings.from_text(texts)
    except ValueError as error:
        assert str(error).endswith(".")
    else:
        assert Settings.from_text(settings.changed()) == settings
