"""llama-cpp-python's source, unpacked without the web pages whose paths are too long for Windows."""

import tarfile
import urllib.request
from http.client import HTTPException
from pathlib import Path

LLAMA = "llama-cpp-python"
SOURCES = f"https://files.pythonhosted.org/packages/source/l/{LLAMA}"
_WEB_PAGES = "/vendor/llama.cpp/ui/"


def unpack(version: str, folder: Path) -> Path:
    """From the archive in `folder`, which is downloaded if it is not there. Raises OSError."""
    name = f"{LLAMA.replace('-', '_')}-{version}"
    try:
        if not (archive := folder / f"{name}.tar.gz").exists():
            with urllib.request.urlopen(f"{SOURCES}/{archive.name}", timeout=60) as reply:
                archive.write_bytes(reply.read())
        with tarfile.open(archive) as source:
            # Debian 12's Python has no extraction filters.
            source.extraction_filter = getattr(tarfile, "data_filter", None)
            source.extractall(folder, [member for member in source if _WEB_PAGES not in member.name])
    except (EOFError, HTTPException, tarfile.TarError) as error:
        raise OSError("it is incomplete") from error
    return folder / name
