"""An item's card: the small JSON file that names and describes it."""

import json
from collections.abc import Container
from dataclasses import dataclass, field
from itertools import count
from secrets import token_hex
from typing import Annotated, Any

import msgspec

VERSION = 1


@dataclass(frozen=True)
class Item:
    """A run, a model or a data set, without its arrays. Its id is "group/token"."""

    id: str
    name: str
    created: float
    details: dict[str, Any] = field(compare=False)


class Card(msgspec.Struct):
    """An item as it is stored. The file's name holds the id."""

    version: Annotated[int, msgspec.Meta(ge=1, le=VERSION)]
    name: str
    created: float
    details: dict[str, Any]


def new_id(group: str) -> str:
    return f"{group}/{token_hex(6)}"


# The text goes through Python's json, since a diverged run's history holds Infinity and NaN,
# which msgspec's own parser refuses and its writer turns into null.
def encode(item: Item) -> bytes:
    card = Card(VERSION, item.name, item.created, item.details)
    return json.dumps(msgspec.to_builtins(card)).encode()


def decode(id: str, content: bytes) -> Item:
    """The item on a card. A card that is damaged, or of a newer version, is a ValueError."""
    card = msgspec.convert(json.loads(content), Card)
    name = card.name.encode(errors="replace").decode()  # JSON can spell half a character.
    return Item(id, name, card.created, card.details)


def unused(name: str, used: Container[str]) -> str:
    """The name, with a number after it if it is in use."""
    numbered = (f"{name} ({copy})" if copy > 1 else name for copy in count(1))
    return next(title for title in numbered if title not in used)
