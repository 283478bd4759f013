"""Read the words in the pictures that a document or a slide holds, such as a scan that was pasted in."""

import copy

from desktop_agent.documents import ocr
from desktop_agent.documents.blocks import Block
from desktop_agent.documents.contents import OnRead, UnreadableError
from desktop_agent.documents.formats.package import Element, Package, attribute, child

_LARGEST_LOGO = 5
"""In square inches."""
_OFFICE_INCH = 914_400


class Pictures:
    """One that is shown several times is read once."""

    def __init__(self, package: Package, on_read: OnRead) -> None:
        # Pictures have an allowance of their own, so that large ones cannot cost a file its text.
        self._package = copy.copy(package)
        self._on_read, self._share = on_read, 0.0
        self._seen: set[str] = set()
        self._unread = 0
        self._notes: list[str] = []

    def on_read(self, share: float) -> None:
        self._share = share
        self._on_read(share)

    def notes(self) -> list[str]:
        unread = [f"no words could be read in {self._unread:,} of its pictures."] if self._unread else []
        return [*unread, *(f"in a picture, {note}" for note in dict.fromkeys(self._notes))]

    def of_office(self, picture: Element, related: dict[str, str]) -> list[Block]:
        """One with no size of its own fills a placeholder."""
        size, file = child(picture, "spPr/xfrm/ext"), child(picture, "blipFill/blip")
        area = None if size is None else int(size.get("cx", 0)) * int(size.get("cy", 0)) / _OFFICE_INCH**2
        return [] if file is None else self.read(related.get(attribute(file, "embed"), ""), area)

    def read(self, path: str, square_inches: float | None) -> list[Block]:
        is_logo = square_inches is not None and square_inches <= _LARGEST_LOGO
        if is_logo or path in self._seen or path not in self._package.parts:
            return []
        # It is slow to import, and most files have no need of it.
        from desktop_agent.documents.formats import pictures

        self._seen.add(path)
        try:
            ocr.check_pages(len(self._seen))
            found = pictures.read(self._package.read(path), lambda _: self._on_read(self._share))
        except UnreadableError:
            self._unread += 1
            return []
        self._notes += found.notes
        return found.blocks
