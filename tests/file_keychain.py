"""A keychain of the tests' own, which a child process can read too."""

import os
from pathlib import Path

from keyring.backend import KeyringBackend


class FileKeychain(KeyringBackend):
    priority = 0

    def get_password(self, service, username):
        return path.read_text() if (path := self._folder() / username).exists() else None

    def set_password(self, service, username, password):
        (self._folder() / username).write_text(password)

    def delete_password(self, service, username):
        (self._folder() / username).unlink()

    def contents(self):
        return [path.read_text() for path in self._folder().iterdir()]

    def _folder(self):
        (folder := Path(os.environ["TEST_KEYCHAIN"])).mkdir(exist_ok=True)
        return folder
