"""Make a photo or a screenshot look like a clean scan, which is what OCR reads best."""

import math

import numpy as np
from PIL import Image, ImageFilter, ImageOps

WORKING_PIXELS = 9_000_000
"""A sheet of A4 at 300 dots an inch. More is slower, and no better."""
_SMALL_PICTURE = 2_500_000
_LONGEST_SIDE = 20_000
_PALEST_INK = 200
_MARGIN = 30
_TILTS = sorted(np.arange(-15, 15.1, 0.25), key=abs)


def print_on_white(grey: Image.Image) -> Image.Image | None:
    """Cut down to what is printed, or None if it is blank."""
    picture = _evenly_lit(_resized(grey))
    ink = picture.point(lambda value: 255 * (value < _PALEST_INK)).getbbox()
    return ImageOps.expand(picture.crop(ink), _MARGIN, 255) if ink else None


def levelled(picture: Image.Image) -> Image.Image:
    """Lines of print are level at the tilt that gathers the ink into the fewest rows."""
    ys, xs = np.nonzero(np.asarray(picture)[:, ::3] < _PALEST_INK)
    if not len(ys):
        return picture
    some = np.random.default_rng(0).integers(len(ys), size=30_000)
    ys, xs = ys[some], 3 * xs[some]

    def sharpness(tilt: float) -> int:
        rows = ys - xs * math.tan(math.radians(tilt))
        return int((np.bincount((rows - rows.min()).astype(int) // 3) ** 2).sum())

    tilt = max(_TILTS, key=sharpness)
    return picture.rotate(tilt, Image.Resampling.BILINEAR, expand=True, fillcolor=255) if tilt else picture


def _resized(picture: Image.Image) -> Image.Image:
    """A screenshot's letters are too small as they are."""
    pixels = picture.width * picture.height
    scale = 2 if pixels < _SMALL_PICTURE else min(1, math.sqrt(WORKING_PIXELS / pixels))
    scale = min(scale, _LONGEST_SIDE / max(picture.size))
    if 0.95 < scale <= 1:
        return picture
    size = math.ceil(picture.width * scale), math.ceil(picture.height * scale)
    return picture.resize(size, Image.Resampling.BICUBIC, reducing_gap=2)


def _evenly_lit(picture: Image.Image) -> Image.Image:
    """Ink is whatever differs from the paper around it, so shadows go, and light print on dark is turned over."""
    around = picture.resize((picture.width // 16 + 1, picture.height // 16 + 1), Image.Resampling.NEAREST)
    around = around.filter(ImageFilter.MedianFilter(9)).resize(picture.size, Image.Resampling.BILINEAR)
    paper, shade = np.arange(256)[:, None], np.arange(256)[None, :]
    ink = np.where(
        shade < paper, (paper - shade) / np.maximum(paper, 80), (shade - paper) / np.maximum(255 - paper, 200)
    )
    return Image.fromarray((255 * (1 - ink)).astype(np.uint8)[np.asarray(around), np.asarray(picture)])
