"""Sort a class's files by student. Nobody is dropped, and nobody is merged on a guess."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from classlab.marking import platforms
from classlab.marking.entries import (
    Entry,
    Submission,
    answers_in,
    are_versions,
    entries_of,
    last_full,
    overlap,
    tasks_of,
)
from classlab.marking.platforms import Label
from classlab.marking.resubmissions import keep_last_copies, keep_last_version
from classlab.marking.unpacking import Handed

# Beside the students' work, these are the teacher's: data, earlier marks and their feedback.
NOBODYS = re.compile(
    r"index\.html|.*\.(csv|mat|yml)|.*-feedback( \((earlier )?\d+\))?", re.IGNORECASE
)
IF_SEVERAL = "If they are by different students, move them out of that folder."


def by_student(files: Sequence[Handed]) -> tuple[list[Submission], list[str]]:
    """The submissions in order of name, and the names of what belongs to no student."""
    drafts = {
        (*file.path[: file.path.index(platforms.SUBMITTED)], platforms.DRAFTS)
        for file in files
        if platforms.SUBMITTED in file.path
    }
    handed_in = [f for f in files if not any(f.path[: len(path)] == path for path in drafts)]
    entries = list(_class_level(entries_of(handed_in)))
    labels = platforms.labelled([entry.name for entry in entries])
    known = defaultdict(list)
    for entry in entries:
        if label := labels.get(entry.name):
            known[label.id, label.student].append((label, entry))
    others = [entry for entry in entries if entry.name not in labels]
    found = [*map(_from_platform, known.values()), *_by_name(filter(_is_work, others))]
    folders = {file.path[:-1] for file in files}
    drafters = {f[len(path)] for path in drafts for f in folders if f[: len(path)] == path != f}
    for student in drafters - {submission.student for submission in found}:
        found.append(Submission(student, "", [], [], ["They have a draft, but handed nothing in."]))
    _tell_apart(found)
    for submission in found:
        keep_last_version(submission)
        _note_files(submission)
    found.sort(key=lambda submission: (submission.student.casefold(), submission.id))
    left_out = [entry.name for entry in others if not _is_work(entry)]
    return found, left_out + [platforms.DRAFTS] * (len(handed_in) < len(files))


def _is_work(entry: Entry) -> bool:
    return not NOBODYS.fullmatch(entry.name) or any(file.suffix for file in entry.files)


def _class_level(entries: list[Entry]) -> Iterator[Entry]:
    """The entries, with any folder or zip that wraps a class replaced by what it holds."""
    alone = sum(map(_is_work, entries)) == 1
    sections = _sections([entry for entry in entries if entry.is_folder])
    for entry in entries:
        if entry.is_folder and not platforms.labelled([entry.name]):
            inside = list(_class_level(entries_of(entry.files)))
            students = {label.id for label in platforms.labelled([e.name for e in inside]).values()}
            rivals = overlap(e.files for e in inside if not platforms.VERSION.fullmatch(e.name))
            teams = any(platforms.SUBMITTED in file.path for file in entry.under(entry.name))
            if entry.name in sections and not alone:
                yield from (replace(e, section=entry.stem) for e in inside)
                continue
            if len(students) > (not alone) or (alone and (rivals or teams)):
                yield from inside
                continue
        yield entry


def _sections(folders: list[Entry]) -> set[str]:
    """The folders that several students share, known by names such as 9A or by what they hold."""
    named = [folder for folder in folders if platforms.SECTION.fullmatch(folder.stem)]
    shared = any(are_versions(e.files for e in entries_of(folder.files)) for folder in named)
    alike = list(filter(_is_section, folders))
    stems = [entry.stem for folder in alike for entry in entries_of(folder.files)]
    are_titles = 2 * len(set(stems)) <= len(stems)  # Students' names seldom come again.
    most = len(alike) > 1 and 2 * len(alike) > len(folders) and not are_titles
    return {folder.name for folder in named * shared + alike * most}


def _is_section(entry: Entry) -> bool:
    """Whether it holds rival answers, under names such as tom.py and not as ex3.py or v2.py."""
    inside = entries_of(file for file in entry.files if file.suffix)
    stems = [e.stem.casefold() for e in inside]
    titled = any(platforms.TITLE.search(stem) or re.search(r"\d", stem) for stem in stems)
    alike = len({stem[:3] for stem in stems}) == 1  # Such as tom.py, tom.ipynb and tom_old.py.
    return not (titled or alike) and are_versions(e.files for e in inside)


def _attempts_to_mark(parts: list[tuple[Label, Entry]]) -> list[str]:
    """The last full attempt, and then any later ones that add a helper and repeat no task."""
    files: defaultdict[str, list[Handed]] = defaultdict(list)
    for label, entry in parts:
        files[label.attempt] += entry.files
    rivals = sorted([a for a, theirs in files.items() if any(f.suffix for f in theirs)] or files)
    counted, *later = rivals[last_full([files[attempt] for attempt in rivals]) :]
    return [counted, *(a for a in later if not overlap([files[a], files[counted]]))]


def _from_platform(parts: list[tuple[Label, Entry]]) -> Submission:
    label = parts[0][0]
    submission = Submission(label.student, label.id, [], [entry.name for _, entry in parts])
    attempts = {label.attempt for label, _ in parts}
    counted, *added = _attempts_to_mark(parts)
    if len(attempts) > 1:
        later = ", with the files added later" * bool(added)
        submission.notes.append(
            f"Of {len(attempts)} attempts, that of {counted} was marked{later}."
        )
    if any(label.late for label, _ in parts):
        submission.notes.append("It was handed in late.")
    for label, entry in parts:
        if label.receipt:
            text = entry.files[0].content.decode("utf-8-sig", "replace")
            if receipt := platforms.RECEIPT.match(text):
                submission.student, submission.id = receipt["name"], receipt["id"]
        elif label.attempt in (counted, *added):
            submission.files += entry.under(label.file or entry.name * (not entry.is_folder))
    keep_last_copies(submission, label.renumbers)
    return submission


def _by_name(unlabelled: Iterable[Entry]) -> Iterator[Submission]:
    """Each is one student, but for files under one name in Google Classroom that do not overlap."""
    entries = list(unlabelled)
    dashed = platforms.dashed({entry.stem: tasks_of(entry.files) for entry in entries})
    named = defaultdict(list)
    for entry in entries:
        if entry.stem in dashed:
            named[dashed[entry.stem][0], entry.section].append(entry)
        else:
            yield Submission(entry.stem, entry.section, entry.under(entry.name), [entry.name])
    for (student, section), all_theirs in named.items():
        blanks = _blank_starters(all_theirs)
        notes = [f"{entry.name} is a blank starter, and was passed over." for entry in blanks]
        theirs = [entry for entry in all_theirs if entry not in blanks]
        rivals = [
            e for e in theirs if any(overlap([e.files, o.files]) for o in theirs if o is not e)
        ]
        rest = [entry for entry in theirs if entry not in rivals]
        for group in [[rival, *rest] for rival in rivals] or [theirs]:
            titles = [dashed[entry.stem][1] + entry.name[len(entry.stem) :] for entry in group]
            files = [
                file for e, title in zip(group, titles, strict=True) for file in e.under(title)
            ]
            yield Submission(student, section, files, [e.name for e in group + blanks], list(notes))


def _blank_starters(entries: list[Entry]) -> list[Entry]:
    """Those in which nothing is written, if another has answers to the same tasks."""
    begun = tasks_of(file for entry in entries if answers_in(entry.files) for file in entry.files)
    return [e for e in entries if tasks_of(e.files) & begun and not answers_in(e.files)]


def _tell_apart(submissions: list[Submission]) -> None:
    def name(submission: Submission) -> tuple[str, str]:
        return re.sub(r" ?\(\d+\)$", "", submission.student).casefold(), submission.id

    counts = Counter(map(name, submissions))
    for submission in submissions:
        if (count := counts[name(submission)]) > 1:
            submission.notes.append(
                f"{count} rows have much the same name, and may be one student."
            )


def _note_files(submission: Submission) -> None:
    for file in submission.files:
        if file.trouble:
            submission.notes.append(f"{file.path[-1]} could not be read. {file.trouble}")
    begun = [f for f in submission.code if answers_in([f])]
    if are_versions([file] for file in begun):
        names = ", ".join(str(PurePosixPath(*file.path)) for file in begun)
        doubt = f" {IF_SEVERAL}" * (not submission.id)
        submission.notes.append(f"Several files have the same tasks: {names}.{doubt}")
