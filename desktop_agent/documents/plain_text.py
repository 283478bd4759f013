"""Read text and Markdown, in whichever common encoding they were saved."""

import chardet

from desktop_agent.documents.contents import DocumentContents, UnreadableError, check_length

_MOST_BYTES_A_CHARACTER = 4


def read(data: bytes) -> DocumentContents:
    check_length(len(data) // _MOST_BYTES_A_CHARACTER)
    encoding = chardet.detect(
        data,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(data),
        prefer_superset=True,
        no_match_encoding=None,
    )["encoding"]
    if not encoding:
        raise UnreadableError("is not text, or is in an unusual encoding. If it is text, save it again as UTF-8.")
    check_length(len(text := data.decode(encoding, "replace")))
    return DocumentContents([(None, text)])
