"""How each learning platform names the files that it gives a teacher."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from os.path import commonprefix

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
    r"(?P<name>[^\d]*?)[-_]?(?P<late>(?<=[-_])(LATE|late)_)?(?P<id>\d{2,})(_question_\d+)?"
    r"_(\d{3,}_|(?=(text|link)\.html))(?P<file>.+)"
)
# Google Classroom joins the student's name and the file's with this, in either order.
DASH = " - "
COPY = re.compile(r"(-| ?\()(\d{1,2})\)?(?=\.\w+$|$)")  # The end of ex3-1.py and ex3 (1).py.


@dataclass(frozen=True)
class Label:
    """What the name of a file or folder says about it."""

    student: str
    id: str = ""  # The platform's own. Without one, two students may have the same name.
    file: str = ""  # What the student called it.
    attempt: str = ""  # Later ones sort last.
    late: bool = False
    receipt: bool = False


def labelled(names: Collection[str]) -> dict[str, Label]:
    """The labels of those names that carry a platform's id for the student."""
    labels = _canvas(names) | _blackboard(names)
    for found in filter(None, map(MOODLE.fullmatch, names)):
        labels[found[0]] = Label(found["name"], found["id"], found["file"])
    return labels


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
    # In hw_2026_1001_ana.py and hw_2026_1002_ben.py, the first number is not a student's.
    if len(people) != len({id for _, id in people}) or (len(people) == 1 and len(matches) > 1):
        return {}
    return {
        found[0]: Label(
            found["name"] or found["id"], found["id"], found["file"], late=bool(found["late"])
        )
        for found in matches
    }


def dashed(stems: Collection[str]) -> dict[str, tuple[str, str]]:
    """The student and the title in each of Google Classroom's names. Titles repeat more."""
    plain = {stem: COPY.sub("", stem) for stem in stems if DASH in stem}
    first = {stem: text.partition(DASH)[::2] for stem, text in plain.items()}
    last = {stem: text.rpartition(DASH)[::-2] for stem, text in plain.items()}
    varieties = [len({name for name, _ in split.values()}) for split in (first, last)]
    if varieties[0] == varieties[1]:
        return {}
    usual, other = (first, last) if varieties[0] > varieties[1] else (last, first)
    commonest = Counter(title for _, title in usual.values()).most_common(1)[0][0]
    return {stem: (other if usual[stem][0] == commonest else usual)[stem] for stem in plain}
