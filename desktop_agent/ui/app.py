"""Start Qt, show the window, and close the assistant when the program ends."""

import gc
import signal
import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QMessageLogContext, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from desktop_agent import paths
from desktop_agent.assistant import Assistant
from desktop_agent.errors import DesktopAgentError
from desktop_agent.store.backup import unlocking
from desktop_agent.ui.help import explain_failed_start
from desktop_agent.ui.widgets import icons, theme
from desktop_agent.ui.widgets.phrases import TITLE
from desktop_agent.ui.window_host import WindowHost

_ARGUMENTS = [paths.APP_NAME]
_TURN_SECONDS = 0.0002


def keep_responsive() -> None:
    """Spare the window two kinds of pause that are Python's own."""
    # Each call into Qt lets another thread take a turn, and one redraw makes hundreds of calls.
    sys.setswitchinterval(_TURN_SECONDS)
    # What exists by now lasts as long as the program, so no collection need look through it.
    gc.freeze()


def _start_qt(on_failure: Callable[[str], object]) -> QApplication:
    """Qt aborts the process when it cannot reach the screen, as soon as it has said so."""
    said: list[str] = []

    def hear(kind: QtMsgType, _: QMessageLogContext, text: str) -> None:
        said.append(text.partition("\n")[0].strip())
        if kind == QtMsgType.QtFatalMsg:
            on_failure(f"Qt could not start ({said[0]})")

    qInstallMessageHandler(hear)
    application = QApplication(_ARGUMENTS)
    qInstallMessageHandler(None)
    return application


def run(
    data_dir: Path | None,
    model: Path | None,
    space: str | None,
    on_failure: Callable[[str], object] = print,
    *,
    hidden: bool = False,
) -> int:
    """`on_failure` hears why Qt cannot start. The process ends if it returns."""
    application = _start_qt(on_failure) if sys.platform == "linux" else QApplication(_ARGUMENTS)
    application.setApplicationName(TITLE)
    application.setWindowIcon(icons.application())
    theme.follow_system(application)
    host = WindowHost(lambda folder: Assistant.open(folder, model, passphrase=unlocking.code_in_hand(folder)), data_dir)
    application.setQuitOnLastWindowClosed(False)
    application.applicationStateChanged.connect(host.note_activation)
    host.finished.connect(application.quit)
    # Python runs these between Qt's events, which the bridge's poll keeps coming.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, application.quit))
    try:
        if not host.start(space, hidden=hidden):
            print(f"{TITLE} is already open on this data folder.", file=sys.stderr)
            return 0
        host.tray.show()
        keep_responsive()
        return application.exec()
    except DesktopAgentError as error:
        explain_failed_start(error)
        raise
    finally:
        host.close()
