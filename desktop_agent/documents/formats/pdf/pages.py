"""One page of a PDF: what its own text says, and whether there is more to be read by OCR."""

import enum
import math
import re
from dataclasses import dataclass

import pypdfium2
from PIL import Image
from pypdfium2 import raw

from desktop_agent.documents.blocks import Block
from desktop_agent.documents.formats.pdf import drawings, forms, letters
from desktop_agent.documents.formats.pdf.geometry import upright_box
from desktop_agent.documents.layout import page as layout
from desktop_agent.documents.layout.lines import Word
from desktop_agent.documents.ocr.retouching import WORKING_PIXELS

_GARBLED = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_DOTS_A_POINT = 300 / 72
_MOST_STAMPED_WORDS = 30
"""A scanner may print its name, a date or a number over the picture of a page."""
_SMALLEST_PICTURE = 0.04
"""As a share of the page. Smaller ones are logos and signatures."""
_FEWEST_OUTLINE_STROKES = 300
"""Letters that were turned into shapes have many."""


class Scan(enum.Enum):
    PICTURE = enum.auto()
    """The page is a picture, or shapes, with next to no text."""
    GARBLED = enum.auto()
    """Its fonts do not say which letters they show."""
    ILLUSTRATED = enum.auto()
    """It has text, and also a large picture, which may hold more."""


@dataclass(frozen=True)
class Printed:
    blocks: list[Block]
    characters: int
    scan: Scan | None


def printed(page: pypdfium2.PdfPage) -> Printed:
    by_angle = letters.words(page)
    text = "".join(word.text for words in by_angle.values() for word in words)
    if len(_GARBLED.findall(text)) > len(text) / 3:
        return Printed([], 0, Scan.GARBLED)
    drawing = drawings.Drawing(page)
    angles = sorted(by_angle, key=lambda angle: -len(by_angle[angle])) or [page.get_rotation()]
    blocks: list[Block] = []
    for angle in angles:
        words = [word for word in by_angle.get(angle, []) if word.text.strip(letters.UNKNOWN)]
        if angle == angles[0]:
            rules = drawing.rules(angle)
            words = drawing.with_tick_boxes(drawings.with_strikes_marked(words, rules), angle)
            blocks += layout.blocks([*words, *forms.filled_in(page, words, angle)], rules)
        else:
            blocks += layout.blocks(words)
    return Printed(blocks, len(text), _scan(page, drawing, by_angle.get(angles[0], []), angles[0]))


def picture(page: pypdfium2.PdfPage, scan: Scan) -> Image.Image:
    """The page as it is shown, without the text that has been read already."""
    if scan is not Scan.GARBLED:
        for text in page.get_objects([raw.FPDF_PAGEOBJ_TEXT]):
            raw.FPDFPageObj_SetIsActive(text, False)
    scale = min(_DOTS_A_POINT, math.sqrt(WORKING_PIXELS / math.prod(page.get_size())))
    everything = scan is Scan.GARBLED
    shown: Image.Image = page.render(scale, grayscale=True, may_draw_forms=everything, draw_annots=everything).to_pil()
    return shown.convert("L")


def _scan(page: pypdfium2.PdfPage, drawing: drawings.Drawing, words: list[Word], angle: int) -> Scan | None:
    covered = 0.0
    for bounds in drawing.pictures:
        box = upright_box(bounds, angle)
        # A picture with text on it is a background, or a scan that has been through OCR.
        if sum(box.holds(word.middle, word.base) for word in words) <= _MOST_STAMPED_WORDS:
            covered += (box.right - box.left) * (box.bottom - box.top) / math.prod(page.get_size())
    if not words and (covered or drawing.strokes >= _FEWEST_OUTLINE_STROKES):
        return Scan.PICTURE
    if covered >= 0.5 and len(words) <= _MOST_STAMPED_WORDS:
        return Scan.PICTURE
    return Scan.ILLUSTRATED if covered >= _SMALLEST_PICTURE else None
