"""Find the words that must go when a memory is forgotten. Nothing here writes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from desktop_agent.memory.words import FIRST_PERSON, content_words, fold, sentences, stem, stems
from desktop_agent.records import Conversation, Memory, Message
from desktop_agent.store import Store


@dataclass(frozen=True)
class Target:
    """What is known of a memory, in a form that can also be looked for in a backup that predates it."""

    memory: int
    space_id: int
    wordings: frozenset[str]
    quotes: frozenset[str]

    def __or__(self, other: "Target") -> "Target":
        return Target(self.memory, self.space_id, self.wordings | other.wordings, self.quotes | other.quotes)


@dataclass(frozen=True)
class Traces:
    passages: list[tuple[Message, list[str]]]
    """Each message, with the spans to take out of it."""
    titled: list[Conversation]


def target(store: Store, memory: Memory) -> Target:
    quotes = frozenset(source.quote for source in memory.sources)
    return Target(memory.id, memory.space_id, frozenset(store.memories.wordings(memory.id)), quotes)


def _telltales(wording: str) -> set[str]:
    """The words that would give it away alone: names, numbers, and its last word, which is usually the point."""
    names = re.findall(r"(?<=\s)[A-ZÀ-Þ]\w+|\w*\d\w{2,}", wording)
    return stems(" ".join(names)) | {stem(word) for word in content_words(wording)[-1:]}


def repeats(text: str, wording: str) -> bool:
    """Whether text that was written with a memory in view gives it away."""
    own, shared = stems(wording), stems(wording) & stems(text)
    if shared & _telltales(wording) or (len(shared) > 1 and 2 * len(shared) > len(own)):
        return True
    # Chinese and Japanese have no words to compare, so any three characters in a row count.
    runs = re.findall(r"(?=([\u3040-\u9fff]{3}))", wording)
    return any(run in text for run in runs) or fold(wording) in fold(text)


def _restates(sentence: str, wording: str) -> bool:
    """Whether a sentence from anywhere says the same thing."""
    own = stems(wording)
    if not own <= stems(sentence):
        return False
    return len(own) > 2 or bool(own and FIRST_PERSON.search(sentence) and len(stems(sentence) - own) <= 2)


def _spans(message: Message, what: Target, in_view: bool, others: Iterable[str]) -> list[str]:
    """`others` are this message's quotes for other memories, which stay unless they hold the same words."""
    exact = [quote for quote in what.quotes if quote in message.text and (in_view or len(quote.split()) > 1)]
    spans = list(exact)
    for sentence in sentences(message.text):
        if any(quote in sentence or sentence in quote for quote in exact):
            continue
        if message.role == "assistant" and in_view:
            gives_away = any(repeats(sentence, wording) for wording in what.wordings | what.quotes)
        else:
            anothers = any(quote in sentence and not stems(quote) <= stems(" ".join(what.wordings)) for quote in others)
            gives_away = not anothers and any(_restates(sentence, wording) for wording in what.wordings)
        if gives_away:
            spans.append(sentence)
    return spans


def find(store: Store, what: Target) -> Traces:
    memory = store.memories.get(what.memory)
    sources = {source.message for source in memory.sources if source.message} if memory else set()
    mentions = sources | {message.id for message in store.messages.being_written()}
    for text in what.wordings | what.quotes:
        mentions.update(store.index.messages_with(what.space_id, content_words(text)))
    messages = {
        message.id: message for message in store.messages.several(mentions) if message.space_id == what.space_id
    }
    quotes = store.memories.quotes_of(messages)

    def spans(message: Message, in_view: bool) -> list[str]:
        return _spans(message, what, in_view, [quote for owner, quote in quotes[message.id] if owner != what.memory])

    stated = [message for message in messages.values() if spans(message, message.id in sources)]
    # Any reply in a conversation where it was said or given may have repeated it in other words.
    exposed = {message.conversation for message in stated}
    exposed.update(store.messages.conversations_given([what.memory, *(message.id for message in stated)]))
    for conversation in exposed:
        messages |= {message.id: message for message in store.messages.in_conversation(conversation)}
    passages = [
        (message, found)
        for message in sorted(messages.values(), key=lambda message: message.id)
        if (
            found := spans(
                message, message.id in sources or (message.role == "assistant" and message.conversation in exposed)
            )
        )
    ]
    titled = [
        conversation
        for conversation in store.conversations.latest_first(what.space_id)
        if any(
            _restates(conversation.title, text) or (conversation.id in exposed and _titled_after(conversation, text))
            for text in what.wordings | what.quotes
        )
    ]
    return Traces(passages, titled)


def _titled_after(conversation: Conversation, text: str) -> bool:
    """A title can be the first few words of a message, cut off anywhere."""
    title = conversation.title.rstrip("…")
    return repeats(title, text) or any(text.startswith(title[i:]) for i in range(len(title) - 7))
