"""Zips as learning platforms export them: each student gets one row, with the work that counts."""

# ruff: noqa: E501

import zipfile

import pytest

from classlab.marking import submissions, unpacking
from tests.exercise.test_marking import zipped


def answer(mark):
    return f"def cost(theta, X, y, lam): ...\n# {mark}"


OLD, NEW, HELPER = answer("old"), answer("new"), "def sigmoid(z): ...\n# helper"
BLANK = "def cost(theta, X, y, lam): raise NotImplementedError\n# blank"
FROM_A_MAC = zipped({"ex3/ex3.py": NEW, "ex3/.DS_Store": "", "__MACOSX/ex3/._ex3.py": "\0"})
MOODLE = "{}_{}_assignsubmission_file/{}".format
BLACKBOARD = "Homework 3_{}_attempt_2026-10-0{}-09-15-00{}".format
TEAMS = "Student Work/{} files/{}/Homework 3/{}".format
ONE, TWO, THREE = "Student One", "Student Two", "Student Three"

EXPORTS = {
    "A folder for each section": (
        {"9A/one.py": OLD, "9A/two.py": NEW, "9B/three.py": NEW, "9B/four.py": OLD},
        [("four", ["old"]), ("one", ["old"]), ("three", ["new"]), ("two", ["new"])],
    ),
    "Students who keep their versions": (
        {"one/ex3.py": OLD, "one/ex3_final.py": NEW, "two/v1.py": OLD, "two/v2.py": NEW},
        [("one", ["new", "old"]), ("two", ["new", "old"])],
    ),
    "Students who keep versions under their own names": (
        {"one/one_old.py": OLD, "one/one.py": NEW, "two/two_old.py": OLD, "two/two.py": NEW},
        [("one", ["new", "old"]), ("two", ["new", "old"])],
    ),
    "Sections beside a late answer and a note": (
        {"9A/s1.py": OLD, "9A/s2.py": NEW, "Period 2/s3.py": NEW, "zed/ex3.py": OLD, "notes.txt": ""},
        [("notes", []), ("s1", ["old"]), ("s2", ["new"]), ("s3", ["new"]), ("zed", ["old"])],
    ),
    "Sections of any name": (
        {"Monday/one.py": OLD, "Monday/two.py": NEW, "Friday/six.py": NEW, "Friday/ten.py": OLD, "late.py": NEW},
        [("late", ["new"]), ("one", ["old"]), ("six", ["new"]), ("ten", ["old"]), ("two", ["new"])],
    ),
    "A folder of late work": (
        {"one.py": NEW, "late/two.py": OLD, "late/six.py": NEW},
        [("one", ["new"]), ("six", ["new"]), ("two", ["old"])],
    ),
    "A section of one": (
        {"9A/one.py": OLD, "9A/two.py": NEW, "9B/six.py": NEW},
        [("one", ["old"]), ("six", ["new"]), ("two", ["new"])],
    ),
    "A student's own copy is not taken for the later": (
        {MOODLE(ONE, 71, "ex3.py"): NEW, MOODLE(ONE, 71, "ex3 (1).py"): OLD,
         "two_4022_9001_ex3.py": NEW, "two_4022_9002_ex3 (1).py": OLD, "six_4023_9003_ex3.py": NEW},
        [("six", ["new"]), (ONE, ["new", "old"]), ("two", ["new", "old"])],
    ),
    "Canvas, where the name itself ends in a number": (
        {"one_4021_9001_homework-4.py": OLD, "one_4021_9104_homework-4-1.py": NEW, "two_4022_9003_homework-4.py": NEW},
        [("one", ["new"]), ("two", ["new"])],
    ),
    "A copy is nobody's name": (
        {"my_ex3 - Copy.py": OLD, "two.py": NEW},
        [("my_ex3 - Copy", ["old"]), ("two", ["new"])],
    ),
    "Moodle": (
        {
            MOODLE("Élève Un", 71, "ex3.zip"): FROM_A_MAC,
            MOODLE(TWO, 72, "ex3.py"): NEW,
            MOODLE(TWO, 73, "ex3.py"): OLD,
            MOODLE(THREE, 74, "ex3.pdf"): "%PDF",
            f"{THREE}_74_assignsubmission_onlinetext/onlinetext.html": "<p>",
        },
        [(THREE, []), (TWO, ["new"]), (TWO, ["old"]), ("Élève Un", ["new"])],
    ),
    "Canvas, with numbered parts that share a helper": (
        {
            "student1_4021_9001_part-1.py": f"def sigmoid(z): ...\n{answer('first')}",
            "student1_4021_9002_part-2.py": "def sigmoid(z): ...\ndef softmax(Z): ...\n# second",
            "student2_4022_9003_ex3.py": NEW,
        },
        [("student1", ["first", "second"]), ("student2", ["new"])],
    ),
    "Canvas": (
        {
            "student1_LATE_4021_9001_ex3-2.py": NEW,
            "student1_LATE_4021_9002_helpers-3f2a9c1e-77aa-4b1c-9d3e-0123456789ab.py": HELPER,
            "student02_4022_9003_ex3.zip": FROM_A_MAC,
            "twostudent_4023_9004_ex3.py": OLD,
            "twostudent_4023_9005_ex3-1.py": NEW,
            "twostudent_4024_9006_ex3.py": OLD,
            "unélève_4025_9007_ex3.pdf": "%PDF",
        },
        [("student02", ["new"]), ("student1", ["helper", "new"]), ("twostudent", ["new"]), ("twostudent", ["old"]), ("unélève", [])],
    ),
    "Blackboard": (
        {
            BLACKBOARD("s_01", 1, ".txt"): "Name: Élève Un (s_01)\r\nAssignment: Homework 3",
            BLACKBOARD("s_01", 1, "_ex3.py"): OLD,
            BLACKBOARD("s_01", 2, ".txt"): "Name: Élève Un (s_01)\r\nAssignment: Homework 3",
            BLACKBOARD("s_01", 2, "_ex3.zip"): FROM_A_MAC,
            BLACKBOARD("s_02", 1, ".txt"): f"Name: {TWO} (s_02)\r\n",
            BLACKBOARD("s_02", 1, "_ex3.py"): NEW,
            BLACKBOARD("s_02", 1, "_notes.txt"): "Name: Nobody (x)",
            BLACKBOARD("s_03", 1, ".txt"): f"Name: {TWO} (s_03)\r\n",
            BLACKBOARD("s_03", 1, "_ex3.pdf"): "%PDF",
        },
        [(TWO, ["new"]), (TWO, []), ("Élève Un", ["new"])],
    ),
    "Google Classroom": (
        {
            f"Homework 3/{ONE} - ex3.py": NEW,
            f"Homework 3/ex3 - {TWO}.py": NEW,
            f"Homework 3/{THREE} - main.py": NEW,
            f"Homework 3/{THREE} - maths.py": HELPER,
            "Homework 3/Élève Un - answers.pdf": "%PDF",
        },
        [(ONE, ["new"]), (THREE, ["helper", "new"]), (TWO, ["new"]), ("Élève Un", [])],
    ),
    "Google Classroom, with a title like a name": (
        {"Reading Digits - s1.py": NEW, "Reading Digits - s2.py": OLD, "Reading Digits - s3.pdf": ""},
        [("s1", ["new"]), ("s2", ["old"]), ("s3", [])],
    ),
    "Google Classroom, with two of one name": (
        {f"{ONE} - ex3.py": OLD, f"{ONE} - ex3(1).py": NEW, f"{ONE} - notes.pdf": ""},
        [(ONE, ["new"]), (ONE, ["old"])],
    ),
    "Brightspace": (
        {f"41-9 - {ONE} - Oct 6, 2026 903 AM/ex3.py": OLD, f"41-9 - {ONE} - Oct 6, 2026 110 PM/ex3.py": NEW, f"42-9 - {TWO} - Oct 5, 2026 1159 PM - ex3.py": NEW},
        [(ONE, ["new"]), (TWO, ["new"])],
    ),
    **{
        f"Brightspace, with dates such as {late}": (
            {f"41-9 - {ONE} - {early}/ex3.py": OLD, f"41-9 - {ONE} - {late}/ex3.py": NEW, f"42-9 - {TWO} - {late} - ex3.py": NEW},
            [(ONE, ["new"]), (TWO, ["new"])],
        )
        for early, late in [
            ("30 September 2026 903 PM", "1 October 2026 1015 AM"),
            ("October 6, 2026 903 a.m.", "October 6, 2026 110 p.m."),
            ("9 oct. 2026 9h03", "10 oct. 2026 1310"),
            ("2026-10-06 0903", "2026-10-06 1310"),
        ]
    },
    "Google Classroom, with a copy beside the blank starter": (
        {f"{ONE} - ex3.py": NEW, f"{TWO} - ex3.py": BLANK, f"{TWO} - Copy of ex3.py": NEW, "Di Ek - ex3.py": BLANK, "Copy of Di Ek - ex3.py": NEW},
        [("Di Ek", ["new"]), (ONE, ["new"]), (TWO, ["new"])],
    ),
    "Canvas, with a starter filled in in two parts": (
        {"one_4021_998_ex3-1.py": f"def sigmoid(z): raise NotImplementedError\n{NEW}", "one_4021_999_ex3-2.py": f"def cost(): raise NotImplementedError\n{HELPER}", "two_4022_997_ex3.py": NEW},
        [("one", ["helper", "new"]), ("two", ["new"])],
    ),
    "Students whose files have the same titles": (
        {"one/answers.py": OLD, "one/work.py": NEW, "two/answers.py": OLD, "two/work.py": NEW},
        [("one", ["new", "old"]), ("two", ["new", "old"])],
    ),
    "Google Classroom, with the section first": (
        {f"Period 2 - {ONE} - ex3.py": NEW, f"Period 2 - {TWO} - ex3.py": OLD},
        [(ONE, ["new"]), (TWO, ["old"])],
    ),
    "Brightspace, with a helper handed in afterwards": (
        {f"41-9 - {ONE} - Oct 6, 2026 903 AM/ex3.py": NEW, f"41-9 - {ONE} - Oct 6, 2026 904 AM/plots.py": "# plots"},
        [(ONE, ["new", "plots"])],
    ),
    "A blank starter that is handed in last": (
        {
            BLACKBOARD("s1", 5, "_ex3.py"): NEW, BLACKBOARD("s1", 6, "_ex3.py"): BLANK,
            "two_4022_998_ex3.py": NEW, "two_4022_999_ex3-1.py": BLANK, "six_4023_997_ex3.py": NEW,
            "zed/Version 1/ex3.py": NEW, "zed/Version 2/ex3.py": BLANK,
        },
        [("s1", ["new"]), ("six", ["new"]), ("two", ["new"]), ("zed", ["new"])],
    ),
    "Teams": (
        {
            TEAMS("Submitted", ONE, "Version 2/ex3.py"): OLD,
            TEAMS("Submitted", ONE, "Version 10/ex3.py"): NEW,
            TEAMS("Submitted", ONE, "Version 11/report.pdf"): "%PDF",
            TEAMS("Submitted", TWO, "Version 1/ex3.zip"): FROM_A_MAC,
            TEAMS("Submitted", "Schüler Zwölf", "Version 1/ex3.pdf"): "%PDF",
            TEAMS("Working", ONE, "ex3.py"): OLD,
        },
        [("Schüler Zwölf", []), (ONE, ["new"]), (TWO, ["new"])],
    ),
    "Teams, where only one has handed in code": (
        {
            TEAMS("Submitted", ONE, "Version 1/ex3.py"): OLD,
            TEAMS("Submitted", ONE, "Version 2/ex3.py"): NEW,
            TEAMS("Submitted", TWO, "Version 1/ex3.pdf"): "%PDF",
        },
        [(ONE, ["new"]), (TWO, [])],
    ),
}  # fmt: skip


