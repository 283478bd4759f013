"""Start Qt, show the window, and close the assistant once the window has gone."""

import signal
import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from desktop_agent import paths
from desktop_agent.assistant import Assistant
from desktop_agent.errors import DesktopAgentError
from desktop_agent.ui import icons, theme
from desktop_agent.ui.desk import Desk
from desktop_agent.ui.help import TITLE, explain_failed_start


def run(data_dir: Path | None, model: Path | None, space: str | None) -> int:
    application = QApplication([paths.APP_NAME])
    application.setApplicationName(TITLE)
    application.setWindowIcon(icons.application())
    theme.follow_system(application)
    desk = Desk(lambda folder: Assistant.open(folder, model), data_dir)
    # Python runs these between Qt's events, which the bridge's poll keeps coming.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, application.quit))
    try:
        if not desk.start(space):
            print(f"{TITLE} is already open on this data folder.", file=sys.stderr)
            return 0
        return application.exec()
    except DesktopAgentError as error:
        explain_failed_start(error)
        raise
    finally:
        desk.close()
