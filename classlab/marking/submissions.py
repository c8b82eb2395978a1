"""Sort a class's files by student. Nobody is dropped, and nobody is merged on a guess."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from pathlib import PurePosixPath

from classlab.marking import platforms
from classlab.marking.platforms import COPY, Label
from classlab.marking.unpacking import DISGUISED, Handed

# Beside the students' work, these are the teacher's: data, earlier marks and their feedback.
NOBODYS = re.compile(r".*\.(csv|mat)|.*-feedback( \((earlier )?\d+\))?", re.IGNORECASE)
SUFFIX = re.compile(r"\.[A-Za-z]\w{1,4}$")


@dataclass
class Entry:
    """A file or folder at the level where each belongs to one student."""

    name: str
    files: list[Handed]  # With paths from inside it. A lone file's is empty.

    @property
    def is_folder(self) -> bool:
        return bool(self.files[0].path)

    @property
    def stem(self) -> str:
        plain_folder = self.is_folder and not self.name.lower().endswith(".zip")
        return self.name if plain_folder else SUFFIX.sub("", DISGUISED.sub(r"\1", self.name))

    def under(self, name: str) -> list[Handed]:
        return [replace(file, path=(*filter(None, [name]), *file.path)) for file in self.files]


@dataclass(eq=False)
class Submission:
    """One student's work."""

    student: str
    id: str
    files: list[Handed]
    sources: list[str]  # What it was called in the class's folder.
    notes: list[str] = field(default_factory=list)

    @property
    def code(self) -> list[Handed]:
        return [file for file in self.files if file.suffix]


def by_student(files: Sequence[Handed]) -> tuple[list[Submission], list[str]]:
    """The submissions in order of name, and the names of what belongs to no student."""
    entries = list(_class_level(_entries(files)))
    labels = platforms.labelled([entry.name for entry in entries])
    known = defaultdict(list)
    for entry in entries:
        if label := labels.get(entry.name):
            known[label.id, label.student].append((label, entry))
    others = [entry for entry in entries if entry.name not in labels]
    found = [*map(_from_platform, known.values()), *_by_name(filter(_is_work, others))]
    _tell_apart(found)
    for submission in found:
        _note_files(submission)
    found.sort(key=lambda submission: (submission.student.casefold(), submission.id))
    return found, [entry.name for entry in others if not _is_work(entry)]


def _is_work(entry: Entry) -> bool:
    return not NOBODYS.fullmatch(entry.name) or any(file.suffix for file in entry.files)


def _entries(files: Iterable[Handed]) -> list[Entry]:
    """A zip may hold two files of one name, and they stay two."""
    lone, folders = [], defaultdict(list)
    for file in files:
        inner = replace(file, path=file.path[1:])
        if inner.path:
            folders[file.path[0]].append(inner)
        else:
            lone.append(Entry(file.path[0], [inner]))
    return [*lone, *(Entry(name, inside) for name, inside in folders.items())]


def _class_level(entries: list[Entry]) -> Iterator[Entry]:
    """The entries, with any folder or zip that wraps a class replaced by what it holds."""
    alone = sum(map(_is_work, entries)) == 1
    for entry in entries:
        if entry.is_folder and not platforms.labelled([entry.name]):
            inside = list(_class_level(_entries(entry.files)))
            students = {label.id for label in platforms.labelled([e.name for e in inside]).values()}
            if len(students) > (not alone) or (alone and _overlap([e.files for e in inside])):
                yield from inside
                continue
        yield entry


def _overlap(groups: Iterable[Iterable[Handed]]) -> bool:
    """Whether two of these define the same function of a starter."""
    tasks = [{task for file in files for task in file.tasks} for files in groups]
    return any(one & other for one, other in combinations(tasks, 2))


def _from_platform(parts: list[tuple[Label, Entry]]) -> Submission:
    """Of several attempts, the last that has code counts."""
    label = parts[0][0]
    submission = Submission(label.student, label.id, [], [entry.name for _, entry in parts])
    attempts = {label.attempt for label, _ in parts}
    with_code = {label.attempt for label, entry in parts if any(f.suffix for f in entry.files)}
    counted = max(with_code or attempts)
    if len(attempts) > 1:
        submission.notes.append(f"Of {len(attempts)} attempts, that of {counted} was marked.")
    if any(label.late for label, _ in parts):
        submission.notes.append("It was handed in late.")
    for label, entry in parts:
        if label.receipt:
            text = entry.files[0].content.decode("utf-8-sig", "replace")
            if receipt := platforms.RECEIPT.match(text):
                submission.student, submission.id = receipt["name"], receipt["id"]
        elif label.attempt == counted:
            submission.files += entry.under(label.file or entry.name * (not entry.is_folder))
    _keep_last_copies(submission)
    return submission


def _keep_last_copies(submission: Submission) -> None:
    """A platform calls a file that is handed in again ex3-1.py, which an import would not find."""
    copies = defaultdict(list)
    for entry in _entries(submission.files):
        copies[COPY.sub("", entry.name)].append(entry)
    submission.files = []
    for name, entries in copies.items():
        entries.sort(key=lambda entry: int(copy[2]) if (copy := COPY.search(entry.name)) else 0)
        if len(entries) > 1 and not _overlap([entry.files for entry in entries]):
            submission.files += [file for entry in entries for file in entry.under(entry.name)]
            continue
        submission.files += entries[-1].under(name)
        if len(entries) > 1:
            submission.notes.append(f"Of {len(entries)} copies, {entries[-1].name} was marked.")


def _by_name(unlabelled: Iterable[Entry]) -> Iterator[Submission]:
    """Each is one student, but for files under one name in Google Classroom that do not overlap."""
    entries = list(unlabelled)
    dashed = platforms.dashed([entry.stem for entry in entries])
    named = defaultdict(list)
    for entry in entries:
        if entry.stem in dashed:
            named[dashed[entry.stem][0]].append(entry)
        else:
            yield Submission(entry.stem, "", entry.under(entry.name), [entry.name])
    for student, theirs in named.items():
        apart = _overlap([entry.files for entry in theirs])
        for group in [[entry] for entry in theirs] if apart else [theirs]:
            titles = [dashed[entry.stem][1] + entry.name[len(entry.stem) :] for entry in group]
            files = [
                file for e, title in zip(group, titles, strict=True) for file in e.under(title)
            ]
            yield Submission(student, "", files, [entry.name for entry in group])


def _tell_apart(submissions: list[Submission]) -> None:
    def name(submission: Submission) -> tuple[str, str]:
        return re.sub(r" ?\(\d+\)$", "", submission.student).casefold(), submission.id

    counts = Counter(map(name, submissions))
    for submission in submissions:
        if (count := counts[name(submission)]) > 1:
            submission.notes.append(f"{count} rows have this name, and may be one student or more.")


def _note_files(submission: Submission) -> None:
    for file in submission.files:
        if file.trouble:
            submission.notes.append(f"{file.path[-1]} could not be read. {file.trouble}")
    if _overlap([file] for file in submission.code):
        names = ", ".join(str(PurePosixPath(*file.path)) for file in submission.code if file.tasks)
        submission.notes.append(f"Several files define the same function, and all count: {names}.")
