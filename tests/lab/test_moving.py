"""A workspace is downloaded, and loaded into another."""

import shutil
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from classlab.experiment.settings import Settings
from classlab.runs import record
from classlab.workspace import moving, store
from classlab.workspace.cards import Item
from classlab.workspace.items import Workspace
from classlab.workspace.store import FolderStore, MemoryStore
from mlcore.io.archive import write_bytes
from mlcore.refusal import Refusal

MARK = {moving.MANIFEST: b'{"version": 1}'}
CARD = b'{"version": 1, "name": "x", "created": 1, "details": {}}'


def contents(workspace):
    files = workspace.store
    return {name: files.read(name) for name in files.sizes() if name != "runs/last-number"}


def zipped(files):
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def test_everything_moves_including_unknown_kinds_but_no_secret(home, workspace):
    shutil.copytree(Path(__file__).parent / "workspace-1", home)
    workspace.store.write("poems/0123456789ab.json", CARD)
    workspace.store.write("poems/0123456789ab.words.npz", b"of a later kind of item")
    workspace.store.write("drawings/canvas-1.json", b'{"digit": 7}')
    expected = contents(workspace)
    workspace.store.write("lab/class.json", b'{"code": "SECRET"}')
    workspace.store.write("network/weights.npz", b"downloaded, and nobody's work")
    other = Workspace(MemoryStore())
    assert moving.load(other, moving.pack(workspace.store)) == moving.Outcome(added=4)
    assert contents(other).keys() == expected.keys()
    (run,) = record.saved(other)
    data = other.dataset(run.settings.data)
    assert other.model(run.id).score(data.X, data.y) == run.history[-1].accuracy
    assert other.store.read("poems/0123456789ab.words.npz") == b"of a later kind of item"


def test_loading_changes_nothing_and_twice_is_once(workspace, trained):
    theirs = trained(Settings("iris", lam=2.0)).run
    file = moving.pack(workspace.store)
    workspace.delete(theirs.id)
    workspace.store.delete("runs/last-number")
    workspace = Workspace(workspace.store)
    mine = theirs.item()  # The same id and number, after more training.
    workspace.put(Item(mine.id, "mine", 1.0, mine.details | {"message": "longer"}), model=b"other")
    before = contents(workspace)
    assert moving.load(workspace, file) == moving.Outcome(added=1)
    assert moving.load(workspace, file) == moving.Outcome(already_here=1)
    assert contents(workspace).items() > before.items()
    new, old = record.saved(workspace)
    assert (old.number, old.name, new.number, new.history) == (1, "mine", 2, theirs.history)
    assert workspace.model(new.id).class_names[0] == "setosa"


def test_a_run_follows_its_data_set_to_a_new_id(workspace, trained, iris):
    id = workspace.add_dataset("theirs", iris)
    trained(Settings(id))
    other = Workspace(MemoryStore())
    other.put(Item(id, "mine", 1.0, {}), data=b"something else")
    moving.load(other, moving.pack(workspace.store))
    (run,) = record.saved(other)
    assert other.data_titles()[run.settings.data] == "theirs"
    assert moving.load(other, moving.pack(workspace.store)) == moving.Outcome(already_here=2)


def test_a_data_set_that_was_handed_out_twice_is_one(workspace):
    other = Workspace(MemoryStore())
    for shelf, sent in (workspace, 1.0), (other, 2.0):
        shelf.put(Item("data/a", "Challenge", sent, {}), data=b"the same rows")
    assert moving.load(other, moving.pack(workspace.store)) == moving.Outcome(already_here=1)


def test_the_folder_is_not_measured_again_for_each_file(tmp_path, monkeypatch):
    workspace, looks = Workspace(FolderStore(tmp_path, quota=10**6)), []
    sizes = workspace.store.sizes
    monkeypatch.setattr(workspace.store, "sizes", lambda: looks.append(1) or sizes())
    file = zipped(MARK | {f"data/{n}.json": CARD for n in range(20)})
    assert moving.load(workspace, file).added == 20 and len(looks) < 5


def test_a_kill_while_loading_leaves_no_arrays_without_a_card(workspace, monkeypatch):
    def die_at_the_card(path, content):
        if path.suffix == ".json":
            shutil.copytree(workspace.store.folder, left)
        write_bytes(path, content)

    left = workspace.store.folder.with_name("left")
    monkeypatch.setattr(store, "write_bytes", die_at_the_card)
    moving.load(workspace, zipped(MARK | {"data/a.json": CARD, "data/a.data.npz": b"rows"}))
    assert not contents(Workspace(FolderStore(left)))
    assert set(contents(workspace)) == {"data/a.json", "data/a.data.npz"}


def test_two_classes_drawings_do_not_merge(workspace):
    workspace.store.write("drawings/a-1.json", b"{}")
    file = zipped(MARK | {"drawings/b-1.json": b"{}", "devices/b.json": b"{}"})
    assert moving.load(workspace, file).left_out == ["drawings"]
    assert list(contents(workspace)) == ["drawings/a-1.json"]


@pytest.mark.parametrize("slash", "/\\")
def test_a_folder_that_was_zipped_again_loads(workspace, slash):
    files = {f"work/{name}": content for name, content in (MARK | {"data/a.json": CARD}).items()}
    files |= {"__MACOSX/work/data/._a.json": b"x", "work/.DS_Store": b"x", "work/lab/a.json": CARD}
    files = {name.replace("/", slash): content for name, content in files.items()}
    assert moving.load(workspace, zipped(files)).added == 1
    assert list(contents(workspace)) == ["data/a.json"]


@pytest.mark.parametrize(
    "file, words",
    [
        (b"", "not a Classifier Lab workspace"),
        (zipped({"notes.txt": b"hello"}), "not a Classifier Lab workspace"),
        (zipped(MARK | {"data/a.json": CARD})[:-30], "damaged"),
        (zipped(MARK | {"data/a.json": CARD, "../data/b.json": CARD}), "damaged"),
        (zipped({moving.MANIFEST: b'{"version": 2}'}), "newer"),
        (zipped(MARK | {"data/a.data.npz": bytes(3_000_000)}), "more than this workspace's 0.1 MB"),
        (zipped(MARK | {"data/a.data.npz": zipped({"X.npy": bytes(10**6)})}), "larger than"),
        (
            zipped(
                MARK | {"data/a.json": CARD, "data/b.json": CARD, "data/b.x.npz": bytes(200_000)}
            ),
            "may hold only 0.1 MB",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_and_leaves_nothing(tmp_path, file, words):
    workspace = Workspace(FolderStore(tmp_path / "student", quota=100_000))
    with pytest.raises(Refusal, match=words):
        moving.load(workspace, file)
    assert contents(workspace) == {} and not (tmp_path / "data").exists()


def test_a_data_set_keeps_its_name_through_a_deletion_and_a_load(iris):
    shelf = Workspace(MemoryStore())
    first, second = (shelf.add_dataset("marks", iris) for _ in range(2))
    backup = moving.pack(shelf.store)
    shelf.delete(first)
    third = shelf.add_dataset("marks", iris)
    moving.load(shelf, backup)
    assert shelf.titles("data") == {first: "marks (3)", second: "marks (2)", third: "marks"}
