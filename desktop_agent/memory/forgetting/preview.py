"""What forgetting could take, and which of it is ticked."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from desktop_agent.errors import InvalidInputError, OutdatedPreviewError
from desktop_agent.memory import quotations
from desktop_agent.memory.forgetting import candidates
from desktop_agent.memory.forgetting.candidates import Candidate
from desktop_agent.memory.forgetting.judge import Judge
from desktop_agent.memory.forgetting.targets import Target
from desktop_agent.records import Memory, Role
from desktop_agent.store import Store
from desktop_agent.store.backup.survey import Copies
from desktop_agent.store.history import stored_texts
from desktop_agent.store.history.stored_texts import IN_DOCUMENTS, MESSAGES, StoredText, Where

OUTDATED = "Something has been written or changed since the preview, so nothing was erased."
_PLACES: dict[Where, str] = {
    "user": "You",
    "assistant": "The assistant",
    "title": "A title",
    "summary": "A summary",
    "draft": "An unsent message",
    "document": "What was read from",
    "part": "A name within",
    "file": "A document’s file name",
    "memory": "Another memory",
    "quote": "Kept with another memory",
    "instructions": "The assistant’s instructions",
    "reminder": "A reminder",
    "list": "A whole list",
    "list item": "An item on a list",
}


@dataclass(frozen=True)
class Preview:
    """What may go with some memories when they are forgotten."""

    memories: list[Memory]
    """All that were asked for."""
    candidates: list[Candidate]
    """The sure ones come first, and then the likeliest."""
    derived: list[Memory]
    """The other memories that are sure: episodes, lessons, suggestions and copies that contain it."""
    similar: list[Memory]
    """The other memories that are not."""
    documents: list[str]
    """The user's files that hold it, or something like it. The files themselves are never changed."""
    copies: Copies = field(repr=False)
    unjudged: str
    """Why a model could not judge the candidates, if one could not. Fewer of them are then sure."""
    conversation: int | None = None
    """The one that is deleted with them."""

    @property
    def memory(self) -> Memory:
        return self.memories[0]

    @property
    def sure(self) -> list[Candidate]:
        return [one for one in self.candidates if one.sure]

    @property
    def passages(self) -> list[tuple[Role, str]]:
        """The sure words in conversations, and who wrote them."""
        said = (one for one in self.sure if one.where in MESSAGES)
        return [("user" if one.where == "user" else "assistant", one.words) for one in said]

    @property
    def titles(self) -> list[str]:
        return [one.words for one in self.sure if one.where == "title"]

    @property
    def other_words(self) -> list[tuple[str, str]]:
        """The rest of the sure words, and where they are, such as "A summary"."""
        rest = [one for one in self.sure if one.where not in (*MESSAGES, "title", "memory")]
        return [(place(one), one.words) for one in sorted(rest, key=lambda one: list(_PLACES).index(one.where))]

    @property
    def backups(self) -> int:
        return self.copies.cleaned

    @property
    def unreadable_backups(self) -> list[str]:
        """Files in the backups folder that cannot be cleaned, and so will be deleted."""
        return self.copies.deleted

    @property
    def away(self) -> Path | None:
        """The second place, if it cannot be reached now. Its backups are cleaned once it can."""
        return self.copies.away


@dataclass(frozen=True)
class SpaceContents:
    """What erasing a whole space, or everything, would take."""

    spaces: list[str]
    conversations: int
    memories: int
    documents: int
    reminders: int
    lists: int
    copies: Copies


def place(candidate: Candidate) -> str:
    """Where it is, in plain words."""
    name = _PLACES[candidate.where]
    return f"{name} {candidate.stored.within}" if candidate.where in IN_DOCUMENTS else name


@dataclass(frozen=True)
class Search:
    """Everywhere that some memories may have left words."""

    store: Store
    private: Store | None
    instructions: StoredText
    wanted: Sequence[Target]
    conversation: int | None

    def candidates(self, judge: Judge | None, doubted: Collection[int] = ()) -> list[Candidate]:
        found = candidates.find(self.store, self.wanted, judge, [self.instructions], doubted=doubted)
        found += (
            candidates.find(self.private, self.wanted, judge, indexed=False, doubted=doubted) if self.private else []
        )
        return sorted(dict.fromkeys([*self._quotes(), *found]), key=lambda one: not one.sure)

    def _quotes(self) -> list[Candidate]:
        """What other replies quote of the conversation that is deleted."""
        said = self.store.messages.in_conversation(self.conversation) if self.conversation else []
        return [
            Candidate(text, start := text.text.index(words), start + len(words), sentence=words)
            for store in filter(None, (self.store, self.private))
            for reply, quotes in quotations.of(store, said).items()
            for text in stored_texts.of(store, [reply.id])
            for words in quotes
        ]

    def preview(self, memories: Sequence[Memory], judge: Judge, copies: Copies) -> Preview:
        found = [one for one in self.candidates(judge) if not self._goes_anyway(one)]
        is_sure = {one.id: one.sure for one in found if one.where == "memory"}
        others = self.store.memories.several(is_sure)
        texts = [*stored_texts.of(self.store, (one.id for one in memories)), *(one.stored for one in found)]
        return Preview(
            memories=list(memories),
            candidates=found,
            derived=[one for one in others if is_sure[one.id]],
            similar=[one for one in others if not is_sure[one.id]],
            documents=list(dict.fromkeys(one.within for one in texts if one.where in (*IN_DOCUMENTS, "file"))),
            copies=copies,
            unjudged=judge.trouble,
            conversation=self.conversation,
        )

    @cached_property
    def _episodes(self) -> set[int]:
        return {one.id for one in self.store.memories.episodes_of(self.conversation or 0)}

    def _goes_anyway(self, candidate: Candidate) -> bool:
        """With the conversation that is deleted."""
        return candidate.id in self._episodes or candidate.stored.conversation == (self.conversation or -1)

    def settle(self, preview: Preview, ticked: set[Candidate] | None) -> tuple[list[Candidate], list[Candidate]]:
        """What to take and what to leave. Call inside the transaction that erases, since the texts may have changed.

        Without `ticked`, nobody has seen the preview, and whatever is sure by now is taken.
        """
        chosen = set(preview.sure) if ticked is None else ticked
        going, unseen = [], []
        shown, listed = candidates.by_text(preview.candidates), set(preview.candidates)
        for one in self.candidates(None, {one.id for one in preview.candidates if not one.sure}):
            if self._goes_anyway(one):
                going.append(one)
            elif one not in listed and not any(map(one.overlaps, shown[one.stored])):
                unseen.append(one)
        present = self._as_they_are({one.id for one in chosen})
        taken = [one for one in preview.candidates if one in chosen and one.stored in present]
        if ticked is not None and (unseen or len(taken) < len(chosen)):
            raise OutdatedPreviewError(OUTDATED)
        # Other memories keep their quotes of a deleted conversation, so its words are blanked before it goes.
        taken += [*unseen, *going]
        return taken, [one for one in preview.candidates if one not in chosen]

    def _as_they_are(self, items: set[int]) -> set[StoredText]:
        stores = filter(None, (self.store, self.private))
        return {self.instructions, *(text for store in stores for text in stored_texts.every_text_of(store, items))}


def checked_ticks(preview: Preview, ticked: Iterable[Candidate]) -> set[Candidate]:
    if isinstance(preview, Preview) and isinstance(ticked, Iterable):
        given = list(ticked)
        if all(isinstance(one, Candidate) for one in given) and set(given) <= set(preview.candidates):
            return set(given)
    raise InvalidInputError("Give a preview, and a list of its own candidates. Nothing was erased.")
