"""Find the words that must go when a memory is forgotten. Nothing here writes.

The nearer a text was to the memory, the less it takes to count as repeating it. In a conversation where it was said
or recalled, one telling word does. Anywhere else, only a restatement.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from desktop_agent.memory.grounding import subject_of
from desktop_agent.memory.profile import Essential, essential
from desktop_agent.memory.statements import statements
from desktop_agent.memory.words import FIRST_PERSON, content_words, fold, sentences, stem, stems
from desktop_agent.records import Conversation, Memory, Message
from desktop_agent.store import Store
from desktop_agent.store.jobs import LEARN
from desktop_agent.store.memories import THEME

_LONGEST_STATEMENT = 2000
_COMPARED = 200
_EVERYDAY = stems(
    "work home time day week month year morning evening night weekend people thing life way school office house job"
    " family friend food water car place good bad best well lot long short old new small big first last every often"
    " sometimes always never use make go like love need want help know think answer question code list problem fix"
    " fixed try start stop run read write play back right left away together alone please anymore"
)
"""Words that turn up anywhere, and so give nothing away by themselves."""


class Wording:
    """One way in which a memory was put."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._folded = fold(text).strip(" .!")
        self._stems = stems(text)
        self._subject = subject_of(text)
        self._rank = essential(text)
        self._names = set(re.findall(r"(?<=\s)[A-ZÀ-Þ]\w+", text)) | {
            w for w in re.findall(r"\w{3,}", text) if re.search(r"\d", w)
        }
        # The last word is usually the point: "I breed quetzals".
        self._last = {stem(word) for word in content_words(text)[-1:]} - _EVERYDAY
        self._runs = set(re.findall(r"(?=([\u3040-\u9fff]{3}))", text))

    def _named_in(self, text: str) -> bool:
        return bool(self._names & set(re.findall(r"\w+", text)))

    def is_echoed_by(self, text: str) -> bool:
        """For a reply that only had it in the profile, as every reply does."""
        shared = self._stems & stems(text)
        if self._rank == Essential.NAME and self._named_in(text):
            return True
        allergen = self._last if "allerg" in self._stems else set()
        if shared & allergen or any(essential(word) == Essential.SAFETY and word != "allerg" for word in shared):
            return True
        # Chinese and Japanese have no words to compare, so any three characters in a row count.
        return (len(shared) > 1 and 2 * len(shared) > len(self._stems)) or any(run in text for run in self._runs)

    def is_hinted_by(self, text: str) -> bool:
        """For text that was written with it in mind."""
        return self._named_in(text) or bool(self._last & stems(text)) or self.is_echoed_by(text)

    def is_restated_by(self, statement: str) -> bool:
        """For text from anywhere."""
        said = stems(statement)
        if fold(statement).strip(" .!") == self._folded:
            return bool(self._stems)
        alike = bool(self._stems) and self._stems <= said and len(said - self._stems) <= len(self._stems) // 2
        as_told = re.sub(r"(?i)\byour\b", "my", re.sub(r"(?i)\byou\b", "I", statement))
        return alike and subject_of(as_told) == self._subject


@dataclass(frozen=True)
class Target:
    """What is known of a memory, in a form that can also be looked for in a backup that predates it."""

    memory: int
    space_id: int
    texts: frozenset[str]
    quotes: frozenset[str]
    stated: bool
    """False for an episode or a theme. Nobody said those, so they leave no traces."""

    def __or__(self, other: "Target") -> "Target":
        return replace(self, texts=self.texts | other.texts, quotes=self.quotes | other.quotes)

    @cached_property
    def wordings(self) -> list[Wording]:
        return [Wording(text) for text in self.texts | self.quotes]


@dataclass(frozen=True)
class Traces:
    passages: list[tuple[Message, list[str]]]
    """Each message, with the spans to take out of it."""
    derived: list[Memory]
    titled: list[Conversation]
    exposed: list[int]
    """The messages of every conversation in which it was said or given."""


