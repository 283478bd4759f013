"""A reply on its way to the store and to whoever is listening."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from desktop_agent.chat.reply_draft import ReplyDraft
from desktop_agent.errors import ModelError, StoppedError
from desktop_agent.records import Message, MessageStatus


@dataclass(frozen=True)
class Asking:
    """How a reply is wanted."""

    max_tokens: int | None
    on_text: Callable[[str], None] | None
    on_progress: Callable[[int, int], None] | None
    stop: threading.Event
    carry_on: bool
    on_step: Callable[[str], None]
    """Is told, in a few words, of each step that comes before the first word."""


@dataclass
class ReplyInProgress:
    draft: ReplyDraft
    asking: Asking
    status: MessageStatus = "interrupted"
    reply: Message | None = None

    def show(self, piece: str) -> None:
        if piece := piece if self.draft.text else piece.lstrip():
            if not self.draft.add(piece):
                self.asking.stop.set()
            elif self.asking.on_text:
                self.asking.on_text(piece)

    @contextmanager
    def saved(self) -> Iterator[None]:
        try:
            yield
        except KeyboardInterrupt:
            self.status = "stopped"
            raise
        except StoppedError:
            self.status = "stopped"
        finally:
            self.reply = self.draft.finish(self.status)

    def stored(self) -> Message:
        if self.reply:
            return self.reply
        if self.asking.stop.is_set():
            raise StoppedError("Stopped before the reply began. Your message is saved.")
        raise ModelError("The model gave an empty reply. Your message is saved. Try again, or reword it.")
