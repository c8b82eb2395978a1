"""How each learning platform names the files that it gives a teacher."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from math import isnan
from os.path import commonprefix

from classlab.tables.dates import as_date, read_dates

# First Last_4021_assignsubmission_file_ as a folder, or with the file's name after it.
MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
# Homework 3_flast_attempt_2026-10-05-14-03-22_ex3.py, where "attempt" is in the site's language.
# The receipt has no file's name, and ends in .txt.
BLACKBOARD = re.compile(
    r"(?P<id>.+?)_[^\W\d_]+_(?P<attempt>\d{4}(-\d\d){5})(_(?P<file>.+)|\.txt)",
)
RECEIPT = re.compile(r"[^:\n]+: *(?P<name>.+) \((?P<id>[^()\n]+)\)")  # Name: First Last (flast)
# lastfirst_LATE_4021_998877_ex3-1.py, lastfirst_4021_text.html, or from a quiz,
# lastfirst4021_question_55_998877_ex3.py. A name in another script may be left out.
CANVAS = re.compile(
    r"(?P<name>[^\W_]+(?=_(LATE_|late_)?\d{2,}_(\d{3,}_|text|link))|[^\d]*?)"
    r"[-_]?(?P<late>(?<=[-_])(LATE|late)_)?(?P<id>\d{2,})(_question_\d+)?"
    r"_(\d{3,}_|(?=(text|link)\.html))(?P<file>.+)"
)
# 4021-998 - First Last - Oct 6, 2026 903 AM as a folder, or with the file's name after it.
# The date and the time are written as the site's country does.
BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<day>(?:(?! - ).)*20\d\d(?:(?! - ).)*?),?"
    r" (?P<hour>\d\d?)[h._]?(?P<minute>\d\d)(\s?(?P<half>[AaPp])\.? ?[Mm]\.?)?( - (?P<file>.+))?"
)
# Google Classroom joins the student's name and the file's with this, in either order.
DASH = " - "
TITLE = re.compile(
    r"(?<![^\W\d_])(ex|exercise|hw|homework|assignment|lab|main|utils?|helpers?|untitled|copy"
    r"|notebook|solutions?|report|notes|final|logistic|neural)(?![^\W\d_])",
    re.IGNORECASE,
)
# Teams keeps Submitted files/First Last/Homework 3/Version 2/ex3.py, and drafts beside that.
SUBMITTED, DRAFTS = "Submitted files", "Working files"
VERSION = re.compile(r"Vers\w+ (\d{1,3})")
# The end of ex3-1.py and ex3 (1).py. Canvas may put a UUID there in place of the number.
COPY_MARK = r"-\w{8}(?:-\w{4}){3}-\w{12}|(?:-| ?\()(\d{1,2})\)?"
COPY = re.compile(rf"(?:{COPY_MARK})(?=\.\w+$|$)")
# How Google Drive begins the name of a copy.
COPY_OF = re.compile(r"(Copy of|Kopie v[ao]n|C[oó]pia d[ei]|Copie de) ")
SECTION = re.compile(
    r"\d\d? ?[a-z]\d?|(section|period|class|set|klasse)\b.{1,5}|late", re.IGNORECASE
)


@dataclass(frozen=True)
class Label:
    """What the name of a file or folder says about it."""

    student: str
    id: str = ""  # The platform's own. Without one, two students may have the same name.
    file: str = ""  # What the student called it.
    attempt: str = ""  # Later ones sort last.
    late: bool = False
    receipt: bool = False
    renumbers: bool = False  # Whether the platform adds -1 to a name that it has had before.


def labelled(names: Collection[str]) -> dict[str, Label]:
    """The labels of those names that carry a platform's id for the student."""
    labels = _canvas(names) | _blackboard(names) | _brightspace(names)
    for found in filter(None, map(MOODLE.fullmatch, names)):
        labels[found[0]] = Label(found["name"], found["id"], found["file"])
    return labels


def _brightspace(names: Collection[str]) -> dict[str, Label]:
    """Attempts whose dates cannot be read count as one, since nothing shows which is the last."""
    matches = list(filter(None, map(BRIGHTSPACE.fullmatch, names)))
    times = [
        f"{m['day']} {m['hour']}:{m['minute']}{m['half'] + 'm' if m['half'] else ''}"
        for m in matches
    ]
    return {
        found[0]: Label(
            found["name"], found["id"], found["file"] or "", "" if isnan(day) else as_date(day)[:16]
        )
        for found, day in zip(matches, read_dates(times)[0], strict=True)
    }


def _blackboard(names: Collection[str]) -> dict[str, Label]:
    matches = list(filter(None, map(BLACKBOARD.fullmatch, names)))
    # Both the assignment's title and a username may hold underscores.
    title = commonprefix([found["id"] for found in matches]).rpartition("_")[0]  # noqa: RUF071
    labels = {}
    for found in matches:
        user, file = found["id"].removeprefix(f"{title}_"), found["file"] or ""
        labels[found[0]] = Label(user, user, file, found["attempt"], receipt=not file)
    return labels


def _canvas(names: Collection[str]) -> dict[str, Label]:
    matches = list(filter(None, map(CANVAS.fullmatch, names)))
    people = {(found["name"], found["id"]) for found in matches}
    # In hw_2026_1001_a.py and hw_2026_1002_b.py, the first number is not a student's.
    if len(people) != len({id for _, id in people}) or (len(people) == 1 and len(matches) > 1):
        return {}
    return {
        found[0]: Label(
            found["name"] or found["id"],
            found["id"],
            found["file"],
            late=bool(found["late"]),
            renumbers=True,
        )
        for found in matches
    }


def dashed(tasks: Mapping[str, set[str]]) -> dict[str, tuple[str, str]]:
    """The student and the title in each of Google Classroom's names, given the tasks in each."""
    plain = {stem: COPY_OF.sub("", COPY.sub("", stem)) for stem in tasks if DASH in stem.strip()}
    for stem, text in plain.items():
        section, _, rest = text.partition(DASH)
        plain[stem] = rest if SECTION.fullmatch(section) and DASH in rest else text
    readings = {
        stem: (t.partition(DASH)[::2], t.rpartition(DASH)[::-2]) for stem, t in plain.items()
    }
    beside = defaultdict[str, dict[str, set[str]]](dict)  # The tasks with each other half.
    for stem, both in readings.items():
        for student, title in both:
            beside[student].setdefault(title, set()).update(tasks[stem])

    def likeness(half: str) -> tuple[int, int]:
        """How like a student's name it is. Many students answer one task under the same title."""
        answers = Counter(task for theirs in beside[half].values() for task in theirs)
        rivals = max(answers.values(), default=1) - 1
        is_name = (" " in half and half[0].isupper()) or half.lower() == half.upper()
        return is_name - 5 * bool(TITLE.search(half)) - 2 * rivals, -len(beside[half])

    return {
        stem: max(both, key=lambda reading: likeness(reading[0]))
        for stem, both in readings.items()
        if likeness(both[0][0]) != likeness(both[1][0])
        if not all(TITLE.search(student) for student, _ in both)  # As in ex3 - Copy.py.
    }
