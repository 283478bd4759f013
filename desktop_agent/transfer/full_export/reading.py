"""Read a full export's rows, checked, and table by table in the order that they depend on one another."""

import re
from collections.abc import Generator, Iterator
from datetime import datetime
from typing import Any

from desktop_agent.agenda import repeats
from desktop_agent.errors import InvalidInputError
from desktop_agent.store.transfer.export_rows import Row
from desktop_agent.store.transfer.export_tables import BYTES, TABLES
from desktop_agent.text import storable
from desktop_agent.transfer.full_export import FORMAT, VERSION
from desktop_agent.transfer.json_stream import BrokenJsonError, JsonStream, Unreadable
from desktop_agent.transfer.progress import Watch
from desktop_agent.transfer.sources import SourceFile

_OPENING = re.compile(rf'\{{\s*"(?:format"\s*:\s*"{FORMAT}|{min(TABLES)})"')
"""The second is how it opens once a tool has sorted its keys."""


def is_dump(head: str) -> bool:
    return bool(_OPENING.match(head))


def damaged(source: SourceFile, cause: str) -> InvalidInputError:
    return InvalidInputError(storable(f"{source.name} is damaged, so nothing was imported: {cause}. Export it again."))


def rows(source: SourceFile, step: str, watch: Watch) -> Iterator[tuple[str, Row]]:
    """A file as it was written takes one pass. One whose tables were reordered takes several."""
    due = list(TABLES)
    while due:
        watch.begin(step, source.size)
        try:
            seen = yield from _one_pass(source, due, watch)
        except BrokenJsonError as error:
            raise damaged(source, str(error)) from error
        due = [name for name in due if name in seen or not TABLES[name].optional]
        if missing := next((name for name in ("version", *due) if name not in seen), None):
            raise damaged(source, f'it has no "{missing}"')


def _one_pass(source: SourceFile, due: list[str], watch: Watch) -> Generator[tuple[str, Row], None, set[str]]:
    seen = set()
    with source.text() as text:
        stream = JsonStream(text, watch)
        for name in stream.names():
            seen.add(name)
            if due[:1] == [name]:
                del due[0]
                for number, item in enumerate(stream.items(), start=1):
                    yield name, _checked(source, name, number, item)
            elif name == "version":
                _check_version(source, stream.value())
            elif stream.peek() == "[":
                for _ in stream.items():
                    pass
            else:
                stream.value()
        if stream.peek():
            raise BrokenJsonError("something follows its end")
    return seen


def _check_version(source: SourceFile, version: Any) -> None:
    if isinstance(version, int) and version > VERSION:
        raise InvalidInputError(f"{source.name} is from a newer version of Desktop Agent. Update it to import this.")
    if version != VERSION:
        raise damaged(source, f'its "version" is not {VERSION}')


def _checked(source: SourceFile, table: str, number: int, item: Any) -> Row:
    if not isinstance(item, dict):
        cause = item.reason if isinstance(item, Unreadable) else "it is not an object"
        raise damaged(source, f'in row {number} of "{table}", {cause}')
    row = {}
    for name, column in TABLES[table].columns.items():
        value = item.get(name)
        if not (column.optional if value is None else column.accepts(value)):
            raise damaged(source, f'in row {number} of "{table}", "{name}" should be {column.holds}')
        if isinstance(value, str):
            value = bytes.fromhex(value) if column.accepts is BYTES.accepts else storable(value)
        row[name] = value
    if table == "reminders" and not _repeats_soundly(row):
        raise damaged(source, f'in row {number} of "{table}", "rule" should be an RRULE that leads on from "starts"')
    return row


def _repeats_soundly(reminder: Row) -> bool:
    if not (rule := reminder["rule"]):
        return True
    try:
        readings = [datetime.fromisoformat(reminder[name]) for name in ("starts", "rung_through") if reminder[name]]
        return bool(reminder["starts"]) and all(repeats.settled(rule, one) == (rule, one) for one in readings)
    except InvalidInputError:
        return False
