"""Decide whether a message is a question for the record, and where its answer would be."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from desktop_agent.chat.answers import follow_ups
from desktop_agent.chat.answers.follow_ups import LONGEST_QUESTION, Thread
from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.inference.encoders.meaning import QUESTIONS, Meaning
from desktop_agent.language.words import FIRST_PERSON, content_words, is_question, stem, stems, whole_names
from desktop_agent.memory.recall import excerpts, file_names
from desktop_agent.records import Message
from desktop_agent.store import Store

_PLAINLY, _WORTH_A_LOOK, _POSSIBLY = 0.7, 0.1, 0.05
_LOOK_BACK = 6


@dataclass(frozen=True)
class Route:
    question: str
    """In English."""
    kind: str
    """"lookup", "list" or "sum"."""
    sure: bool
    """Only the record could answer it. Otherwise, if the record does not, it gets an ordinary reply."""
    life: bool
    """Whether to look among the user's own words, as well as in documents."""
    files: frozenset[str] = frozenset()
    """The documents that it names, or that the conversation is about."""
    only: bool = False
    """No other document will do, however much nearer it is."""
    thread: Thread = field(default_factory=Thread)
    """What it may follow on from."""
    keeps_to_files: bool = False
    """If it is on their subject and they do not answer it, the reply says so."""
    attached: Sequence[int] = ()
    """The documents that came with the message."""


def _ends_in_a_reply(history: Sequence[Message]) -> bool:
    return len(history) > 1 and history[-1].role == "assistant"


def files_in_focus(transcript: Store, history: Sequence[Message]) -> frozenset[str]:
    """The documents that the reply before drew on."""
    given = transcript.messages.given_to(history[-1].id).recalled if _ends_in_a_reply(history) else []
    return frozenset(hit.file for hit in given if hit.file)


def route(
    store: Store, transcript: Store, encoders: Encoders, message: Message, meaning: Meaning, history: Sequence[Message]
) -> Route | None:
    text = message.text
    (cues,) = encoders.cues([text])
    if meaning.chance("chat", "draft") > 1 - _WORTH_A_LOOK and not ("leans" in cues and is_question(text)):
        return None
    if cues & {"reply", "recap", "overview"} or excerpts.PAGE.search(text):
        return None
    kind, asks = meaning.kind if meaning.kind in QUESTIONS else "lookup", meaning.chance(*QUESTIONS)
    attached = store.attachments.documents(message.id)
    named = frozenset(one.name for one in attached or excerpts.named_documents(store, message.space_id, text))
    leans = bool(history) and follow_ups.leans(meaning, cues)
    thread, in_focus = Thread(), files_in_focus(transcript, history)
    if in_focus or (leans and _ends_in_a_reply(history)):
        thread = follow_ups.thread(encoders, history, on_documents=bool(in_focus))
    if named:
        sure = meaning.kind not in ("chat", "draft")
        return Route(text, kind, sure, life=False, files=named, only=True, attached=[one.id for one in attached])
    if in_focus:
        life = not leans and asks >= 0.5
        return Route(text, kind, leans or life, life, in_focus, leans, thread, keeps_to_files=True)
    if leans:
        # After an ordinary reply, "what was the second one?" is about that reply.
        return Route(text, kind, sure=True, life=True, thread=thread) if thread.was_lookup else None
    asks += meaning.chance("followup")
    # "What did Walt do for work?" is about whichever Walt the user has spoken of.
    if asks >= _POSSIBLY and any(_has_spoken_of(store, encoders, message, name) for name in whole_names(text)):
        return Route(text, kind, sure=True, life=True)
    documents = store.documents.in_space(message.space_id)
    hinted = frozenset(one.name for one in documents if stems(file_names.title(one.name)) & stems(text))
    # "What's the date?" can pass for such a question, and must not be told that it was never mentioned.
    personal = FIRST_PERSON.search(text) or whole_names(text) or meaning.chance(*QUESTIONS) >= _PLAINLY
    sure = asks >= 0.5 and bool(personal)
    return Route(text, kind, sure, asks >= _WORTH_A_LOOK, hinted, keeps_to_files=asks >= 0.5)


def _has_spoken_of(store: Store, encoders: Encoders, message: Message, name: set[str]) -> bool:
    spelled = [word for word in content_words(message.text) if stem(word) in name]
    found = store.messages.several(store.index.messages_with(message.space_id, spelled)[-_LOOK_BACK:])
    others = [one for one in found if one.role == "user" and one.id != message.id and not one.withheld]
    said = [one.text[:LONGEST_QUESTION] for one in others if not store.conversations.is_off_record(one.conversation)]
    return any(meaning.tells >= 0.5 for meaning in encoders.classify(said))
