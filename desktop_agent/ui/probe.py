"""Show that Qt can start here. Run it in a process of its own: Qt aborts when it cannot."""

from PySide6.QtCore import qVersion
from PySide6.QtWidgets import QApplication


def main() -> None:
    application = QApplication([])
    print(f"Qt {qVersion()} on {application.platformName()}")


if __name__ == "__main__":
    main()
