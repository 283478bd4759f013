"""Have the tagger give a topic and a person to each memory that lacks them: typed, edited, imported or older."""

import threading

from desktop_agent.errors import ModelMissingError
from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.language import credence
from desktop_agent.language.reading import LONGEST_SENTENCE
from desktop_agent.memory.learning.storing import KINDS
from desktop_agent.memory.profile import RANKS, Essential, essential
from desktop_agent.records import Memory
from desktop_agent.store import Store

_BATCH = 8
_ORDER = "Remember: "
"""After this, the tagger takes even a fragment for a fact."""


def file_some(store: Store, encoders: Encoders, stop: threading.Event | None, *, bulk: bool) -> bool:
    """False if there was nothing to do. Without the checking model, which only chatting needs, they wait."""
    waiting = store.memories.unfiled(_BATCH, bulk=bulk)
    try:
        for memory in waiting:
            _file(store, encoders, memory)
            if stop and stop.is_set():
                break
    except ModelMissingError:
        return False
    return bool(waiting)


def _file(store: Store, encoders: Encoders, memory: Memory) -> None:
    speaker, shared, _ = memory.subject.partition(": ")
    label = f"{speaker}: " if shared and memory.text.startswith(f"{speaker}: ") else ""
    text = memory.text.removeprefix(label)[:LONGEST_SENTENCE]
    parts = credence.believed(encoders, _ORDER + text, encoders.read("", _ORDER + text))
    facts = [part for part in parts if part.role == "fact"]
    # Of several facts, the weightiest decides, and else the one that most of the words are about.
    main = max(facts, key=lambda one: (RANKS.get(one.topic, Essential.NO), one.stop - one.start), default=None)
    topic = main.topic if main else memory.attribute
    person = main.person if main and topic != "instruction" else ""
    # Where several people spoke, "I" may not be the user.
    rank = Essential.NO if label else essential(memory.text, topic)
    kind = "preference" if KINDS.get(topic) == "preference" else "fact"
    store.memories.file(memory, kind, label + (person or "me"), topic or "other", rank)
