"""The user's own words, as far as they still stand. What the user has since corrected or taken back is left out."""

from collections.abc import Sequence
from dataclasses import replace

from desktop_agent.language.words import content_words
from desktop_agent.memory.recall import search
from desktop_agent.records import BLANK, Hit, Memory, Message
from desktop_agent.store import Store
from desktop_agent.store.history.learned import Teaching
from desktop_agent.store.search.terms import PASSAGE_LENGTH


def stated_in(store: Store, memory: Memory) -> Hit | None:
    """The latest message that a memory was learned from, unless the memory is now the better witness."""
    if memory.by_user or memory.kind not in ("fact", "preference", "decision", "note"):
        return None
    quotes = {source.message: source.quote for source in memory.sources if source.message}
    said = [one for one in store.messages.several(quotes) if one.space_id == memory.space_id and one.role == "user"]
    said = [one for one in said if not one.withheld and not store.conversations.is_off_record(one.conversation)]
    if not (message := max(said, key=lambda one: one.said_at, default=None)):
        return None
    text = message.text if len(message.text) <= PASSAGE_LENGTH else quotes[message.id]
    return Hit(
        *(message.id, "message", text, 0.0, message.source_id, message.said_at),
        *(message.role, message.name, message.conversation),
    )


def standing(store: Store, hits: Sequence[Hit], conversation: int | None) -> list[Hit]:
    """Those of which something is left, with secrets masked. Memories pass as they are."""
    messages = {one.id: one for one in store.messages.several(hit.id for hit in hits if hit.kind == "message")}
    kept = [_standing(store, hit, messages[hit.id], conversation) if hit.id in messages else hit for hit in hits]
    return [hit for hit in kept if hit.kind != "message" or content_words(hit.text.replace(BLANK, ""))]


def _standing(store: Store, hit: Hit, message: Message, conversation: int | None) -> Hit:
    quotes = [(memory, quote) for memory, quote in store.memories.quotes_of([hit.id])[hit.id] if quote[:60] in hit.text]
    taught = {memory.id: memory for memory in store.memories.several(memory for memory, _ in quotes)}
    gone = [message.text[start : start + size] for start, size in Teaching(store.db).undone_in(hit.id)]
    for memory, quote in quotes:
        if (one := taught.get(memory)) and (one.by_user or one.space_id != message.space_id or _retired(store, one)):
            gone.append(quote)
    # Make-believe and a sentence handed over to be corrected say nothing of the user. A paste can be asked about.
    unreal = message.withheld and message.conversation != conversation and len(message.text) <= PASSAGE_LENGTH
    pieces = [] if unreal else [hit.text]
    for words in filter(None, gone):
        pieces = [part for piece in pieces for part in piece.split(words)]
    # Each piece is masked while it can still be found in its message: what marks a secret may lie outside it.
    text = " … ".join(search.masked(store, replace(hit, text=piece.strip())).text for piece in pieces if piece.strip())
    past = bool(taught) and all(one.status == "past" for one in taught.values())
    return replace(hit, text=text, past=past)


def _retired(store: Store, memory: Memory) -> bool:
    """It is no longer true, and nothing says what is true instead."""
    return memory.status == "past" and memory.kind == "note" and not store.memories.successor(memory.id)
