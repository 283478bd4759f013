"""An errand is a request that code carries out: about reminders, lists, sums or the time."""

from dataclasses import dataclass

KINDS = (
    *("other", "remind", "wake", "move", "snooze", "done", "did", "cancel", "cancel_all", "agenda", "undo"),
    *("add", "remove", "clear", "show", "calculate", "convert", "count_days", "clock", "when", "yes", "no"),
)
"""Each has a file of examples in `training/errands`, whose first line says what it means."""
PARTS = ("what", "when", "old", "name")


@dataclass(frozen=True)
class Errand:
    """What a sentence asks for. Its parts are word for word from the sentence, and in order."""

    kind: str = "other"
    what: tuple[str, ...] = ()
    """What a reminder is about, the items for a list, or the amount to work out."""
    when: tuple[str, ...] = ()
    old: tuple[str, ...] = ()
    """The first of two times: the one that a reminder is moved from, or that days are counted from."""
    name: tuple[str, ...] = ()
    """Of a list, a unit or a place."""

    @property
    def is_request(self) -> bool:
        """False for what may be an answer or a statement as well, such as "Friday" or "got the milk"."""
        return self.kind not in ("other", "when", "yes", "no", "did")

    @property
    def may_be_news(self) -> bool:
        """ "Finished the book" and "put some money in savings" can pass for requests about a list."""
        return not self.is_request or self.kind in ("add", "done")
