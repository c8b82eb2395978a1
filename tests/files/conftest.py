import numpy as np
import pytest

from mlcore import Dataset


@pytest.fixture(scope="session")
def mixed(iris):
    """Iris with gaps, a text column, and names that pages and spreadsheets could misread."""
    X = np.column_stack([iris.X[:, :2], np.arange(150) % 3, iris.X[:, 2:]])
    X[::7, 0] = X[::11, 2] = np.nan
    names = ("<b>x</b>", "$a$", "bed", "'\"", "größe")
    return Dataset(X, iris.y, ("=1+1", "![](x)", "猫"), names, {"bed": ("east", "north", "west")})
