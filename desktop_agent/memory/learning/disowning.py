"""In an imported history, the user may have told the other assistant to forget something. It is not kept here.

Conversations are learned newest first, and each from its start. So an order in a later one is met before its fact,
and one in the same conversation after it.
"""

from collections.abc import Iterable

from desktop_agent.inference.encoders.client import Encoders, similarity
from desktop_agent.language.reading import Reading, read
from desktop_agent.language.words import content_words, stems
from desktop_agent.memory.learning.claims import Claim
from desktop_agent.records import Memory, Message
from desktop_agent.store import Store

_MOST_READ = 3
_ALIKE = 0.35


def is_disowned(store: Store, encoders: Encoders, claim: Claim, message: Message) -> bool:
    """By a later message that learning has been through."""
    if not message.imported:
        return False
    later = store.messages.several(store.index.withheld_after(message.id, content_words(claim.text), _MOST_READ))
    readings = (read(encoders, one, store.messages.before(one, 2)) for one in later)
    return _is_ordered_forgotten(store, encoders, claim.text, readings)


def disowned_by(store: Store, encoders: Encoders, reading: Reading, message: Message) -> list[Memory]:
    """Of the memories that only that message's own conversation has taught, before it."""
    if not (message.imported and reading.asks_to_forget):
        return []

    def is_from_here(memory: Memory) -> bool:
        return all(
            one.conversation == message.conversation and (one.message or 0) < message.id for one in memory.sources
        )

    taught = [one for one in store.memories.learned_in(message.conversation) if not one.by_user and is_from_here(one)]
    return [one for one in taught if _is_ordered_forgotten(store, encoders, one.text, [reading])]


def _is_ordered_forgotten(store: Store, encoders: Encoders, fact: str, readings: Iterable[Reading]) -> bool:
    described = (
        " ".join(map(reading.words, order.about))
        for reading in readings
        for order in reading.orders
        if order.tool == "forget"
    )
    return any(
        stems(one) & stems(fact) and similarity(*encoders.embed([one, fact], store.index.embedder())) >= _ALIKE
        for one in described
    )
