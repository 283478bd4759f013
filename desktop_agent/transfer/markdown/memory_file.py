"""MEMORY.md: a space's current memories, as a page that people and coding agents can read and edit.

Each line ends in a tag that holds the memory's uid and a check on its text. The check tells a line that was edited in
the file from one whose memory has changed in the program since. Secrets are hidden, and the check is on the text as
it is shown, or a PIN could be worked out from it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime

from desktop_agent.language.secrets import MASK, mask
from desktop_agent.records import Memory
from desktop_agent.store import Store
from desktop_agent.store.transfer.identities import Identities
from desktop_agent.text import MOST_MEMORY, storable
from desktop_agent.transfer.chats.memory_lists import BULLET
from desktop_agent.transfer.import_run import digest
from desktop_agent.transfer.markdown import conversation_file
from desktop_agent.transfer.saving import SEAL

NAME = "MEMORY.md"

_SIGN = "<!-- Desktop Agent memory file."
_PREFACE = f"""{_SIGN} Import it to apply your changes: edit a line to correct it, add a line to add a
memory, and ~~strike a line through~~ to mark it as no longer true. Deleting a line changes nothing. Keep the tags. -->

What the user has said, with the date on which it was last said. "I" and "my" mean the user.
"""
_KINDS = {
    "Profile": "fact",
    "Preferences": "preference",
    "Projects": "fact",
    "Decisions": "decision",
    "Lessons": "lesson",
}
_PROJECT = re.compile(
    r"\b(?:projects?|work(?:ing)? on|(?:am|are|['’]m|['’]re) (?:building|writing|developing|making|planning|renovating)"
    r"|repo(?:sitory)?|codebase|deadline|thesis|(?:my|our) (?:app|novel|book|startup|website))\b",
    re.IGNORECASE,
)
_TAG = re.compile(r"(?<!\\)<!-- ?([0-9a-f]{16,32}):([0-9a-f]{6}) ?-->")
_COMMENT = re.compile(r"(?<!\\)<!--(?:(?!<!--).){0,2000}?-->", re.DOTALL)
_DAY = re.compile(r"(\d{4}-\d\d-\d\d):\s+")
_WITHIN_TEXT = re.compile(r"\s+[•–]")
"""Markdown has no escape for these bullets, so a memory's own are written as they are."""
_ESCAPED_MASK = re.compile(re.escape(conversation_file.escaped(MASK)) + "(?![(:])")
"""It needs its escapes only where it would be read as a link."""
_FRAME = re.compile(r"# Memory: .*|Exported on [\d-]+\.|<!-- desktop-agent-\w+ -->")
_STRUCK = re.compile(r"(?<!\\)~~")


@dataclass(frozen=True)
class MemoryFileEntry:
    line: int
    text: str
    kind: str | None
    """By the heading that it stands under."""
    day: date | None = None
    uid: str = ""
    check: str = ""
    struck: bool = False


def is_memory_file(head: str) -> bool:
    """Its sign or a tagged line, at the start of a line and outside any example."""
    page = head.partition("```")[0]
    return any(line.startswith(_SIGN) or (BULLET.match(line) and _TAG.search(line)) for line in page.splitlines())


def title_of(space: str) -> str:
    return f"# Memory: {conversation_file.escaped(space)}"


def check_of(text: str) -> str:
    return digest(" ".join(text.split()))[:3].hex()


def write(store: Store, space_id: int, space: str, now: datetime) -> Iterator[str]:
    memories = store.memories.in_space(space_id, ["current"])
    uids = Identities(store.db).uids(memory.id for memory in memories)
    sections: dict[str | None, list[Memory]] = {}
    for memory in sorted(memories, key=lambda memory: (not memory.pinned, memory.said_at)):
        sections.setdefault(_heading(memory), []).append(memory)
    yield f"{title_of(space)}\n\n{_PREFACE}Exported on {now.date()}.\n<!-- {SEAL} -->\n"
    for heading in _KINDS:
        yield f"\n## {heading}\n" + "\n" * (heading in sections)
        for memory in sections.get(heading, ()):
            shown = mask(memory.text)
            text = _ESCAPED_MASK.sub(MASK, "\n  ".join(conversation_file.escaped_lines(shown)))
            yield f"- {memory.said_at.date()}: {text} <!-- {uids[memory.id]}:{check_of(shown)} -->\n"


def _heading(memory: Memory) -> str | None:
    """Notes lapse and episodes retell conversations, so neither is here."""
    if memory.kind == "fact" and (memory.attribute == "plan" or _PROJECT.search(memory.text)):
        return "Projects"
    return next((heading for heading, kind in _KINDS.items() if kind == memory.kind), None)


def has_additions(text: str) -> bool:
    """Whether it has anything but its list items and what every export has, such as a heading or comment of its own."""
    usual = {"", *_PREFACE.splitlines(), *(f"## {heading}" for heading in _KINDS)}
    lines = (line.rstrip() for line in text.splitlines())
    others = (line for line in lines if line not in usual and not _FRAME.fullmatch(line))
    return any(_COMMENT.search(_TAG.sub("", line)) or not (BULLET.match(line) or line[0].isspace()) for line in others)


def read(text: str) -> tuple[list[MemoryFileEntry], list[int]]:
    """Its list items, and the numbers of any other lines of text under its headings."""
    text = _COMMENT.sub(lambda found: found[0] if _TAG.fullmatch(found[0]) else "\n" * found[0].count("\n"), text)
    entries: list[MemoryFileEntry] = []
    strays, kind, headed, open_item = [], None, False, False
    for number, line in enumerate(re.split(r"\r\n|\r|\n", storable(text)), start=1):
        if heading := re.match(r"(#{1,6})\s+(.*)", line):
            headed, open_item = headed or heading[1] != "#", False
            kind = _KINDS.get(heading[2].strip(" #:").capitalize(), kind if len(heading[1]) > 2 else None)
        elif (bullet := BULLET.match(line)) and not (open_item and _WITHIN_TEXT.match(line)):
            entries.append(MemoryFileEntry(number, line[bullet.end() :], kind))
            open_item = True
        elif open_item and line.strip() and (line[0].isspace() or not _TAG.search(entries[-1].text)):
            entries[-1] = replace(entries[-1], text=f"{entries[-1].text}\n{line.strip()}")
            # Escapes at most double a text, so by now it is too long to be a memory.
            open_item = len(entries[-1].text) < 3 * MOST_MEMORY
        elif re.search(r"\w", line) and headed:
            strays.append(number)
        else:
            open_item = False
    return [_parsed(entry) for entry in entries], strays


def _parsed(entry: MemoryFileEntry) -> MemoryFileEntry:
    uid, check = tag.groups() if (tag := _TAG.search(entry.text)) else ("", "")
    text = re.sub(f" ?{_TAG.pattern}", "", entry.text).strip()
    # Striking out some words is an edit. Striking out all of them, with or without the date, retires the memory.
    pieces = _STRUCK.split(text) if len(_STRUCK.findall(text)) % 2 == 0 else [text]
    struck = len(pieces) > 1 and not _DAY.sub("", "".join(pieces[::2]) + " ", count=1).strip()
    text = "".join(pieces if struck else pieces[::2]).strip()
    text = re.sub(" {2,}", " ", text) if len(pieces) > 1 else text
    day = None
    if dated := _DAY.match(f"{text} "):
        try:
            day, text = date.fromisoformat(dated[1]), text[dated.end() :]
        except ValueError:
            day = None
    return replace(entry, text=conversation_file.unescaped(text).strip(), day=day, uid=uid, check=check, struck=struck)
