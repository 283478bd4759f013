"""Scripts in which spaces do not part the words. Each syllable or letter is indexed, and they are matched in pairs.

Korean is among them: it has spaces, but joins its particles to its nouns.
"""

import re
import unicodedata
from itertools import pairwise

_SYLLABLES = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uac00-\ud7a3"
"""Chinese, Japanese and Korean."""
_SOUTH_EAST_ASIAN = [*map(chr, (*range(0x0E00, 0x0F00), *range(0x1000, 0x10A0), *range(0x1780, 0x1800)))]
"""Thai and Lao, Burmese, and Khmer."""
_LETTERS = "".join(filter(str.isalpha, _SOUTH_EAST_ASIAN))
MARKS = "".join(one for one in _SOUTH_EAST_ASIAN if unicodedata.category(one).startswith("M"))
"""Their vowel signs and tone marks, which a pattern does not take for parts of a word."""
_VOWELS_BEFORE, _VOWELS_AFTER = "เแโใไເແໂໃໄ", "ะาำະາຳ"
_UNIT = re.compile(f"[{_SYLLABLES}]|[{_VOWELS_BEFORE}]?[{_LETTERS}][{MARKS}{_VOWELS_AFTER}]*")
"""The most that is sure to lie within one word."""
_MARKS_AS_LETTERS = {ord(mark): 0xF0000 + ord(mark) for mark in MARKS}
"""FTS5 drops a mark, which may be all that tells two words apart, and keeps a character for private use."""
_TWO_IN_KOREAN = re.compile("[\uac00-\ud7a3]{2}")


def apart(text: str) -> str:
    return _UNIT.sub(r" \g<0> ", unicodedata.normalize("NFC", text))


def indexable(text: str) -> str:
    return text if text.isascii() else apart(text).translate(_MARKS_AS_LETTERS)


def prevails(text: str) -> bool:
    """Whether the text is mostly in such a script. One of its syllables says about as much as three Latin letters."""
    rest, units = _UNIT.subn("", unicodedata.normalize("NFC", text))
    return 3 * units > sum(map(str.isalpha, rest))


def pieces(word: str) -> list[str]:
    """What a word is matched by: itself or, if it may be several words, each pair in it."""
    if len(parts := apart(word).split()) < 2:
        return parts
    # The second of two Korean syllables may well be a particle.
    alone = parts[:1] if _TWO_IN_KOREAN.fullmatch(word) else [part for part in parts if not _UNIT.match(part)]
    return [*map("".join, pairwise(parts)), *alone]
