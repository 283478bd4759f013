"""Read text and Markdown, in whichever common encoding they were saved."""

import re

import charset_normalizer

from desktop_agent.exchange.documents.contents import Contents, UnreadableError, check_length

_ENCODINGS = (
    *("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"),
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874", "koi8_r"),
    *("cp932", "euc_jp", "iso2022_jp", "gb18030", "big5", "cp949"),
)
"""Rare ones are left out, because a short text fits many of them by chance."""
_MOST_BYTES_A_CHARACTER = 4
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")


def read(data: bytes) -> Contents:
    check_length(len(data) // _MOST_BYTES_A_CHARACTER)
    match = charset_normalizer.from_bytes(data, cp_isolation=list(_ENCODINGS)).best()
    text = str(match or "")
    if not match or len(_CONTROL.findall(text)) > 1 + len(text) // 100:
        raise UnreadableError("is not text, or is in an unusual encoding. If it is text, save it again as UTF-8.")
    check_length(len(text))
    return Contents([(None, text)])
