"""A whole class: who handed in what, code that misbehaves, and the files that the teacher gets."""

# ruff: noqa: E501

import csv
import io
import time
import zipfile

import psutil
import pytest

from classlab.cli import main
from classlab.exercise import materials
from classlab.marking import processes, submissions, supervising, unpacking
from classlab.marking.worker import Running

CODE = "import numpy as np\ndef sigmoid(z):\n    return 1 / (1 + np.exp(-z))\n"
PRECISION = "def precision(y, predicted):\n    return y @ predicted / max(1, predicted.sum())\n"
MOODLE = "_assignsubmission_file"
BLACKBOARD = "HW_3_{}_attempt_2026-10-0{}-14-03-22{}".format


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


CLASSES = {
    "plain": (
        {"ana.py": CODE, "ana.pdf": "", "ben/a.py": CODE, "ben/b.py": "", "ex3data1.mat": ""},
        [("ana", []), ("ana", ["ana.py"]), ("ben", ["a.py", "b.py"])],
    ),
    "numbered, but not by a platform": (
        {"hw_2026_1001_ana.py": CODE, "hw_2026_1002_ben.py": CODE},
        [(name, [f"{name}.py"]) for name in ("hw_2026_1001_ana", "hw_2026_1002_ben")],
    ),
    "one student": ({"ana/ex3.py": CODE, "ana/utils.py": ""}, [("ana", ["ex3.py", "utils.py"])]),
    "Moodle": (
        {
            f"Zoe\u0308 Li_11{MOODLE}_/w.zip": zipped({"w/ex3.py": CODE, "__MACOSX/w/._ex3.py": "x"}),
            "Zoe\u0308 Li_11_assignsubmission_onlinetext_/onlinetext.html": "",
            f"Zoe\u0308 Li_12{MOODLE}/ex3.py.txt": CODE,
            f"李雷_13{MOODLE}_ex3.py": CODE,
            f"李雷_13{MOODLE}_utils.py": "",
            f"Max_14{MOODLE}_/broken.zip": "PK",
        },
        [("Max", []), ("Zoë Li", ["ex3.py"]), ("Zoë Li", ["ex3.py.txt"]), ("李雷", ["ex3.py", "utils.py"])],
    ),
    "Canvas": (
        {
            "liana_4021_9001_ex3.py": CODE,
            "liana_LATE_4021_9005_ex3-1.py": CODE,
            "liana_4021_9006_utils-2.py": "",
            "liana_4022_9002_part-1.py": CODE,
            "liana_4022_9003_part-2.py": "",
            "okoben_4023_text.html": "",
            "_4024_9004_ex3.py": CODE,
        },
        [("4024", ["ex3.py"]), ("liana", ["ex3-1.py", "utils-2.py"]), ("liana", ["part-1.py", "part-2.py"]), ("okoben", [])],
    ),
    "Blackboard": (
        {
            BLACKBOARD("a_li", 1, ".txt"): "Name: Ana Li (a_li)\nAssignment: HW_3",
            BLACKBOARD("a_li", 1, "_old.py"): CODE,
            BLACKBOARD("a_li", 2, "_new.py"): CODE,
            BLACKBOARD("a_li", 3, "_report.pdf"): "",
            BLACKBOARD("bo", 1, ".txt"): "Name: Ben Oko (bo)\n",
        },
        [("Ana Li", ["new.py"]), ("Ben Oko", [])],
    ),
    "Google Classroom": (
        {
            "HW/Ana Li - ex3.py": CODE,
            "HW/Ana Li - ex3(1).py": CODE,
            "HW/Ben Oko - ex3.py": CODE,
            "HW/Ben Oko - notes.pdf": "",
            "HW/ex3 - Cy Park.py": CODE,
            "HW/Di Wu - ex3": '{"nbformat": 4, "cells": []}',
            "HW/Ed Fox - ex3.pdf": "",
            "HW/ex3(1).py": CODE,
        },
        [("Ana Li", ["ex3.py"]), ("Ana Li", ["ex3.py"]), ("Ben Oko", ["ex3.py"]), ("Cy Park", ["ex3.py"]),
         ("Di Wu", ["ex3"]), ("Ed Fox", []), ("ex3(1)", ["ex3(1).py"])],
    ),
}  # fmt: skip


