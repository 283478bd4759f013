"""The checkout's `.venv`. Every step can be repeated, and a stamp is written only after the last one."""

import contextlib
import hashlib
import importlib.util
import os
import platform
import shutil
import sys
import tempfile
import time
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import IO

import compiler
import llama_source
import system_packages
from llama_source import LLAMA
from setup_output import SetupError, run, say
from system_packages import Package

TORCH_CPU_INDEX = "https://download.pytorch.org/whl/cpu"
PROJECT_BUILD_TOOLS = ("hatchling", "editables")
CARRY_ON = "Check the internet connection and the disk space, then run the same command to carry on."
_LONGEST_WINDOWS_FOLDER = 60
"""Windows allows a path 259 characters, and PyTorch's longest takes 190 of them within an environment."""


class Environment:
    def __init__(self, root: Path, folder: Path | None = None) -> None:
        self.root = root
        self._folder = _short_enough(folder or root / ".venv")
        self._stamp = self._folder / "desktop-agent.stamp"
        self._constraints = root / "packaging" / "constraints.txt"
        self.python = self.program("python")

    def program(self, name: str) -> Path:
        return self._folder / "Scripts" / f"{name}.exe" if sys.platform == "win32" else self._folder / "bin" / name

    def is_ready(self, *, dev: bool) -> bool:
        if not all(path.is_file() for path in (self._stamp, self.python, self.program("desktop-agent"))):
            return False
        return self._stamp.read_text() in (self._fingerprint(dev=True), self._fingerprint(dev=dev))

    def prepare(self, *, dev: bool) -> None:
        if self.is_ready(dev=dev):
            return
        if sys.platform == "darwin" and platform.machine() != "arm64":
            raise SetupError("On a Mac, Desktop Agent needs Apple silicon and a Python built for it, as PyTorch does.")
        with _lock(self.root / "build" / "setup.lock"):
            if self.is_ready(dev=dev):
                return
            say(f"Setting up Desktop Agent in {self._folder}. Later starts skip this.")
            self._stamp.unlink(missing_ok=True)
            self._create()
            self._forget_half_installed()
            self._remove_plain_sqlite()
            self._install_llama()
            self._install_torch()
            self._install_project(dev)
            self._get_ocr_data()
            self._stamp.write_text(self._fingerprint(dev=dev))
            say("Set-up is done.")

    def _fingerprint(self, *, dev: bool) -> str:
        """Changes with the dependencies, with a move of the checkout, and when the system replaces its Python."""
        project = tomllib.loads((self.root / "pyproject.toml").read_text(encoding="utf-8"))["project"]
        inputs = (project, self._constraints.read_bytes(), str(self.root), str(self.python.resolve()), dev)
        return hashlib.sha256(repr(inputs).encode()).hexdigest()

    def _create(self) -> None:
        if run([self.python, "-I", "-m", "pip", "--version"], quiet=True):
            return
        if not _can_make_environments():
            name = f"python{sys.version_info.major}.{sys.version_info.minor}-venv"
            package = Package("Python's venv and ensurepip modules", debian=name, arch="python", rpm="python3-pip")
            system_packages.install([package], "Python", may_ask=True)
            if not _can_make_environments():
                raise SetupError(f"This Python cannot make virtual environments. {system_packages.advice([package])}")
        if not run([sys.executable, "-m", "venv", "--clear", self._folder]):
            raise SetupError(f"{self._folder} could not be made. Check that you may write there, and the disk space.")

    def _forget_half_installed(self) -> None:
        """pip writes INSTALLER after a package's files, yet trusts a record that a killed run left without it."""
        for record in self._records("*"):
            if not (record / "INSTALLER").exists():
                shutil.rmtree(record)

    def _remove_plain_sqlite(self) -> None:
        """Earlier releases installed apsw. apsw-sqlite3mc has the same files, which pip would mix with those."""
        if self._records("apsw-*"):
            command = ["-I", "-m", "pip", "uninstall", "--yes", "apsw", "apsw-sqlite3mc"]
            if not run([self.python, *command], quiet=True):
                raise SetupError(f"An old library could not be removed. Close Desktop Agent. {CARRY_ON}")

    def _records(self, pattern: str) -> list[Path]:
        folders = (*self._folder.glob("lib/python*/site-packages"), self._folder / "Lib" / "site-packages")
        return [record for packages in folders for record in packages.glob(f"{pattern}.dist-info")]

    def _install_llama(self) -> None:
        if self._pip("--no-deps", "--only-binary", ":all:", LLAMA, quiet=True):
            return
        compiler.require()
        if not self._pip(*compiler.BUILD_TOOLS):
            raise SetupError(f"The build tools could not be installed. {CARRY_ON}")
        say("Compiling llama.cpp for this computer. This takes a few minutes.")
        # By its name where that works, because pip then keeps the wheel for the next time.
        with self._llama_source() if sys.platform == "win32" else contextlib.nullcontext(LLAMA) as source:
            if not self._pip("--no-deps", "--no-build-isolation", str(source), variables=compiler.build_variables()):
                raise SetupError(f"llama.cpp could not be built; the reason is above. {CARRY_ON}")

    @contextlib.contextmanager
    def _llama_source(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            # pip knows the user's mirror. But it unpacks what it downloads, which on Windows usually fails.
            options = ("--no-deps", "--no-build-isolation", "--no-binary", LLAMA, "--dest", scratch)
            self._pip(*options, LLAMA, verb="download", quiet=True)
            try:
                source = llama_source.unpack(self._llama_pin().partition("==")[2], Path(scratch))
            except OSError as error:
                raise SetupError(f"llama.cpp's source could not be downloaded: {error}. {CARRY_ON}") from error
            yield source

    def _llama_pin(self) -> str:
        return next(word for word in self._constraints.read_text().split() if word.startswith(f"{LLAMA}=="))

    def _install_torch(self) -> None:
        """PyPI's Linux build brings gigabytes of CUDA. The constraints admit only the CPU build there."""
        if sys.platform != "linux":
            return
        say("Installing PyTorch's CPU build.")
        if not self._pip("--no-deps", "torch", quiet=True) and not self._pip(
            "--no-deps", "--index-url", TORCH_CPU_INDEX, "torch"
        ):
            raise SetupError(f"PyTorch's CPU build could not be installed from {TORCH_CPU_INDEX}. {CARRY_ON}")

    def _install_project(self, dev: bool) -> None:
        say("Installing the other libraries.")
        target = f"{self.root}[dev]" if dev else str(self.root)
        if not self._pip(*PROJECT_BUILD_TOOLS) or not self._pip("--no-build-isolation", "--editable", target):
            raise SetupError(f"The libraries could not be installed; the reason is above. {CARRY_ON}")

    def _get_ocr_data(self) -> None:
        if not run([self.python, "-E", self.root / "packaging" / "ocr_data.py"]):
            raise SetupError(f"The data for reading scans could not be had; the reason is above. {CARRY_ON}")

    def _pip(
        self, *arguments: str, verb: str = "install", quiet: bool = False, variables: Mapping[str, str] | None = None
    ) -> bool:
        # Builds are not isolated, so that their tools are pinned too. They find those tools on the PATH.
        path = os.pathsep.join([str(self.python.parent), os.environ.get("PATH", os.defpath)])
        command = ["-I", "-m", "pip", verb, "--disable-pip-version-check", "--constraint", str(self._constraints)]
        return run(
            [self.python, *command, *arguments], quiet=quiet, variables={**(variables or os.environ), "PATH": path}
        )


def _short_enough(folder: Path) -> Path:
    if sys.platform != "win32" or len(str(folder)) <= _LONGEST_WINDOWS_FOLDER:
        return folder
    return Path.home() / ".desktop-agent" / hashlib.sha256(os.fsencode(folder)).hexdigest()[:8]


def _can_make_environments() -> bool:
    importlib.invalidate_caches()
    return all(map(importlib.util.find_spec, ("venv", "ensurepip")))


@contextlib.contextmanager
def _lock(path: Path) -> Iterator[None]:
    """The system releases this lock when the process ends, however it ends."""
    path.parent.mkdir(exist_ok=True)
    with path.open("ab") as file:
        if not _try_lock(file):
            say("Waiting for another set-up of this folder to finish.")
            while not _try_lock(file):
                time.sleep(0.5)
        yield


def _try_lock(file: IO[bytes]) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
