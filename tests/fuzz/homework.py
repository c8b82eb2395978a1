"""A class's zip from a learning platform, as far as marking goes before it runs any code."""

import json
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from classlab.exercise import folders, sources
from classlab.marking import submissions, supervising, unpacking
from mlcore.refusal import Refusal
from tests.fuzz.writers import zipped

CODE = "import numpy as np\ndef sigmoid(z):\n    return 1 / (1 + np.exp(-z))\n"
NOTEBOOK = json.dumps({"cells": [{"cell_type": "code", "source": CODE.splitlines(True)}]})
CLASS = {
    "Student 1_71_assignsubmission_file/ex3.zip": zipped({"ex3/a.py": CODE, "ex3/b.py": CODE}),
    "studenttwo_LATE_4021_9001_ex3-1.ipynb": NOTEBOOK,
    "HW_s3_attempt_2026-10-05-14-03-22.txt": "Name: Élève 3 (s3)\n",
    "HW_s3_attempt_2026-10-05-14-03-22_ex3.py": CODE,
    "Student 4 - ex3.py": CODE,
}


def sort_and_read(content):
    with TemporaryDirectory() as scratch:
        (archive := Path(scratch, "class.zip")).write_bytes(content)
        found, _ = submissions.by_student(unpacking.read(archive))
        for number, submission in enumerate(found):
            supervising._copy(submission, theirs := Path(scratch, str(number)))
            with suppress(Refusal):
                for file in folders.files(theirs):
                    sources.read(file)


def samples():
    return {"homework": (zipped(CLASS), sort_and_read)}
