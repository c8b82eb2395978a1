"""Of work that a student handed in more than once, keep the last."""

from collections import defaultdict

from classlab.marking import platforms
from classlab.marking.entries import Submission, are_versions, entries_of
from classlab.marking.platforms import COPY
from classlab.marking.unpacking import Handed

MOST_COPIES = 100  # A copy with no number came after all those with one.


def keep_last_copies(submission: Submission) -> None:
    """A platform calls a file that is handed in again ex3-1.py, which an import would not find."""
    copies = defaultdict(list)
    for entry in entries_of(submission.files):
        copies[COPY.sub("", entry.name)].append(entry)
    submission.files = []
    for name, entries in copies.items():
        entries.sort(key=lambda entry: _copy_number(entry.name))
        if len(entries) > 1 and not are_versions(entry.files for entry in entries):
            submission.files += [file for entry in entries for file in entry.under(entry.name)]
            continue
        submission.files += entries[-1].under(name)
        if len(entries) > 1:
            submission.notes.append(f"Of {len(entries)} copies, {entries[-1].name} was marked.")


def _copy_number(name: str) -> int:
    return int(copy["number"] or MOST_COPIES) if (copy := COPY.search(name)) else 0


def keep_last_version(submission: Submission) -> None:
    """Teams makes a folder each time that work is handed in. The last with code counts."""

    def version(file: Handed) -> tuple[tuple[str, ...], int]:
        for depth, folder in enumerate(file.path[:-1]):
            if found := platforms.VERSION.fullmatch(folder):
                return file.path[:depth], int(found[1])
        return file.path, 0

    last = dict(sorted(map(version, submission.code)))
    earlier = {(place, n) for place, n in map(version, submission.code) if n < last[place]}
    submission.files = [file for file in submission.files if version(file) not in earlier]
    for place in sorted({place for place, _ in earlier}):
        submission.notes.append(f"Of several versions, version {last[place]} was marked.")
