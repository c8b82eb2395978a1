"""One meaning for each colour, in both themes. No two meanings share a pair.

Each pair also differs along blue and yellow, or in lightness, which colour-blind viewers still see.
"""

# Classes, and things listed side by side such as runs. Petroff's sequence, a little lightened.
PALETTE = (
    "#3f90da", "#f09c00", "#d63a1f", "#2aa198", "#9b59d0",
    "#a96b59", "#e377c2", "#a89a50", "#858a99", "#58c4e0",
)  # fmt: skip
SYMBOLS = ("circle", "triangle", "rect", "diamond")
TRAINING, HELD_OUT = "#a88660", "#9466ff"  # Tan and violet.
POSITIVE, NEGATIVE = "#5aa02c", "#d6318c"  # Green and pink.
RIGHT, WRONG = "#6b8ba4", "#f0442e"  # Slate and red, so that mistakes stand out.
GREY = "#858a99"  # Baselines and guides.
ACCENT = "#2f7fd6"  # What can be pressed, has the focus or is chosen. It never stands for data.


def colour(k: int) -> str:
    return PALETTE[k % len(PALETTE)]


def symbol(k: int) -> str:
    """A marker shape, so that colour is never the only cue."""
    return SYMBOLS[k % len(SYMBOLS)]


def rgb(code: str) -> list[int]:
    return list(bytes.fromhex(code[1:]))


def css_variables() -> str:
    """The same colours for style sheets, as --cl-held-out, --cl-class-0 and so on."""
    named = {"training": TRAINING, "held-out": HELD_OUT, "positive": POSITIVE, "negative": NEGATIVE}
    named |= {"right": RIGHT, "wrong": WRONG, "grey": GREY, "accent": ACCENT}
    named |= {f"class-{k}": code for k, code in enumerate(PALETTE)}
    return ":root {" + "".join(f" --cl-{name}: {code};" for name, code in named.items()) + " }\n"
