"""The program must start on Ubuntu 22.04, even when it is built on something newer."""

import re
import subprocess
from collections.abc import Iterable
from pathlib import Path

from setup_output import SetupError

_NEWEST = {"GLIBC": (2, 35), "GLIBCXX": (3, 4, 30), "CXXABI": (1, 3, 13)}
"""What its C and C++ libraries provide."""
_NEEDED = re.compile(rf" ({'|'.join(_NEWEST)})_([\d.]+)$", re.MULTILINE)
_LEAST_VERSION = re.compile(r"(?<!libc6)(?<!libstdc\+\+6) \(>= [^)]+\)")


def require_support(files: Iterable[Path]) -> None:
    for file in filter(is_elf, files):
        needs = subprocess.check_output(["objdump", "--private-headers", file], text=True)
        for library, version in _NEEDED.findall(needs.partition("Version References:")[2]):
            if tuple(map(int, version.split("."))) > _NEWEST[library]:
                raise SetupError(
                    f"{file} needs {library}_{version}, so the program would not start on Ubuntu 22.04. "
                    "Leave that file out, or build on Debian 12 or Ubuntu 22.04."
                )


def loosened(depends: str) -> str:
    """Only the C and C++ libraries keep their least versions. The others are linked by wheels that were built against
    older ones, and Debian would ask for versions that Ubuntu 22.04 does not have."""
    return _LEAST_VERSION.sub("", depends)


def is_elf(file: Path) -> bool:
    if not file.is_file() or file.is_symlink():
        return False
    with file.open("rb") as opened:
        return opened.read(4) == b"\x7fELF"
