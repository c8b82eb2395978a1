"""Of work that a student handed in more than once, keep the last."""

import re
from collections import defaultdict

from classlab.marking import platforms
from classlab.marking.entries import Submission, are_parts, are_versions, entries_of, last_full
from classlab.marking.platforms import COPY_MARK
from classlab.marking.unpacking import Handed

MOST_COPIES = 100  # A copy with no number came after all those with one.
COPIES = re.compile(rf"(?:{COPY_MARK})+(?=\.\w+$|$)")


def keep_last_copies(submission: Submission, renumbered: bool) -> None:
    """A platform that has `renumbered` calls a file that is handed in again ex3-1.py.

    Any other number, as in ex3 (1).py, is the student's own, and does not show which is later.
    """
    copies, code = defaultdict(list), b"\n".join(file.content for file in submission.code)
    for entry in entries_of(submission.files):
        copies[COPIES.sub("", entry.name)].append(entry)
    submission.files = []
    for name, entries in copies.items():
        entries.sort(key=lambda entry: _copy_numbers(entry.name))
        in_order = renumbered and len({entry.name.count("(") for entry in entries}) == 1
        groups = [entry.files for entry in entries]
        if len(entries) > 1 and not (in_order and are_versions(groups) and not are_parts(groups)):
            submission.files += [file for entry in entries for file in entry.under(entry.name)]
            continue
        module = re.escape(name.partition(".")[0]).encode(errors="replace")
        imported = re.search(rb"(import|from|,) *%b\b" % module, code)  # By its first name.
        kept = entries[last_full(groups)]
        submission.files += kept.under(name if imported else kept.name)
        if len(entries) > 1:
            submission.notes.append(f"Of {len(entries)} copies, {kept.name} was marked.")


def _copy_numbers(name: str) -> list[int]:
    end = COPIES.search(name)
    return [int(n or MOST_COPIES) for n in re.findall(COPY_MARK, end[0] if end else "")]


def keep_last_version(submission: Submission) -> None:
    """Teams makes a folder each time that work is handed in. The last full one counts."""

    def version(file: Handed) -> tuple[tuple[str, ...], int]:
        for depth, folder in enumerate(file.path[:-1]):
            if found := platforms.VERSION.fullmatch(folder):
                return file.path[:depth], int(found[1])
        return file.path, 0

    versions: defaultdict[tuple[str, ...], dict[int, list[Handed]]] = defaultdict(dict)
    for file in sorted(submission.code, key=version):
        place, number = version(file)
        versions[place].setdefault(number, []).append(file)
    last = {place: list(own)[last_full(list(own.values()))] for place, own in versions.items()}
    earlier = {(place, n) for place, n in map(version, submission.code) if n != last[place]}
    submission.files = [file for file in submission.files if version(file) not in earlier]
    codeless = {place for place, n in map(version, submission.files) if n > last.get(place, n)}
    for place in sorted({place for place, _ in earlier} | codeless):
        submission.notes.append(f"Of several versions, version {last[place]} was marked.")
