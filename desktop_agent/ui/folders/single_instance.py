"""One window for each data folder. Other programs, such as the terminal chat, do not ask.

The lock is the operating system's, so a crash releases it. It is kept outside the folder, which may be missing.
"""

from __future__ import annotations

import os
import sys
import tempfile
import zlib
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from PySide6.QtCore import QObject, Qt, Signal

if TYPE_CHECKING:
    from PySide6.QtNetwork import QLocalServer

_PATIENCE_MILLISECONDS = 2000


def _name(folder: Path) -> str:
    place = os.path.normcase(f"{Path.home()}|{os.path.realpath(folder)}")
    return f"desktop-agent-{zlib.crc32(os.fsencode(place)):08x}"


def _locked(path: Path) -> BinaryIO:
    """Until it is closed. `filelock` is slow to load and `QLockFile` waits for the disk: both delay the start."""
    file = os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0), 0o600), "rb", 0)
    try:
        if sys.platform == "win32":
            import msvcrt

            try:
                msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
            except PermissionError as error:
                raise BlockingIOError from error
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        file.close()
        raise
    return file


def knock(folder: Path) -> bool:
    """Ask the window that has this folder to come to the front. False if none answers."""
    from PySide6.QtNetwork import QLocalSocket

    if sys.platform == "win32":
        import ctypes

        # Only the program that the user has just started may take the front, unless it lets any other (-1) do so.
        ctypes.windll.user32.AllowSetForegroundWindow(-1)
    socket = QLocalSocket()
    socket.connectToServer(_name(folder))
    answered = socket.waitForConnected(_PATIENCE_MILLISECONDS)
    socket.close()
    return answered


class InstanceLock(QObject):
    knocked = Signal()
    _taken = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._name = ""
        self._lock: BinaryIO | None = None
        self._door: QLocalServer | None = None
        self._taken.connect(self._listen, Qt.ConnectionType.QueuedConnection)

    def take(self, folder: Path) -> bool:
        """Claim a folder in place of any other; False if another window has it. Any thread may call this."""
        if (name := _name(folder)) == self._name:
            return True
        try:
            lock = _locked(Path(tempfile.gettempdir(), f"{name}.lock"))
        except BlockingIOError:
            return False
        except OSError:
            # With nowhere to keep a lock, two windows are better than none: the memory file is safe with both.
            lock = None
        earlier, self._lock, self._name = self._lock, lock, name
        if earlier:
            earlier.close()
        self._taken.emit()
        return True

    def open_door(self) -> None:
        """Hear knocks from now on."""
        from PySide6.QtNetwork import QLocalServer

        self._door = QLocalServer(self)
        self._door.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._door.newConnection.connect(self._answer)
        self._listen()

    def release(self) -> None:
        if self._lock:
            self._lock.close()
        self._lock, self._name = None, ""
        self._listen()

    def _listen(self) -> None:
        if door := self._door:
            door.close()
            if self._name:
                # A crash leaves the socket's file behind.
                door.removeServer(self._name)
                door.listen(self._name)

    def _answer(self) -> None:
        while self._door and (visitor := self._door.nextPendingConnection()):
            visitor.deleteLater()
        self.knocked.emit()
