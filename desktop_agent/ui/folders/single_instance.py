"""One window for each data folder. Other programs, such as the terminal chat, do not ask.

The lock is the operating system's, so a crash releases it. It is kept outside the folder, which may be missing.
"""

import os
import sys
import tempfile
import zlib
from pathlib import Path

import filelock
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

_PATIENCE_MILLISECONDS = 2000


def _name(folder: Path) -> str:
    place = os.path.normcase(f"{Path.home()}|{os.path.realpath(folder)}")
    return f"desktop-agent-{zlib.crc32(os.fsencode(place)):08x}"


def knock(folder: Path) -> bool:
    """Ask the window that has this folder to come to the front. False if none answers."""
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
        self._lock: filelock.BaseFileLock | None = None
        self._door = QLocalServer(self)
        self._door.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._door.newConnection.connect(self._answer)
        self._taken.connect(self._listen, Qt.ConnectionType.QueuedConnection)

    def take(self, folder: Path) -> bool:
        """Claim a folder in place of any other; False if another window has it. Any thread may call this."""
        if (name := _name(folder)) == self._name:
            return True
        lock = filelock.FileLock(Path(tempfile.gettempdir(), f"{name}.lock"), mode=0o600, thread_local=False)
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            return False
        except OSError:
            # With nowhere to keep a lock, two windows are better than none: the memory file is safe with both.
            pass
        earlier, self._lock, self._name = self._lock, lock, name
        if earlier:
            earlier.release()
        self._taken.emit()
        return True

    def release(self) -> None:
        if self._lock:
            self._lock.release()
        self._lock, self._name = None, ""
        self._listen()

    def _listen(self) -> None:
        self._door.close()
        if self._name:
            # A crash leaves the socket's file behind.
            self._door.removeServer(self._name)
            self._door.listen(self._name)

    def _answer(self) -> None:
        while visitor := self._door.nextPendingConnection():
            visitor.deleteLater()
        self.knocked.emit()
