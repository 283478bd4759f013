"""Read RTF, with its tables, powers and symbols, and without what is struck through, deleted or hidden."""

import codecs
import re
from dataclasses import dataclass, field, replace

from lxml import etree

from desktop_agent.documents.blocks import TICKED, UNTICKED, Block, Heading, Paragraph
from desktop_agent.documents.contents import DAMAGED, TOO_DEEP, DocumentContents, OnRead, UnreadableError
from desktop_agent.documents.formats import equations, grid, notation
from desktop_agent.documents.formats.package import Element

MOST_NESTING = 1000
_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?|\\'(?P<hex>[0-9a-fA-F]{2})|\\(?P<sign>.)"
    rb"|(?P<brace>[{}])|(?P<text>[^\\{}\r\n]+)",
    re.DOTALL,
)
_NOT_SHOWN = {"colortbl", "mmathPict", "info", "pict", "objdata", "nonshppict", "nonesttables", "xe", "tc"}
_SHOWN_ANYWAY = {"shpinst", "shptxt", "fldinst", "formfield", "ffl", "footnote", "moMath", "moMathPara"}
"""Groups that may be marked as safe to skip, but hold something that the page shows."""
_SIGNS = {"line": "\n", "tab": "\t", "emdash": "—", "endash": "–", "bullet": "•", "lquote": "‘", "rquote": "’"}
_SIGNS |= {"ldblquote": "“", "rdblquote": "”", "emspace": " ", "enspace": " ", "nestcell": " | ", "nestrow": "\n"}
_SIGNS |= {"~": " ", "_": "-"}
_HIDING = {"strike", "striked", "deleted", "v"}
_SHIFTS = {"super": 1, "sub": -1, "nosupersub": 0}
_CODE_PAGES = {77: "mac_roman", 128: "cp932", 129: "cp949", 134: "cp936", 136: "cp950", 161: "cp1253", 162: "cp1254"}
_CODE_PAGES |= {163: "cp1258", 177: "cp1255", 178: "cp1256", 186: "cp1257", 204: "cp1251", 222: "cp874", 238: "cp1250"}
_CODE_PAGES |= {2: "latin-1"}
_FIELD_DEFAULT = 25
"""A form field's result when the user has left it as it was."""


@dataclass(frozen=True)
class _Group:
    """What holds until the closing brace."""

    role: str = "text"
    font: int = 0
    shift: int = 0
    hidden_by: frozenset[str] = frozenset()
    style: int = 0
    equation: Element = None
    """The part of an equation that is being written. RTF spells Office's markup with an "m" before each name."""
    stand_ins: int = 1
    """How many characters follow each Unicode one, for programs that lack it."""


@dataclass
class _Font:
    name: str = ""
    encoding: str = ""


@dataclass
class _Row:
    edges: list[int] = field(default_factory=list)
    merged: dict[int, str] = field(default_factory=dict)
    cells: list[list[Block]] = field(default_factory=list)


def read(data: bytes, on_read: OnRead) -> DocumentContents:
    return DocumentContents(_Reader().blocks(data, on_read))


