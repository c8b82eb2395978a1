"""A whole workspace as one zip file, and adding such a file to another workspace.

Nothing here knows the kinds of item: whatever has a card travels, with the files that share its id.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from hashlib import sha256
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import msgspec

from classlab.tables.wording import count
from classlab.workspace import cards
from classlab.workspace.cards import Item
from classlab.workspace.shelf import CACHE, DAMAGE, Shelf
from classlab.workspace.store import MEGABYTE, Store
from mlcore.io import archive
from mlcore.refusal import Refusal

MANIFEST, VERSION = "classlab-workspace.json", 1
OTHER_PEOPLES = ("lab", "guests")  # Folders of the owner's that hold secrets and others' work.
MOST_FILES = 100_000
MOST_BYTES = 2_000 * MEGABYTE  # Of a file for a workspace that has no quota.
MOST_SHRINKAGE = 4  # An item's arrays may unpack to this many times the workspace's limit.
_NAME = re.compile(r"[a-z][a-z_-]{0,30}/[\w-]{1,80}(\.[\w-]{1,40}){1,3}", re.ASCII)
Whole = tuple[Item, dict[str, bytes]]  # An item, with its other files by their endings.


class Manifest(msgspec.Struct):
    """What marks a zip file as a workspace."""

    version: int


@dataclass
class Outcome:
    """What loading a file did."""

    added: int = 0
    already_here: int = 0
    left_out: list[str] = field(default_factory=list)  # Folders, such as a classroom's drawings.

    def sentence(self) -> str:
        words = f"Added {count(self.added, 'item')}."
        if self.already_here:
            words += f" You already had {count(self.already_here, 'other')}."
        if self.left_out:
            words += " Its classroom's wall was left out, because this workspace has its own."
        return words


def size(store: Store) -> int:
    return sum(size for name, size in store.sizes().items() if _group(name) not in OTHER_PEOPLES)


def pack(store: Store) -> bytes:
    """Every item, and the JSON files of other folders, such as the classroom's."""
    file = BytesIO()
    try:
        with ZipFile(file, "w") as zipped:

            def add(name: str, content: bytes) -> None:
                """Undated, so that a second click gives the same file, which is held only once."""
                zipped.writestr(ZipInfo(name), content, ZIP_DEFLATED, compresslevel=1)

            add(MANIFEST, msgspec.json.encode(Manifest(VERSION)))
            for files in _by_id(store.sizes()).values():
                with suppress(FileNotFoundError):  # It has just been deleted.
                    for name, content in [(name, store.read(name)) for name in files.values()]:
                        add(name, content)
    except OSError as error:
        raise Refusal(f"The workspace could not be read: {error.strerror or error}.") from None
    return file.getvalue()


def load(shelf: Shelf, content: bytes) -> Outcome:
    """Add a file's work to the shelf, all of it or none. Nothing that is there is changed.

    An item whose id is taken by a different one gets a new id, and a run whose number is taken gets
    a new number. Files that are not items come only into an empty folder, so that two classes'
    drawings never merge.
    """
    files, outcome = _unpack(content, shelf.store.quota or MOST_BYTES), Outcome()
    items: dict[str, Whole] = {}
    others: dict[str, bytes] = {}
    for id, names in _by_id(files).items():
        try:
            item = cards.decode(id, files[names[".json"]])
            items[id] = item, {end: files[name] for end, name in names.items() if end != ".json"}
        except DAMAGE:
            others |= {name: files[name] for name in names.values()}
    with shelf.changing("loaded"):
        here = _by_id(shelf.store.sizes())
        fresh = [found for found in _placed(shelf.store, items, here) if found[0].id not in here]
        outcome.added, outcome.already_here = len(fresh), len(items) - len(fresh)
        new_files = _other_files(shelf.store, others, set(map(_group, items)), here, outcome)
        numbers = _run_numbers(shelf, [item for item, _ in fresh])
        named: dict[str, list[str]] = defaultdict(list)
        for item, parts in sorted(fresh, key=lambda whole: whole[0].created):
            name = shelf.own_name(item.id, item.name, named[_group(item.id)])
            named[_group(item.id)].append(name)
            details = item.details | numbers.get(item.id, {})
            card = cards.encode(replace(item, name=name, details=details))
            new_files |= {item.id + end: part for end, part in (parts | {".json": card}).items()}
        shelf.write_all(new_files)
    return outcome


