"""A program whose start `speed_window` times. It prints the clock and its processor time at each moment that counts.

With `empty` it is a bare PySide6 window. Otherwise it is `desktop-agent`. The first line comes when the window has
appeared, and the second when the conversations are listed and painted and the message box has the caret.
"""

import os
import sys
import time

TARGET = 5
"""How many times as long as the empty window ours may take to appear."""


def watch(*conditions):
    """Note when the window meets each in turn, and then end the process."""
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    awaited = list(conditions)

    def look():
        for window in QApplication.topLevelWidgets():
            if window.isVisible() and window.windowHandle().isExposed() and awaited[0](window):
                # Any layout and painting that is still due.
                QApplication.sendPostedEvents()
                QApplication.sendPostedEvents()
                print(time.time(), time.process_time(), flush=True)
                del awaited[0]
                if not awaited:
                    os._exit(0)
        QTimer.singleShot(1, look)

    QTimer.singleShot(0, look)


def start_empty():
    from PySide6.QtWidgets import QApplication, QMainWindow

    application, window = QApplication([]), QMainWindow()
    window.show()
    watch(lambda _: True)
    application.exec()


def start_ours():
    from desktop_agent import cli
    from desktop_agent.inference.loading import ModelLoader
    from desktop_agent.models.choice import Models
    from desktop_agent.ui import app

    def watch_too(keep_responsive=app.keep_responsive):
        keep_responsive()
        watch(lambda _: True, lambda window: window.sidebar.model.entries and window.chat.message_box.editor.hasFocus())

    Models.missing = lambda *_, **__: False
    ModelLoader.load = lambda _: time.sleep(60)
    app.keep_responsive = watch_too
    cli.main()


if __name__ == "__main__":
    if sys.argv[1:] == ["empty"]:
        start_empty()
    else:
        start_ours()
