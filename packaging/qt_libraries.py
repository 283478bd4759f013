"""What PySide6's Linux wheel expects of the system. On Windows and macOS the wheel has everything."""

import ctypes
import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

import system_packages
from setup_output import say
from system_packages import Package


def _library(soname: str, debian: str, arch: str) -> Package:
    # dnf and zypper find a package by the library it provides.
    return Package(soname, debian, arch, rpm=f"{soname}()(64bit)")


_ALWAYS = (
    _library("libEGL.so.1", "libegl1", "libglvnd"),
    _library("libGL.so.1", "libgl1", "libglvnd"),
    _library("libdbus-1.so.3", "libdbus-1-3", "dbus"),
    _library("libfontconfig.so.1", "libfontconfig1", "fontconfig"),
    _library("libfreetype.so.6", "libfreetype6", "freetype2"),
    _library("libglib-2.0.so.0", "libglib2.0-0", "glib2"),
    _library("libX11.so.6", "libx11-6", "libx11"),
    _library("libxkbcommon.so.0", "libxkbcommon0", "libxkbcommon"),
    _library("libzstd.so.1", "libzstd1", "zstd"),
)
_FOR_PLUGIN = {
    "xcb": (
        _library("libX11-xcb.so.1", "libx11-xcb1", "libx11"),
        _library("libxcb-cursor.so.0", "libxcb-cursor0", "xcb-util-cursor"),
        _library("libxcb-icccm.so.4", "libxcb-icccm4", "xcb-util-wm"),
        _library("libxcb-image.so.0", "libxcb-image0", "xcb-util-image"),
        _library("libxcb-keysyms.so.1", "libxcb-keysyms1", "xcb-util-keysyms"),
        _library("libxcb-randr.so.0", "libxcb-randr0", "libxcb"),
        _library("libxcb-render.so.0", "libxcb-render0", "libxcb"),
        _library("libxcb-render-util.so.0", "libxcb-render-util0", "xcb-util-renderutil"),
        _library("libxcb-shape.so.0", "libxcb-shape0", "libxcb"),
        _library("libxcb-shm.so.0", "libxcb-shm0", "libxcb"),
        _library("libxcb-sync.so.1", "libxcb-sync1", "libxcb"),
        _library("libxcb-util.so.1", "libxcb-util1", "xcb-util"),
        _library("libxcb-xfixes.so.0", "libxcb-xfixes0", "libxcb"),
        _library("libxcb-xkb.so.1", "libxcb-xkb1", "libxcb"),
        _library("libxkbcommon-x11.so.0", "libxkbcommon-x11-0", "libxkbcommon-x11"),
    ),
    "wayland": (
        _library("libwayland-client.so.0", "libwayland-client0", "wayland"),
        _library("libwayland-cursor.so.0", "libwayland-cursor0", "wayland"),
    ),
}
_FONT = Package("a font", "fonts-dejavu-core", "ttf-dejavu", rpm="font(dejavusans)")
_FONT_FOLDERS = ("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts")


def has_display(variables: Mapping[str, str]) -> bool:
    return sys.platform != "linux" or any(map(variables.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))


def platform_plugin(variables: Mapping[str, str]) -> str:
    """The one Qt will try first."""
    chosen = variables.get("QT_QPA_PLATFORM", "").split(";")[0].split(":")[0]
    return chosen or ("wayland" if variables.get("WAYLAND_DISPLAY") else "xcb")


def provide(plugin: str, *, may_ask: bool) -> bool:
    """Install what is missing, or say how to. Returns whether a window can open and show text."""
    if sys.platform != "linux" or not (absent := missing(plugin)):
        return True
    system_packages.install(absent, "the window", may_ask=may_ask)
    if absent := missing(plugin):
        say(f"The window needs system packages that are not installed. {system_packages.advice(absent)}")
    return not absent


def missing(plugin: str) -> list[Package]:
    absent = [library for library in (*_ALWAYS, *_FOR_PLUGIN.get(plugin, ())) if not _loads(library.provides)]
    return absent if _has_font() else [*absent, _FONT]


def _loads(soname: str) -> bool:
    try:
        ctypes.CDLL(soname)
    except OSError:
        return False
    return True


def _has_font() -> bool:
    for folder in _FONT_FOLDERS:
        for _, _, names in os.walk(Path(folder).expanduser()):
            if any(name.lower().endswith((".ttf", ".otf", ".ttc")) for name in names):
                return True
    # Slower, but it knows about fonts kept anywhere else.
    try:
        return bool(subprocess.run(["fc-list"], capture_output=True, check=False).stdout.strip())
    except OSError:
        return False
