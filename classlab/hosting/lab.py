"""A class's lab, as it is kept in the `lab` folder of the teacher's workspace."""

import hmac
from functools import cache
from pathlib import Path
from secrets import compare_digest, token_hex, token_urlsafe
from time import time
from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from classlab.classroom.gate import new_code
from classlab.hosting import codes, records
from classlab.hosting.people import Person
from classlab.hosting.roster import Limits, Roster
from classlab.workspace.items import Workspace, home
from classlab.workspace.store import FolderStore
from mlcore.refusal import Refusal

GUESTS_LIMITS = Limits(megabytes=100, days=7, people=100)  # Anyone who finds the address is one.


class Terms(msgspec.Struct, frozen=True):
    """How students get in, and what each may have."""

    version: Literal[1]
    id: str  # Part of the cookies' names, since two labs on one computer see each other's cookies.
    secret: str  # Seals the link, and chooses a challenge's hidden rows.
    code: str
    locked: bool = False
    limits: Limits = Limits()
    address: str = ""  # Where the button last opened it, so that the old link works again.
    port: int = 0


class TeacherKey(msgspec.Struct):
    """The secret that makes a browser the teacher's. Deleting its file makes a new one."""

    version: Literal[1]
    key: str


class Lab:
    """Holds nothing in memory that another process could outdate."""

    def __init__(self, home: Path) -> None:
        self.store, self.teachers = FolderStore(home / "lab"), Workspace(FolderStore(home))
        self.students = Roster(home / "lab/students", lambda: self.terms().limits)
        self.guests = Roster(home / "guests", lambda: GUESTS_LIMITS)
        self.handouts = Workspace(FolderStore(home / "lab/handouts"))  # All ever sent.

    @property
    def exists(self) -> bool:
        return (self.store.folder / "terms.json").exists()

    def terms(self) -> Terms:
        first = Terms(1, token_hex(4), token_hex(16), new_code(codes.CODE_LENGTH))
        return self._read_or_begin("terms.json", first)

    def change(self, **changes: Any) -> None:
        self.terms()
        with records.changing(self.store):
            records.write(self.store, "terms.json", replace(self.terms(), **changes))

    def change_limits(self, **changes: int) -> None:
        """A shorter lifetime counts from now, so that a slip of the finger deletes nothing."""
        old = self.terms().limits
        new = replace(old, **changes)
        self.change(limits=replace(new, shortened=time()) if new.days < old.days else new)

    def change_code(self) -> None:
        self.change(code=new_code(codes.CODE_LENGTH))

    def teacher_key(self) -> str:
        return self._read_or_begin("teacher-key.json", TeacherKey(1, token_urlsafe(24))).key

    def is_teacher_key(self, given: str) -> bool:
        return compare_digest(given.encode(), self.teacher_key().encode())

    def seal(self, purpose: str) -> str:
        """Hexadecimal digits that nobody can work out without the lab's secret."""
        return hmac.new(self.terms().secret.encode(), purpose.encode(), "sha256").hexdigest()

    def invitation(self) -> str:
        """The end of the link to join: the code, and a seal that puts it beyond guessing."""
        code = self.terms().code
        return f"{code}-{self.seal(code)[:10]}"

    def roster_of(self, person: Person) -> Roster:
        return self.students if person.role == "student" else self.guests

    def enrol(self) -> Person:
        if self.terms().locked:
            raise Refusal("Your teacher has locked the lab, so nobody new can join just now.")
        student = Person("student", new_code(codes.KEY_LENGTH))
        self.students.admit(student.id)
        return student

    def _read_or_begin(self, name: str, first: records.T) -> records.T:
        if found := records.read(self.store, name, type(first)):
            return found
        with records.changing(self.store):
            if found := records.read(self.store, name, type(first)):  # Another process came first.
                return found
            records.write(self.store, name, first)
        return first


def current() -> Lab:
    """The lab of the owner's workspace."""
    return _lab_in(home())


_lab_in = cache(Lab)
