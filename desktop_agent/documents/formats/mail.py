"""Read an email (EML) with its attachments. A web page that is saved as one file (MHTML) has the same form."""

import email
import email.policy
import io
from collections.abc import Callable, Iterator
from dataclasses import replace
from email.headerregistry import HeaderRegistry, UnstructuredHeader
from email.message import EmailMessage
from pathlib import PurePath

from PIL import Image

from desktop_agent.documents.blocks import Block, Heading, Paragraph, Place
from desktop_agent.documents.contents import DocumentContents, OnRead, UnreadableError, check_count, one_line
from desktop_agent.documents.formats import invitation, plain_text, web_page
from desktop_agent.language.dates import spelled

MOST_ATTACHMENTS = 100
MOST_NESTING = 10
_LARGEST_ORNAMENT = 50_000
"""In bytes. A small picture in the body is a logo or a button, unless it has the pixels of a screenshot."""
_MOST_ORNAMENT_PIXELS = 150_000
_PEOPLE = ("From", "To", "Cc")
# Addresses are read as plain text, because the parser of addresses fails on a malformed one.
_HEADERS = HeaderRegistry()
for _header in _PEOPLE:
    _HEADERS.map_to_type(_header, UnstructuredHeader)  # type: ignore[arg-type]
_POLICY = email.policy.default.clone(header_factory=_HEADERS)

ReadFile = Callable[[bytes, str, OnRead, int], DocumentContents]
"""Takes a file's bytes, its suffix, and how many messages it lies inside."""


def read(data: bytes, on_read: OnRead, read_file: ReadFile, depth: int) -> DocumentContents:
    return _message(email.message_from_bytes(data, policy=_POLICY), on_read, read_file, depth)


def _message(message: EmailMessage, on_read: OnRead, read_file: ReadFile, depth: int) -> DocumentContents:
    if depth > MOST_NESTING:
        raise UnreadableError(f"lies inside more than {MOST_NESTING} other messages.")
    if message.get_content_subtype() in ("encrypted", "pkcs7-mime", "x-pkcs7-mime"):
        raise UnreadableError("is encrypted or sealed. Open it in your mail program, print it as a PDF, and add that.")
    blocks, notes, attachments = list(_headers(message)), [], []
    for part in _parts(message):
        is_text = part.get_content_type() in ("text/plain", "text/html") or part.get_content_maintype() == "multipart"
        if is_text and not (part.get_filename() or part.is_attachment()):
            blocks += _body(part)
        elif part.get_content_type() == "text/calendar":
            # An invitation often comes twice, in the body and as a file.
            blocks += [one for one in invitation.blocks(_decoded(part)) if one not in blocks]
        elif not _is_ornament(part):
            attachments.append(part)
    check_count(len(attachments), MOST_ATTACHMENTS, "attachments")
    for done, part in enumerate(attachments):

        def on_part(share: float, done: int = done) -> None:
            on_read((done + share) / len(attachments))

        name = one_line(part.get_filename() or "") or str(done + 1)
        try:
            if part.get_content_type() == "message/rfc822":
                found = _message(part.get_content(), on_part, read_file, depth + 1)
            else:
                found = read_file(_bytes(part), PurePath(name).suffix, on_part, depth + 1)
        except UnreadableError as error:
            notes.append(f"the attachment {name} {error}")
            found = DocumentContents([])
        blocks.append(Paragraph(f"Attachment: {name}"))
        for block in found.blocks:
            inside = ", ".join(filter(None, [f"attachment {name}", block.place.part]))
            blocks.append(replace(block, place=Place(block.place.page, inside)))
        notes += [f"in the attachment {name}, {note}" for note in found.notes]
    return DocumentContents(blocks, notes=notes)


def _headers(message: EmailMessage) -> Iterator[Block]:
    if subject := message["Subject"]:
        yield Heading(str(subject))
        yield Paragraph(f"Subject: {subject}")
    yield from (Paragraph(f"{header}: {message[header]}") for header in _PEOPLE if message[header])
    if sent := getattr(message["Date"], "datetime", None):
        yield Paragraph(f"Sent: {spelled(sent)}, {sent:%H:%M}")


def _parts(message: EmailMessage) -> Iterator[EmailMessage]:
    """Of alternatives, only the last with any text, which is the fullest. A part with no boundary is given whole."""
    if message.get_content_maintype() != "multipart" or not message.is_multipart():
        yield message
        return
    parts = [part for part in message.iter_parts() if isinstance(part, EmailMessage)]
    if message.get_content_subtype() == "alternative":
        bodies = [part for part in parts if part.is_multipart() or part.get_content_subtype() in ("plain", "html")]
        invitations = [part for part in parts if part.get_content_subtype() == "calendar"]
        parts = [part for part in bodies if part.is_multipart() or _body(part)][-1:] + invitations
    for part in parts:
        yield from _parts(part)


def _is_ornament(part: EmailMessage) -> bool:
    if part.get_content_subtype().endswith(("-signature", "css")):
        return True
    if part.is_attachment() or part.get_content_maintype() not in ("image", "font"):
        return False
    # A saved web page holds each of its pictures, often hundreds, under its address.
    if "://" in str(part["Content-Location"]):
        return True
    if not (part["Content-ID"] or part["Content-Location"]) or len(data := _bytes(part)) > _LARGEST_ORNAMENT:
        return False
    try:
        with Image.open(io.BytesIO(data), formats=("PNG", "JPEG")) as picture:
            return picture.width * picture.height <= _MOST_ORNAMENT_PIXELS
    except (OSError, ValueError, Image.DecompressionBombError):
        return True


def _bytes(part: EmailMessage) -> bytes:
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def _decoded(part: EmailMessage) -> str:
    return plain_text.decoded(_bytes(part), part.get_content_charset("ascii"))


def _body(part: EmailMessage) -> list[Block]:
    text = _decoded(part)
    if part.get_content_subtype() == "html":
        return web_page.blocks(text)
    if str(part.get_param("format")).lower() == "flowed":
        text = text.replace("\r\n", "\n").replace(" \n", "" if str(part.get_param("delsp")).lower() == "yes" else " ")
    return plain_text.read(text).blocks if text.strip() else []
