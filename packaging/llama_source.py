"""llama-cpp-python's source, unpacked without the web pages whose paths are too long for Windows."""

import os
import tarfile
from collections.abc import Callable
from pathlib import Path

LLAMA = "llama-cpp-python"
_WEB_PAGES = "/vendor/llama.cpp/ui/"


def fetch(pip: Callable[..., bool], scratch: Path) -> Path | None:
    """Its folder inside `scratch`, or None if it could not be downloaded."""
    # pip unpacks whatever it downloads, and on Windows fails at that. The archive is then among what it leaves behind.
    options = ("--no-deps", "--no-build-isolation", "--no-clean", "--no-binary", LLAMA, "--dest", str(scratch))
    pip(*options, LLAMA, verb="download", quiet=True, variables=os.environ | {"TMPDIR": str(scratch)})
    if not (archives := [*scratch.glob("*.tar.gz"), *scratch.glob("pip-unpack-*/*.tar.gz")]):
        return None
    try:
        with tarfile.open(archives[0]) as source:
            # Debian 12's Python has no extraction filters.
            source.extraction_filter = getattr(tarfile, "data_filter", None)
            source.extractall(scratch, [member for member in source if _WEB_PAGES not in member.name])
    except (EOFError, tarfile.TarError):
        return None
    return scratch / archives[0].name.removesuffix(".tar.gz")
