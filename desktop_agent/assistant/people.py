"""`desktop_agent.folders.people`, under the name that it was released with."""

from desktop_agent.folders.people import (
    Person,
    add,
    everyone,
    find,
    follow,
    keep_apart,
    last_folder,
    nested,
    note_last,
    remove,
    rename,
    start_afresh,
)

__all__ = [
    "Person",
    "add",
    "everyone",
    "find",
    "follow",
    "keep_apart",
    "last_folder",
    "nested",
    "note_last",
    "remove",
    "rename",
    "start_afresh",
]
