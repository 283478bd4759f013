"""Have the checking model find the words that may answer a question.

It reads every note once, to see which bear on the question. Then it reads those together, oldest first, so that a
later value can outdate an earlier one, and one note can say who another is about.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.inference.encoders.meaning import Marks
from desktop_agent.language.words import names, stems
from desktop_agent.records import Hit

_AT_ONCE = 4
"""As many notes as the adapter was taught on."""
_CONCEIVABLE, _WORTH_REREADING, _WORTH_LISTING = -3.0, -2.0, -1.0
_ALIKE, _LIKELY, _SURE, _MOST_GAIN = 0.3, 0.8, 1.8, 1.5
"""These seven are log-odds."""
_NEAREST, _RECONSIDERED = 2, 5
_SKIMMING, _SKIMMING_IF_DATED = 0.75, 0.25
"""How much the first reading counts."""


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


def _less(marks: Marks, doubt: float) -> Marks:
    return Marks(marks.evidence - doubt, marks.answers - doubt, marks.words)


def _share_a_name(one: Hit, other: Hit) -> bool:
    shared = names(one.text) & stems(other.text) or names(other.text) & stems(one.text)
    return bool(shared) and one != other and not one.file


def _follows(note: Hit, lead: Hit) -> bool:
    linked = note.conversation == lead.conversation or stems(note.text) & stems(lead.text)
    return bool(linked) and not note.file and _in_order([note, lead])[0] == lead


def _bridge(note: Hit, marked: dict[Hit, Marks]) -> Hit | None:
    """A note that is evidence because it says who this one is about, and not because it is another answer."""
    beside = (one for one, marks in marked.items() if marks.evidence > 0 and _share_a_name(one, note))
    return next((one for one in beside if marked[one].answers < 0), None)


class Reader:
    def __init__(self, encoders: Encoders, question: str, as_read: Callable[[Hit], str]) -> None:
        self._encoders = encoders
        self._question = question
        self._as_read = as_read
        self.skimmed: dict[Hit, Marks] = {}
        self._together: dict[Hit, Marks] = {}
        self._doubts: dict[Hit, float] = {}
        self.set_aside: dict[Hit, float] = {}
        """The doubted notes that would otherwise have passed for answers, each with its odds."""

    def skim(self, notes: Sequence[Hit], doubt: Callable[[Hit], float] = lambda _: 0.0) -> None:
        """`doubt` gives the log-odds against a note before it is read."""
        self._doubts |= {note: doubt(note) for note in notes}
        self.skimmed |= self._marked(_dealt(notes))

    def skim_doubted(self, notes: Sequence[Hit], doubt: float, *, several: bool) -> None:
        """With those log-odds against each. One stays if it is likely even so.

        Unless there may be `several` answers, it must also be about as good as any other.
        """
        self._doubts |= dict.fromkeys(notes, doubt)
        least = max(0, min(self.promise - _LIKELY, _LIKELY if several else math.inf))
        for note, marks in self._marked(_dealt(notes)).items():
            if marks.evidence >= least:
                self.skimmed[note] = marks
            elif marks.answers + doubt >= _LIKELY:
                self.set_aside[note] = marks.answers

    def reconsider(self) -> None:
        """Read each of the likeliest alone too, since the notes that it was dealt with sway its odds either way."""
        for note, alone in self._marked([[one] for one in self.likeliest[:_RECONSIDERED]]).items():
            first = self.skimmed[note]
            evidence, answers = (first.evidence + alone.evidence) / 2, (first.answers + alone.answers) / 2
            self.skimmed[note] = Marks(evidence, answers, first.words)

    @property
    def likeliest(self) -> list[Hit]:
        """The notes skimmed so far, in the order of their chance of being evidence."""
        return sorted(self.skimmed, key=lambda note: -self.skimmed[note].evidence)

    @property
    def promise(self) -> float:
        """The odds that its likeliest note is evidence."""
        return max((marks.evidence for marks in self.skimmed.values()), default=-math.inf)

    @property
    def has_more_evidence(self) -> bool:
        """Whether, read together, more notes than one bear on the question."""
        return sum(marks.evidence > 0 for marks in self._together.values()) > 1

    def best(self, *, earlier: bool) -> list[Offer]:
        """The likeliest answer. Of two that are about as likely, the later holds, or else the `earlier`."""
        self._together = marked = self._marked(_dealt(self._finalists()))
        offers = [self._offer(note) for note in marked]
        # "Where have I been?" may not have been taken for a list.
        if len(sure := [offer for offer in offers if min(offer.odds, marked[offer.note].answers) >= _SURE]) > 1:
            return sure
        if not offers:
            return []
        # The first reading favours an outdated value, so it says which only if the second makes nothing of any.
        deciding = marked if any(marks.answers > 0 for marks in marked.values()) else self.skimmed
        ranks = {offer: offer.odds if offer.note.file else deciding[offer.note].answers for offer in offers}
        plain = {note for note in marked if not note.file and self.skimmed[note].evidence >= _SURE}
        least = max(ranks.values()) - _ALIKE
        likely = [offer for offer in offers if ranks[offer] >= (min(0, least) if offer.note in plain else least)]
        chosen = replace(likely[0 if earlier else -1], odds=max(offer.odds for offer in offers))
        # Evidence that does not answer is an outdated value, and no rival.
        rivals = [one for one, marks in marked.items() if one != chosen.note and not marks.answers < 0 < marks.evidence]
        return [chosen, *self._namesakes(rivals)]

    def shortlist(self, most: int, *, with_nearest: bool) -> list[Offer]:
        """Notes for another reader, likeliest first, or none if all are beside the point.

        The nearest to the question may be one that the checking model could make nothing of.
        """
        notes = [one for one in self.likeliest if self.skimmed[one].evidence >= _CONCEIVABLE]
        if notes and with_nearest:
            notes = list(dict.fromkeys([*notes[: most - _NEAREST], *list(self.skimmed)[:_NEAREST], *notes]))
        return [offer for offer in map(self._offer, notes[:most]) if offer.words]

    def _offer(self, note: Hit) -> Offer:
        first = self.skimmed[note]
        second = self._together.get(note, first)
        # Two readings are steadier than one.
        share = _SKIMMING if note.file else _SKIMMING_IF_DATED
        odds = share * first.answers + (1 - share) * second.answers
        return Offer(note, odds, second.words, _bridge(note, self._together))

    def every(self, least: float, *, of_a_sum: bool) -> list[Offer]:
        """All the parts of an answer that have those odds. A list takes a doubtful one only if none is much better."""
        if of_a_sum:
            self._skim_beside_the_lead()
        offers = self.offers()
        if not of_a_sum:
            least = max(least, min(_LIKELY, max((offer.odds for offer in offers), default=least) - _LIKELY))
        offers = [offer for offer in offers if offer.odds >= least]
        # Among other notes, some of a note's own items get passed over.
        alone = self._marked([[offer.note] for offer in offers if len(offer.words) > 1])
        return [replace(one, words=alone[one.note].words) if one.note in alone else one for one in offers]

    def offers(self) -> list[Offer]:
        """Of all that may be evidence, oldest first. They are read both ways, so that none seems to outdate another."""
        notes = [one for one in self.likeliest if self.skimmed[one].evidence >= _WORTH_LISTING]
        forwards, backwards = self._marked(_dealt(notes)), self._marked(_dealt(notes), backwards=True)
        offers = []
        for note in _in_order(notes):
            marks = max(forwards[note], backwards[note], key=lambda marks: marks.answers)
            # The second reading can overrule the first, but the first can add only so much.
            gain = min((self.skimmed[note].evidence - marks.answers) / 2, _MOST_GAIN)
            offers.append(Offer(note, marks.answers + gain, marks.words))
        return offers

    def _skim_beside_the_lead(self) -> None:
        """ "Did another 12" is evidence only beside the note that says of what.

        Any bare amount would pass there, so it must share a word or a conversation with that note.
        """
        ranked = self.likeliest
        doubtful = [one for one in ranked[1:] if self.skimmed[one].evidence < _LIKELY and _follows(one, ranked[0])]
        for note in doubtful[:_RECONSIDERED]:
            beside = self._marked([[ranked[0], note]])[note]
            self.skimmed[note] = max(beside, self.skimmed[note], key=lambda marks: marks.evidence)

    def _finalists(self) -> list[Hit]:
        ranked = self.likeliest
        notes = [one for n, one in enumerate(ranked) if n < 2 or self.skimmed[one].evidence >= _WORTH_REREADING]
        # Read apart, neither "my sister Orla" nor "Orla lives in Halifax" need look like evidence.
        linked = [one for one in ranked if one not in notes[:3] and any(_share_a_name(one, lead) for lead in notes[:2])]
        return list(dict.fromkeys([*notes[:3], *linked[:1], *notes]))[:_AT_ONCE]

    def _namesakes(self, notes: Sequence[Hit]) -> list[Offer]:
        """Two people can share a name. So a note that has every word of a question about one is read alone too."""
        asked = stems(self._question)
        rivals = [[one] for one in notes if names(self._question) and asked <= stems(one.text) and not one.file]
        marked = self._marked(rivals).items()
        return [Offer(note, marks.answers, marks.words) for note, marks in marked if marks.answers >= _SURE]

    def _marked(self, groups: Sequence[Sequence[Hit]], *, backwards: bool = False) -> dict[Hit, Marks]:
        groups = [_in_order(notes)[:: -1 if backwards else 1] for notes in groups]
        read = self._encoders.mark(self._question, [list(map(self._as_read, notes)) for notes in groups])
        pairs = (zip(notes, some, strict=True) for notes, some in zip(groups, read, strict=True))
        return {note: _less(marks, self._doubts.get(note, 0)) for some in pairs for note, marks in some}
