"""Inside any model of photos or doodles: the parts of the example that counted."""

import numpy as np

from classlab.figures import pictures, tiles
from classlab.inside.subject import Focus, Panel
from mlcore.refusal import Refusal

HOW = (
    "Random parts of the picture were blanked out, hundreds of times. A part counts by how much "
    "the answer depends on its being there."
)


def panel(focus: Focus) -> Panel:
    from classlab.pictures.examples import counted  # Its decoders are slow to import.

    subject, title = focus.subject, "Which parts of the picture counted"
    answer, features = subject.names[focus.answer], subject.pipeline.features
    sees = "the picture shrunk to 20 × 20 pixels"
    if features and features.needs_network:
        sees = "learnt features: how strongly a pretrained network's neurons answer to the picture"
    sentence = f"The model's {len(focus.x):,} inputs are {sees}."
    try:
        picture, parts = counted(subject.pipeline, focus.example, 0, focus.answer)
    except Refusal as refusal:
        alone = pictures.sources(focus.example, np.array([0]))
        return Panel(title, sentence, tiles.tiles(alone, ["The example"], size=150), str(refusal))
    captions = "The example", f"Green speaks for {answer}, and pink against"
    figure = pictures.counted(picture, parts, captions)
    return Panel(title, sentence, figure, HOW)
