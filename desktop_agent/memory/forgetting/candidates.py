"""Search widely for the words that may give a memory away, and tick those that surely do. Nothing here writes.

Three things make a candidate sure. Its words may state the memory. The judge may find that it reveals the memory. Or
it may repeat a telling word that it can only have taken from the memory, as the reply to a statement of it does.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from desktop_agent.memory.forgetting.haystack import Haystack
from desktop_agent.memory.forgetting.judge import Judge
from desktop_agent.memory.forgetting.lead import Lead
from desktop_agent.memory.forgetting.targets import Target
from desktop_agent.memory.forgetting.trail import Trail
from desktop_agent.store import FIRST_TRANSIENT_ID, Store
from desktop_agent.store.history.stored_texts import StoredText, Where

_WIDTH = 400
"""How many of the texts that have just one of its words are read. Memories that are forgotten together share it."""
_LEAST_WIDTH = 4


@dataclass(frozen=True)
class Candidate:
    """Words that may give a memory away."""

    stored: StoredText = field(repr=False)
    start: int
    stop: int
    sure: bool = field(default=True, compare=False)
    """Whether it is ticked to begin with."""
    sentence: str = field(default="", compare=False)
    """The words, with the rest of their sentence."""
    states: bool = field(default=False, compare=False, repr=False)
    """Whether the words will do to look for the memory by."""

    @property
    def where(self) -> Where:
        return self.stored.where

    @property
    def id(self) -> int:
        """That of its message or memory, or else of its conversation."""
        return self.stored.item

    @property
    def words(self) -> str:
        return self.stored.text[self.start : self.stop]

    @property
    def is_private(self) -> bool:
        return self.id > FIRST_TRANSIENT_ID

    def overlaps(self, other: "Candidate") -> bool:
        return self.start < other.stop and other.start < self.stop


def by_text(found: Iterable[Candidate]) -> dict[StoredText, list[Candidate]]:
    groups = defaultdict(list)
    for one in found:
        groups[one.stored].append(one)
    return groups


def find(
    store: Store,
    wanted: Sequence[Target],
    judge: Judge | None = None,
    more: Sequence[StoredText] = (),
    *,
    indexed: bool = True,
    doubted: Collection[int] = (),
) -> list[Candidate]:
    """The sure ones come first, in the order of their ids, and then the likeliest. `more` is not in the store.

    Without a judge, only the sure ones are given. Words that go on after the memory's are then taken at the tagger's
    word, except in the texts that a preview has `doubted`.
    """
    keeps_sense = judge.keeps_sense if judge else lambda lead: lead.stored.item not in doubted
    going = {what.memory for what in wanted if what.memory}
    by_space = defaultdict(list)
    for what in dict.fromkeys(wanted):
        if what.statements:
            by_space[what.space_id].append(what)
    width, trails = max(_LEAST_WIDTH, _WIDTH // (len(wanted) or 1)), []
    for space_id, targets in by_space.items():
        sought = [wording for what in targets for wording in what.wordings]
        haystack = Haystack(store, space_id, sought, more, indexed=indexed)
        trails += [Trail(store, haystack, what, going, width, keeps_sense) for what in targets]
    nearest = judge.nearest(store, [trail.what for trail in trails], width) if judge and indexed and trails else {}
    for trail in trails:
        trail.search(nearest.get(trail.what, []) if judge else None)
    if judge:
        judge.weigh("Reading what you wrote", [lead for lead in _open(trails) if lead.stored.where == "user"])
    for trail in trails:
        trail.follow()
    if judge:
        judge.weigh("Reading everything else", _open(trails))
    for trail in trails:
        trail.tick_answers()
        trail.list_citations()
    return _listed(lead for trail in trails for lead in trail.worth_listing() if judge or lead.sure)


def _open(trails: Sequence[Trail]) -> list[Lead]:
    """Those that are still in doubt, and that no other memory's erasure will take anyway."""
    leads = [lead for trail in trails for lead in trail.leads()]
    taken = {(lead.stored, lead.start, lead.stop) for lead in leads if lead.sure}
    return [lead for lead in leads if lead.likeness is None and (lead.stored, lead.start, lead.stop) not in taken]


def _listed(leads: Iterable[Lead]) -> list[Candidate]:
    """Without any that lies within a sure one, or repeats another."""
    groups = defaultdict(list)
    for lead in leads:
        groups[lead.stored].append(lead)
    kept = []
    for group in groups.values():
        reached, seen = -1, set()
        for lead in sorted(group, key=lambda one: (one.start, -one.stop, not one.sure, -one.rank)):
            if lead.stop > reached and (lead.start, lead.stop) not in seen:
                kept.append(lead)
                seen.add((lead.start, lead.stop))
                reached = lead.stop if lead.sure else reached
    kept.sort(key=lambda one: (not one.sure, 0 if one.sure else -one.rank, one.stored.item, one.start))
    return [Candidate(one.stored, one.start, one.stop, one.sure, one.shown_in, one.states) for one in kept]
