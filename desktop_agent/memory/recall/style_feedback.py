"""Feedback that bears on a request without resembling it, because it is about the form of the answer."""

import re

from desktop_agent.language.words import fold, words
from desktop_agent.memory.recall.query import Query
from desktop_agent.memory.recall.ranking import as_hit
from desktop_agent.records import Hit
from desktop_agent.store import Store

ABOUT_THE_USER = ("fact", "preference", "decision")
_SCORE = 1.5
_COURTESY = re.compile(r"^(?:(?:please|hi|hey|ok|now),? |(?:can|could|would|will) you )+")
_EXPLAIN = re.compile(
    r"explain|describe|tell me (?:about|how|why)|why\b|how (?:does|is|are|do (?!i\b|we\b|you\b))|what causes"
)
_ON_FORM = re.compile(
    r"\btoo \w+|\b(?:bullets?|short\w*|long\w*|brief\w*|concise|wordy|tone|formal|casual|tables?|lists?|steps?|jargon"
    r"|simple\w*|plain|detail\w*|examples?|emojis?|paragraphs?|format\w*|clear\w*)\b",
    re.IGNORECASE,
)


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
