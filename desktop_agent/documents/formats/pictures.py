"""Read the words in a photo, a scan or a screenshot."""

import io
import math
import warnings

from PIL import ExifTags, Image, ImageOps, ImageStat

from desktop_agent.documents import ocr
from desktop_agent.documents.contents import DocumentContents, OnRead, UnreadableError
from desktop_agent.documents.layout import prose
from desktop_agent.documents.layout.page import document
from desktop_agent.documents.ocr.recogniser import Recogniser
from desktop_agent.documents.ocr.retouching import WORKING_PIXELS

MOST_PIXELS = 210_000_000
"""The largest phone cameras take 200 million."""
_FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "BMP", "GIF")
_PARTLY = "some of its words could not be made out, and were left out."
_DAMAGED = "is damaged, or is not really a picture. Download it or save it again."
_DAMAGE = (OSError, SyntaxError, ValueError, EOFError)

# The limit above takes the place of Pillow's.
Image.MAX_IMAGE_PIXELS = None


def read(data: bytes, on_read: OnRead) -> DocumentContents:
    with warnings.catch_warnings(action="ignore"):
        file, count = _opened(data)
        recogniser, pages, is_partial = Recogniser(), {}, False
        for index in range(count):
            on_read(index / count)
            seen = recogniser.read(_upright_and_grey(file, index))
            pages[index + 1] = seen.blocks
            is_partial |= seen.is_partial
    if not any(pages.values()):
        raise UnreadableError(ocr.NO_WORDS)
    notes = [_PARTLY] if is_partial else []
    if count == 1:
        return DocumentContents(prose.mended(pages[1]), None, notes)
    return DocumentContents(document(pages), count, notes)


def _opened(data: bytes) -> tuple[Image.Image, int]:
    """With its number of pages. Only a TIFF's frames are pages."""
    try:
        file = Image.open(io.BytesIO(data), formats=_FORMATS)
        count = getattr(file, "n_frames", 1) if file.format == "TIFF" else 1
    except _DAMAGE:
        raise UnreadableError(_DAMAGED) from None
    ocr.check_pages(count)
    return file, count


def _upright_and_grey(file: Image.Image, index: int) -> Image.Image:
    try:
        file.seek(index)
        if (pixels := file.width * file.height) > MOST_PIXELS:
            raise UnreadableError(
                f"is too large: it has {pixels // 10**6:,} million pixels, and the limit is {MOST_PIXELS // 10**6}"
                " million. Save a smaller copy, and add that."
            )
        # A JPEG can be unpacked at a fraction of its size.
        shrink = math.sqrt(max(1, pixels / WORKING_PIXELS))
        file.draft("L", (math.ceil(file.width / shrink), math.ceil(file.height / shrink)))
        file.load()
        orientation = file.getexif().get(ExifTags.Base.Orientation, 1)
    except _DAMAGE:
        raise UnreadableError(_DAMAGED) from None
    grey = _grey(file)
    grey.getexif()[ExifTags.Base.Orientation] = orientation
    return ImageOps.exif_transpose(grey)


def _grey(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I"):
        return picture.convert("I").point(lambda value: value / 256).convert("L")
    if not picture.has_transparency_data:
        return picture.convert("L")
    grey, alpha = picture.convert("RGBA" if picture.mode == "P" else "LA").convert("LA").split()
    # What is transparent is paper, unless the letters on it are white.
    is_white_ink = alpha.getextrema()[0] == 0 and ImageStat.Stat(grey, alpha).extrema[0][0] > 200
    return Image.composite(grey, Image.new("L", grey.size, 0 if is_white_ink else 255), alpha)
