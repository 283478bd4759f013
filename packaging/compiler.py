"""What it takes to compile llama.cpp, of which PyPI has only the source."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import system_packages
from setup_output import SetupError, run
from system_packages import Package

BUILD_TOOLS = ("scikit-build-core", "cmake", "ninja")
_COMPILER = Package("a C++ compiler", debian="g++", arch="gcc", rpm="gcc-c++")
_RAM_PER_JOB = 1_500_000_000


def require() -> None:
    need = "A C++ compiler is needed once, to build the part of Desktop Agent that runs models."
    if sys.platform == "win32":
        if not _on_path("cl", "g++") and not _has_visual_studio():
            raise SetupError(
                f'{need} Install Microsoft\'s Build Tools with "Desktop development with C++", from '
                "https://visualstudio.microsoft.com/visual-cpp-build-tools/, and start again."
            )
    elif sys.platform == "darwin":
        # /usr/bin/clang++ exists even without the tools, as a prompt to install them.
        if not run(["xcode-select", "--print-path"], quiet=True):
            raise SetupError(f"{need} Run this, and start again:\n    xcode-select --install")
    elif not _on_path("c++", "g++", "clang++"):
        system_packages.install([_COMPILER], "the build", may_ask=True)
        if not _on_path("c++", "g++", "clang++"):
            raise SetupError(f"{need} {system_packages.advice([_COMPILER])}")


def build_variables() -> dict[str, str]:
    """The environment for the build. The user's own CMAKE_ARGS, say for a graphics card, still apply."""
    variables = dict(os.environ)
    # With this set, ggml silently builds without vector instructions.
    variables.pop("SOURCE_DATE_EPOCH", None)
    variables.setdefault("CMAKE_BUILD_PARALLEL_LEVEL", str(_jobs()))
    trim = f"CMAKE_PROJECT_llama_cpp_INCLUDE={Path(__file__).resolve().with_name('llama.cmake').as_posix()}"
    variables["SKBUILD_CMAKE_DEFINE"] = ";".join(filter(None, [trim, variables.get("SKBUILD_CMAKE_DEFINE")]))
    return variables


def _jobs() -> int:
    cores = os.cpu_count() or 2
    if sys.platform == "win32":
        return min(cores, 4)
    ram = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return max(1, min(cores, ram // _RAM_PER_JOB))


def _on_path(*names: str) -> bool:
    return bool(os.environ.get("CXX")) or any(map(shutil.which, names))


def _has_visual_studio() -> bool:
    finder = Path(os.environ.get("PROGRAMFILES(X86)", ""), "Microsoft Visual Studio", "Installer", "vswhere.exe")
    if not finder.is_file():
        return False
    query = ["-products", "*", "-requires", "Microsoft.VisualStudio.Component.VC.Tools.*", "-property", "instanceId"]
    return bool(subprocess.run([finder, *query], capture_output=True, check=False).stdout.strip())
