"""Whether the server's memory levels off, within one of its lives."""

from collections.abc import Sequence

# Fewer actions than this do not even fill the caches, or load every page's libraries.
FEWEST_ACTIONS = 450
STEP = 150  # Megabytes. One more large data set in a cache takes about this much.


def levels(megabytes: Sequence[float]) -> list[float]:
    """For each third of the readings, the level that a quarter of them are below.

    Work in progress makes peaks, but only what is never given back lifts the lowest readings.
    """
    third = len(megabytes) // 3
    return [sorted(megabytes[n * third : (n + 1) * third])[third // 4] for n in range(3)]


def verdict(megabytes: Sequence[float]) -> tuple[bool, str]:
    """From a reading after each action, so that a busy machine changes only their number."""
    if len(megabytes) < FEWEST_ACTIONS:
        return True, f"Memory is not judged: that takes {FEWEST_ACTIONS} actions without a restart."
    first, middle, last = levels(megabytes)
    is_level = last - middle < STEP
    return is_level, (
        f"Memory {'levels off' if is_level else 'keeps growing'}: {first:.0f}, {middle:.0f} and "
        f"{last:.0f} MB in the thirds of {len(megabytes):,} actions. Peak: {max(megabytes):.0f}."
    )
