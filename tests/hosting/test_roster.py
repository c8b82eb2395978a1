"""Students' workspaces: their number, lifetime and memory, and several processes at once."""

import os
from concurrent.futures import ThreadPoolExecutor
from time import time
from weakref import ref

import pytest

from classlab.hosting import names, roster
from classlab.hosting.lab import Lab
from classlab.hosting.roster import DAY, MOST, Limits
from classlab.workspace import items
from mlcore.refusal import Refusal


def last_seen(lab, student, days_ago):
    then = time() - days_ago * DAY
    os.utime(lab.store.folder / "students" / student.id / "seat.json", (then, then))


def test_a_workspace_expires_after_its_last_visit(lab, iris):
    gone, back = lab.enrol(), lab.enrol()
    for student in (gone, back):
        lab.students.workspace(student.id).add_dataset("mine", iris)
    last_seen(lab, gone, 60.1)
    last_seen(lab, back, 59.9)
    assert (lab.students.attend(gone.id), lab.students.attend(back.id)) == (False, True)
    lab.students.tidy()
    assert [path.name for path in lab.store.folder.glob("students/*/") if path.is_dir()] == [
        back.id
    ]
    assert lab.students.members()[0].here


def test_in_a_full_lab_only_an_idle_empty_workspace_gives_way(lab, iris):
    lab.change(limits=Limits(people=2))
    worker, idler = lab.enrol(), lab.enrol()
    lab.students.workspace(worker.id).add_dataset("mine", iris)
    last_seen(lab, worker, 5)
    with pytest.raises(Refusal, match="no room"):
        lab.enrol()
    last_seen(lab, idler, 1)
    newcomer = lab.enrol()
    assert {member.id for member in lab.students.members()} == {worker.id, newcomer.id}


def test_several_servers_agree_on_the_code_the_names_and_the_bound(home):
    servers = [Lab(home) for _ in range(4)]  # They share nothing but files, as processes would.

    def join(lab):
        try:
            return lab.enrol()
        except Refusal:
            return None

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda lab: (lab.invitation(), lab.teacher_key()), servers))) == 1
        servers[0].change(limits=Limits(people=10))
        admitted = list(filter(None, pool.map(join, servers * 4)))
    assert len(admitted) == len({one.name for one in servers[1].students.members()}) == 10
    assert len(set(names.NAMES)) >= MOST["people"]


def test_each_has_a_quota_of_their_own(lab, digits, iris):
    lab.change(limits=Limits(megabytes=1))
    full, other = (lab.students.workspace(lab.enrol().id) for _ in range(2))
    rows = digits.take(slice(200))
    full.add_dataset("first", rows)
    with pytest.raises(Refusal, match=r"too full for it, with 0\.\d\d of its 1 MB free"):
        full.add_dataset("second", rows)
    assert other.add_dataset("fits", rows) and len(full.items("data")) == 1


def test_an_idle_students_data_leaves_memory(lab, iris, monkeypatch):
    workspace = lab.students.workspace(lab.enrol().id)
    id = workspace.add_dataset("mine", iris.take(slice(77)))
    opened = ref(workspace.dataset(id))
    lab.students.tidy()
    assert opened()
    monkeypatch.setattr(items, "IDLE", -1)
    lab.students.tidy()
    assert not opened() and len(workspace.dataset(id).y) == 77


def test_a_slip_in_the_lifetime_deletes_nobodys_work(lab, monkeypatch):
    student = lab.enrol()
    last_seen(lab, student, 7)
    lab.change_limits(days=6)
    lab.students.tidy()
    assert len(lab.students.members()) == 1
    lab.change_limits(megabytes=5)
    monkeypatch.setattr(roster, "time", lambda: time() + 6.1 * DAY)
    lab.students.tidy()
    assert not lab.students.members()
