"""Gather a page's letters into words. PDFium's own text is not used: it runs cells together, and levels powers."""

import ctypes
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import pypdfium2
from pypdfium2 import raw

from desktop_agent.documents.contents import UnreadableError
from desktop_agent.documents.formats import notation
from desktop_agent.documents.formats.pdf.geometry import upright, upright_box
from desktop_agent.documents.layout import direction
from desktop_agent.documents.layout.lines import Word

UNKNOWN = "\ufffd"
_MOST_LETTERS_A_PAGE = 200_000
_HYPHEN_AT_LINE_END = "\x02"
_VOWEL_MARK = re.compile("[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u065f\u0670]")
_SHAPED = re.compile("[\ufb1d-\ufdff\ufe70-\ufefc]")
_LIGATURE_IN_ORDER = re.compile("ل[اأإآ]|الله")


@dataclass(slots=True)
class _Letter:
    text: str
    left: float
    right: float
    base: float
    size: float
    angle: int
    after_space: bool


def words(page: pypdfium2.PdfPage) -> dict[int, list[Word]]:
    """By the angle at which they run, in degrees anticlockwise."""
    letters = list(_letters(page))
    marks = [letter for letter in letters if _VOWEL_MARK.match(letter.text)]
    runs: list[list[_Letter]] = []
    left = right = 0.0
    spaced = False
    for letter in letters:
        spaced |= letter.after_space
        if marks and _VOWEL_MARK.match(letter.text):
            continue
        if runs and not spaced and _is_initial(runs[-1], letter):
            runs[-1][0].base, runs[-1][0].size = letter.base, letter.size
        if not runs or spaced or not _adjoins(runs[-1][-1], left, right, letter):
            runs.append([])
            left, right = letter.left, letter.right
        runs[-1].append(letter)
        left, right, spaced = min(left, letter.left), max(right, letter.right), False
    arabic = [run for run in runs if direction.has_right_to_left("".join(letter.text for letter in run))]
    for run in arabic:
        run[:] = _from_left_to_right(run)
    _attach(marks, [letter for run in arabic for letter in run])
    found = defaultdict(list)
    for run in runs:
        found[run[0].angle].append(_word(run))
    return found


def _letters(page: pypdfium2.PdfPage) -> Iterator[_Letter]:
    text_page = page.get_textpage()
    handle, shown = text_page.raw, page.get_bbox()
    if (count := text_page.count_chars()) > _MOST_LETTERS_A_PAGE:
        raise UnreadableError(f"is too large to read: one page has over {_MOST_LETTERS_A_PAGE:,} characters.")
    box, matrix, x, y = raw.FS_RECTF(), raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    after_space = False
    for index in range(count):
        text = _character(handle, index)
        if text.isspace() or not text:
            # PDFium adds line breaks of its own, also around a power.
            after_space |= text not in "\r\n"
            continue
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        raw.FPDFText_GetMatrix(handle, index, matrix)
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        scale = raw.FPDFText_GetFontSize(handle, index)
        if box.right < shown[0] or box.top < shown[1] or box.left > shown[2] or box.bottom > shown[3]:
            continue
        angle = _angle(matrix.a * scale, matrix.b * scale)
        extent = upright_box((box.left, box.bottom, box.right, box.top), angle)
        size, height = abs(scale) * math.hypot(matrix.c, matrix.d), extent.bottom - extent.top
        # A font that is made of drawings has a scale of its own.
        if not height / 3 < size < height * 3:
            size = max(height, 1)
        yield _Letter(text, extent.left, extent.right, upright(x.value, y.value, angle)[1], size, angle, after_space)
        after_space = False


