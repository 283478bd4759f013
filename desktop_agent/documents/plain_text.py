"""Read text and Markdown, in whichever common encoding they were saved."""

import chardet

from desktop_agent.documents.blocks import Paragraph
from desktop_agent.documents.contents import DocumentContents, UnreadableError, check_length

_MOST_BYTES_A_CHARACTER = 4
_HEAD_START = 0.02
"""An accent or two fits any alphabet about as well, and then the commonest encoding is the likeliest."""


def read(data: bytes) -> DocumentContents:
    check_length(len(data) // _MOST_BYTES_A_CHARACTER)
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
    check_length(len(text := data.decode(encoding, "replace")))
    return DocumentContents([Paragraph(text)])
