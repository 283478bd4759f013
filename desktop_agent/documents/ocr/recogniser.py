"""Recognise the words in a picture, with Tesseract. It runs on this computer, and is given only pixels."""

import contextlib
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import py3langid
from PIL import Image
from tesserocr import PSM, RIL, PyTessBaseAPI, iterate_level

from desktop_agent import paths
from desktop_agent.documents.blocks import Block
from desktop_agent.documents.contents import UnreadableError
from desktop_agent.documents.layout import page as layout
from desktop_agent.documents.layout.lines import Word, lines_of, usual_size
from desktop_agent.documents.ocr import LANGUAGES, NOT_SET_UP, is_set_up, retouching
from desktop_agent.documents.ocr.snippets import Snippet, snippets

_ILLEGIBLE = "[illegible]"
_SURE, _DOUBTFUL, _GUESSED = 80, 50, 30
"""Of Tesseract's confidence, out of 100."""
_SAMPLE = 6
"""How many of its longest lines tell which way up a picture is, and its language."""
_MOST_SNIPPETS = 3_000
_FEWEST_LETTERS_TO_TELL_LANGUAGE = 40
_DIRT = re.compile(r"[Iil|!_~=.,:;'‘’`\"“”/\\]*")
_ONLY_SHORT_LETTERS = re.compile(r"[acegmnopqrsuvwxyz\W]*")

_Reading = list[tuple[Word, float]]
"""The words of one snippet, each with Tesseract's confidence."""


@dataclass(frozen=True)
class Seen:
    blocks: list[Block]
    is_partial: bool
    """Whether much of what is there could not be made out."""


class Recogniser:
    """Reads the pictures of one file. Each is first tried in the language of the one before."""

    def __init__(self) -> None:
        if not is_set_up():
            raise UnreadableError(f"cannot be read, because {NOT_SET_UP}")
        self._engines: dict[str, PyTessBaseAPI] = {}
        self._language = "eng"

    def read(self, grey: Image.Image, *, may_be_turned: bool = True) -> Seen:
        if not (picture := retouching.print_on_white(grey)):
            return Seen([], is_partial=False)
        lines, sample = self._the_right_way_up(picture, (0, 180, 90, 270) if may_be_turned else (0,))
        if _letters(sample, _SURE) <= max(3, _letters(sample) / 4):
            return Seen([], is_partial=True)
        if (language := _language_of(sample) or self._language) != self._language:
            self._language, sample = language, []
        readings = [*sample, *map(self._read, lines[len(sample) : _MOST_SNIPPETS])]
        is_partial = _letters(readings, _DOUBTFUL) < 0.85 * _letters(readings) or len(lines) > _MOST_SNIPPETS
        return Seen(layout.blocks(_words(readings)), is_partial)

    def _the_right_way_up(self, picture: Image.Image, turns: Sequence[int]) -> tuple[list[Snippet], list[_Reading]]:
        """Its lines, longest first, and a reading of the first few."""
        tried = []
        for turn in turns:
            found = snippets(retouching.levelled(picture.rotate(turn, expand=True)))
            lines = sorted(found, key=lambda line: (not line.is_one_line, -line.marks))
            tried.append((lines, sample := list(map(self._read, lines[:_SAMPLE]))))
            if _letters(sample, _SURE) > max(10, 0.7 * _letters(sample)):
                break
        return max(tried, key=lambda attempt: _letters(attempt[1], _SURE))

    def _read(self, line: Snippet) -> _Reading:
        reading = self._recognise(line, PSM.SINGLE_LINE if line.is_one_line else PSM.SINGLE_BLOCK)
        if line.is_one_line and _least(reading) < _SURE:
            reading = max(reading, self._recognise(line, PSM.RAW_LINE), key=_least)
        return reading

    def _recognise(self, line: Snippet, mode: int) -> _Reading:
        engine, picture = self._engine(), line.picture
        engine.SetPageSegMode(mode)
        engine.SetImageBytes(picture.tobytes(), picture.width, picture.height, 1, picture.width)
        engine.Recognize()
        if not (whole := engine.GetUTF8Text().strip()):
            return []
        size = line.ascent / (0.53 if _ONLY_SHORT_LETTERS.fullmatch(whole) else 0.73)
        reading = []
        for at in iterate_level(engine.GetIterator(), RIL.WORD):
            if not at.Empty(RIL.WORD) and (text := at.GetUTF8Text(RIL.WORD).strip()):
                left, _, right, _ = at.BoundingBox(RIL.WORD)
                base = line.base if line.is_one_line else line.top + at.Baseline(RIL.TEXTLINE)[0][1]
                reading.append((Word(text, line.left + left, line.left + right, base, size), at.Confidence(RIL.WORD)))
        return reading

    def _engine(self) -> PyTessBaseAPI:
        if self._language not in self._engines:
            settings = {"debug_file": os.devnull, "tessedit_do_invert": "0", "user_defined_dpi": "300"}
            # On Windows, Tesseract cannot open a path that has accents in it.
            with contextlib.chdir(paths.ocr_data()):
                self._engines[self._language] = PyTessBaseAPI("./", self._language, variables=settings)
        return self._engines[self._language]


def _least(reading: _Reading) -> float:
    return min((confidence for _, confidence in reading), default=0)


def _letters(readings: Sequence[_Reading], confidence: float = 0) -> int:
    """How many are in words that were read with at least this confidence. Dirt is often read as a lone letter."""
    counts = (sum(map(str.isalnum, word.text)) for reading in readings for word, own in reading if own >= confidence)
    return sum(count for count in counts if count > 1)


def _words(readings: Sequence[_Reading]) -> list[Word]:
    """Without the lines that are only dirt, or the corners of the paper."""
    sure = {word for reading in readings for word, confidence in reading if confidence >= _SURE}
    words = [
        word
        for line in lines_of(word for reading in readings for word in _legible(reading))
        if any(len(word.text) > 3 or (len(word.text) > 1 and word in sure) for word in line.words)
        for word in line.words
    ]
    # The size of a line is known only roughly.
    usual = usual_size(words) if words else 0
    return [replace(word, size=usual) if 0.65 < word.size / usual < 1.4 else word for word in words]


def _legible(reading: _Reading) -> list[Word]:
    """A guess is not passed off as what the page says."""
    if _DIRT.fullmatch("".join(word.text for word, _ in reading)):
        return []
    if all(confidence < _DOUBTFUL for _, confidence in reading):
        whole = _letters([reading]) > 3 or any(map(str.isdigit, reading[0][0].text[1:]))
        return [replace(reading[0][0], text=_ILLEGIBLE, right=reading[-1][0].right)] if whole else []
    return [
        word if confidence >= _GUESSED else replace(word, text=_ILLEGIBLE)
        for word, confidence in reading
        if word.text != "|" and (confidence >= _GUESSED or any(map(str.isalnum, word.text)))
    ]


def _language_of(sample: Sequence[_Reading]) -> str | None:
    """With the wrong language's data the words are still recognisable, but they lose their accents."""
    text = " ".join(word.text for reading in sample for word, _ in reading if word.text.isalpha()).lower()
    if len(text) < _FEWEST_LETTERS_TO_TELL_LANGUAGE:
        return None
    return next(LANGUAGES[code] for code, _ in py3langid.rank(text) if code in LANGUAGES)
