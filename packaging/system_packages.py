"""Install packages of a Linux distribution: directly as root, by sudo at a terminal, and otherwise not at all."""

import os
import shlex
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass

from setup_output import run, say

_INSTALL = {
    "apt-get": ["install", "-y", "--no-install-recommends"],
    "dnf": ["install", "-y"],
    "zypper": ["--non-interactive", "install"],
    "pacman": ["-S", "--needed", "--noconfirm"],
}


@dataclass(frozen=True)
class Package:
    provides: str
    debian: str
    arch: str
    rpm: str

    def name_for(self, tool: str) -> str:
        return {"apt-get": self.debian, "pacman": self.arch}.get(tool, self.rpm)


def _commands(packages: Sequence[Package]) -> list[list[str]]:
    if not (tool := next(filter(shutil.which, _INSTALL), None)):
        return []
    install = [tool, *_INSTALL[tool], *sorted({package.name_for(tool) for package in packages})]
    return [[tool, "update"], install] if tool == "apt-get" else [install]


def _is_root() -> bool:
    return sys.platform != "win32" and os.geteuid() == 0


def install(packages: Sequence[Package], purpose: str, *, may_ask: bool) -> None:
    """Try to install them. The caller looks again to learn whether that worked."""
    can_sudo = may_ask and os.isatty(0) and os.isatty(2) and shutil.which("sudo")
    if not (commands := _commands(packages)) or not (_is_root() or can_sudo):
        return
    say(f"Installing what {purpose} needs: {shlex.join(commands[-1])}")
    prefix = []
    if not _is_root():
        say("This needs your password. Press Ctrl-C to go on without it.")
        prefix = ["sudo"]
        try:
            if not run(["sudo", "-v"]):
                return
        except KeyboardInterrupt:
            return
    for command in commands:
        # One broken source fails `apt-get update`, and the install often works all the same.
        run([*prefix, *command], variables=os.environ | {"DEBIAN_FRONTEND": "noninteractive"})


def advice(packages: Sequence[Package]) -> str:
    if not (commands := _commands(packages)):
        return f"Install what provides {', '.join(package.provides for package in packages)}, and start again."
    sudo = "" if _is_root() else "sudo "
    return "Run this, and start again:\n    " + "; ".join(sudo + shlex.join(command) for command in commands)