def _placed(
    store: Store, items: Mapping[str, Whole], here: Mapping[str, Mapping[str, str]]
) -> Iterator[Whole]:
    """The items under the ids that they get here. Data sets go first, since runs name them."""
    new_ids: dict[str, str] = {}
    for id in sorted(items, key=lambda id: _group(id) != "data"):
        item, parts = items[id]
        card = cards.encode(item)
        for old, new in new_ids.items():
            card = card.replace(f'"{old}"'.encode(), f'"{new}"'.encode())
        item = cards.decode(id, card)
        if id in here and (digest := _digest(item, parts)) != _stored_digest(store, id, here[id]):
            new_ids[id] = f"{_group(id)}/{digest}"
        yield replace(item, id=new_ids.get(id, id)), parts


def _group(name: str) -> str:
    return name.partition("/")[0]


def _by_id(names: Iterable[str]) -> dict[str, dict[str, str]]:
    """The names of each JSON file and of the files that share its id, by their endings."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for name in filter(_NAME.fullmatch, names):
        id, _, ending = name.partition(".")
        if _group(id) not in OTHER_PEOPLES and ending != "changing" and not name.endswith(CACHE):
            found[id][f".{ending}"] = name
    return {id: files for id, files in found.items() if ".json" in files}


def _unpack(content: bytes, limit: int) -> dict[str, bytes]:
    with archive.or_else("The file is damaged, or is not a Classifier Lab workspace."):
        zipped = archive.open_zip(content, limit=2**63)
        # PowerShell 5 writes its folders with backslashes.
        names = {name.replace("\\", "/"): name for name in zipped.namelist()}
        # Safari unpacks a download, and zipping it again puts it inside a folder.
        (manifest,) = (name for name in names if name.rpartition("/")[2] == MANIFEST)
        top = manifest.removesuffix(MANIFEST)
        if len(names) > MOST_FILES:
            raise Refusal(f"The file holds more than {MOST_FILES:,} files.")
        if sum(member.file_size for member in zipped.infolist()) > limit + MEGABYTE:
            raise Refusal(f"The file holds more than this workspace's {limit / MEGABYTE:,g} MB.")
        if msgspec.json.decode(zipped.read(names[manifest]), type=Manifest).version > VERSION:
            raise Refusal("The file comes from a newer Classifier Lab: upgrade to open it.")
        archive.require(not any(".." in name or name.startswith("/") for name in names))
        inside = (name.removeprefix(top) for name in names if name.startswith(top))
        files = {name: zipped.read(names[top + name]) for name in filter(_NAME.fullmatch, inside)}
        archive.require(len({name.lower() for name in files}) == len(files))
        for part in files.values():
            if part.startswith(archive.ZIP):
                archive.open_zip(part, MOST_SHRINKAGE * limit)
        return files


def _digest(item: Item, parts: Mapping[str, bytes]) -> str:
    """The same for two copies of an item, even after one was renamed, renumbered or sent again."""
    digest = sha256(item.id.encode())
    digest.update(cards.encode(Item(item.id, "", 0, item.details | {"number": 0})))
    for ending in sorted(parts):
        digest.update(parts[ending])
    return digest.hexdigest()[:12]


def _stored_digest(store: Store, id: str, names: Mapping[str, str]) -> str | None:
    parts = {ending: store.read(name) for ending, name in names.items()}
    try:
        return _digest(cards.decode(id, parts.pop(".json")), parts)
    except DAMAGE:
        return None


def _other_files(
    store: Store,
    files: dict[str, bytes],
    item_groups: set[str],
    here: Mapping[str, object],
    outcome: Outcome,
) -> dict[str, bytes]:
    """Those of the files without a readable card that can be added without mixing two classes."""
    in_use = set(map(_group, here)) - item_groups
    new = {name: content for name, content in files.items() if name.partition(".")[0] not in here}
    outcome.left_out = sorted(set(map(_group, new)) & in_use)
    return {} if outcome.left_out else new


def _run_numbers(shelf: Shelf, arriving: list[Item]) -> dict[str, dict[str, int]]:
    """A new `number` for each arriving run whose own is in use here."""

    def numbers(items: Iterable[Item]) -> dict[str, int]:
        runs = (item for item in items if _group(item.id) == "runs")
        return {run.id: n for run in runs if isinstance(n := run.details.get("number"), int)}

    taken, theirs = set(numbers(shelf.items("runs")).values()), numbers(arriving)
    last = max([shelf.last_run_number(), *taken, *theirs.values()])
    clashing = sorted((id for id in theirs if theirs[id] in taken), key=theirs.__getitem__)
    return {id: {"number": last + place} for place, id in enumerate(clashing, 1)}
