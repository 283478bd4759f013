"""Have the checking model find the words that may answer a question.

It reads every note once, to see which bear on the question. Then it reads those together, oldest first, so that a
later value can outdate an earlier one, and one note can say who another is about.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.inference.encoders.meaning import Marks
from desktop_agent.language.words import names, stems
from desktop_agent.records import Hit

_AT_ONCE = 4
"""As many notes as the adapter was taught on."""
_WORTH_REREADING, _WORTH_LISTING = -2.0, -1.0
_ALIKE = 0.4


@dataclass(frozen=True)
class Offer:
    """What one note would answer."""

    note: Hit
    odds: float
    """That it is right, as a logarithm."""
    words: tuple[str, ...]
    bridge: Hit | None = None
    """Another note, which says who this one is about."""


def _in_order(notes: Sequence[Hit]) -> list[Hit]:
    return sorted(notes, key=lambda note: (note.said_at, note.id))


def _dealt(notes: Sequence[Hit]) -> list[list[Hit]]:
    """Like cards, so that every group has one of the likeliest to measure the others against."""
    count = -(-len(notes) // _AT_ONCE)
    return [list(notes[start::count]) for start in range(count)]


def _share_a_name(one: Hit, other: Hit) -> bool:
    shared = names(one.text) & stems(other.text) or names(other.text) & stems(one.text)
    return bool(shared) and one != other and not one.file


class Reader:
    def __init__(self, encoders: Encoders, question: str, as_read: Callable[[Hit], str]) -> None:
        self._encoders = encoders
        self._question = question
        self._as_read = as_read
        self._skimmed: dict[Hit, Marks] = {}

    def skim(self, notes: Sequence[Hit]) -> None:
        self._skimmed |= self._marked(_dealt(notes))

    @property
    def likeliest(self) -> list[Hit]:
        """The notes skimmed so far, in the order of their chance of being evidence."""
        return sorted(self._skimmed, key=lambda note: -self._skimmed[note].evidence)

    def best(self, least: float, *, earlier: bool) -> list[Offer]:
        """The one answer, if it has those odds. Of equals the latest holds, or the first if `earlier`."""
        ranked = self.likeliest
        notes = [
            one for place, one in enumerate(ranked) if place < 2 or self._skimmed[one].evidence >= _WORTH_REREADING
        ]
        # Read apart, neither "my sister Orla" nor "Orla lives in Halifax" need look like evidence.
        linked = [one for one in ranked if one not in notes[:3] and any(_share_a_name(one, lead) for lead in notes[:2])]
        marked = self._marked(_dealt(list(dict.fromkeys([*notes[:3], *linked[:1], *notes]))[:_AT_ONCE]))
        offers = []
        for note, marks in marked.items():
            bridge = next((one for one in marked if marked[one].evidence > 0 and _share_a_name(one, note)), None)
            self.log.append((note.text, self._skimmed[note], marks, bool(bridge), note.score))
            offers.append(Offer(note, marks.answers, marks.words, bridge))
        least = max([least, *(offer.odds - _ALIKE for offer in offers)])
        offers = [offer for offer in offers if offer.odds >= least]
        return offers[:1] if earlier else offers[-1:]

    def every(self, least: float) -> list[Offer]:
        """All the parts of an answer that have those odds, oldest first. Two readings are steadier than one."""
        marked = self._marked(_dealt([one for one in self.likeliest if self._skimmed[one].evidence >= _WORTH_LISTING]))
        self.log += [(n.text, self._skimmed[n], m, False, n.score) for n, m in marked.items()]
        offers = [
            Offer(note, (marked[note].answers + self._skimmed[note].answers) / 2, marked[note].words)
            for note in _in_order(list(marked))
        ]
        return [offer for offer in offers if offer.odds >= least]

    log: list = []

    def _marked(self, groups: Sequence[Sequence[Hit]]) -> dict[Hit, Marks]:
        groups = [_in_order(notes) for notes in groups]
        read = self._encoders.mark(self._question, [list(map(self._as_read, notes)) for notes in groups])
        pairs = (zip(notes, some, strict=True) for notes, some in zip(groups, read, strict=True))
        return {note: marks for some in pairs for note, marks in some}
