"""The commands `lock` and `keychain`."""

import os
from enum import StrEnum
from typing import Annotated

import typer

from desktop_agent import keys
from desktop_agent.assistant import Assistant
from desktop_agent.cli.options import JsonFlag, print_json, say
from desktop_agent.cli.passphrases import can_ask, typed
from desktop_agent.errors import InvalidInputError

_KEEP_IT = (
    "That is your recovery code. It opens this memory and its backups if you forget the passphrase, and nothing else"
    " can. Write it down, and keep it away from this computer."
)


class Switch(StrEnum):
    ON = "on"
    OFF = "off"


def lock(
    context: typer.Context,
    remove: Annotated[bool, typer.Option("--remove", help="Take the lock off the memory and its backups.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Encrypt the memory and its automatic backups, or change the passphrase. It is asked for, never given here."""
    with context.obj.open() as assistant:
        was_locked, code = assistant.is_locked, None
        if remove:
            assistant.remove_lock()
        else:
            code = assistant.lock(_new_passphrase())
        if as_json:
            print_json({"recovery_code": code})
        elif code:
            say(code)
        else:
            say("Your memory is no longer locked." if was_locked else "Your memory is not locked.")
        if code:
            say(_KEEP_IT + " The old code no longer opens your memory." * was_locked, aside=True)
        _tell_what_is_left(assistant, was_locked)


def keychain(context: typer.Context, switch: Annotated[Switch, typer.Argument(metavar="on|off")]) -> None:
    """Keep the key of a locked memory in the system's keychain, so that nothing asks for the passphrase."""
    with context.obj.open() as assistant:
        assistant.keep_in_keychain(wanted := switch == Switch.ON)
    say("The key is in the system's keychain." if wanted else "The key is not in the system's keychain.")


def _new_passphrase() -> str:
    if given := os.environ.get(keys.NEW_PASSPHRASE_VARIABLE):
        keys.check_chosen(given, given)
        return given
    if not can_ask():
        raise InvalidInputError(f"Run this in a terminal, or put the new passphrase in {keys.NEW_PASSPHRASE_VARIABLE}.")
    keys.check_chosen(chosen := typed("New passphrase"), typed("The same again"))
    return chosen


def _tell_what_is_left(assistant: Assistant, was_locked: bool) -> None:
    safety = assistant.safety()
    state = "keep the old passphrase and recovery code" if was_locked else "are not locked"
    if safety.locking_here or (safety.locking_there and safety.within_reach):
        say(f"Some backups {state} for now: a disk is full, or they are in use. This is tried again.", aside=True)
    elif safety.locking_there:
        say(f"{safety.second_place} is not connected. Until it is, the backups there {state}.", aside=True)
    for path in assistant.locking.left_plain():
        say(f"{path} is a backup of another memory, so it is not locked.", aside=True)
    if assistant.is_locked:
        say("Exports and backup files that you saved elsewhere are not changed.", aside=True)
    elif was_locked:
        say("Backup files that you saved, and backups that another computer made, keep their lock.", aside=True)


def register(app: typer.Typer) -> None:
    app.command()(lock)
    app.command()(keychain)
