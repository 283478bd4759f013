"""Choose the passages of old messages and of documents that a message is given."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import PurePath

from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.language import secrets
from desktop_agent.language.words import content_words, fold, is_question, sentences, stems, words
from desktop_agent.memory.recall import candidates, file_names, relevance, search
from desktop_agent.memory.recall.query import Query
from desktop_agent.memory.recall.ranking import Candidate
from desktop_agent.records import Hit, Reason
from desktop_agent.store import Store
from desktop_agent.store.history.learned import Teaching
from desktop_agent.store.search.terms import PASSAGE_LENGTH
from desktop_agent.store.tables.documents import Document

MOST = 2
"""Of each sort."""
_RERANKED = 6
_LEAD_IN = 120
_BEHIND_BEST = 0.6
PAGE = re.compile(r"\b(?:page|pg\.?|p\.) ?(\d{1,5})\b", re.IGNORECASE)
_A_DOCUMENT = re.compile(
    r"\b(?:the|this|that|my) (?:document|doc|pdf|attachment)s?\b"
    r"|\bfile (?:says?|about|(?:that )?i (?:just )?(?:added|sent))",
    re.IGNORECASE,
)


def of_messages(
    store: Store, encoders: Encoders, query: Query, in_view: Collection[int], conversation: int | None
) -> list[Hit]:
    """The assistant's own words come back only in their own conversation, or when they are asked for."""
    replies = "reply" in query.cues
    every = [
        one
        for one in candidates.messages(store, query, candidates.POOL // 2 + len(in_view), conversation, in_view)
        if not one.hit.past
        if one.hit.role == "user" or replies or one.hit.conversation == conversation
    ]
    found = [
        one for one in every if relevance.worth_reranking(query, one, at_hand=one.hit.conversation == conversation)
    ][: 8 * _RERANKED]
    quotes = spoken_for(store, {one.hit.id for one in found})
    told: dict[str, Candidate] = {}
    for one in found:
        at_hand = one.hit.conversation == conversation
        text = _told(one.hit, quotes[one.hit.id], questions=at_hand or replies)
        if stems(text) - stems(query.text) or (text and replies):
            parts = {"In this conversation": 0.3 * at_hand}
            told.setdefault(text, replace(one, hit=replace(one.hit, text=text)).plus(parts))
    best = sorted(told.values(), key=lambda one: -one.hit.score)[:_RERANKED]
    fair = [
        one
        for one in candidates.reranked(encoders, query, best)
        if relevance.passage_passes(query, one, at_hand=one.hit.conversation == conversation or replies)
    ]
    hits = {hit.text: hit for hit in (_reply_to(store, one, every) if replies else one for one in _leading(fair))}
    return [replace(search.masked(store, hit), lead_in=_lead_in(store, hit)) for hit in hits.values()]


def _reply_to(store: Store, hit: Hit, found: Sequence[Candidate]) -> Hit:
    """ "How about Petrel?" is nothing like "What did you call my boat?", but the request that it answered is."""
    after = store.lookup.neighbours([hit.id]).get(hit.id) if hit.role == "user" else None
    return next((one.hit for one in found if after and one.hit.id == after.after and one.hit.role == "assistant"), hit)


def _lead_in(store: Store, hit: Hit) -> str:
    """A passage from the middle of a review no longer says what is being reviewed, nor a reply what was asked."""
    message = store.messages.get(hit.id)
    if message and message.role == "assistant":
        message = store.messages.get(message.reply_to) if message.reply_to else None
    elif message and (len(message.text) <= PASSAGE_LENGTH or hit.text[:40] in message.text[:_LEAD_IN]):
        return ""
    if not message:
        return ""
    opening = replace(hit, role="user", text=secrets.mask(message.text[:PASSAGE_LENGTH])[:_LEAD_IN])
    return _told(opening, spoken_for(store, [message.id])[message.id], questions=True)


def spoken_for(store: Store, messages: Collection[int]) -> dict[int, list[str]]:
    """For each message, the words that became a memory, or that the user would not have become one."""
    quotes, teaching = store.memories.quotes_of(messages), Teaching(store.db)
    found = {message: [quote for _, quote in quotes[message]] for message in messages}
    for message in messages:
        if (spans := teaching.undone_in(message)) and (stored := store.messages.get(message)):
            found[message] += [stored.text[start : start + length] for start, length in spans]
    return found


def _told(hit: Hit, quotes: Sequence[str], *, questions: bool) -> str:
    """What an old message tells that no memory does.

    Words that became a memory are left to it: it may since have been edited or replaced. Questions tell nothing
    outside their own conversation.
    """
    kept = [
        sentence
        for sentence in sentences(hit.text)
        if (questions or not is_question(sentence))
        and not any(quote in sentence or sentence in quote for quote in quotes if hit.role == "user")
    ]
    text = hit.text if kept == sentences(hit.text) else " ".join(kept)
    return text if len(content_words(text)) > 1 or not text.isascii() else ""


def _leading(found: Sequence[Candidate]) -> list[Hit]:
    return [one.hit for one in found[:MOST] if one.hit.score >= found[0].hit.score - _BEHIND_BEST]


def named_documents(store: Store, space_id: int, text: str) -> list[Document]:
    """Those that a message names or, if it only says "the PDF" or names a page, all that fit. Latest first."""
    documents, said = store.documents.in_space(space_id), {*words(text), *content_words(text)}

    def is_named(document: Document) -> bool:
        own = {word for word in content_words(file_names.title(document.name)) if not word.isdigit()}
        pointed_at = re.search(
            rf"\b(?:the|my|this|that|our) (?:\w+ )?(?:{'|'.join(map(re.escape, own))})\b", fold(text)
        )
        return fold(document.name) in fold(text) or bool(own and own <= said and (len(own) > 1 or pointed_at))

    if not (named := list(filter(is_named, documents))) and (_A_DOCUMENT.search(text) or PAGE.search(text)):
        return [one for one in documents if PurePath(one.name).suffix[1:].lower() in said] or documents
    return named


def of_documents(store: Store, encoders: Encoders, query: Query, message: str) -> list[Hit]:
    """`message` is the user's latest words alone: the page that an earlier one named is no longer the subject."""
    found = candidates.documents(store, query, candidates.POOL // 2)
    named = [one for document in query.documents if (one := store.documents.get(query.space_id, document))]
    if not named and (found or PAGE.search(message)):
        named = named_documents(store, query.space_id, message)
    if (page := PAGE.search(message)) and (on_it := _on_page(store, named, int(page[1]), found)):
        return on_it
    names = {document.name for document in named}
    worthy = [
        one.plus({"In the document you named": 0.5 * (one.hit.file in names)})
        for one in found
        if relevance.worth_reranking(query, one, at_hand=False) or one.hit.file in names or one.label
    ]
    ranked = candidates.reranked(encoders, query, sorted(worthy, key=lambda one: -one.hit.score)[:_RERANKED])
    fair = [one for one in ranked if relevance.passage_passes(query, one, at_hand=one.hit.file in names)]
    return _leading(fair or [one for one in ranked if one.hit.file in names and not page])


def _on_page(store: Store, documents: Sequence[Document], page: int, found: Sequence[Candidate]) -> list[Hit]:
    """That page of the first document that has one: its best passages, in reading order."""
    scores = {one.hit.id: one.hit.score for one in found}
    for document in documents:
        if on_it := [hit for hit in store.documents.passages(document.id) if hit.page == page]:
            best = sorted(on_it, key=lambda hit: -scores.get(hit.id, 0))[:MOST]
            why = Reason("On the page you named", 3.0)
            return [replace(hit, score=why.points, why=(why,)) for hit in on_it if hit in best]
    return []
