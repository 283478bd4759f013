"""Memories that bear on a request without resembling it: limits on any good answer, and feedback on its form."""

import re
from collections.abc import Callable
from dataclasses import replace

from desktop_agent.inference.encoders import similarity
from desktop_agent.memory import candidates
from desktop_agent.memory.query import Query
from desktop_agent.memory.ranking import as_hit
from desktop_agent.memory.words import fold, words
from desktop_agent.records import Hit, Reason
from desktop_agent.store import Store

MOST_CONSTRAINTS = 3
ABOUT_THE_USER = ("fact", "preference", "decision")
_SCORE = 1.5
_REQUEST_GATE = 0.45
_CONSTRAINT_GATE = 0.42
_CONSTRAINTS = (
    (
        ("Suggest a meal for dinner or lunch", "What should I cook?", "Give me a recipe", "Where should we eat?"),
        ("I don't eat certain foods", "I'm vegetarian or vegan", "I'm on a special diet"),
    ),
    (
        ("Plan a workout", "Suggest some exercises", "Make me a training plan"),
        ("I have an injury or chronic pain", "I have a bad knee or back"),
    ),
)
"""Kinds of request, each with the kinds of memory that limit any good answer to it."""
_COURTESY = re.compile(r"^(?:(?:please|hi|hey|ok|now),? |(?:can|could|would|will) you )+")
_EXPLAIN = re.compile(
    r"explain|describe|tell me (?:about|how|why)|why\b|how (?:does|is|are|do (?!i\b|we\b|you\b))|what causes"
)
_ON_FORM = re.compile(
    r"\btoo \w+|\b(?:bullets?|short\w*|long\w*|brief\w*|concise|wordy|tone|formal|casual|tables?|lists?|steps?|jargon"
    r"|simple\w*|plain|detail\w*|examples?|emojis?|paragraphs?|format\w*|clear\w*)\b",
    re.IGNORECASE,
)


def constraints(store: Store, query: Query, embedded: Callable[[tuple[str, ...], str], list[bytes]]) -> list[Hit]:
    """ "I don't eat red meat" bears on any meal, yet is hardly like "Plan Monday's dinner"."""
    found = []
    for requests, limits in _CONSTRAINTS:
        if max(similarity(query.vector, one) for one in embedded(requests, query.embedder)) >= _REQUEST_GATE:
            for vector in embedded(limits, query.embedder):
                found += candidates.memories(store, replace(query, keywords=[], vector=vector), 10)
    fitting = {
        one.hit.id: replace(one.hit, score=_SCORE, why=(Reason("Limits any good answer to such a request", _SCORE),))
        for one in sorted(found, key=lambda one: -one.similarity)
        if not one.hit.past and one.hit.kind in ABOUT_THE_USER and one.similarity >= _CONSTRAINT_GATE
    }
    return list(fitting.values())[:MOST_CONSTRAINTS]


def feedback(store: Store, query: Query) -> list[Hit]:
    """Feedback on the form of an answer applies to the next request of that form, whatever its subject."""
    lessons = [one for one in store.memories.of_kind(query.space_id, "lesson", 50) if one.attribute == "feedback"]
    alike = [
        one
        for one in lessons
        if _form(one.cue) and _form(one.cue) == _form(query.text) and _ON_FORM.search(one.text.replace(one.cue, ""))
    ]
    return [as_hit(one, _SCORE, "Your feedback on this kind of request") for one in alike[-2:]]


def _form(request: str) -> str:
    """The kind of request that it is: "explain" for "Can you explain tides?" and for "Why is the sea salty?"."""
    opening = _COURTESY.sub("", fold(request).strip())
    if _EXPLAIN.match(opening):
        return "explain"
    return (
        "how to" if re.match(r"how (?:do|can|should) (?:i|we|you)|how to", opening) else next(iter(words(opening)), "")
    )
