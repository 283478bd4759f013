"""Find the words that must go when a memory is forgotten. Nothing here writes.

The nearer a text was to the memory, the less it takes to count as repeating it. In a conversation where it was said
or recalled, one telling word does. Anywhere else, only a restatement.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TypeVar

from desktop_agent.language.statements import statements
from desktop_agent.language.words import FIRST_PERSON, content_words, sentences, stems
from desktop_agent.memory import quotations
from desktop_agent.memory.forgetting.likeness import Wording
from desktop_agent.memory.forgetting.targets import Target, is_summary
from desktop_agent.memory.learning.grounding import subject_of
from desktop_agent.records import Conversation, Memory, Message
from desktop_agent.store import Store
from desktop_agent.store.history import erasing
from desktop_agent.store.tables.jobs import LEARN

_LONGEST_STATEMENT = 2000
_COMPARED = 200
Holder = TypeVar("Holder")


@dataclass
class Traces:
    """Each dictionary gives the spans to take out of a thing."""

    passages: dict[Message, list[str]] = field(default_factory=dict)
    documents: dict[erasing.DocumentPassage, list[str]] = field(default_factory=dict)
    """A passage with no spans only resembles it, and stays."""
    drafts: dict[erasing.UnsentDraft, list[str]] = field(default_factory=dict)
    summaries: dict[int, list[str]] = field(default_factory=dict)
    """By conversation. Even with no such line, one that it was near is written again."""
    derived: dict[int, Memory] = field(default_factory=dict)
    similar: dict[int, Memory] = field(default_factory=dict)
    """Memories that stay, though they have much of its words."""
    titled: dict[int, Conversation] = field(default_factory=dict)
    queried: set[int] = field(default_factory=set)
    """The messages for which a memory tool may have looked it up."""


def note(spans: dict[Holder, list[str]], holder: Holder, found: Iterable[str]) -> None:
    spans[holder] = list(dict.fromkeys([*spans.get(holder, []), *found]))


def _parts(sentence: str) -> Sequence[str]:
    return statements(sentence) if len(sentence) <= _LONGEST_STATEMENT else [sentence]


class _Space:
    """What every search of one space reads, so that forgetting many memories reads it once."""

    def __init__(self, store: Store, space_id: int) -> None:
        self.conversations = {one.id: one for one in store.conversations.latest_first(space_id)}
        self.summaries = store.summaries.in_space(space_id)
        self.queries = erasing.queries(store, space_id)
        self.drafts = erasing.drafts(store, space_id)
        self.stems = cache(stems)


class _Search:
    def __init__(self, store: Store, space: _Space, what: Target, found: Traces) -> None:
        self._store = store
        self._space = space
        self._what = what
        self._found = found
        self._near: set[int] = set()
        self._exposed: set[int] = set()
        self._ordered = set(store.actions.messages_touching(what.memory))
        self._unlearned: set[int] = set()

    def run(self, *, all_near: bool) -> None:
        store, what, found = self._store, self._what, self._found
        conversations = self._space.conversations.values()
        mentions = {*what.sources, *self._ordered, *(message.id for message in store.messages.being_written())}
        for wording in what.wordings:
            mentions.update(store.index.messages_with(what.space_id, content_words(wording.text)))
            # Other words for it may still be waiting to be learned, and would bring it back.
            pending = store.index.messages_with(what.space_id, content_words(wording.text)[-1:])
            self._unlearned.update(store.jobs.unfinished_among(LEARN, pending))
        messages = {
            one.id: one for one in store.messages.several(mentions | self._unlearned) if one.space_id == what.space_id
        }
        stated = [message for message in messages.values() if self._spans(message)]
        given = [what.memory, *(message.id for message in stated)]
        here = set(self._space.conversations)
        self._near = here & {
            *(here if all_near else ()),
            *(message.conversation for message in stated),
            *store.messages.conversations_given(given, profile=False),
            *erasing.conversations_exposed_to(store, what.memory),
        }
        self._exposed = self._near | here.intersection(store.messages.conversations_given(given, profile=True))
        for conversation in self._exposed:
            messages |= {message.id: message for message in store.messages.in_conversation(conversation)}
        erased = []
        for message in messages.values():
            if spans := self._spans(message):
                note(found.passages, message, spans)
                erased += [span.strip(" .!") for span in spans]
        found.titled |= {one.id: one for one in conversations if self._is_titled_after(one)}
        found.queried.update(message.id for message in messages.values() if message.conversation in self._exposed)
        found.queried.update(message for message, query in self._space.queries if self._echoes(query))
        self._find_memories([span for span in erased if span])
        self._find_in_summaries()
        self._find_in_drafts()
        self._find_in_documents()

    def _echoes(self, text: str, conversation: int | None = None) -> bool:
        """In a conversation that it was near, a hint will do."""
        if conversation not in self._near and not self._may_repeat(text):
            return False
        test = Wording.is_hinted_by if conversation in self._near else Wording.is_echoed_by
        return any(test(one, text) or one.is_restated_by(text) for one in self._what.wordings)

    def _may_repeat(self, text: str) -> bool:
        """A quick first test, which nearly everything fails. Chinese and Japanese have no words to go by."""
        return self._what.unspaced or not self._space.stems(text).isdisjoint(self._what.stems)

    def _find_in_summaries(self) -> None:
        for summary in self._space.summaries:
            lines = [*summary.text.splitlines(), *summary.corrected.splitlines()]
            telling = [line for line in lines if self._echoes(line, summary.conversation)]
            if telling or summary.conversation in self._near:
                note(self._found.summaries, summary.conversation, telling)

    def _find_in_drafts(self) -> None:
        for draft in self._space.drafts:
            parts = [part for sentence in sentences(draft.text) for part in _parts(sentence)]
            if spans := [part for part in parts if self._echoes(part, draft.conversation)]:
                note(self._found.drafts, draft, spans)

    def _find_in_documents(self) -> None:
        what = self._what
        words = [word for wording in what.wordings for word in content_words(wording.text)]
        for passage in erasing.passages_like(self._store, what.space_id, words):
            if passage.id != what.memory and (alike := list(filter(self._echoes, sentences(passage.text)))):
                restating = [one for one in alike if any(wording.is_restated_by(one) for wording in what.wordings)]
                note(self._found.documents, passage, restating)

    def _spans(self, message: Message) -> list[str]:
        exact = [quote for quote in self._what.quotes if message.id in self._what.sources and quote in message.text]
        quotes = self._store.memories.quotes_of([message.id])[message.id] if message.role == "user" else []
        others = [quote for owner, quote in quotes if owner != self._what.memory]
        spans = list(exact)
        for sentence in sentences(message.text):
            if sentence.startswith("```"):
                continue
            if message.role == "assistant":
                spans += [sentence] if self._reply_gives_away(sentence, message.conversation) else []
                continue
            for part in _parts(sentence):
                if not any(quote in part or part in quote for quote in exact):
                    anothers = any(quote in part or part in quote for quote in others)
                    spans += [part] if self._user_gives_away(part, message, anothers) else []
        if message.role == "assistant" and (answer := quotations.answer_resting_on(message.text, spans)):
            return [*answer, *(span for span in spans if span not in answer[0])]
        return spans

    def _reply_gives_away(self, sentence: str, conversation: int) -> bool:
        test = (
            Wording.is_hinted_by
            if conversation in self._near
            else Wording.is_echoed_by
            if conversation in self._exposed
            else Wording.is_restated_by
        )
        return any(test(wording, sentence) for wording in self._what.wordings)

    def _user_gives_away(self, part: str, message: Message, anothers: bool) -> bool:
        """Words that another memory quotes stay, unless they say the same thing."""
        if any(wording.is_restated_by(part) for wording in self._what.wordings):
            return True
        mine = bool(FIRST_PERSON.search(part)) and subject_of(part) == "me"
        if anothers or not (mine or message.id in self._ordered):
            return False
        if message.conversation in self._near or message.id in self._ordered:
            return any(wording.is_hinted_by(part) for wording in self._what.wordings)
        return message.id in self._unlearned and any(wording.is_echoed_by(part) for wording in self._what.wordings)

    def _find_memories(self, erased: list[str]) -> None:
        """Other memories that hold it: summaries and lessons that draw on its words, and earlier copies of it."""
        store, what = self._store, self._what
        found = {one.id: one for conversation in self._exposed for one in store.memories.learned_in(conversation)}
        for wording in what.wordings:
            alike = store.index.memories_like(what.space_id, content_words(wording.text), _COMPARED)
            found |= {one.id: one for one in store.memories.several(alike)}

        def holds_it(other: Memory) -> bool:
            texts = store.memories.wordings(other.id)
            if is_summary(other) or other.cue:
                near = any(source.conversation in self._near for source in other.sources)
                test = Wording.is_hinted_by if near else Wording.is_echoed_by
                tied = near or any(source.conversation in self._exposed for source in other.sources)
                return any(span in text for span in erased for text in texts) or (
                    tied and any(test(one, text) for one in what.wordings for text in texts)
                )
            if (other.by_user and other.status == "current") or not any(map(self._may_repeat, texts)):
                return False
            return any(one.is_restated_by(part) for one in what.wordings for text in texts for part in sentences(text))

        for other in found.values():
            if other.id == what.memory or other.space_id != what.space_id:
                continue
            if holds_it(other):
                self._found.derived[other.id] = other
            elif any(map(self._echoes, store.memories.wordings(other.id))):
                self._found.similar[other.id] = other

    def _is_titled_after(self, conversation: Conversation) -> bool:
        """A title can be the first few words of a message, cut off anywhere."""
        title, wordings = conversation.title.rstrip("…"), self._what.wordings
        if conversation.id not in self._near:
            return self._may_repeat(title) and any(
                one.is_restated_by(title) or (conversation.id in self._exposed and one.is_echoed_by(title))
                for one in wordings
            )
        return any(
            one.is_hinted_by(title) or any(one.text.startswith(title[i:]) for i in range(len(title) - 7))
            for one in wordings
        )


def find(store: Store, wanted: Sequence[Target], *, private: bool = False) -> Traces:
    """A private chat keeps no record of what its replies were given, so each counts as near."""
    found = Traces()
    spaces = {space_id: _Space(store, space_id) for space_id in {what.space_id for what in wanted}}
    for what in dict.fromkeys(wanted):
        if what.stated:
            _Search(store, spaces[what.space_id], what, found).run(all_near=private)
    going = {what.memory for what in wanted}
    found.derived = {one: memory for one, memory in found.derived.items() if one not in going}
    found.similar = {one: memory for one, memory in found.similar.items() if one not in going | found.derived.keys()}
    found.documents = {passage: spans for passage, spans in found.documents.items() if passage.id not in going}
    return found
