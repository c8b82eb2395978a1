"""What a class is asked to draw. A label is a prompt's number."""

LABELS = range(10)


def named(label: int) -> str:
    """The prompt as it stands in a sentence, such as "an 8"."""
    return f"{'an' if label == 8 else 'a'} {label}"