def _character(handle: object, index: int) -> str:
    code = raw.FPDFText_GetUnicode(handle, index)
    if 0xD800 <= code < 0xDC00:
        code = 0x10000 + (code - 0xD800 << 10) + (raw.FPDFText_GetUnicode(handle, index + 1) & 0x3FF)
    elif 0xDC00 <= code < 0xE000:
        return ""
    if 0xF020 <= code <= 0xF0FF:
        font = ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(handle, index, font, len(font), None)
        return notation.in_font(chr(code), _family(font.value.decode("latin-1")))
    text = chr(code) if code < 0x110000 else UNKNOWN
    if text == _HYPHEN_AT_LINE_END and raw.FPDFText_IsHyphen(handle, index):
        return "-"
    # Where a font does not say which letter a shape is, PDFium gives the shape's number.
    return UNKNOWN if code != ord(" ") and raw.FPDFText_HasUnicodeMapError(handle, index) == 1 else text


def _family(font: str) -> str:
    """Such as "Wingdings 2" for "ABCDEF+Wingdings2-Regular"."""
    name = re.split("[-,]", font.rpartition("+")[2])[0].removesuffix("MT")
    return re.sub(r" ?(\d)$", r" \1", name)


def _angle(along_x: float, along_y: float) -> int:
    """The text that OCR lays over a scan is a little askew."""
    degrees = math.degrees(math.atan2(along_y, along_x))
    square = round(degrees / 90) * 90
    return (square if abs(degrees - square) < 8 else round(degrees / 5) * 5) % 360


def _adjoins(last: _Letter, left: float, right: float, letter: _Letter) -> bool:
    size = max(last.size, letter.size)
    gap = max(letter.left - right, left - letter.right)
    return letter.angle == last.angle and gap < 0.5 * size and abs(letter.base - last.base) < 0.75 * size


def _is_initial(run: Sequence[_Letter], letter: _Letter) -> bool:
    """A large first letter stands beside several lines, and belongs to the top one."""
    first = run[0]
    if len(run) > 1 or not first.text.isupper() or first.size < 2 * letter.size:
        return False
    return 0 < first.base - letter.base < first.size and abs(letter.left - first.right) < letter.size


def _from_left_to_right(run: Sequence[_Letter]) -> list[_Letter]:
    """The letters of a ligature share one place. PDFium gives them backwards, unless it took them apart itself."""
    shapes = []
    for _, sharing in groupby(run, lambda letter: (letter.left, letter.right)):
        shape, *others = sharing
        text = "".join(letter.text for letter in (shape, *others))
        if _SHAPED.search(text):
            text = unicodedata.normalize("NFKC", text)
        shape.text = text[::-1] if _LIGATURE_IN_ORDER.fullmatch(text) else text
        shapes.append(shape)
    return sorted(shapes, key=lambda shape: shape.left + shape.right)


def _attach(marks: Sequence[_Letter], letters: Sequence[_Letter]) -> None:
    """A vowel mark may be drawn long before or after its letter."""
    near = defaultdict(list)
    for letter in letters if marks else ():
        near[letter.left // 40, letter.base // 40].append(letter)
    for mark in marks:
        x, y = mark.left // 40, mark.base // 40
        if around := [letter for dx in (-1, 0, 1) for dy in (-1, 0, 1) for letter in near[x + dx, y + dy]]:
            middle = (mark.left + mark.right) / 2
            owner = min(around, key=lambda one: math.hypot((one.left + one.right) / 2 - middle, one.base - mark.base))
            owner.text = mark.text + owner.text


def _word(run: Sequence[_Letter]) -> Word:
    main = max(run, key=lambda letter: round(letter.size))

    def level(letter: _Letter) -> int:
        rise = (main.base - letter.base) / main.size
        return 1 if rise > 0.2 else -1 if rise < -0.1 and letter.size < 0.9 * main.size else 0

    text, above = "", None
    for height, group in groupby(run, level):
        letters = list(group)
        part = "".join(letter.text for letter in letters)
        if height < 0 and above and letters[0].left < above.right - 0.3 * above.size and part.isdigit():
            text += "⁄" if text[-1] in "⁰¹²³⁴⁵⁶⁷⁸⁹" else ""
        text += notation.raised(part) if height > 0 else notation.lowered(part) if height < 0 else part
        above = letters[-1] if height > 0 else None
    return Word(text, min(one.left for one in run), max(one.right for one in run), main.base, main.size)
