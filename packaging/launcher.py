"""Decide what a start needs, see to it, and hand over to the program or the checks."""

import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

import qt_libraries
from environment import Environment
from setup_output import SetupError, say

ROOT = Path(__file__).resolve().parent.parent
_OPTIONS_WITH_VALUES = ("--data-dir", "--model", "--space")
_TEST_MODEL = "smollm2-1.7b"
_INTERRUPTED = 130
_WHOLE_SUITE = {
    "scripted tests": ["-m", "not real and not long", "--numprocesses=auto", "--maxprocesses=4", "--durations=10"],
    "real tests": ["-m", "real and not long", "--durations=10"],
}
"""A real model uses every core, and is many times slower beside other work. So only the scripted tests share them."""


def main(arguments: list[str]) -> int:
    environment = Environment(ROOT)
    try:
        if arguments[:1] == ["--test"]:
            return _test(environment, arguments[1:])
        _start(environment, arguments)
    except SetupError as error:
        say(str(error))
    except OSError as error:
        say(f"Set-up failed: {error}. It needs to write to {ROOT}, and about 3 GB of disk space there.")
    except KeyboardInterrupt:
        say("Stopped. Run the same command to carry on.")
        return _INTERRUPTED
    return 1


def has_command(arguments: list[str]) -> bool:
    """Whether `desktop-agent` would do something other than open the window."""
    remaining = iter(arguments)
    for argument in remaining:
        if argument.partition("=")[0] not in _OPTIONS_WITH_VALUES:
            return True
        if "=" not in argument and next(remaining, None) is None:
            return True
    return False


def _start(environment: Environment, arguments: list[str]) -> NoReturn:
    wants_window = not has_command(arguments) and qt_libraries.has_display(os.environ)
    # This comes first so that any password is asked for now, not after minutes of compiling.
    if wants_window or not environment.is_ready(dev=False):
        usable = qt_libraries.provide(qt_libraries.platform_plugin(os.environ), may_ask=wants_window)
        if wants_window and not usable:
            say("The window cannot open without them, so this is the terminal chat.")
            arguments = [*arguments, "chat"]
    environment.prepare(dev=False)
    command = [str(environment.program("desktop-agent")), *arguments]
    if sys.platform == "win32":
        # Windows has no exec, and Ctrl-C is for the program to interpret.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


def _test(environment: Environment, pytest_arguments: list[str]) -> int:
    qt_libraries.provide("offscreen", may_ask=True)
    environment.prepare(dev=True)
    python = environment.python
    checks: dict[str, list[str | Path]] = {
        "models": [environment.program("desktop-agent"), "models", "get", _TEST_MODEL],
        "ruff check": [python, "-m", "ruff", "check"],
        "ruff format": [python, "-m", "ruff", "format", "--check"],
        "mypy": [python, "-m", "mypy"],
        "import-linter": [environment.program("lint-imports")],
    }
    runs = {"pytest": pytest_arguments} if pytest_arguments else _WHOLE_SUITE
    checks |= {name: [python, "-m", "pytest", *arguments] for name, arguments in runs.items()}
    variables = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    failed = []
    for name, command in checks.items():
        say(f"== {name}")
        if subprocess.call(command, cwd=environment.root, env=variables):
            failed.append(name)
    say(f"Failed: {', '.join(failed)}." if failed else "All checks passed.")
    return 1 if failed else 0