def _is_summary(memory: Memory) -> bool:
    return memory.kind == "episode" or memory.attribute == THEME


def target(store: Store, memory: Memory) -> Target:
    # A lesson cites the problem and the reply, which are not the memory itself.
    cited = {source.quote for source in memory.sources if memory.cue and memory.cue in source.quote}
    quotes = frozenset(source.quote for source in memory.sources) - cited
    texts = frozenset(store.memories.wordings(memory.id))
    return Target(memory.id, memory.space_id, texts, quotes, stated=not _is_summary(memory))


def _parts(sentence: str) -> Sequence[str]:
    return statements(sentence) if len(sentence) <= _LONGEST_STATEMENT else [sentence]


class _Search:
    def __init__(self, store: Store, what: Target) -> None:
        self._store = store
        self._what = what
        self._memory = store.memories.get(what.memory)
        self._sources = {source.message for source in self._memory.sources if source.message} if self._memory else set()
        self._near: set[int] = set()
        self._exposed: set[int] = set()
        self._ordered = set(store.actions.messages_touching(what.memory))
        self._unlearned: set[int] = set()

    def run(self) -> Traces:
        store, what = self._store, self._what
        mentions = self._sources | self._ordered | {message.id for message in store.messages.being_written()}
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
        self._near = {message.conversation for message in stated} | set(
            store.messages.conversations_given(given, profile=False)
        )
        self._exposed = self._near | set(store.messages.conversations_given(given, profile=True))
        for conversation in self._exposed:
            messages |= {message.id: message for message in store.messages.in_conversation(conversation)}
        passages = [(messages[one], spans) for one in sorted(messages) if (spans := self._spans(messages[one]))]
        titled = [one for one in store.conversations.latest_first(what.space_id) if self._is_titled_after(one)]
        exposed = [message.id for message in messages.values() if message.conversation in self._exposed]
        return Traces(passages, self._derived(passages), titled, exposed)

    def _spans(self, message: Message) -> list[str]:
        exact = [quote for quote in self._what.quotes if message.id in self._sources and quote in message.text]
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

    def _derived(self, passages: list[tuple[Message, list[str]]]) -> list[Memory]:
        """Other memories that hold it: summaries and lessons that draw on its words, and earlier copies of it."""
        store, what = self._store, self._what
        found = {one.id: one for conversation in self._exposed for one in store.memories.learned_in(conversation)}
        for wording in what.wordings:
            alike = store.index.memories_like(what.space_id, content_words(wording.text), _COMPARED)
            found |= {one.id: one for one in store.memories.several(alike)}
        erased = [span.strip(" .!") for _, spans in passages for span in spans]

        def holds_it(other: Memory) -> bool:
            texts = store.memories.wordings(other.id)
            if _is_summary(other) or other.cue:
                near = any(source.conversation in self._near for source in other.sources)
                test = Wording.is_hinted_by if near else Wording.is_echoed_by
                tied = near or any(source.conversation in self._exposed for source in other.sources)
                return any(span in text for span in erased for text in texts) or (
                    tied and any(test(one, text) for one in what.wordings for text in texts)
                )
            if other.by_user and other.status == "current":
                return False
            return any(one.is_restated_by(part) for one in what.wordings for text in texts for part in sentences(text))

        return [other for other in found.values() if other.id != what.memory and holds_it(other)]

    def _is_titled_after(self, conversation: Conversation) -> bool:
        """A title can be the first few words of a message, cut off anywhere."""
        title, wordings = conversation.title.rstrip("…"), self._what.wordings
        if conversation.id not in self._near:
            return any(
                one.is_restated_by(title) or (conversation.id in self._exposed and one.is_echoed_by(title))
                for one in wordings
            )
        return any(
            one.is_hinted_by(title) or any(one.text.startswith(title[i:]) for i in range(len(title) - 7))
            for one in wordings
        )


def find(store: Store, what: Target) -> Traces:
    return _Search(store, what).run() if what.stated else Traces([], [], [], [])
