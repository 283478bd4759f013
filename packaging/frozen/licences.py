"""One file with the licence of everything that went into the frozen program."""

import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from importlib import metadata
from pathlib import Path

from desktop_agent import paths
from desktop_agent.models import catalogue
from frozen.build_environment import BuildEnvironment
from frozen.contents import Entry
from frozen.product import NAME, TITLE
from launcher import ROOT
from setup_output import SetupError

FILE_NAME = "THIRD-PARTY-LICENCES.txt"
_TEXTS = Path(__file__).with_name("texts")
_LICENCE_FILE = re.compile(r"(?i)licen[cs]e|copying|notice")
_OF_DEBIAN = re.compile(r"(?:/usr)?(/lib/\w+-linux-gnu/.+)")
_APACHE = "Used under the Apache License 2.0, whose text is at the end of this file."
_CHANGED = "Changed from the original: its weights are rounded and stored as float16, and config.json asks for float32."
_QT = """Qt and Qt for Python are copyright The Qt Company Ltd. and other contributors. They are used, unchanged, under
the GNU Lesser General Public License 3. Its text, and that of the GPL which it amends, are at the end of this file.
They are separate libraries in the PySide6 and shiboken6 folders, which you may replace with your own builds.
Their source: https://download.qt.io/official_releases/
The notices of ICU and the other code within Qt: https://doc.qt.io/qt-6/licenses-used-in-qt.html"""
_TESSERACT = f"""Tesseract and its tessdata_fast files are copyright Hewlett-Packard, Google and other contributors.
{_APACHE}
Leptonica's licence is there too. It uses libjpeg-turbo, libpng, libtiff, libwebp and zlib, whose terms are given under
Pillow. This software is based in part on the work of the Independent JPEG Group."""
_WITHOUT_A_FILE = {
    "pyside6-essentials": _QT,
    "shiboken6": _QT,
    "kernels": _APACHE,
    "sqlite-vec": _APACHE,
    "tokenizers": _APACHE,
}


def write(cache: Path, entries: Sequence[Entry], chat_model: Sequence[Path]) -> Path:
    sections = [
        (TITLE, (ROOT / "LICENSE").read_text(encoding="utf-8")),
        (f"Python {sys.version.split()[0]}", _python()),
        ("llama.cpp", BuildEnvironment(ROOT, cache).llama_licences.read_text(encoding="utf-8")),
        ("Tesseract, its language data and the libraries that it brings", _TESSERACT),
        ("The font for Chinese, Japanese and Korean", paths.resource("fonts/NOTICE.txt").read_text(encoding="utf-8")),
        *_models(chat_model),
        *_distributions(entries),
        *_system_libraries(entries),
        *((file.stem, file.read_text(encoding="utf-8")) for file in sorted(_TEXTS.iterdir())),
    ]
    rule = "=" * 79
    target = cache / FILE_NAME
    target.write_text("".join(f"{rule}\n{name}\n{rule}\n\n{text.strip()}\n\n" for name, text in sections), "utf-8")
    return target


def _python() -> str:
    places = (Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), Path(sys.base_prefix, "LICENSE.txt"))
    if not (found := next(filter(Path.is_file, places), None)):
        raise SetupError(f"Python's licence is not at {places[0]}. Build with a Python that has it.")
    return found.read_text(encoding="utf-8")


def _models(chat_model: Sequence[Path]) -> Iterator[tuple[str, str]]:
    for encoder in catalogue.load().included:
        yield f"The model {encoder.repository}", f"{_APACHE}\n{_CHANGED}"
    for first in chat_model[:1]:
        yield f"The model {first.name}", "Its publisher's licence applies. Whoever built this edition chose it."


def _distributions(entries: Sequence[Entry]) -> Iterator[tuple[str, str]]:
    owners = metadata.packages_distributions()
    tops = {re.split(r"[./\\]", name)[0] for name, _, _ in entries}
    # PyInstaller's loader is a part of the program too.
    names = {owner for top in (*tops, "PyInstaller") for owner in owners.get(top, ())} - {NAME}
    for name in sorted(names, key=str.lower):
        distribution = metadata.distribution(name)
        files = [
            file
            for file in distribution.files or ()
            if file.parts[0].endswith(".dist-info") and _LICENCE_FILE.search(str(file))
        ]
        texts = dict.fromkeys(file.read_binary().decode(errors="replace") for file in files)
        if not (text := "\n\n".join(texts) or _WITHOUT_A_FILE.get(name.lower().replace("_", "-"))):
            raise SetupError(f"{name} comes with no licence file. Add its terms to {__file__}.")
        yield f"{name} {distribution.version}", text


def _system_libraries(entries: Sequence[Entry]) -> Iterator[tuple[str, str]]:
    if sys.platform == "win32":
        yield (
            "Microsoft Visual C++ runtime",
            "Copyright Microsoft Corporation. Redistributed under Visual Studio's terms.",
        )
    # dpkg may know a file by its name from before /lib was merged into /usr/lib.
    patterns = [f"*{found[1]}" for _, source, _ in entries if (found := _OF_DEBIAN.fullmatch(source))]
    if not patterns:
        return
    owners = subprocess.check_output(["dpkg-query", "--search", *patterns], text=True)
    for package in sorted({line.partition(":")[0] for line in owners.splitlines()}):
        yield package, Path("/usr/share/doc", package, "copyright").read_text(encoding="utf-8")
