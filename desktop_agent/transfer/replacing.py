"""Decide whether an export may take the place of a file without asking: only if nothing of the user's would be lost."""

import os
import re
from pathlib import Path

from desktop_agent.errors import FileInTheWayError, InvalidInputError
from desktop_agent.store.transfer.identities import Identities
from desktop_agent.transfer import saving, sources
from desktop_agent.transfer.full_export import reading
from desktop_agent.transfer.import_run import Run
from desktop_agent.transfer.markdown import memory_edits, memory_file
from desktop_agent.transfer.sources import SourceFile

_FIRST_UID = re.compile(r'\{"id": \d+, "uid": "(\w+)"')
_LARGEST_PAGE = 2**25


def check(file: Path, trial: Run) -> None:
    """`trial` is an import into the open space that changes nothing."""
    if not os.path.isfile(file):  # noqa: PTH113 - Path.is_file raises on a name that is too long
        return
    try:
        reason = _reason_to_keep(sources.of_file(file), trial)
    except InvalidInputError:
        reason = "cannot be read"
    if reason:
        raise FileInTheWayError(f"{file} is there already, and {reason}. Nothing was saved.")


def _reason_to_keep(source: SourceFile, trial: Run) -> str:
    identities = Identities(trial.store.db)
    with source.binary() as file:
        if not source.size or saving.is_untouched_export(file, identities.memory()):
            return ""
    head = source.head()
    if memory_file.is_memory_file(head) and source.size <= _LARGEST_PAGE:
        with source.text() as text:
            absorbed = memory_edits.holds_nothing_new(trial, text.read().lstrip("\ufeff"))
        return "" if absorbed else "has lines that have not been imported into this space"
    if reading.is_dump(head) and '"seal"' not in head[:200] and _holds_only_what_was_here(source, identities):
        return ""
    return "holds something other than an earlier export of this memory"


def _holds_only_what_was_here(export: SourceFile, identities: Identities) -> bool:
    """For a full export by version 0.1, which has no seal, and has a row to a line."""
    with export.text() as lines:
        known = {bool(identities.find("memories", row[1])) for line in lines if (row := _FIRST_UID.match(line))}
    return known == {True}