class _Reader:
    def __init__(self) -> None:
        self._groups = [_Group()]
        self._fonts: dict[int, _Font] = {}
        self._heading_levels: dict[int, int] = {}
        self._encoding, self._usual_font = "cp1252", 0
        self._bytes, self._to_skip = bytearray(), 0
        self._line: list[str] = []
        self._level, self._in_table = 0, False
        self._blocks: list[Block] = []
        self._cell: list[Block] = []
        self._row, self._rows = _Row(), list[_Row]()
        self._field: dict[str, int] = {}
        self._choices: list[str] = []

    def blocks(self, data: bytes, on_read: OnRead) -> list[Block]:
        at, is_optional = 0, False
        while token := _TOKEN.search(data, at):
            at, sign = token.end(), (token["sign"] or b"").decode("latin-1")
            if written := token["text"] or (token["hex"] and bytes([int(token["hex"], 16)])):
                self._take(written)
                continue
            if sign and sign in "\\{}":
                self._take(token["sign"])
                continue
            self._flush()
            word = token["word"].decode() if token["word"] else "par" if sign in ("\n", "\r") else sign
            if token["brace"] == b"{":
                self._groups.append(self._groups[-1])
                if len(self._groups) > MOST_NESTING:
                    raise UnreadableError(TOO_DEEP)
            elif token["brace"]:
                self._close()
                if len(self._groups) == 1:
                    self._in_table = False
                    self._end_paragraph()
                    return self._blocks
            elif word == "bin":
                at += max(0, int(token["number"] or 0))
            elif is_optional and word not in _SHOWN_ANYWAY:
                self._set(role="skipped")
            elif self._groups[-1].role != "skipped":
                self._obey(word, int(token["number"] or 1))
                if word in ("par", "row"):
                    on_read(at / len(data))
            is_optional = word == "*"
        raise UnreadableError(DAMAGED)

    def _set(self, **changes: object) -> None:
        self._groups[-1] = replace(self._groups[-1], **changes)  # type: ignore[arg-type]

    def _take(self, written: bytes) -> None:
        self._bytes += written[self._to_skip :]
        self._to_skip = max(0, self._to_skip - len(written))

    def _flush(self) -> None:
        """Bytes are decoded together, since a character may take several."""
        self._to_skip = 0
        if self._bytes:
            font = self._fonts.get(self._groups[-1].font, _Font())
            self._write(self._bytes.decode(font.encoding or self._encoding, "replace"))
            self._bytes.clear()

    def _write(self, text: str) -> None:
        group = self._groups[-1]
        font = self._fonts.setdefault(group.font, _Font())
        if group.role == "fonttbl":
            font.name += text.strip("; ")
        elif group.role == "stylesheet":
            if heading := re.match(r"\s*heading (\d)", text, re.IGNORECASE):
                self._heading_levels[group.style] = int(heading[1])
        elif group.role == "moMath":
            group.equation.set("val", text)
            etree.SubElement(group.equation, "t").text = text
        elif group.role == "ffl":
            self._choices.append(text)
        elif group.role in ("text", "footnote") and not group.hidden_by:
            text = notation.in_font(text, font.name)
            self._line.append(
                notation.raised(text) if group.shift > 0 else notation.lowered(text) if group.shift else text
            )

    def _close(self) -> None:
        group = self._groups.pop()
        if (closed := group.role) == self._groups[-1].role:
            return
        if closed == "footnote":
            self._line.append("]")
        elif closed == "moMath":
            self._write(equations.of_office(group.equation.getroottree().getroot()))
        elif closed == "formfield":
            result = self._field.get("ffres", _FIELD_DEFAULT)
            result = self._field.get("ffdefres", 0) if result == _FIELD_DEFAULT else result
            is_box = self._field.get("fftype") == 1
            self._line += [f"{TICKED if result else UNTICKED} "] if is_box else self._choices[result : result + 1]
            self._field, self._choices = {}, []

    def _obey(self, word: str, number: int) -> None:
        group = self._groups[-1]
        match word:
            case "fonttbl" | "stylesheet" | "formfield" | "ffl" | "fldinst" | "sp":
                self._set(role=word)
            case "footnote":
                self._line.append(" [")
                self._set(role=word, shift=0)
            case "moMath":
                self._set(role=word, equation=etree.Element("oMath"))
            case "s" if group.role == "stylesheet":
                self._set(style=number)
            case "ansicpg":
                self._encoding = codecs.lookup({10000: "mac_roman", 0: "cp1252"}.get(number, f"cp{number}")).name
            case "deff":
                self._usual_font = number
                self._set(font=number)
            case "f":
                self._set(font=number)
            case "fcharset":
                self._fonts.setdefault(group.font, _Font()).encoding = _CODE_PAGES.get(number, "")
            case "uc":
                self._set(stand_ins=number)
            case "u":
                self._write(chr(number % 0x10000))
                self._to_skip = group.stand_ins
            case "plain":
                self._set(font=self._usual_font, shift=0, hidden_by=frozenset())
            case "fftype" | "ffres" | "ffdefres":
                self._field[word] = number
            case _ if word in _NOT_SHOWN:
                self._set(role="skipped")
            case _ if word in _SIGNS:
                self._write(_SIGNS[word])
            case _ if word in _HIDING:
                self._set(hidden_by=group.hidden_by | {word} if number else group.hidden_by - {word})
            case _ if word in _SHIFTS:
                self._set(shift=_SHIFTS[word] if number else 0)
            case _ if group.role == "moMath" and word.startswith("m"):
                self._set(equation=etree.SubElement(group.equation, word[1:]))
            case _ if group.role == "text":
                self._lay_out(word, number)

    def _lay_out(self, word: str, number: int) -> None:
        match word:
            case "par" | "page" | "sect":
                self._end_paragraph()
            case "pard":
                self._level, self._in_table = 0, False
            case "s":
                self._level = self._heading_levels.get(number, 0)
            case "outlinelevel":
                self._level = (number + 1) % 10
            case "intbl":
                self._in_table = True
            case "trowd":
                self._row.edges, self._row.merged = [], {}
            case "clvmrg" | "clmrg":
                self._row.merged[len(self._row.edges)] = word
            case "cellx":
                self._row.edges.append(number)
            case "cell":
                self._in_table = True
                self._end_paragraph()
                self._row.cells.append(self._cell)
                self._cell = []
            case "row":
                self._rows.append(self._row)
                self._row = _Row(list(self._row.edges), dict(self._row.merged))

    def _end_paragraph(self) -> None:
        # A character outside the basic plane is written as two halves.
        text = "".join(self._line).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        text, self._line = re.sub("[ \t]+", " ", re.sub("^\t?[•·]\t", "- ", text)).strip(), []
        if self._rows and not self._in_table:
            self._blocks += grid.of_boxes(_boxes(self._rows))
            self._rows = []
        if text:
            block = Heading(text, self._level) if self._level else Paragraph(text)
            (self._cell if self._in_table else self._blocks).append(block)


def _boxes(rows: list[_Row]) -> list[list[grid.Box]]:
    """A cell spans columns by reaching further to the right than those of the fullest row."""
    columns = max((row.edges for row in rows), key=len)
    table = []
    for row in rows:
        boxes: list[grid.Box] = []
        for at, blocks in enumerate(row.cells):
            is_short = at < len(row.edges) < len(columns)
            left = row.edges[at - 1] if is_short and at else -(2**31)
            width = max(1, sum(left < edge <= row.edges[at] for edge in columns)) if is_short else 1
            if row.merged.get(at) == "clmrg" and boxes:
                boxes[-1] = replace(boxes[-1], columns=boxes[-1].columns + width)
            else:
                boxes.append(grid.Box(blocks, width, continues=row.merged.get(at) == "clvmrg"))
        table.append(boxes)
    return table
