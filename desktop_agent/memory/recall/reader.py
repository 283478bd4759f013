"""Find the words that answer a question, or that there are none. The checking model reads, and no chat model does.

It reads every note once, to see which bear on the question. Then it reads those together, oldest first, so that a
later value can outdate an earlier one, and one note can say who another is about.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.inference.encoders.meaning import Marks
from desktop_agent.records import Hit

_AT_ONCE = 4
"""As many notes as the adapter was mostly taught on."""
_MOST_TOGETHER = 5
_WORTH_REREADING = 0.1
_SUPPORTING = 0.5
_AS_GOOD = 0.7


@dataclass(frozen=True)
class FoundWords:
    chance: float
    words: dict[Hit, tuple[str, ...]]
    """The answer, by the notes that hold it, oldest first."""
    beside: Sequence[Hit] = ()
    """Other notes that bear on it."""


def _in_order(notes: Sequence[Hit]) -> list[Hit]:
    return sorted(notes, key=lambda note: (note.said_at, note.id))


class Reader:
    def __init__(self, encoders: Encoders, question: str, as_read: Callable[[Hit], str]) -> None:
        self._encoders = encoders
        self._question = question
        self._as_read = as_read
        self._skimmed: dict[Hit, float] = {}

    def skim(self, notes: Sequence[Hit]) -> None:
        """They come likeliest first, and are dealt out so that no group has to choose among the best."""
        new = [note for note in notes if note not in self._skimmed]
        count = -(-len(new) // _AT_ONCE)
        marked = self._marked([new[start::count] for start in range(count)])
        self._skimmed |= {note: marks.evidence for note, marks in marked.items()}

    @property
    def evidence(self) -> list[Hit]:
        """Of the notes skimmed so far, those that may bear on the question, likeliest first."""
        ranked = sorted(self._skimmed, key=lambda note: -self._skimmed[note])
        return [note for note in ranked if self._skimmed[note] >= _WORTH_REREADING]

    def finding(self, least: float, *, every: bool, earlier: bool = False) -> FoundWords | None:
        """With `every`, the answer may be spread over any number of notes.

        Otherwise, of notes that answer about equally well, the latest holds, or the first if `earlier`.
        """
        notes = self.evidence if every else self.evidence[:_MOST_TOGETHER]
        marked = self._marked([notes[start : start + _MOST_TOGETHER] for start in range(0, len(notes), _MOST_TOGETHER)])
        if (best := max((marks.answers for marks in marked.values() if marks.words), default=0.0)) < least:
            return None
        enough = least if every else _AS_GOOD * best
        holding = [note for note in _in_order(notes) if marked[note].words and marked[note].answers >= enough]
        if not every:
            holding = holding[:1] if earlier else holding[-1:]
        words = {note: marked[note].words for note in holding}
        return FoundWords(
            best, words, [one for one in notes if one not in words and marked[one].evidence >= _SUPPORTING]
        )

    def _marked(self, groups: Sequence[Sequence[Hit]]) -> dict[Hit, Marks]:
        groups = [_in_order(notes) for notes in groups]
        read = self._encoders.mark(self._question, [list(map(self._as_read, notes)) for notes in groups])
        return {
            note: marks
            for notes, some in zip(groups, read, strict=True)
            for note, marks in zip(notes, some, strict=True)
        }
