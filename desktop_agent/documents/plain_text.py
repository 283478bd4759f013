"""Read text and Markdown, in whichever common encoding they were saved.

charset-normalizer alone takes short French for Czech, Chinese for Thai, and some UTF-8 for Chinese. So the commonest
encodings are tried first, and one is believed if nearly all that it makes of the non-ASCII bytes is one language.
"""

import json
import re
from collections.abc import Iterator

import charset_normalizer

from desktop_agent.documents.contents import DocumentContents, UnreadableError, check_length

_WESTERN = ("àâæçéèêëîïôœùûüÿ", "áàâãçéêíóôõúü", "àèéìíòóùú", "åäöæøéü", "áéíóúýþæöð", "àáâäçéèêëíîïñóôöúüß")
_SIGNS = "\xa0‘’‚“”„«»–—…•·€£¢§©®™°±²½¼¾×÷µºª¡"
_EASTERN_SIGNS = "\u2010-\u203b\u3000-\u303f\uff01-\uff5e"
_JAPANESE = f"[\u3040-\u30ff\u4e00-\u9fff{_EASTERN_SIGNS}]{{2,}}"
_LIKELY = (
    ("utf_8", "[^\0-\x7f\ufffd]+"),
    *(("cp1252", rf"[{letters}{letters.upper()}{_SIGNS}]|(?<!\w)¿") for letters in _WESTERN),
    ("euc_kr", f"[\uac00-\ud7a3{_EASTERN_SIGNS}]+"),
    ("gb2312", f"[\u4e00-\u9fff{_EASTERN_SIGNS}]{{2,}}"),
    ("euc_jp", _JAPANESE),
    ("cp932", _JAPANESE),
)
_WIDER = {"euc_kr": "cp949", "gb2312": "gb18030"}
_OTHERS = (
    *("utf_16_le", "utf_16_be", "cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("cp874", "koi8_r", "cp932", "euc_jp", "gb18030", "big5", "cp949"),
)
_SAMPLE_BYTES = 2**16
_LEAST_SHARE = 0.96
_MOST_BYTES_A_CHARACTER = 4
_NOT_TEXT = re.compile("[\0-\x08\x0e-\x19\x1c-\x1f\ufffd]")


def read(data: bytes) -> DocumentContents:
    check_length(len(data) // _MOST_BYTES_A_CHARACTER)
    for encoding in _encodings(data):
        text = data[:_SAMPLE_BYTES].decode(encoding, "replace")
        if len(_NOT_TEXT.findall(text)) <= 1 + len(text) // 100:
            check_length(len(text := data.decode(encoding, "replace")))
            return DocumentContents([(None, text)])
    raise UnreadableError("is not text, or is in an unusual encoding. If it is text, save it again as UTF-8.")


def _encodings(data: bytes) -> Iterator[str]:
    """The likeliest first."""
    # This knows byte order marks, and the zeros in UTF-16 and UTF-32 that has none.
    if (marked := json.detect_encoding(data)) != "utf-8":
        yield marked
        return
    if data.isascii() and b"\x1b$B" in data:
        yield "iso2022_jp"
    start = first.start() if (first := re.search(b"[\x80-\xff]", data)) else 0
    sample = data[start : start + _SAMPLE_BYTES]
    for encoding, expected in _LIKELY:
        text = sample.decode(encoding, "replace")
        if _foreign(re.sub(expected, "", text)) <= (1 - _LEAST_SHARE) * _foreign(text):
            yield _WIDER.get(encoding, encoding)
    if match := charset_normalizer.from_bytes(data, cp_isolation=list(_OTHERS)).best():
        yield match.encoding


def _foreign(text: str) -> int:
    return len(text) - len(text.encode("ascii", "ignore"))
