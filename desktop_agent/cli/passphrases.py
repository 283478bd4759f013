"""Get the key of a locked memory. A passphrase is never an argument, which any user can see and the shell records."""

import os
import sys
from pathlib import Path

import typer

from desktop_agent import keys
from desktop_agent.errors import LockedError, WrongPassphraseError
from desktop_agent.folders import keychain, relocation
from desktop_agent.keys import Key
from desktop_agent.store.backup import unlocking

_TRIES = 3


def can_ask() -> bool:
    """The question is put on the terminal itself, so either stream may be a pipe."""
    return sys.stdin.isatty() or sys.stderr.isatty()


def typed(question: str) -> str:
    return str(typer.prompt(question, hide_input=True, err=True))


def given() -> str | None:
    return os.environ.get(keys.PASSPHRASE_VARIABLE) or None


def key_for(data_dir: Path, *, may_ask: bool = True) -> Key | None:
    """From the environment, or else the keychain, or else the user. None if the folder is not locked."""
    relocation.recover(data_dir)
    if not (header := unlocking.lock_of(data_dir)):
        return None
    if passphrase := given():
        return Key.for_header(header, passphrase)
    if key := keychain.key_for(data_dir):
        return key
    if not (may_ask and can_ask()):
        raise LockedError(
            f"The memory in {data_dir} is locked. Put its passphrase in {keys.PASSPHRASE_VARIABLE}, or keep the key in"
            " the system's keychain: see Settings > Lock in the window."
        )
    return _ask(header, "Passphrase or recovery code")


def key_for_backup(file: Path) -> Key | None:
    """None if it needs no key that is not in hand. On a terminal, the user is asked if the environment's is not it."""
    if not (header := unlocking.unknown_lock(file)):
        return None
    try:
        return unlocking.key_for_backup(file, given())
    except LockedError as error:
        if not can_ask():
            advice = f"Run this in a terminal, or use {keys.PASSPHRASE_VARIABLE}."
            raise type(error)(f"{error} {advice}") from error
    return _ask(header, "That backup's passphrase or recovery code")


def _ask(header: bytes, question: str) -> Key:
    for _ in range(_TRIES - 1):
        try:
            return Key.for_header(header, typed(question))
        except WrongPassphraseError as error:
            typer.echo(str(error), err=True)
    return Key.for_header(header, typed(question))
