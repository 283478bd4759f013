"""In an imported history, the user may have told the other assistant to forget something. It is not learned here.

Imports are learned newest first, so the order has been met, and its message withheld, before the fact is.
"""

from desktop_agent.inference.encoders.client import Encoders, similarity
from desktop_agent.language.reading import read
from desktop_agent.language.words import content_words, stems
from desktop_agent.memory.learning.claims import Claim
from desktop_agent.records import Message
from desktop_agent.store import Store

_MOST_READ = 3
_ALIKE = 0.35


def is_disowned(store: Store, encoders: Encoders, claim: Claim, message: Message) -> bool:
    if not message.imported:
        return False
    for later in store.messages.several(store.index.withheld_after(message.id, content_words(claim.text), _MOST_READ)):
        reading = read(encoders, later, store.messages.before(later, 2))
        for order in (one for one in reading.orders if one.tool == "forget"):
            described = " ".join(map(reading.words, order.about))
            if stems(described) & stems(claim.text) and (
                similarity(*encoders.embed([described, claim.text], store.index.embedder())) >= _ALIKE
            ):
                return True
    return False
