"""How far each pixel of a grey picture stands out from the paper around it.

Ink is whatever is narrow and darker than its surroundings. Shadows and uneven light are wide, so
they count as paper. The constants were set by trial, as those of `marks.py` were.
"""

import numpy as np

from mlcore.arrays import Array

# Shares of the ink's darkness. A fine line keeps the first through the narrowest window, and a
# marker's broad line loses the second only to the widest.
FINE_LINE, MARKER = 0.75, 0.7
DIMMEST_PAPER = 0.2  # Darker paper is taken to be this bright, or its grain would count as ink.
QUIET, USUAL = 10, 40  # Percentiles of the contrast. Their gap measures the paper's grain.
MOST_GRAIN = 0.1  # A wider gap is not grain but a great deal of ink.
GRAIN_REACH, MOST_NOISE = 4, 0.15  # Noise alone goes to this many gaps, but no further than this.


def paper_of(grey: Array, widest: int) -> Array:
    """The picture without its dark ink, whose lines are up to `widest` pixels wide.

    Taking the lightest value in a window wipes out the ink, and then taking the darkest puts the
    edges of shadows back where they were.
    """
    from scipy import ndimage

    paper, close, closest = (ndimage.grey_closing(grey, 4 + widest // n) for n in (1, 4, 9))
    darkest = (paper - grey).max()
    if (closest - grey).max() < FINE_LINE * darkest:
        return paper
    # There is a fine line. What only the wide window wipes out is then the shadow of something
    # like a finger, unless it is as dark as the ink.
    marker = ndimage.maximum_filter(paper - close, widest // 2) > MARKER * darkest
    return np.where(marker, paper, close)


def contrast_with(paper: Array, grey: Array, dark: bool, faintest: float) -> tuple[Array, float]:
    """Each pixel's contrast, and the floor up to which noise alone would reach."""
    # A shadow dims dark ink with the paper.
    contrast = (paper - grey) / (np.sqrt(np.maximum(paper, DIMMEST_PAPER)) if dark else 1)
    quiet, usual = np.percentile(contrast, [QUIET, USUAL])
    usual = min(usual, quiet + MOST_GRAIN)
    floor = float(np.clip(GRAIN_REACH * (usual - quiet), faintest, MOST_NOISE))
    return (contrast - usual).clip(0), floor
