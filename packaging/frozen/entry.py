"""The first code that the frozen program runs."""

import ctypes
import os
import runpy
import sys
from pathlib import Path

_OWN_PROGRAMS = (
    "desktop_agent",
    "desktop_agent.inference.worker",
    "desktop_agent.documents.worker",
    "desktop_agent.ui.probe",
)


def spare_other_programs() -> None:
    """A browser or file manager that is opened from here must load the system's libraries, not ours."""
    if sys.platform == "linux":
        # The loader read this when the process began, so our own libraries are still found.
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original
    elif sys.platform == "win32":
        # Unlike the folder that PyInstaller set, one that is added is not inherited.
        os.add_dll_directory(vars(sys)["_MEIPASS"])
        ctypes.windll.kernel32.SetDllDirectoryW(None)
    # Qt finds its plugins through the qt.conf that PyInstaller embeds.
    for name in ("QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):
        os.environ.pop(name, None)
    # Our own workers must therefore set their libraries up afresh.
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"


def split_module(arguments: list[str]) -> tuple[str, list[str]]:
    """The program starts parts of itself as `sys.executable -P -m MODULE`, and here it is its own `sys.executable`."""
    match arguments:
        case ["-P", "-m", module, *rest] if module in _OWN_PROGRAMS:
            return module, rest
    return "desktop_agent", arguments


def main() -> None:
    # A program without a console has none of these on Windows.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: PTH123, SIM115
    module, sys.argv[1:] = split_module(sys.argv[1:])
    if sys.platform == "win32":
        # Only a console program's standard handles follow its descriptors, as a worker needs.
        sys.executable = str(Path(sys.executable).with_name("desktop-agent.exe"))
    # A worker opens no other program, and on Windows llama.cpp finds its libraries only by the folder that this resets.
    if module == "desktop_agent":
        spare_other_programs()
    runpy.run_module(module, run_name="__main__")


if __name__ == "__main__":
    main()
