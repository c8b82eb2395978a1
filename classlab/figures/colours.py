"""One colour for each class, each model and each side of the split, in both themes."""

# Petroff's sequence, designed to stay distinct for colour-blind viewers, a little lightened.
PALETTE = (
    "#3f90da", "#f09c00", "#d63a1f", "#2aa198", "#9b59d0",
    "#a96b59", "#e377c2", "#a89a50", "#858a99", "#58c4e0",
)  # fmt: skip
SYMBOLS = ("circle", "triangle", "rect", "diamond")
TRAINING, HELD_OUT = "#3f90da", "#e76300"
POSITIVE, NEGATIVE = "#e76300", "#2b83de"
GREY = "#858a99"


def colour(k: int) -> str:
    return PALETTE[k % len(PALETTE)]


def symbol(k: int) -> str:
    """A marker shape, so that colour is never the only cue."""
    return SYMBOLS[k % len(SYMBOLS)]


def rgb(code: str) -> list[int]:
    return list(bytes.fromhex(code[1:]))
