"""What one browser has of the page, so that a reply need hold only what has changed."""

from collections.abc import Callable

from classlab.make.thumbnails import Thumbnails


class Screen:
    """The page's slots, and the small pictures in them."""

    def __init__(self) -> None:
        self.thumbnails = Thumbnails()
        self._sent: dict[str, str] = {}
        self._slots: dict[str, str] = {}
        self._sources: dict[str, tuple[object, ...]] = {}

    @property
    def is_blank(self) -> bool:
        return not self._sent

    def show(self, slot: str, html: str) -> None:
        self._slots[slot] = str(html)

    def redraw(self, slot: str, draw: Callable[[], str], *sources: object) -> None:
        """Draw a slow slot, but only if what it is made from has changed."""
        if self._sources.get(slot) != sources:
            self.show(slot, draw())
            self._sources[slot] = sources

    def take_changes(self) -> dict[str, str]:
        changes = {slot: html for slot, html in self._slots.items() if html != self._sent.get(slot)}
        self._sent |= changes
        return changes
