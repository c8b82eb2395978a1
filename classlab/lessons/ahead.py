"""A control's scenes, packed for the browser, which can then follow it without asking."""

import json
from functools import lru_cache
from typing import Any

from classlab.lessons import figures
from classlab.lessons.lesson import Lesson, Scene


def parts(scene: Scene) -> dict[str, str]:
    """The HTML that follows the control at once, by the name of its figure."""
    words = figures.notice(scene.notice) + figures.formula(*scene.formula)
    return {"picture": scene.picture, "picker": scene.picker, "words": words}


@lru_cache(maxsize=64)  # Every lesson, and each start on the cost surface.
def packed(lesson: Lesson, *others: Any) -> bytes:
    """JSON of the parts and a plot's moves at each position of the first control, the others held.

    Scenes have most of their HTML in common. So it is cut at each "<", each different piece is
    sent once, and a part is a list of the pieces' numbers.
    """
    pieces: dict[str, int] = {}
    scenes = [lesson.scene(position, *others) for position in lesson.controls[0].positions]
    numbered = [
        {
            name: [pieces.setdefault(piece, len(pieces)) for piece in str(html).split("<")]
            for name, html in parts(scene).items()
        }
        for scene in scenes
    ]
    moves = [scene.plot and scene.plot.moves for scene in scenes]
    package = {"pieces": list(pieces), "scenes": numbered, "moves": moves}
    return json.dumps(package, separators=(",", ":")).encode()
