"""The class's code and each student's key: their lengths, their look, and slowing a guesser."""

import asyncio
from functools import lru_cache

from classlab.classroom.gate import LANE, LETTERS, Allowance
from mlcore.refusal import Refusal

CODE_LENGTH, KEY_LENGTH = 8, 12  # With 20 letters, 2.6e10 codes and 4e15 keys.
MOST_WAITING = 2 * LANE  # So nobody waits over two seconds for an answer.
KNOWN_ADDRESSES = 4096


def is_key(text: str) -> bool:
    return len(text) == KEY_LENGTH and set(text) <= set(LETTERS)


def spaced(code: str) -> str:
    return " ".join(code[at : at + 4] for at in range(0, len(code), 4))


class Guesses:
    """Sends an address that has tried many codes through a slow lane. For one event loop.

    A whole class may share an address, so it is slowed and never barred. The link and its QR code
    cannot be guessed, and do not come this way at all.
    """

    def __init__(self) -> None:
        self._tries = lru_cache(KNOWN_ADDRESSES)(lambda address: Allowance(60, 0.5))
        self._lane, self._waiting = asyncio.Lock(), 0

    async def take_turn(self, address: str) -> None:
        """A right code waits as well, or else a quick answer would tell a guesser all the same."""
        if self._tries(address).take():
            return
        if self._waiting >= MOST_WAITING:
            raise Refusal("Too many codes are being tried: use your teacher's link or QR code.")
        self._waiting += 1
        try:
            async with self._lane:
                await asyncio.sleep(1 / LANE)
        finally:
            self._waiting -= 1
