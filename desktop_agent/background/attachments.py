"""Read the files attached to a message, at once and on a thread of their own. Its reply waits for them."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from pathlib import Path

from desktop_agent.background.events import explained
from desktop_agent.changes import Changes
from desktop_agent.documents.adding import Pasted
from desktop_agent.errors import InvalidInputError, StoppedError
from desktop_agent.records import Change, Message, Progress
from desktop_agent.store import Store
from desktop_agent.store.tables.documents import Document
from desktop_agent.store.tables.spaces import Space
from desktop_agent.text import storable
from desktop_agent.transfer.transfers import Transfers

_GLANCE_SECONDS = 0.05


@dataclass(eq=False)
class Attachment:
    """A file on its way in. Once it is `done`, it has a document or a problem."""

    source: Path | Pasted
    stop: threading.Event = field(default_factory=threading.Event)
    percent: int = 0
    done: bool = False
    document: Document | None = None
    new_in: Space | None = None
    """Its space, if that did not have it before."""
    problem: str = ""
    notes: Sequence[str] = ()

    @property
    def name(self) -> str:
        return storable(self.source.name)


class Attachments:
    def __init__(self, store: Store, transfers: Transfers, changes: Changes) -> None:
        self._store = store
        self._transfers = transfers
        self._changes = changes
        self._thread = ThreadPoolExecutor(1, "attachments")
        self._unread: set[Attachment] = set()
        self._sent: dict[int, tuple[Sequence[Attachment], Future[None]]] = {}
        self.documents: list[int] = []
        """All that have been attached, which are indexed before anything else."""

    @property
    def are_being_read(self) -> bool:
        return bool(self._unread)

    def read(self, space: Space, attachment: Attachment, on_change: Callable[[], object]) -> None:
        """Returns at once. `on_change` is called on the reading thread."""
        self._unread.add(attachment)
        self._changes.announce(Change("backlog"))
        self._thread.submit(self._read, space, attachment, on_change)

    def withdraw(self, attachment: Attachment, remove: Callable[[Space, int], object]) -> None:
        """It is not to be sent after all. If it had only come in for that, `remove` is given its document."""

        def take_out() -> None:
            space, document = attachment.new_in, attachment.document
            if space and document and not self._store.attachments.is_attached(document.id):
                remove(space, document.id)

        attachment.stop.set()
        self._thread.submit(take_out)

    def send_with(self, message: Message, attached: Sequence[Attachment]) -> None:
        """They become the message's once they are read, even if its reply has been stopped by then."""
        if attached:
            self._sent[message.id] = (attached, self._thread.submit(self._join, message, attached))

    def wait_for(self, message: Message, stop: threading.Event, on_step: Callable[[str], object]) -> None:
        """A file that cannot be read fails the reply once, so that it is not answered as if the file said nothing."""
        if message.id not in self._sent:
            return
        (attached, joined), told = self._sent[message.id], None
        while not joined.done():
            if (unread := next((one for one in attached if not one.done), None)) and unread is not told:
                on_step(f"Reading {(told := unread).name}")
            if stop.is_set():
                raise StoppedError("The reply was stopped.")
            wait([joined], _GLANCE_SECONDS)
        del self._sent[message.id]
        joined.result()
        if problems := [one.problem for one in attached if one.problem]:
            raise InvalidInputError(" ".join(problems))

    def stop(self) -> None:
        for attachment in self._unread.copy():
            attachment.stop.set()

    def close(self) -> None:
        self.stop()
        self._thread.shutdown()

    def _read(self, space: Space, attachment: Attachment, on_change: Callable[[], object]) -> None:
        def advance(progress: Progress) -> None:
            attachment.percent = 100 * progress.done // max(progress.total, 1)
            on_change()

        try:
            report = self._transfers.add_documents(space, [attachment.source], advance, attachment.stop)
            attachment.document, attachment.notes = next(iter(report.documents), None), report.notes
            attachment.new_in = space if report.added else None
            attachment.problem = "Reading was stopped." if report.stopped else " ".join(report.skipped)
            self.documents += [document.id for document in report.documents]
        except Exception as error:  # noqa: BLE001 - shown with the attachment, and logged if it is a bug
            attachment.problem = f"{attachment.name} was not added. {explained(error)}"
        attachment.done = True
        self._unread.discard(attachment)
        on_change()
        self._changes.announce(Change("backlog"))

    def _join(self, message: Message, attached: Sequence[Attachment]) -> None:
        self._store.attachments.add(message.id, [one.document.id for one in attached if one.document])
        self._changes.announce(Change("messages", message.conversation))
