"""Read text and Markdown, in whichever common encoding they were saved."""

import codecs
import contextlib
import re
from collections.abc import Iterator

import chardet
from markdown_it import MarkdownIt
from markdown_it.token import Token

from desktop_agent.documents.blocks import Block, Heading, Paragraph, Table
from desktop_agent.documents.contents import DocumentContents, UnreadableError, check_length

_HEAD_START = 0.02
"""An accent or two fits any alphabet about as well, and then the commonest encoding is the likeliest."""
_MEANT = {"iso8859-1": "cp1252", "gb2312": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949"}
"""Programs name these encodings when they use Windows' larger ones."""
_COLOUR = re.compile(rb"\x1b\[[0-9;]*m")
"""A terminal's codes, which would make a log pass for something other than text."""
_BETWEEN = re.compile(r"[\s|\\]+")
_LINE_BREAK = re.compile(r"<br ?/?>")
_STRUCK = re.compile(r"(`[^`\n]*`)|(?<![~\\])~~(?=[^\s~])[^~\n]+(?<=\S)~~(?!~)")
# Plain text draws lines under totals, and indents, without meaning a heading or code.
_MARKDOWN = MarkdownIt("zero").enable(["heading", "fence", "table"]).disable("inline")


def decoded(data: bytes, declared: str | None = None) -> str:
    """What a page or a mail declares is out of date once it has been saved again as UTF-8."""
    for stated in [*["utf-8-sig"] * (not data.isascii()), declared] if declared else []:
        with contextlib.suppress(LookupError, UnicodeDecodeError):
            name = codecs.lookup(stated).name
            return data.decode(_MEANT.get(name, name))
    data = _COLOUR.sub(b"", data)
    if _is_damaged_utf8(data):
        return data.decode("utf-8-sig", "replace")
    guesses = chardet.detect_all(
        data,
        ignore_threshold=True,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(data),
        prefer_superset=True,
        no_match_encoding=None,
    )
    best = max(guesses, key=lambda guess: guess["confidence"] + _HEAD_START * (guess["encoding"] == "Windows-1252"))
    if not (encoding := best["encoding"]):
        raise UnreadableError("is not text, or is in an unusual encoding. If it is text, save it again as UTF-8.")
    return data.decode(encoding, "replace").removeprefix("\ufeff")


def _is_damaged_utf8(data: bytes) -> bool:
    """In any other encoding, few of the bytes beyond ASCII happen to make a character of UTF-8."""
    sound = data.decode("utf-8", "ignore")
    spoiled = len(data.decode("utf-8", "replace")) - len(sound)
    beyond_ascii = len(sound) - len(sound.encode("ascii", "ignore"))
    return bool(spoiled) and b"\0" not in data[:100] and (spoiled <= beyond_ascii or data.startswith(codecs.BOM_UTF8))


def read(text: str) -> DocumentContents:
    check_length(len(text))
    return DocumentContents(list(_blocks(re.sub(r"\r\n?", "\n", text.replace("\0", "")))))


def _blocks(text: str) -> Iterator[Block]:
    """Headings and tables are picked out. The rest stays as it was typed, but for what is struck through."""
    lines, done = text.split("\n"), 0
    tokens = iter(_MARKDOWN.parse(text))
    for token in tokens:
        if token.type not in ("heading_open", "table_open", "fence") or not token.map:
            continue
        start, end = token.map
        block: Block | None = None
        if token.type == "fence":
            block = Paragraph("\n".join(lines[start:end]))
        elif token.type == "table_open":
            # Markdown would make a row of a sentence that follows with no gap.
            end = next((at for at in range(start, end) if "|" not in lines[at]), end)
            block = _table(tokens, [lines[start], *lines[start + 2 : end]])
        elif not lines[start].startswith(("    ", "\t")):
            block = Heading(_unstruck(next(tokens).content), len(token.markup))
        if block and end > start:
            yield Paragraph(_unstruck("\n".join(lines[done:start])))
            yield block
            done = end
    yield Paragraph(_unstruck("\n".join(lines[done:])))


def _table(tokens: Iterator[Token], lines: list[str]) -> Table | None:
    """None if a row has more cells than there are columns, since Markdown drops those."""
    rows: list[list[str]] = []
    while (token := next(tokens)).type != "table_close":
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline":
            rows[-1].append(token.content)
    rows = rows[: len(lines)]
    if any(_BETWEEN.sub("", line) != _BETWEEN.sub("", "".join(row)) for line, row in zip(lines, rows, strict=True)):
        return None
    return Table(
        [[_LINE_BREAK.sub(" ", _unstruck(cell).replace("**", "")) for cell in row] for row in rows], header_rows=1
    )


def _unstruck(text: str) -> str:
    return _STRUCK.sub(lambda found: found[1] or "", text)
