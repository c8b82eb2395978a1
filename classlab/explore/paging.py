"""One page of a long list, and the buttons that lead to the others."""

from typing import NamedTuple

from markupsafe import Markup

from classlab.figures.templates import render


class Page(NamedTuple):
    """Of `total` things, the `size` among which is the one at place `at`."""

    total: int
    size: int
    at: int

    @property
    def places(self) -> range:
        start = max(0, min(self.at, self.total - 1)) // self.size * self.size
        return range(start, min(start + self.size, self.total))

    def buttons(self, pick: str, noun: str) -> Markup:
        """A click gives "`pick`=place". A list of one page has no buttons."""
        if self.total <= self.size:
            return Markup()
        start, last = self.places.start, self._replace(at=self.total).places.start
        back, on = max(start - self.size, 0), min(start + self.size, last)
        moves = [("«", "First", 0), ("‹", "Previous", back), ("›", "Next", on), ("»", "Last", last)]
        return render("explore/pager.html", page=self, moves=moves, pick=pick, noun=noun)