@pytest.mark.parametrize("form", ["folder", "zip", "zip in a folder"])
@pytest.mark.parametrize("platform", CLASSES)
def test_each_student_is_found_once(tmp_path, platform, form):
    files, expected = CLASSES[platform]
    write(tmp_path, files if form == "folder" else {"all.zip": zipped(files)})
    source = tmp_path / "all.zip" if form == "zip" else tmp_path
    found, _ = submissions.by_student(unpacking.read(source))
    if (platform, form) == ("one student", "zip in a folder"):
        expected = [("all", expected[0][1])]
    assert [(s.student, [file.path[-1] for file in s.code]) for s in found] == expected


def marked(folder, *options):
    out = folder / "marks.csv"
    assert main(["mark", str(folder), "--out", str(out), *options]) == 0
    with out.open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def test_the_sheet_the_feedback_and_what_was_there_before(tmp_path, solution, capsys):
    halved = solution.replace("(2 * m)", "m")
    files = {"=1+1.py": halved, "ben.py": halved, "cy.pdf": "", "di.py": materials.starter()}
    files |= {"ed.py": "def cost(:", "flo.py": PRECISION, "marks.csv": "mine"}
    write(tmp_path, files | {"marks-feedback/ben.txt": "mine"})
    (tmp_path / "gus").mkdir()
    rows = marked(tmp_path)
    marks = {"'=1+1": "7", "ben": "7", "cy": "", "di": "0", "ed": "", "flo": "1", "gus": ""}
    assert {name: row["mark"] for name, row in rows.items()} == marks
    assert "cy.pdf" in rows["cy"]["notes"] and "exercise 4" in rows["flo"]["notes"]
    assert "1/2 is missing" in (tmp_path / "marks-feedback" / rows["ben"]["feedback"]).read_text(
        "utf-8"
    )
    assert "2 of 7, in cost: The penalty's 1/2" in capsys.readouterr().out
    kept = {
        "marks (earlier 1).csv": files.pop("marks.csv"),
        "marks-feedback (earlier 1)/ben.txt": "mine",
    }
    assert all(
        (tmp_path / name).read_text("utf-8") == text for name, text in (files | kept).items()
    )


def test_the_teacher_is_told_what_needs_a_look_by_hand(tmp_path, capsys):
    files = {
        "crash.py": f"{CODE}def pente(theta, X, y, lam):\n    return X @ y",
        "stray.py": f"{CODE}def mystery(problem):\n    return problem.solve()",
    }
    rows = marked(write(tmp_path, files), "--exercise", "3")
    assert rows["crash"]["gradient"] == "mark by hand" and "by hand" in rows["crash"]["notes"]
    assert "by hand at mystery" in rows["stray"]["notes"]
    assert "For 1 of them the mark is not final" in capsys.readouterr().out


@pytest.mark.parametrize("ending", ["", " (earlier 1)", " (1)"])
def test_earlier_feedback_is_no_student(tmp_path, ending):
    write(tmp_path, {"ana.py": CODE, "ben.py": CODE, f"marks-feedback{ending}/ana.txt": "Mark: 7"})
    found, _ = submissions.by_student(unpacking.read(tmp_path))
    assert [submission.student for submission in found] == ["ana", "ben"]


def test_the_marks_never_replace_a_students_file(tmp_path):
    write(tmp_path, {"ana.py": CODE})
    assert main(["mark", str(tmp_path), "--out", str(tmp_path / "ana.py")]) == 1
    assert (tmp_path / "ana.py").read_text() == CODE


