"""The join code, and how often a phone may ask.

A whole class may share one address, and a device can call itself anything. So nothing that one
device does gets another refused. What cannot be pinned on a device goes through a slow lane
instead, where everyone is served in turn.
"""

import asyncio
import re
from collections import defaultdict
from secrets import choice, compare_digest
from time import monotonic

from classlab.classroom.refusals import Refused
from classlab.classroom.room import SEATS, Room

LETTERS = "BCDFGHJKLMNPQRSTVWXZ"  # No vowels, so no words, and no O or I to take for a digit.
LENGTH = 8
LANE = 50  # Requests that leave the slow lane each second.


def new_code(length: int = LENGTH) -> str:
    return "".join(choice(LETTERS) for _ in range(length))


def tidy_code(typed: str) -> str:
    return re.sub(r"[\s-]", "", typed).upper()


class Allowance:
    """Up to `most` at once, and then `rate` a second."""

    def __init__(self, most: float, rate: float) -> None:
        self.most, self.rate = most, rate
        self._left, self._when = float(most), monotonic()

    @property
    def spent(self) -> bool:
        now = monotonic()
        self._left, self._when = min(self.most, self._left + (now - self._when) * self.rate), now
        return self._left < 1

    def take(self) -> bool:
        if self.spent:
            return False
        self.charge(1)
        return True

    def charge(self, amount: float) -> None:
        self._left -= amount


class Gate:
    """Used from the server's event loop alone."""

    def __init__(self, room: Room, code: str) -> None:
        self.room, self.code = room, code
        self._admitted: dict[str, Allowance] = {}
        self._mistakes: dict[str, Allowance] = defaultdict(lambda: Allowance(20, 0.5))
        self._lane = asyncio.Lock()

    async def admit(self, address: str, device: str, typed: str) -> None:
        code = tidy_code(typed)
        if not re.fullmatch(f"[{LETTERS}]{{{LENGTH}}}", code):
            raise Refused(403, "code_form", letters=LENGTH)
        stranger, mistakes = device not in self._admitted, self._mistakes[address]
        crowd = len(self._admitted) >= SEATS and not self.room.has_joined(device)
        # A right code waits as well, or else a quick answer would tell a guesser all the same.
        waited = stranger and (mistakes.spent or crowd)
        if waited:
            await self._queue()
        if not compare_digest(code, self.code):
            mistakes.take()
            raise Refused(403, "wrong_code")
        if not self._admitted.setdefault(device, Allowance(20, 2)).take():
            raise Refused(429, "too_fast")
        if not (waited or self.room.has_seat(device)):
            await self._queue()

    async def _queue(self) -> None:
        async with self._lane:
            await asyncio.sleep(1 / LANE)