def in_code_page_437(member):
    return member.filename.encode("cp437"), member.flag_bits


@pytest.mark.parametrize("names", ["utf-8", "cp437"])
@pytest.mark.parametrize("platform", EXPORTS)
def test_each_student_gets_one_row(tmp_path, monkeypatch, platform, names):
    files, expected = EXPORTS[platform]
    if names == "cp437":  # As Windows writes them, with no flag for UTF-8.
        monkeypatch.setattr(zipfile.ZipInfo, "_encodeFilenameFlags", in_code_page_437)
    (tmp_path / "class.zip").write_bytes(zipped(files))
    found, _ = submissions.by_student(unpacking.read(tmp_path / "class.zip"))
    rows = [(s.student, sorted(f.content.split()[-1].decode() for f in s.code)) for s in found]
    assert rows == expected


def test_namesakes_keep_their_sections_and_files_their_names(tmp_path):
    files = {f"{section}/{name}.py": NEW for section in ("9A", "9B") for name in ("one", "two")}
    (tmp_path / "a.zip").write_bytes(zipped(files))
    found, _ = submissions.by_student(unpacking.read(tmp_path / "a.zip"))
    assert [(s.student, s.id, s.notes) for s in found[:2]] == [("one", "9A", []), ("one", "9B", [])]
    files = {
        "one_4021_9001_sheet-4.py": "import tools",
        "one_4021_9002_tools-1.py": NEW,
        "two_4022_9003_a.py": NEW,
    }
    (tmp_path / "b.zip").write_bytes(zipped(files))
    found, _ = submissions.by_student(unpacking.read(tmp_path / "b.zip"))
    assert [file.path for file in found[0].code] == [("sheet-4.py",), ("tools.py",)]