def test_code_that_misbehaves_costs_one_function(tmp_path):
    pid = tmp_path / "child"
    bodies = {
        "exits": "import os; os._exit(0)",
        "prints": "while True: print('x' * 99)",
        "will not stop": "return sum(range(10**14))",
        "hoards": "import time; kept = np.ones(60_000_000); time.sleep(600)",
        "leaves a child": "import os, subprocess, sys, time; "
        "child = subprocess.Popen([sys.executable, '-S', '-c', 'import time; time.sleep(600)']); "
        f"open({str(pid)!r}, 'w').write(str(child.pid)); time.sleep(0.5); os._exit(1)",
    }
    files = {
        f"{n}.py": f"{CODE}{PRECISION}def recall(y, predicted):\n    {b}\n"
        for n, b in bodies.items()
    }
    rows = marked(write(tmp_path / "class", files), "--seconds", "2", "--memory", "400")
    assert [(row["mark"], row["recall"]) for row in rows.values()] == [("2", "wrong")] * len(bodies)
    with pytest.raises((psutil.NoSuchProcess, psutil.ZombieProcess)):
        for _ in range(600):
            if psutil.Process(int(pid.read_text())).status() == psutil.STATUS_ZOMBIE:
                raise psutil.ZombieProcess(0)
            time.sleep(0.05)


def test_it_works_where_nothing_can_fork(tmp_path, monkeypatch):
    monkeypatch.setattr(processes, "START_METHOD", "spawn")
    write(tmp_path, {"ana.py": CODE, "random.py": CODE + "raise SystemExit"})
    monkeypatch.chdir(tmp_path)
    assert [row["mark"] for row in marked(tmp_path).values()] == ["1", "1"]


@pytest.mark.parametrize(("share", "stopped"), [(0.04, False), (0, True), (1, True)])
def test_a_busy_computer_is_told_from_code_that_waits_or_never_ends(share, stopped):
    class Family:
        has_ended, seconds, unsaid = False, 0, iter([Running("cost #1", 5)])

        def messages(self):
            return self.unsaid

        def usage(self):
            self.seconds += share * supervising.LOOK
            return self.seconds, 0

        def is_held_up(self):
            return False

    watch = supervising._Watch(Family(), supervising.Limits(), 300)
    assert any(watch.look() for _ in range(int(100 / supervising.LOOK))) == stopped


def test_one_weeks_functions_are_marked_by_themselves(tmp_path, capsys):
    write(tmp_path, {"ana.py": PRECISION + CODE.replace("-z", "z"), "ben.py": CODE})
    rows = marked(tmp_path, "--only", "precision,recall")
    assert [(row["mark"], row["out_of"]) for row in rows.values()] == [("1", "2"), ("0", "2")]
    assert "sigmoid" not in rows["ana"] and not rows["ana"]["mistakes"]
    assert main(["mark", str(tmp_path), "--only", "softmax,recall"]) != 0
    assert "Name functions of one starter" in capsys.readouterr().err


def test_a_student_with_only_a_draft_has_a_row(tmp_path):
    handed = {f"{place} files/{name}/HW/ex3.py": CODE for place, name in
              [("Submitted", "Ana"), ("Submitted", "Ben"), ("Working", "Ana"), ("Working", "Cy")]}  # fmt: skip
    found, _ = submissions.by_student(unpacking.read(write(tmp_path, handed)))
    assert [(one.student, len(one.code)) for one in found] == [("Ana", 1), ("Ben", 1), ("Cy", 0)]


def test_a_script_in_utf_16_is_told_how_to_save_it(tmp_path):
    marked(write(tmp_path, {"ana.py": CODE.encode("utf-16")}))
    assert "save it as UTF-8" in (tmp_path / "marks-feedback/ana.txt").read_text("utf-8")


def test_a_class_that_hands_in_both_exercises_is_told_which_was_marked(tmp_path, solution, capsys):
    write(tmp_path, {"ana/my_ex3.py": solution, "ana/my_ex4.py": materials.starter(4)})
    write(tmp_path, {"ben/my_ex3.py": solution, "ben/my_ex4.py": materials.starter(4)})
    marked(tmp_path)
    assert "are for exercise 3. The work of 2 may also answer exercise 4" in capsys.readouterr().out
