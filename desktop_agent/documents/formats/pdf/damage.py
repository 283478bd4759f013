"""Find damage within a PDF. PDFium reads a damaged page as far as it can, and does not say that it stopped short."""

import re
import zlib

_COMPRESSED = re.compile(rb"/Filter\s*\[?\s*/FlateDecode(?:(?!endobj).){0,2000}?>>\s*stream\r?\n", re.DOTALL)
_MOST_BYTES = 16 * 2**20
"""Of one part, when it is unpacked. No page's text comes near that."""


def is_damaged(data: bytes) -> bool:
    """Whether a compressed part fails its own checksum, or is cut short. The file must not be encrypted."""
    done = 0
    while found := _COMPRESSED.search(data, done):
        if (done := data.find(b"endstream", found.end())) < 0:
            return True
        packed, unpacker = data[found.end() : done], zlib.decompressobj()
        try:
            size = len(unpacker.decompress(packed, _MOST_BYTES))
        except zlib.error:
            size = 0
        if packed.strip() and not unpacker.eof and size < _MOST_BYTES:
            return True
    return False
