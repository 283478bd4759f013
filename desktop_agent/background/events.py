"""What the runner tells its listener."""

import logging
from dataclasses import dataclass
from typing import Literal

from desktop_agent.errors import DesktopAgentError, fault_report
from desktop_agent.records import Message, Reply

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Activity:
    doing: Literal["idle", "loading", "replying", "learning"]
    message: Message | None = None
    """The message being answered, or the one that the models are loading for."""


@dataclass(frozen=True)
class ReplyText:
    message: Message
    piece: str


@dataclass(frozen=True)
class ReplyProgress:
    """A long text is being worked through in parts."""

    message: Message
    done: int
    total: int


@dataclass(frozen=True)
class ReplyStep:
    """What a reply is waiting for, in a few words."""

    message: Message
    step: str


@dataclass(frozen=True)
class TurnEnded:
    """Sent exactly once for each `reply_to`. With neither a reply nor an error, it was stopped before it began."""

    message: Message
    reply: Reply | None = None
    error: DesktopAgentError | None = None


@dataclass(frozen=True)
class Trouble:
    """Loading or queued work failed. Both rest until the next message, or `resume`."""

    error: DesktopAgentError


Event = Activity | ReplyText | ReplyProgress | ReplyStep | TurnEnded | Trouble


def explained(error: Exception) -> DesktopAgentError:
    """Something to show for any failure. A bug is also logged."""
    if isinstance(error, DesktopAgentError):
        return error
    _log.error("Unexpected failure\n%s", fault_report(error))
    return DesktopAgentError(f"Desktop Agent ran into a fault of its own ({type(error).__name__}). Your data is safe.")
