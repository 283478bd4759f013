"""Keep a locked memory's key in the system's keychain. The passphrase, which may be in use elsewhere, is not kept.

The keychain is never touched unless the user has asked for it, since a locked one puts a question on the screen.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from desktop_agent import settings
from desktop_agent.errors import DesktopAgentError
from desktop_agent.keys import Key
from desktop_agent.store.backup import unlocking

_SERVICE = "Desktop Agent"


def key_for(data_dir: Path) -> Key | None:
    """None also if the keychain refuses: the passphrase is asked for instead."""
    if not (settings.load(data_dir).keychain and (header := unlocking.lock_of(data_dir))):
        return None
    with suppress(DesktopAgentError), _explained("read"):
        import keyring

        if code := keyring.get_password(_SERVICE, header.hex()):
            return Key.for_header(header, code)
    return None


def keep(data_dir: Path, key: Key, wanted: bool) -> None:
    """Put the key in or take it out, and note the wish."""
    if wanted:
        with _explained("written to"):
            import keyring

            keyring.set_password(_SERVICE, key.header.hex(), key.recovery_code)
    else:
        withdraw(data_dir, key.header)
    if wanted != settings.load(data_dir).keychain:
        settings.change(data_dir, keychain=wanted)


def withdraw(data_dir: Path, header: bytes | None = None) -> None:
    """Take out the folder's key, or the one with that header, and leave the wish as it is."""
    if settings.load(data_dir).keychain and (header := header or unlocking.lock_of(data_dir)):
        with _explained("changed"):
            import keyring

            # With no keychain, as when the folder has come from another computer, there is nothing to take out.
            with suppress(keyring.errors.NoKeyringError):
                if keyring.get_password(_SERVICE, header.hex()):
                    keyring.delete_password(_SERVICE, header.hex())


@contextmanager
def _explained(done: str) -> Iterator[None]:
    try:
        yield
    # Each system's keychain raises errors of its own kinds.
    except Exception as error:
        raise DesktopAgentError(
            f"The system's keychain could not be {done}: it is locked, or this computer has none."
            " Your passphrase works as before."
        ) from error
