"""Read an e-book (EPUB), in the order of its chapters."""

import re
from dataclasses import replace

from desktop_agent.documents.blocks import Block, Heading, Paragraph, Place
from desktop_agent.documents.contents import DocumentContents, OnRead, UnreadableError, one_line
from desktop_agent.documents.formats import web_page
from desktop_agent.documents.formats.package import Package, beside, within

CONTAINER = "META-INF/container.xml"
_LONGEST_TITLE = 60
_SELF_CLOSED = re.compile(r"<(title|script|style|textarea|iframe)\b([^<>]*)/>")
"""XHTML allows these. As HTML, each would swallow the rest of the chapter."""


def read(package: Package, on_read: OnRead) -> DocumentContents:
    listing = next(within(package.xml(CONTAINER), "rootfile")).get("full-path")
    book = package.xml(listing)
    paths = {item.get("id"): beside(listing, item.get("href")) for item in within(book, "item")}
    contents_pages = {item.get("id") for item in within(book, "item") if "nav" in item.get("properties", "").split()}
    order = [paths.get(one.get("idref")) for one in within(book, "itemref") if one.get("idref") not in contents_pages]
    # Fonts are often scrambled in a book that is free to read.
    scrambled = {
        beside("", one.get("URI")) for one in within(package.xml("META-INF/encryption.xml"), "CipherReference")
    }
    if not scrambled.isdisjoint(order):
        raise UnreadableError("is locked against copying (DRM), so only its seller's program can read it.")
    about = [one_line(one.text or "") for one in within(book, "title", "creator")]
    blocks: list[Block] = [Paragraph(", ".join(about))]
    place, missing = Place(), 0
    for done, path in enumerate(order):
        on_read(done / len(order))
        if path not in package.parts:
            missing += 1
            continue
        found = web_page.blocks(_SELF_CLOSED.sub(r"<\1\2></\1>", web_page.decoded(package.read(path))))
        # A long chapter goes on in a file that starts with no heading.
        if title := next((one_line(one.text) for one in found[:4] if isinstance(one, Heading)), ""):
            title = title if len(title) <= _LONGEST_TITLE else f"{title[:_LONGEST_TITLE]}…"
            place = Place(part=title if title.lower().startswith("chapter") else f"chapter {title}")
        blocks += [replace(block, place=place) for block in found]
    notes = [f"{missing} of its {len(order)} parts are missing from the file."] if missing else []
    return DocumentContents(blocks, notes=notes)
