"""The languages that scans and photos are read in: release 4.1.0 of Tesseract's tessdata_fast.

Debian packages those very files, so they come through apt where there is one, and otherwise from their makers.
Set-up runs this with the environment's own Python.
"""

import hashlib
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import httpx2

from desktop_agent import paths
from setup_output import SetupError, run, say

MAKERS = "https://raw.githubusercontent.com/tesseract-ocr/tessdata_fast/4.1.0"
CHECKSUMS = {
    "deu": "19d219bbb6672c869d20a9636c6816a81eb9a71796cb93ebe0cb1530e2cdb22d",
    "eng": "7d4322bd2a7749724879683fc3912cb542f19906c83bcc1a52132556427170b2",
    "fra": "ced037562e8c80c13122dece28dd477d399af80911a28791a66a63ac1e3445ca",
    "ita": "b8f89e1e785118dac4d51ae042c029a64edb5c3ee42ef73027a6d412748d8827",
    "por": "c4932b937207a9514b7514d518b931a99938c02a28a5a5a553f8599ed58b7deb",
    "spa": "6f2e04d02774a18f01bed44b1111f2cd7f3ba7ac9dc4373cd3f898a40ea6b464",
}


def provide(folder: Path) -> None:
    if not _missing(folder):
        return
    say("Getting the data for reading scans and photos.")
    folder.mkdir(parents=True, exist_ok=True)
    for source in (_from_apt, _from_makers):
        for language, data in source(_missing(folder)):
            _file(folder, language).write_bytes(data)
        if not _missing(folder):
            return
    raise SetupError(f"The data for {', '.join(_missing(folder))} does not match its checksum.")


def _file(folder: Path, language: str) -> Path:
    return folder / f"{language}.traineddata"


def _missing(folder: Path) -> list[str]:
    return [
        language
        for language, checksum in CHECKSUMS.items()
        if not (file := _file(folder, language)).is_file() or hashlib.sha256(file.read_bytes()).hexdigest() != checksum
    ]


def _from_apt(languages: Sequence[str]) -> Iterator[tuple[str, bytes]]:
    """The packages are only unpacked, not installed."""
    if not (shutil.which("apt-get") and shutil.which("dpkg-deb")):
        return
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        (scratch / "partial").mkdir()
        download = ["download", *(f"tesseract-ocr-{language}" for language in languages)]
        if not run(["apt-get", *download], quiet=True, folder=scratch):
            # A new system has no lists of packages, and updating its own would need a password.
            for command in (["update"], download):
                run(["apt-get", "-o", f"Dir::State::Lists={scratch}", *command], quiet=True, folder=scratch)
        for package in scratch.glob("*.deb"):
            run(["dpkg-deb", "--extract", package, scratch / "unpacked"])
        for file in scratch.glob("unpacked/**/*.traineddata"):
            yield file.stem, file.read_bytes()


def _from_makers(languages: Sequence[str]) -> Iterator[tuple[str, bytes]]:
    for language in languages:
        try:
            reply = httpx2.get(f"{MAKERS}/{language}.traineddata", timeout=60, follow_redirects=True)
            yield language, reply.raise_for_status().content
        except httpx2.HTTPError as error:
            raise SetupError(f"{language}.traineddata could not be downloaded from {MAKERS}: {error}") from error


if __name__ == "__main__":
    try:
        provide(paths.ocr_data())
    except SetupError as error:
        sys.exit(str(error))
