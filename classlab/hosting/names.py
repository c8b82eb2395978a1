"""Made-up names, so that nobody types one and the projector shows no student's own."""

from collections.abc import Collection
from itertools import product
from secrets import choice

COLOURS = (
    "Amber", "Azure", "Cobalt", "Copper", "Coral", "Crimson", "Emerald", "Golden", "Indigo", "Jade",
    "Lilac", "Lime", "Magenta", "Mint", "Ruby", "Saffron", "Scarlet", "Silver", "Teal", "Violet",
)  # fmt: skip
ANIMALS = (
    "Alpaca", "Badger", "Bison", "Cheetah", "Crane", "Dolphin", "Eagle", "Falcon", "Finch", "Fox",
    "Gazelle", "Gecko", "Heron", "Ibis", "Jaguar", "Kestrel", "Koala", "Lynx", "Marten", "Narwhal",
    "Ocelot", "Orca", "Otter", "Owl", "Panda", "Puffin", "Raven", "Robin", "Tiger", "Wolf",
)  # fmt: skip
NAMES = tuple(map(" ".join, product(COLOURS, ANIMALS)))


def unused(taken: Collection[str]) -> str:
    return choice([name for name in NAMES if name not in taken])
