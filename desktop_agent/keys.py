"""The key of a locked memory, and the keys that this process has in hand.

A key is Argon2id of the passphrase and a random salt, and the recovery code is that key written out. Every locked file
begins with the salt, so either of the two opens it with no other file. The price is that a new passphrase means a new
key: everything is encrypted again, and nothing that opened the old files opens the new ones.
"""

import base64
import hmac
import os
import threading
import unicodedata
import zlib
from dataclasses import dataclass, field
from typing import Self

from desktop_agent.errors import DesktopAgentError, InvalidInputError, WrongPassphraseError

HEADER_BYTES = 16
"""The salt, 4 bytes that tell whether a key is the right one, and a checksum of both. SQLite has room for no more."""
SHORTEST_PASSPHRASE = 8
PASSPHRASE_VARIABLE = "DESKTOP_AGENT_PASSPHRASE"
NEW_PASSPHRASE_VARIABLE = "DESKTOP_AGENT_NEW_PASSPHRASE"
COST = {"memory_cost": 256 * 1024, "iterations": 3, "lanes": 4}
"""Files do not record it. Another cost would need another `_SCHEME`, and this one would stay for the old files."""

_SCHEME = b"Desktop Agent lock 1"
_SALT_BYTES, _SECRET_BYTES = 8, 20
_LOOKALIKES = str.maketrans("018", "OIB")


@dataclass(frozen=True)
class Key:
    salt: bytes
    secret: bytes = field(repr=False)

    @classmethod
    def new(cls, passphrase: str) -> Self:
        if not _checked(passphrase).strip():
            raise InvalidInputError("A passphrase cannot be blank. Nothing was changed.")
        return cls(salt := os.urandom(_SALT_BYTES), _derived(passphrase, salt))

    @classmethod
    def for_header(cls, header: bytes, passphrase: str) -> Self:
        """The key of the files that begin so, from their passphrase or their recovery code."""
        salt = header[:_SALT_BYTES]
        if (key := cls(salt, _decoded(_checked(passphrase)))).header == header:
            return key
        if (key := cls(salt, _derived(passphrase, salt))).header == header:
            return key
        raise WrongPassphraseError("That is not the right passphrase or recovery code. Nothing was changed.")

    @property
    def header(self) -> bytes:
        return _with_checksum(self.salt + self.part("check")[:4])

    @property
    def recovery_code(self) -> str:
        letters = base64.b32encode(self.secret).decode()
        return "-".join(letters[at : at + 4] for at in range(0, len(letters), 4))

    def has_code(self, typed: str) -> bool:
        return hmac.compare_digest(_decoded(typed), self.secret)

    def part(self, purpose: str) -> bytes:
        """32 bytes that serve this purpose alone."""
        return hmac.digest(self.secret, purpose.encode(), "sha256")

    def encrypt(self, text: str) -> str:
        """For the little that is kept outside the memory file."""
        from cryptography.fernet import Fernet

        token = Fernet(base64.urlsafe_b64encode(self.part("text"))).encrypt(text.encode())
        return f"{self.header.hex()}:{token.decode()}"

    def decrypt(self, encrypted: str) -> str:
        """Raises `ValueError` if it has been altered."""
        from cryptography.fernet import Fernet, InvalidToken

        try:
            return Fernet(base64.urlsafe_b64encode(self.part("text"))).decrypt(encrypted.partition(":")[2]).decode()
        except InvalidToken as error:
            raise ValueError("it has been altered") from error


class Keyring:
    """While a key is on an open ring, any part of this process can read the files that it locks.

    Backups are found by looking into files of any origin, so a key is looked up by a file's header.
    """

    def __init__(self, *keys: Key | None) -> None:
        self.add(*keys)

    def add(self, *keys: Key | None) -> None:
        with _guard:
            _rings.setdefault(self, {}).update((key.header, key) for key in keys if key)

    def close(self) -> None:
        with _guard:
            _rings.pop(self, None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


_rings: dict[Keyring, dict[bytes, Key]] = {}
_guard = threading.Lock()


def in_hand() -> dict[bytes, Key]:
    """By header."""
    with _guard:
        return {header: key for ring in _rings.values() for header, key in ring.items()}


def key_to(encrypted: str) -> Key | None:
    """The key in hand, if any, that `Key.encrypt` made this with."""
    return next((key for header, key in in_hand().items() if encrypted.startswith(header.hex())), None)


def is_header(start: bytes) -> bool:
    """Whether a file that begins so is a locked one of ours. One whose header is damaged is not."""
    return len(start) == HEADER_BYTES and start == _with_checksum(start[:-4])


def check_chosen(passphrase: str, again: str) -> None:
    """What is asked of a person who types a new passphrase."""
    if len(passphrase.strip()) < SHORTEST_PASSPHRASE:
        raise InvalidInputError(f"Use at least {SHORTEST_PASSPHRASE} characters. A few unrelated words are best.")
    if passphrase != again:
        raise InvalidInputError("The two passphrases are not the same. Type them again.")


def _checked(passphrase: str) -> str:
    if not isinstance(passphrase, str):
        raise InvalidInputError(f"A passphrase is text, not {type(passphrase).__name__}.")
    return passphrase


def _with_checksum(start: bytes) -> bytes:
    return start + zlib.crc32(_SCHEME + start).to_bytes(4, "big")


def _derived(passphrase: str, salt: bytes) -> bytes:
    # Importing the library would delay each start of a memory that is not locked.
    from cryptography.hazmat.primitives.kdf.argon2 import Argon2id

    # Systems differ in how they encode an accent.
    typed = unicodedata.normalize("NFKC", passphrase).encode(errors="surrogatepass")
    try:
        return Argon2id(
            salt=salt,
            length=_SECRET_BYTES,
            iterations=COST["iterations"],
            lanes=COST["lanes"],
            memory_cost=COST["memory_cost"],
        ).derive(typed)
    except MemoryError as error:
        raise DesktopAgentError(
            "This computer has too little free memory to check a passphrase. Close another program and try again."
        ) from error


def _decoded(typed: str) -> bytes:
    """Empty if it is no recovery code. Case, spaces and dashes do not matter."""
    # A keyboard for Chinese or Japanese types wide letters.
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed)))
    try:
        return base64.b32decode(letters.upper().translate(_LOOKALIKES))
    except ValueError:
        return b""
