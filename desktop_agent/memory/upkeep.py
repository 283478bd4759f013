"""Work through what is queued, one short step at a time, so that a new message can come first."""

import threading
from collections.abc import Callable

from desktop_agent.errors import DesktopAgentError, ModelCrashedError, StoppedError, UnreadableOutputError
from desktop_agent.inference.chat_model import ChatModel
from desktop_agent.inference.encoders import Encoders
from desktop_agent.memory.indexing import embed_batch
from desktop_agent.memory.learn import Learner
from desktop_agent.records import Backlog, Change
from desktop_agent.store import Store

LEARN = "learn"


class Upkeep:
    def __init__(
        self, store: Store, model: ChatModel, learner: Learner, encoders: Encoders, announce: Callable[[Change], None]
    ) -> None:
        self._store = store
        self._model = model
        self._encoders = encoders
        self._learner = learner
        self._announce = announce

    def backlog(self) -> Backlog:
        return Backlog(
            self._store.index.count_unembedded(), self._store.jobs.count_waiting(), self._store.jobs.set_aside()
        )

    def has_work(self) -> bool:
        index = self._store.index
        return self._store.jobs.available() or any(
            index.unembedded(1, memories=kind, imported=True) for kind in (True, False)
        )

    def step(self, stop: threading.Event | None, *, learn: bool, imported: bool) -> bool:
        """Do one piece of work, what was said here before what was imported. False if there was none."""
        self._store.db.scrub(wait=False)
        worked = (
            (learn and self._learn(stop, bulk=False))
            or embed_batch(self._store, self._encoders, memories=True)
            or embed_batch(self._store, self._encoders, memories=False, imported=imported)
            or (learn and imported and self._learn(stop, bulk=True))
        )
        if worked:
            self._announce(Change("backlog"))
        return worked

    def _learn(self, stop: threading.Event | None, *, bulk: bool) -> bool:
        jobs = self._store.jobs
        if not jobs.available(bulk=bulk):
            return False
        # A model that cannot load is not the fault of any job, so it must not use up their attempts.
        self._encoders.start()
        self._model.load()
        self._encoders.load()
        if not (job := jobs.claim(bulk=bulk)):
            return False
        try:
            changed = self._learner.learn(job, stop)
        except StoppedError:
            jobs.put_back(job)
        except (ModelCrashedError, UnreadableOutputError) as error:
            jobs.fail(job, str(error))
        except (KeyboardInterrupt, DesktopAgentError):
            jobs.put_back(job)
            raise
        except Exception as error:
            jobs.fail(job, f"A fault in Desktop Agent ({type(error).__name__}).")
            raise
        else:
            if changed:
                self._announce(Change("memories"))
        return True
