"""Projects are kept as they change, and every change can be taken back."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from classlab.make import messages as m
from classlab.make.desk import Desk
from classlab.make.project import MOST_EXAMPLES, Example, Project
from classlab.make.storage import Saved
from classlab.make.undo import Editor
from classlab.workspace import moving
from classlab.workspace.items import Workspace
from classlab.workspace.store import MemoryStore
from mlcore import Refusal


def whole(project):
    return project.name, list(project.classes.items()), list(project.examples.items())


EDITS = st.sampled_from(
    [
        lambda p, n: p.with_class(),
        lambda p, n: p.with_class_name(n % 3, f"name {n}"),
        lambda p, n: p.without_class(n % 3),
        lambda p, n: p.with_examples([Example(n % 3, bytes([n]), f"r{n % 2}")] * n),
        lambda p, n: p.with_named([(f"name {n}", b"x")]),
        lambda p, n: p.without(range(n, 2 * n)),
        lambda p, n: p.moved(range(n), n % 3),
    ]
)


@given(st.lists(st.tuples(EDITS, st.integers(0, 20)), max_size=10))
def test_any_changes_are_saved_whole_and_undone_one_by_one(edits):
    workspace = Workspace(MemoryStore())
    editor = Editor(Saved(workspace, "projects/p", Project("pictures", "Mine")))
    states = [whole(editor.change("", lambda p: p))]
    for edit, n in edits:
        try:
            after = whole(editor.change("it", lambda p: edit(p, n)))  # noqa: B023
        except Refusal:
            continue
        assert whole(Saved(workspace, "projects/p").project) == after
        states += [after] * (after != states[-1])
    for earlier in reversed(states[:-1]):
        editor.undo()
        assert whole(Saved(workspace, "projects/p").project) == earlier
    assert list(workspace.store.files) == ["projects/p.json"]


def test_a_visit_saves_nothing_and_a_restart_finds_the_newest_project(open_tab, home):
    tab = open_tab()
    assert (tab.reply.project, list(home.glob("projects/*"))) == ("pictures", [])
    tab.do(m.Open("text"), m.RenameClass(0, " spam \n mail"), m.Add(0, ["gagné".encode()]))
    again = open_tab(restart=True)
    assert again.reply.project == tab.reply.project
    assert again.counts == {"spam mail": 1, "Class 2": 0}
    assert "gagné" in again.slots["classes"]


def test_a_new_example_rewrites_one_small_file_and_a_removed_one_leaves_the_disk(open_tab, home):
    tab = open_tab("text")
    tab.do(m.Add(0, [b"word %d" % n for n in range(3000)]))
    before = {file: file.stat().st_ino for file in home.glob("projects/*.npz")}
    tab.do(m.Add(0, [b"a secret"]))
    assert sorted(file.stat().st_ino == inode for file, inode in before.items()) == [0, 1, 1]
    tab.do(m.Remove([3000]))
    assert not any(b"a secret" in file.read_bytes() for file in home.glob("projects/*"))


@pytest.mark.parametrize("other_dashboard", [False, True])
def test_two_tabs_keep_each_others_work_even_through_undo(open_tab, other_dashboard):
    first = open_tab("text")
    first.do(m.Add(0, [b"one", b"two"]), m.Remove([0]))
    second = open_tab(first.reply.project, restart=other_dashboard)
    second.do(m.Add(1, [b"three"]), m.DeleteClass(0))
    assert (
        first.do(m.Add(0, [b"late"])).notice
        == "That class has been deleted, so this was not added: “late”"
    )
    first.do(m.Undo())
    second.do()
    assert [e.content for e in second.project.examples.values()] == [b"one", b"three"]
    second.do(m.DeleteProject())
    reply = first.do(m.Add(1, [b"four"]))
    assert "no longer in the workspace" in reply.notice
    assert not first.project.examples


def test_a_request_that_comes_twice_counts_once(open_tab):
    tab = open_tab("text")
    request = m.Request("again", "text", actions=[m.Add(0, [b"hello"])])
    assert tab.desk.answer(request) is tab.desk.answer(request)
    assert len(tab.project.examples) == 1

    restarted = Desk(tab.desk.workspace, True)
    last = m.Request("last", tab.desk.reply.project, "again", actions=request.actions)
    assert not restarted.answer(last).id
    assert restarted.answer(replace(last, attempt=1)).id == "last"  # So it had never been answered.


def test_a_full_workspace_refuses_more_but_lets_examples_go(open_tab, photos):
    tab = open_tab("pictures", quota=30_000)
    replies = [tab.do(m.Add(0, [photo], "hold")) for photo in photos * 2]
    kept = sum(not reply.refused for reply in replies)
    assert "full" in replies[-1].notice
    assert 0 < kept == len(open_tab(restart=True).project.examples)
    assert not tab.do(m.Remove([0, 1])).refused
    assert not tab.do(m.Add(0, photos[:1])).refused


def test_a_damaged_file_costs_only_its_own_examples_and_is_left_alone(open_tab, home):
    open_tab("text").do(m.Add(0, [b"x"] * 1030))
    (damaged,) = home.glob("projects/*.1.npz")
    damaged.write_bytes(b"rubbish")
    tab = open_tab(restart=True)
    tab.do(m.Add(1, [b"y"]))
    assert "cannot be read" in tab.slots["intake"]
    assert (len(tab.project.examples), damaged.read_bytes()) == (1025, b"rubbish")


def test_examples_come_back_when_their_file_can_be_read_again(open_tab, home):
    open_tab("text").do(m.Add(0, [b"x"] * 1030))
    (file,) = home.glob("projects/*.1.npz")
    away = file.rename(home / "not yet synchronised")
    tab = open_tab(restart=True)
    tab.do(m.Add(1, [b"y"]))
    away.rename(file)
    tab.do()
    assert "cannot be read" not in tab.slots["intake"]
    assert tab.counts == open_tab(restart=True).counts == {"Class 1": 1030, "Class 2": 1}


def test_projects_travel_with_their_workspace(open_tab):
    tab, elsewhere = open_tab("text"), Workspace(MemoryStore())
    tab.do(m.Sample())
    moving.load(elsewhere, moving.pack(tab.desk.workspace.store))
    assert whole(Saved(elsewhere, tab.reply.project).project) == whole(tab.project)


def test_limits_and_clashing_names_are_refused(open_tab):
    tab = open_tab("text")
    assert "already called" in tab.do(m.RenameClass(0, "Class 2")).notice
    assert "50,000" in tab.do(m.Add(0, [b"x"] * (MOST_EXAMPLES["text"] + 1))).notice
    assert "5,000 characters" in tab.do(m.Add(0, [b"x" * 5001])).notice
    assert tab.do(m.RenameClass(0, "Class 2"), m.Add(1, [b"kept all the same"])).refused
    assert tab.counts == {"Class 1": 0, "Class 2": 1}


def test_names_and_texts_stay_text(open_tab):
    tab, nasty = open_tab("text"), "<img src=x>\"'"
    tab.do(m.RenameProject(nasty), m.RenameClass(0, nasty), m.Add(0, [nasty.encode(), b"a b"]))
    tab.do(m.Add(1, [b"c d", b"e f"]), probe=nasty.encode(), view=m.View(selected=[2]))
    tab.upload({nasty: b"\0\1"})
    showing = {slot for slot, html in tab.slots.items() if "&lt;" in html}
    assert showing == {"bar", "classes", "model", "answer", "intake"}
    assert "<img src=x>" not in "".join(tab.slots.values())


def test_an_example_that_cannot_be_shown_does_not_lock_its_project(open_tab):
    for kind, left in (("pictures", 1), ("text", 0)):
        saved = open_tab(kind).desk.bench.saved
        saved.change(lambda project: project.with_named([(0, b"\xff")]))
        tab = open_tab(saved.id, restart=True).settle()
        assert len(tab.project.examples) == left
        assert not tab.do(m.DeleteProject()).refused


def test_undo_says_why_it_has_nothing_to_take_back(open_tab):
    assert "restart of the lab" in open_tab("text").do(m.Undo()).notice
