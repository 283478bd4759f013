"""Open the ZIP of XML files that an Office, OpenDocument or EPUB file is, within limits.

Elements and attributes are matched without their namespaces, which differ in Office's "strict" formats.
"""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from lxml import etree

from desktop_agent.documents.contents import DAMAGED, LOCKED, TOO_DEEP, UnreadableError

MOST_UNPACKED = 128 * 2**20
_MOST_GROWTH = 200
_ALWAYS_ALLOWED = 4 * 2**20
_PARSER = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)

Element = Any


class Package:
    def __init__(self, data: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        self.parts = {part.filename: part for part in self._archive.infolist()}
        self._room = min(MOST_UNPACKED, _ALWAYS_ALLOWED + _MOST_GROWTH * len(data))

    def read(self, path: str) -> bytes:
        part = self.parts[path]
        if part.flag_bits & 1:
            raise UnreadableError(LOCKED)
        # These formats use no other methods, and zipfile unpacks the others without limit.
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise UnreadableError(DAMAGED)
        self._room -= part.file_size
        if self._room < 0:
            raise UnreadableError(
                f"is too large to read: it unpacks to over {MOST_UNPACKED >> 20} MB of text,"
                f" or to {_MOST_GROWTH} times its size. Split it into smaller files."
            )
        with self._archive.open(part) as file:
            return file.read(part.file_size)

    def xml(self, path: str) -> Element:
        """The root of a part, which is empty if there is no such part."""
        try:
            return etree.fromstring(self.read(path), _PARSER) if path in self.parts else etree.Element("absent")
        except etree.XMLSyntaxError as error:
            raise UnreadableError(TOO_DEEP if "Excessive depth" in str(error) else DAMAGED) from None

    def related(self, path: str) -> dict[str, str]:
        """The parts to which a part of an Office file refers, by their ids."""
        folder, file = posixpath.split(path)
        links = self.xml(posixpath.join(folder, "_rels", f"{file}.rels"))
        return {link.get("Id"): beside(path, link.get("Target", "")) for link in links}


def beside(path: str, link: str) -> str:
    """The part that a link in another part leads to."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(link))).lstrip("/")


def name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element, wanted: str = "val") -> str:
    return next((str(value) for key, value in element.items() if key.rpartition("}")[2] == wanted), "")


def child(element: Element, path: str) -> Element:
    """None if there is none."""
    return element.find("{*}" + path.replace("/", "/{*}"))


def setting(element: Element, path: str) -> str | None:
    """The value of a property, "" if it has none, or None if it is absent."""
    return None if (found := child(element, path)) is None else attribute(found)


def is_on(value: str | None) -> bool:
    return value not in (None, "0", "false", "off")


def within(element: Element, *wanted: str) -> Iterator[Element]:
    """The nearest descendants with one of those names, through any wrappers."""
    for inner in element:
        yield from [inner] if name(inner) in wanted else within(inner, *wanted)
