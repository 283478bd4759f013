"""Work through what is queued, one short step at a time, so that a new message can come first."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime

from desktop_agent.background.attachments import Attachments
from desktop_agent.changes import Changes
from desktop_agent.documents.watching import FolderWatch
from desktop_agent.errors import DesktopAgentError, ModelError, StoppedError
from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.inference.loading import ModelLoader
from desktop_agent.memory.editing.filing import file_some
from desktop_agent.memory.indexing import BATCH, embed, embed_batch, embed_messages
from desktop_agent.records import Backlog, Change
from desktop_agent.store import Store
from desktop_agent.store.search.index import SHELVES
from desktop_agent.store.tables.jobs import COMPACT, LEARN, REFLECT, Job

Work = Callable[[Job, threading.Event | None], bool]
"""Does a claimed job, and says whether any memory changed."""
_ONLY_IMMEDIATE = datetime.fromtimestamp(0, UTC)


@dataclass
class QueuedWork:
    _store: Store
    _loader: ModelLoader
    _encoders: Encoders
    _clock: Callable[[], datetime]
    _changes: Changes
    _learning: Callable[[], bool]
    _attachments: Attachments
    _watch: FolderWatch
    _work: dict[str, Work] = field(default_factory=dict)

    def assign(self, kind: str, work: Work) -> None:
        """Say who does each job of this kind."""
        self._work[kind] = work

    def _only(self) -> str | None:
        """While learning is paused, a long conversation still needs its summary."""
        return None if self._learning() else COMPACT

    def backlog(self) -> Backlog:
        """Across all spaces."""
        jobs = self._store.jobs
        return Backlog(
            self._store.index.count_unembedded(),
            jobs.count_waiting(LEARN),
            jobs.set_aside(),
            jobs.count_waiting(REFLECT),
        )

    def retry_set_aside(self) -> None:
        self._store.jobs.retry_set_aside()
        self._changes.announce(Change("backlog"))

    def is_waiting(self, *, imported: bool = True) -> bool:
        unembedded = (self._store.index.unembedded(shelf, 1, imported=imported) for shelf in SHELVES)
        return self._store.jobs.available(bulk=imported, by=self._clock(), only=self._only()) or any(unembedded)

    def seconds_to_next(self) -> float | None:
        """Until a job falls due, a note lapses or a watched folder is to be looked through; None if nothing will."""
        times = [
            at for at in (self._store.jobs.next_due(self._only()), self._store.memories.next_expiry()) if at is not None
        ]
        waits = [*(max(0.0, at - self._clock().timestamp()) for at in times), self._watch.seconds_to_next()]
        return min((wait for wait in waits if wait is not None), default=None)

    def step(
        self, stop: threading.Event | None = None, *, learn: bool = True, imported: bool = True, early: bool = False
    ) -> bool:
        """Do one piece of work. False if there was none.

        What was attached comes first, then what was said here, then documents, and last what was imported.
        `early` does not wait for conversations to go quiet.
        """
        self._store.db.scrub(wait=False)
        if self._store.memories.lapse(self._clock()):
            self._changes.announce(Change("memories"))
        by = None if early else self._clock()
        worked = (
            embed(self._store, self._encoders, self._store.index.unembedded_of(self._attachments.documents, BATCH))
            or (learn and self._do_job(stop, bulk=False, by=by))
            or embed_batch(self._store, self._encoders, "memory")
            or embed_batch(self._store, self._encoders, "document")
            or (learn and self._file(stop, bulk=False))
            or self._watch.step(stop)
            or embed_messages(self._store, self._encoders, stop, imported=imported)
            or (learn and imported and self._file(stop, bulk=True))
            or (learn and imported and self._do_job(stop, bulk=True, by=by))
        )
        if worked:
            self._changes.announce(Change("backlog"))
        return worked

    def learn_what_was_said(self, stop: threading.Event) -> None:
        """Finish learning from live messages, and do nothing else."""
        while not stop.is_set() and self._do_job(stop, bulk=False, by=_ONLY_IMMEDIATE):
            pass

    def _file(self, stop: threading.Event | None, *, bulk: bool) -> bool:
        if filed := file_some(self._store, self._encoders, stop, bulk=bulk):
            self._changes.announce(Change("memories"))
        return filed

    def _do_job(self, stop: threading.Event | None, *, bulk: bool, by: datetime | None) -> bool:
        jobs = self._store.jobs
        if not jobs.available(bulk=bulk, by=by, only=self._only()):
            return False
        # A model that cannot load is not the fault of any job, so it must not use up their attempts.
        self._loader.load()
        if not (job := jobs.claim(bulk=bulk, by=by, only=self._only())):
            return False
        try:
            changed = self._work[job.kind](job, stop)
        except StoppedError:
            jobs.put_back(job)
        except ModelError as error:
            jobs.fail(job, str(error))
        except (KeyboardInterrupt, DesktopAgentError):
            jobs.put_back(job)
            raise
        except Exception as error:
            jobs.fail(job, f"A fault in Desktop Agent ({type(error).__name__}).")
            raise
        else:
            if changed:
                self._changes.announce(Change("memories"))
            if changed and job.kind == REFLECT:
                self._changes.announce(Change("conversations"))
        return True
