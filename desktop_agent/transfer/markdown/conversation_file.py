"""A conversation as Markdown. Whatever anyone wrote stays text: it cannot add HTML, load a picture, or spill over."""

import re
from collections.abc import Iterable, Iterator

from markdown_it import MarkdownIt

from desktop_agent.records import Conversation, Message
from desktop_agent.transfer.saving import SEAL

_INLINE = re.compile(r"[\\`*\[\]<~|]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")
_OPENS_BLOCK = re.compile(r"^(?:(?=[#>=+-])|\d+(?=[.)](?:\s|$)))")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_LINE_END = re.compile(r"\r\n|\r|\n")
_UNFINISHED = {
    "writing": "This reply was still being written.",
    "stopped": "This reply was stopped.",
    "cut_off": "This reply reached its length limit.",
    "interrupted": "This reply was interrupted.",
}
_LAST = "the end"


def escaped_lines(text: str) -> list[str]:
    """The lines that are not blank, each of which a Markdown reader shows as it was written."""
    lines = (_INLINE.sub(r"\\\g<0>", line.strip()) for line in _LINE_END.split(text))
    return [_OPENS_BLOCK.sub(r"\g<0>\\", line) for line in lines if line]


def escaped(text: str) -> str:
    """On one line."""
    return " ".join(escaped_lines(text))


def unescaped(text: str) -> str:
    return _ESCAPE.sub(r"\1", text)


def conversation(about: Conversation, messages: Iterable[Message]) -> Iterator[str]:
    # A link that nothing refers to is not shown, and is no HTML.
    yield f"# {escaped(about.title)}\n\n[//]: # ({SEAL})\n"
    reader = MarkdownIt()
    for message in messages:
        mine = message.role == "user"
        speaker = escaped(message.name or "") or ("You" if mine else "Assistant")
        yield f"\n## {speaker}" + ("" if message.undated else f" · {message.said_at:%Y-%m-%d %H:%M}") + "\n\n"
        yield (_as_typed(message.text) if mine else _as_reply(message.text, reader)) + "\n"
        if message.status in _UNFINISHED:
            yield f"\n*{_UNFINISHED[message.status]}*\n"


def _as_typed(text: str) -> str:
    lines = _LINE_END.split(text.strip("\r\n"))
    if any(escaped(line) != line.rstrip() for line in lines):
        return _fenced(text)
    # Two spaces keep a line break.
    return re.sub(r"(?<=\S)\n(?=\S)", "  \n", "\n".join(line.rstrip() for line in lines))


def _as_reply(text: str, reader: "MarkdownIt") -> str:
    """A reply is Markdown already. One with HTML, a picture or an open code block is shown as it was written."""
    tokens = reader.parse(f"{text}\n\n{_LAST}")
    kinds = {token.type for block in tokens for token in (block, *(block.children or ()))}
    closed = len(tokens) > 2 and tokens[-2].content == _LAST
    return text.strip("\r\n") if closed and not kinds & {"html_block", "html_inline", "image"} else _fenced(text)


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return "\n".join((f"{fence}text", text.strip("\r\n"), fence))
