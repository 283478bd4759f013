"""Have the system start the program, with no window, when this user logs in."""

import os
import plistlib
import subprocess
import sys
from pathlib import Path

import platformdirs

from desktop_agent import paths
from desktop_agent.errors import StoreError
from desktop_agent.ui.widgets.phrases import TITLE

_RUN_KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"
_AGENT = "app.desktop_agent.DesktopAgent"


def command(named: Path | None) -> list[str]:
    """`named` is a data folder that was given for this run."""
    program, frozen = Path(sys.executable), getattr(sys, "frozen", False)
    if sys.platform == "win32":
        # The others would open a console.
        program = program.with_name(f"{TITLE}.exe" if frozen else "pythonw.exe")
    module = [] if frozen else ["-P", "-m", "desktop_agent"]
    return [str(program), *module, *(["--data-dir", str(named)] if named else []), "--hidden"]


def desktop_entry(arguments: list[str]) -> bytes:
    """The specification escapes an argument once for the command line, and again as a value in the file."""
    inner = str.maketrans({'"': '\\"', "`": "\\`", "$": "\\$", "\\": "\\\\", "%": "%%"})
    outer = str.maketrans({"\\": "\\\\", "\n": "\\n"})
    line = " ".join(f'"{one.translate(inner)}"' for one in arguments).translate(outer)
    return os.fsencode(
        f"[Desktop Entry]\nType=Application\nName={TITLE}\nComment=Rings your reminders\nIcon={paths.APP_NAME}\n"
        f"TryExec={arguments[0].translate(outer)}\nExec={line}\n"
    )


def launch_agent(arguments: list[str]) -> bytes:
    return plistlib.dumps({"Label": _AGENT, "ProgramArguments": arguments, "RunAtLoad": True})


def turn(on: bool, named: Path | None) -> None:
    try:
        _write(command(named) if on else None)
    except OSError as error:
        raise StoreError(f"Starting at login could not be changed: {error.strerror}.") from error


if sys.platform == "win32":
    import winreg

    def is_on() -> bool:
        try:
            with winreg.OpenKey(winreg.HKEY_CURRENT_USER, _RUN_KEY) as key:
                return bool(winreg.QueryValueEx(key, TITLE)[0])
        except OSError:
            return False

    def _write(arguments: list[str] | None) -> None:
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN_KEY) as key:
            if arguments:
                winreg.SetValueEx(key, TITLE, 0, winreg.REG_SZ, subprocess.list2cmdline(arguments))
            elif is_on():
                winreg.DeleteValue(key, TITLE)

else:

    def is_on() -> bool:
        return os.path.exists(_file())  # noqa: PTH110 - Path.exists raises on a folder that cannot be read

    def _file() -> Path:
        if sys.platform == "darwin":
            return Path.home() / "Library" / "LaunchAgents" / f"{_AGENT}.plist"
        return platformdirs.user_config_path() / "autostart" / f"{paths.APP_NAME}.desktop"

    def _write(arguments: list[str] | None) -> None:
        if arguments:
            _file().parent.mkdir(parents=True, exist_ok=True)
            _file().write_bytes((launch_agent if sys.platform == "darwin" else desktop_entry)(arguments))
        else:
            _file().unlink(missing_ok=True)
