"""Who is at a browser, as the door tells the pages."""

from dataclasses import dataclass, field
from hashlib import sha256
from typing import Literal, Self, cast

Role = Literal["owner", "student", "guest"]
HEADER = "x-classlab-person"  # The door writes it, and drops any that a browser sends.


@dataclass(frozen=True)
class Person:
    """The owner, a student who has joined the class, or a guest of a dashboard that has no class.

    `key` is the secret that opens a student's or a guest's workspace. A guest whose browser or host
    passes no cookies has none.
    """

    role: Role
    key: str = field(default="", repr=False)

    @property
    def id(self) -> str:
        """A name for their folder and their share of the processor, which does not give the key."""
        return "owner" if self.role == "owner" else sha256(self.key.encode()).hexdigest()[:16]

    def as_header(self) -> str:
        return f"{self.role}:{self.key}"

    @classmethod
    def from_header(cls, value: str) -> Self:
        role, _, key = value.partition(":")
        return cls(cast(Role, role), key)


OWNER = Person("owner")
