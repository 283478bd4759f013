"""Importing and exporting."""

from desktop_agent import paths
from desktop_agent.assistant.core import Core
from desktop_agent.exchange import importer, transcript
from desktop_agent.paths import PathLike
from desktop_agent.records import (
    Change,
    ImportReport,
)


class Moving(Core):
    def import_file(self, path: PathLike) -> ImportReport:
        found = transcript.read(paths.checked(path))
        try:
            return importer.add_transcript(self._store, self._space_id, found, self._clock())
        finally:
            self._announce(Change("conversations"), Change("messages"), Change("backlog"))
