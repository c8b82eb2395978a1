"""Write the marks and the feedback, and keep whatever was there before."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryFile

from classlab.exercise import Verdict
from classlab.marking.files import free_path, safe_name
from classlab.marking.marks import Mark, commonest_mistakes, fault
from classlab.tables import to_csv
from mlcore.refusal import Refusal

# It sorts first, and the teacher can see that it is no student.
SUMMARY = "_commonest mistakes.txt"


@dataclass
class Saved:
    """Where everything went."""

    sheet: Path
    feedback: Path
    earlier: list[Path] = field(default_factory=list)


def require_writable(out: Path) -> None:
    """Refuse before the marking, rather than after it."""
    if out.suffix.lower() != ".csv" or out.is_dir():
        raise Refusal("The marks are a CSV file, so give --out a name that ends in .csv.")
    try:
        TemporaryFile(dir=out.parent).close()
    except OSError as error:
        raise Refusal(f"The marks cannot be written in {out.parent}: {error.strerror}.") from None


def save(marks: Sequence[Mark], out: Path) -> Saved:
    earlier: list[Path] = []
    folder = _cleared(out.with_name(f"{out.stem}-feedback"), earlier)
    folder.mkdir()
    (folder / SUMMARY).write_text("\n".join([*mistake_lines(marks), ""]), "utf-8")
    functions = list(dict.fromkeys(name for mark in marks for name in mark.verdicts))
    rows = []
    for mark in marks:
        name = " ".join(dict.fromkeys([mark.submission.student, mark.submission.id])).strip()
        page = free_path(folder / f"{safe_name(name)}.txt")
        page.write_text(mark.feedback(), "utf-8", "replace")
        rows.append([*_row(mark, functions), page.name])
    header = [
        "student",
        "id",
        "mark",
        "out_of",
        "notes",
        *functions,
        "mistakes",
        "files",
        "feedback",
    ]
    content, sheet = to_csv(header, rows), _cleared(out, earlier)
    sheet.write_bytes(content)
    return Saved(sheet, folder, earlier)


def mistake_lines(marks: Sequence[Mark]) -> list[str]:
    return [
        f"{count} of {len(marks)}, in {', '.join(functions)}: {mistake}"
        for count, functions, mistake in commonest_mistakes(marks)
    ]


def _row(mark: Mark, functions: Sequence[str]) -> list[object]:
    submission, verdicts = mark.submission, mark.verdicts
    faults = [f"{name}: {said}" for name, verdict in verdicts.items() if (said := fault(verdict))]
    row = [
        submission.student,
        submission.id,
        mark.score,
        len(verdicts) or None,
        " ".join(mark.notes),
        *(_outcome(verdicts[name]) if name in verdicts else "" for name in functions),
        " | ".join(faults),
        " | ".join(submission.sources),
    ]
    # A name that is not in the system's encoding has characters that no file can hold.
    return [c.encode(errors="replace").decode() if isinstance(c, str) else c for c in row]


def _outcome(verdict: Verdict) -> str:
    return "mark by hand" if verdict.blocked else verdict.status.lower()


def _cleared(path: Path, earlier: list[Path]) -> Path:
    """The path, once what is there has moved aside. Another, if a spreadsheet holds that open."""
    if path.exists():
        try:
            earlier.append(path.rename(free_path(path, "earlier ")))
        except PermissionError:
            return free_path(path)
    return path
