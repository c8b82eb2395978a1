import numpy as np
import pytest

import mlcore


@pytest.fixture(scope="session")
def reader():
    return mlcore.pretrained("reader")


@pytest.fixture(scope="session")
def drawn():
    """Three digits on a canvas of 300, none of which is a skeleton."""
    turn = np.linspace(0, 1.5 * np.pi, 30)
    bowl = np.c_[140 + 50 * np.sin(turn), 105 - 45 * np.cos(turn)]
    return {
        3: [np.vstack([[105, 68], bowl[:20], bowl[:26] + np.array([0, 90])])],
        4: [np.array([[130.0, 50], [85, 170], [215, 168]]), np.array([[175.0, 90], [172, 250]])],
        7: [np.array([[90.0, 60], [205, 62], [135, 245]])],
    }
