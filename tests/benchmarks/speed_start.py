"""A program whose start `speed_window` times. It prints one line once its window can be used, and ends.

With `empty` it is a bare PySide6 window. Otherwise it is `desktop-agent`, which counts as usable once the
conversations are listed and painted and the message box has the caret. No model is loaded.
"""

import os
import sys
import time


def stop_when(is_usable):
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    def look():
        for window in QApplication.topLevelWidgets():
            if window.isVisible() and window.windowHandle().isExposed() and is_usable(window):
                window.repaint()
                print(time.process_time(), flush=True)
                os._exit(0)
        QTimer.singleShot(2, look)

    QTimer.singleShot(0, look)


class Watcher:
    """Joins in as the program imports its window, so that nothing is imported sooner than the program would."""

    def find_spec(self, name, *_):
        if name == "desktop_agent.ui.window":
            from PySide6.QtWidgets import QApplication

            from desktop_agent import Assistant
            from desktop_agent.models import Models

            def watch_and_run(application, run=QApplication.exec):
                stop_when(lambda window: window.sidebar.model.entries and window.chat.composer.editor.hasFocus())
                return run()

            QApplication.exec = watch_and_run
            Models.missing = lambda *_, **__: False
            Assistant.load = lambda _: time.sleep(60)


if __name__ == "__main__":
    if sys.argv[1:] == ["empty"]:
        from PySide6.QtWidgets import QApplication, QMainWindow

        application, empty = QApplication([]), QMainWindow()
        empty.show()
        stop_when(lambda _: True)
        application.exec()
    else:
        sys.meta_path.insert(0, Watcher())
        from desktop_agent.cli import main

        main()
