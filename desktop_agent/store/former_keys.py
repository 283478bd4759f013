"""A memory keeps the keys that it has had, to clean and convert a backup that was away when they changed.

A plain backup never holds them, and a plain memory only until its backups have followed it.
"""

import json
from collections.abc import Callable, Iterable
from typing import Any

from desktop_agent.keys import Key

Execute = Callable[[str], Iterable[Any]]


def read(execute: Execute) -> list[Key]:
    stored = [
        one for (value,) in execute("SELECT value FROM meta WHERE key = 'former_keys'") for one in json.loads(value)
    ]
    return [Key(bytes.fromhex(salt), bytes.fromhex(secret)) for salt, secret in stored]


def write(execute: Execute, former: Iterable[Key | None], present: Key | None) -> None:
    stored = json.dumps([[key.salt.hex(), key.secret.hex()] for key in dict.fromkeys(former) if key and key != present])
    # It is hexadecimal, so it needs no quoting.
    execute(f"INSERT OR REPLACE INTO meta VALUES ('former_keys', '{stored}')")


def drop(execute: Execute) -> None:
    execute("DELETE FROM meta WHERE key = 'former_keys'")
