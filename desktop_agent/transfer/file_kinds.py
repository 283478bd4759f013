"""Tell what a file is by its content. Its name decides only where the content could be either of two things."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from pathlib import Path, PurePath

from desktop_agent.documents.reading import PICTURES, SUFFIXES, TEXTS
from desktop_agent.transfer import products, sources
from desktop_agent.transfer.chats import memory_lists
from desktop_agent.transfer.full_export import reading
from desktop_agent.transfer.markdown import memory_file
from desktop_agent.transfer.sources import SourceFile

_JSON = re.compile(r'\{\s*(?:"|\}|\Z)|\[\s*(?:\{\s*["}]|\]\s*\Z|\Z)')
_TRANSCRIPT_KEY = re.compile(r'(?<!\\)"\s*conversation\s*"\s*:', re.IGNORECASE)
_EXPORT_NAME = re.compile(r"(?:^|/)(?:(?:conversations(?:-\d+)?|memories)\.json|memories/[^/]+\.json)$", re.IGNORECASE)
_DOCUMENT_PARTS = ("[Content_Types].xml", "word/document.xml", "mimetype")
_EXPORTS_OWN_FILES = ("chat.html", "user.json", "users.json")


class Kind(Enum):
    ARCHIVE = auto()
    """A ZIP or a folder."""
    CHATS = auto()
    TRANSCRIPT = auto()
    EVERYTHING = auto()
    MEMORY_FILE = auto()
    MEMORY_LIST = auto()
    CALENDAR = auto()
    DOCUMENT = auto()


def of(path: Path) -> Kind:
    if path.is_dir():
        with sources.members(path) as members:
            return Kind.ARCHIVE if _is_unpacked_export(members) else Kind.DOCUMENT
    source = sources.of_file(path)
    if path.suffix.lower() in {*SUFFIXES, ".pages", ".numbers"} - set(TEXTS):
        return Kind.DOCUMENT
    if not sources.is_zip(source):
        return _of_text(source)
    with sources.members(path) as members:
        return Kind.DOCUMENT if any(one.name in _DOCUMENT_PARTS for one in members) else Kind.ARCHIVE


def _of_text(source: SourceFile) -> Kind:
    head, suffix = source.head(), PurePath(source.name).suffix.lower()
    if head.startswith("%PDF"):
        return Kind.DOCUMENT
    if head.upper().startswith("BEGIN:VCALENDAR") or suffix == ".ics":
        return Kind.CALENDAR
    if reading.is_dump(head):
        return Kind.EVERYTHING
    if _JSON.match(head) or suffix in (".json", ".jsonl", ".ndjson", ".zip", ".dat"):
        return _of_json(head, suffix)
    if memory_file.is_memory_file(head):
        return Kind.MEMORY_FILE
    listed = memory_lists.is_named_as_list(source.name) or memory_lists.is_dated_list(head)
    return Kind.MEMORY_LIST if listed and suffix in ("", ".txt", ".md") else Kind.DOCUMENT


def _of_json(head: str, suffix: str) -> Kind:
    line, chat = _TRANSCRIPT_KEY.search(head), products.TELLING_KEY.search(head)
    if head.startswith("[") and (chat or not line or _JSON.match(head)):
        return Kind.CHATS
    if line and chat:
        return Kind.TRANSCRIPT if line.start() < chat.start() or '"role"' in head[: chat.start()] else Kind.CHATS
    return Kind.TRANSCRIPT if line or (suffix in (".jsonl", ".ndjson") and not chat) else Kind.CHATS


def exports_among(members: Sequence[SourceFile]) -> list[SourceFile]:
    """The files of a ZIP or folder that hold conversations or memories."""
    return [one for one in members if _is_export(one)]


def _is_export(member: SourceFile) -> bool:
    name = member.name.lower()
    if not name.endswith(".json") or name.endswith("shared_conversations.json"):
        return False
    return bool(
        _EXPORT_NAME.search(name) or products.TELLING_KEY.search(head := member.head()) or reading.is_dump(head)
    )


def _is_unpacked_export(members: Sequence[SourceFile]) -> bool:
    """A folder of documents may hold an export too, or any other JSON. An export holds no documents but its own."""
    names = {one.name for one in members}
    exports = [one for one in members if one.name.count("/") <= bool(_EXPORT_NAME.search(one.name)) and _is_export(one)]
    homes = [one.name[: one.name.rfind("/") + 1] for one in exports if _EXPORT_NAME.search(one.name)]
    whole = tuple(home for home in homes if any(home + own in names for own in _EXPORTS_OWN_FILES))
    # Pictures beside a file with an export's name are its uploads. Anywhere else they may be scans.
    suffixes = tuple(set(SUFFIXES) - set(PICTURES if homes else ()))
    documents = (name for name in names if name.lower().endswith(suffixes))
    return bool(exports) and all(name.startswith(whole) for name in documents)
