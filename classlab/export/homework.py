"""The files that a student downloads for each exercise."""

from collections.abc import Callable
from typing import NamedTuple

from classlab import catalog
from classlab.exercise import materials
from classlab.export import to_mat


class Handout(NamedTuple):
    """A file, which is only made when it is asked for."""

    name: str
    summary: str
    content: Callable[[], bytes]


def files(number: int) -> list[Handout]:
    starter = [
        Handout(
            f"my_ex{number}.py",
            "The starter, with the functions to fill in.",
            lambda: materials.starter(number).encode(),
        ),
        Handout(
            f"my_ex{number}.ipynb",
            "The same starter as a notebook. You need only one of the two.",
            lambda: materials.notebook(number).encode(),
        ),
        Handout(
            f"ex{number}data1.mat",
            "The 5,000 digits as X and y, with the digit 0 labelled 10.",
            lambda: materials.data_file(catalog.built_in("digits")),
        ),
    ]
    weights = Handout(
        "ex3weights.mat",
        "Our 400-25-10 network as Theta1 and Theta2, with the digit 0 last.",
        lambda: to_mat(catalog.pretrained("network")),
    )
    return [*starter, weights] if weights.name in materials.starter(number) else starter
