"""A build from start to finish, inside its own environment."""

import importlib
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from importlib import metadata
from pathlib import Path

import PyInstaller.__main__

from desktop_agent import paths
from desktop_agent.errors import DesktopAgentError
from desktop_agent.inference.chat.model_file import inspect_chat_model, parts_of
from desktop_agent.models import catalogue, download
from desktop_agent.models.installation import Installer, encoder_folder
from frozen import icons, licences, weights
from frozen.product import NAME, SAMPLES, TITLE, Product
from launcher import ROOT
from setup_output import SetupError, run, say

_SYSTEMS = {"linux": "linux", "win32": "windows", "darwin": "macos"}
_ADVICE = "packaging/frozen/contents.py says what goes into it."
_JBIG_FUNCTIONS = "dec_free dec_getimage dec_getsize dec_in dec_init enc_free enc_init enc_out newlen strerror"


def build(cache: Path, model: Path | None) -> list[Path]:
    try:
        model_files = _checked(model) if model else []
        _get_encoders(cache / "models")
        _halve_encoders(cache / "models", cache / "included")
    except DesktopAgentError as error:
        raise SetupError(str(error)) from error
    product = Product(
        version=metadata.version(NAME),
        model=model,
        folder=cache / "frozen" / (f"{TITLE}.app" if sys.platform == "darwin" else NAME),
        icons=cache / "icons",
        licences=cache / licences.FILE_NAME,
        scratch=cache / "scratch",
        dist=ROOT / "dist",
    )
    icons.draw(paths.resource("icons/app.svg"), product.icons)
    say("Freezing the program.")
    PyInstaller.__main__.run(
        [
            *("--noconfirm", "--log-level", "WARN"),
            *("--workpath", str(cache / "analysis"), "--distpath", str(product.folder.parent)),
            *(str(ROOT / "packaging" / f"{NAME}.spec"), "--", str(cache), *map(str, model_files)),
        ]
    )
    if sys.platform == "linux":
        _drop_dead_links(product.folder / "_internal")
        _strip(product.folder / "_internal")
        _replace_jbig(product.folder / "_internal")
    _examine(product)
    say("Packing it.")
    shutil.rmtree(product.scratch, ignore_errors=True)
    product.scratch.mkdir()
    product.dist.mkdir(exist_ok=True)
    made: list[Path] = importlib.import_module(f"{_SYSTEMS[sys.platform]}.installer").package(product)
    shutil.rmtree(product.scratch)
    return made


def _drop_dead_links(internal: Path) -> None:
    """They led to this computer's libraries that were left out, such as CUDA's."""
    for link in internal.iterdir():
        if not link.exists():
            link.unlink()


def _strip(internal: Path) -> None:
    """Only those with many symbols. PyInstaller would strip them all, which breaks NumPy's patched libraries."""
    patterns = ("torch/lib/libtorch_*.so", "libpython*", "python3*/lib-dynload/*.so")
    if not run(["strip", "--strip-unneeded", *(file for pattern in patterns for file in internal.glob(pattern))]):
        raise SetupError("The program's libraries could not be stripped; the reason is above.")


def _replace_jbig(internal: Path) -> None:
    """tesserocr's TIFF library links JBIG-KIT, which is under the GPL. Tesseract is given only pixels, and never calls
    either, so a library with nothing but the same names takes its place."""
    for library in (internal / "tesserocr.libs").glob("libjbig*"):
        names = [f"-Wl,--defsym=jbg_{name}=never" for name in _JBIG_FUNCTIONS.split()]
        (source := library.with_name("never.c")).write_text("void never(void) { __builtin_trap(); }")
        if not run(["cc", "-shared", "-fPIC", f"-Wl,-soname,{library.name}", *names, source, "-o", library]):
            raise SetupError(f"{library} could not be replaced; the reason is above.")
        source.unlink()


def _examine(product: Product) -> None:
    """PyInstaller cannot see every import, and says nothing of one that it missed."""
    program = product.folder / ("Contents/MacOS" if sys.platform == "darwin" else "") / NAME
    with tempfile.TemporaryDirectory() as empty:
        variables = {name: value for name, value in os.environ.items() if not name.startswith("DESKTOP_AGENT_")}
        variables |= {"DESKTOP_AGENT_MODELS_DIR": empty, "QT_QPA_PLATFORM": "offscreen"}
        command: list[str | Path] = [program, "--data-dir", empty]
        if not run([*command, "doctor"], variables=variables):
            raise SetupError(f"{program} fails its own checks. {_ADVICE}")
        for file, (word, wanted) in SAMPLES.items():
            run([*command, "documents", "add", file], variables=variables)
            found = subprocess.run(
                [*command, "memory", "search", word], env=variables, capture_output=True, check=False
            )
            if wanted.encode() not in found.stdout:
                raise SetupError(f"{program} cannot read {file.name}. {_ADVICE}")


def _checked(model: Path) -> list[Path]:
    inspect_chat_model(model)
    if model.suffix != ".gguf":
        raise SetupError(f"The name of {model} must end in .gguf, by which the program finds it.")
    return parts_of(model)


def _get_encoders(folder: Path) -> None:
    """Each file is checked against the catalogue's checksum. Those that this user already has are not downloaded."""
    known = catalogue.load()
    encoders = known.included
    for encoder in encoders:
        theirs, ours = encoder_folder(paths.models_dir(), encoder), encoder_folder(folder, encoder)
        if download.is_complete(encoder, theirs) and not ours.exists():
            shutil.copytree(theirs, ours)
    say("Getting the search models and the checking model.")
    installer = Installer(folder, known, lambda _: None, threading.Event())
    with installer.turn():
        installer.discard_damaged(encoders, None)
        installer.get_encoders(encoders)


def _halve_encoders(downloaded: Path, included: Path) -> None:
    """The downloads stay as they are, so that the next build can check them."""
    shutil.rmtree(included, ignore_errors=True)
    known = catalogue.load()
    for encoder in known.included:
        # The checker is four times the size of the others together.
        source, target = encoder_folder(downloaded, encoder), encoder_folder(included, encoder)
        weights.copy_as_float16(encoder, source, target, steps=8 if encoder == known.checker else 32)
