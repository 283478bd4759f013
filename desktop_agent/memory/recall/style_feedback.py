"""Feedback that bears on a request without resembling it, because it is about the form of the answer."""

from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.inference.encoders.meaning import Cue
from desktop_agent.language.words import content_words
from desktop_agent.memory.recall.query import Query
from desktop_agent.memory.recall.ranking import as_hit
from desktop_agent.records import Hit
from desktop_agent.store import Store

ABOUT_THE_USER = ("fact", "preference", "decision")
_SCORE = 1.5
_FORMS: frozenset[Cue] = frozenset({"explain", "how_to", "writing"})


def feedback(store: Store, encoders: Encoders, query: Query) -> list[Hit]:
    """Feedback on the form of an answer applies to the next request of that form, whatever its subject."""
    lessons = [one for one in store.memories.of_kind(query.space_id, "lesson", 50) if one.attribute == "feedback"]
    asked = zip(lessons, encoders.cues([one.cue for one in lessons]), strict=True)
    alike = [one for one, cues in asked if _form(one.cue, cues) & _form(query.text, query.cues)]
    said = zip(alike, encoders.cues([one.text.rpartition(": “")[2].removesuffix("”") for one in alike]), strict=True)
    on_form = [one for one, cues in said if "on_form" in cues]
    return [as_hit(one, _SCORE, "Your feedback on this kind of request") for one in on_form[-2:]]


def _form(request: str, cues: frozenset[Cue]) -> set[str]:
    """Any other kind of request, such as one to translate, is known by its first word."""
    return {*(cues & _FORMS or content_words(request)[:1])}
