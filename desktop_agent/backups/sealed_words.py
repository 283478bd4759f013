"""Hand forgotten words to the second place, so that its backups can be searched for them however late it is cleaned.

They are encrypted to a key that only its latest backup holds, so while it is away nothing on this computer can read
them. Once it has been cleaned, they and that key are destroyed.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from desktop_agent import filesystem, settings
from desktop_agent.errors import DesktopAgentError
from desktop_agent.memory.forgetting.targets import Target
from desktop_agent.store import Store, files
from desktop_agent.store.backup import labels, places
from desktop_agent.store.history.erasure_ledger import Ledger
from desktop_agent.store.transfer.identities import Identities

FILE_NAME = "sealed-words.json"
_PUBLIC = "public_key"
"""The file's other names are the tokens of erasures."""


def seal(data_dir: Path, token: str, wanted: Sequence[Target]) -> None:
    """Call in the transaction that erases. A disk that is too full for this must not keep anything from going."""
    if not (public := (stored := _read(data_dir)).get(_PUBLIC)):
        return
    words = json.dumps([(what.memory, what.space_id, what.statements) for what in wanted])
    suite, x25519, _ = _cryptography()
    with suppress(DesktopAgentError, ValueError):
        sealed = suite.encrypt(words.encode(), x25519.X25519PublicKey.from_public_bytes(bytes.fromhex(public)))
        settings.write_object(data_dir / FILE_NAME, stored | {token: sealed.hex()})


def opened(data_dir: Path, place: Path) -> dict[str, list[Target]]:
    """By the token of their erasure. There are none if the backup with the key has been lost."""
    stored, found = _read(data_dir), {}
    public = stored.pop(_PUBLIC, "")
    for key in list(_holding(public, place).values())[:1] if stored else ():
        suite, _, altered = _cryptography()
        for token, sealed in stored.items():
            with suppress(ValueError, altered):
                words = json.loads(suite.decrypt(bytes.fromhex(sealed), key))
                found[token] = [Target(memory, space_id, tuple(said)) for memory, space_id, said in words]
    return found


def renew(store: Store, data_dir: Path, place: Path) -> None:
    """Destroy the words that the second place no longer needs, and seal to its latest backup from now on."""
    with suppress(DesktopAgentError):
        # Nearly always there is nothing to do, and a slow disk must not then hold up the memory.
        if _read(data_dir) == _unused(store, place):
            return
        # The transaction keeps another program from sealing words meanwhile.
        with store.transaction():
            if len(stored := _read(data_dir)) > 1:
                if Ledger(store.db).due("there"):
                    return
                for path in _holding(stored.get(_PUBLIC, ""), place):
                    labels.give_cleaning_key(path)
                discard(data_dir)
            if unused := _unused(store, place):
                settings.write_object(data_dir / FILE_NAME, unused)


def _unused(store: Store, place: Path) -> dict[str, str]:
    """What the file holds while there are no words in it."""
    memory = Identities(store.db).memory()
    own = (one for one in places.backups(place).values() if one.lineage.memory == memory and one.cleaning_key)
    return {_PUBLIC: _public(_private(latest.cleaning_key))} if (latest := next(own, None)) else {}


def discard(data_dir: Path) -> None:
    """Nothing more is sealed until `renew`."""
    with files.plain_os_errors(f"{data_dir / FILE_NAME} cannot be deleted"):
        if (data_dir / FILE_NAME).exists():
            filesystem.shred(data_dir / FILE_NAME)


def _holding(public: str, place: Path) -> dict[Path, Any]:
    """The backups that have the key to it, with that key."""
    held = {path: _private(one.cleaning_key) for path, one in places.backups(place).items() if one.cleaning_key}
    return {path: key for path, key in held.items() if _public(key) == public}


def _private(key: bytes) -> Any:
    return _cryptography()[1].X25519PrivateKey.from_private_bytes(key)


def _public(private: Any) -> str:
    return str(private.public_key().public_bytes_raw().hex())


def _read(data_dir: Path) -> dict[str, str]:
    """Without whatever is damaged."""
    with suppress(DesktopAgentError):
        return {name: one for name, one in settings.read_object(data_dir / FILE_NAME).items() if isinstance(one, str)}
    return {}


def _cryptography() -> tuple[Any, Any, type[Exception]]:
    """Importing it would slow every start."""
    from cryptography.exceptions import InvalidTag
    from cryptography.hazmat.primitives import hpke
    from cryptography.hazmat.primitives.asymmetric import x25519

    return hpke.Suite(hpke.KEM.X25519, hpke.KDF.HKDF_SHA256, hpke.AEAD.CHACHA20_POLY1305), x25519, InvalidTag
