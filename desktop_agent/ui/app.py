"""Start Qt, show the window, and close the assistant once the window has gone."""

import signal
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from desktop_agent import paths
from desktop_agent.assistant import Assistant
from desktop_agent.ui import icons, theme
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.window import TITLE, Window


def run(data_dir: Path | None, model: Path | None, space: str | None) -> int:
    application = QApplication([paths.APP_NAME])
    application.setApplicationName(TITLE)
    application.setWindowIcon(icons.application())
    theme.follow_system(application)
    bridge = Bridge(lambda: Assistant.open(data_dir, model, space))
    window = Window(bridge)
    window.show()
    # Python runs these between Qt's events, which the bridge's poll keeps coming.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, application.quit))
    bridge.open()
    try:
        return application.exec()
    finally:
        bridge.close()
