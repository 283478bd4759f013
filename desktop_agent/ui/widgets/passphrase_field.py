"""A line for a passphrase, which shows dots."""

from PySide6.QtWidgets import QLineEdit


class PassphraseField(QLineEdit):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setPlaceholderText(name)
        self.reveal(False)

    def reveal(self, shown: bool) -> None:
        self.setEchoMode(QLineEdit.EchoMode.Normal if shown else QLineEdit.EchoMode.Password)

    def ask_again(self) -> None:
        self.setFocus()
        self.selectAll()
