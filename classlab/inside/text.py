"""What every model of text shows: how the example's words pushed its answer."""

from classlab.figures import words
from classlab.inside.subject import Focus, Panel
from mlcore import word_pushes


def pushes(focus: Focus) -> Panel:
    model, found = focus.subject.model, word_pushes(focus.subject.pipeline, focus.example)
    return Panel(
        f"Why {found.answer} rather than {found.rival}?",
        "Each word pushes the answer one way or the other, and the total decides.",
        words.pushes(found, focus.example.class_names),
        words.how_pushes_are_found(model),
    )
