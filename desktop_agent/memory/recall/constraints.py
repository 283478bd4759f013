"""Find the allergies, injuries, medicines, diets and rules that a piece of advice must respect.

"Noodle salad" is nothing like "I'm allergic to sesame". So the search is for limits as such, in the parts of life that
the request is about, and the classifier then says which of the things found really are limits that bear on those.
"""

from collections.abc import Collection
from dataclasses import replace

from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.language.words import content_words, sentences
from desktop_agent.memory.recall.evidence import Matches, Scope
from desktop_agent.memory.recall.query import Query
from desktop_agent.records import Hit, Reason

MOST = 4
_MOST_IN_DOUBT = 2
_SURE = 0.95
_FINALISTS = 8
_LEAST_CHANCE = 0.8
_NEAR_MAKES_UP = 1.3
"""A doubtful limit counts if it is also near the request."""
_TAUGHT = 0.3
_BEHIND_BEST = 0.25
_SCORE = 1.5
_EXAMPLES = {
    "food": (
        "I'm allergic to nuts",
        "My child has an allergy",
        "I don't eat meat",
        "The doctor says to avoid these foods",
    ),
    "exercise": ("I have an injury: my knee, back, shoulder or ankle", "The doctor says I must not strain myself"),
    "medicine": ("I take tablets every day for my condition", "I'm allergic to that drug", "I'm pregnant"),
    "buying": ("Money is tight, so our budget is a set amount", "We have a rule to spend no more than this"),
    "outings": ("I can't drive, fly or walk far", "I'm terrified of it", "I work shifts and am never free then"),
    "home": ("I'm allergic to pets, pollen or scent", "It is toxic to my cat", "My landlord does not allow it"),
    "media": ("I can't bear to watch that",),
}
"""Each is a query, to find what resembles it."""


def bearing_on(encoders: Encoders, scope: Scope, request: Query, areas: Collection[str]) -> list[Hit]:
    """Most pressing first."""
    if not (examples := [example for area in sorted(areas) for example in _EXAMPLES[area]]):
        return []
    matches = Matches(encoders, scope, request.space_id)
    nearness = matches.of(request)
    found = matches.leading(nearness, _FINALISTS)
    for text, vector in zip(examples, encoders.embed(examples, request.embedder), strict=True):
        alike = replace(request, text=text, keywords=content_words(text), vector=vector, period=None)
        found += matches.leading(matches.of(alike), _FINALISTS)
    scored = [
        (meaning.limit + nearness.get(hit.id, 0) + _TAUGHT * (hit.id in matches.taught), meaning.limit, hit)
        for hit, meaning in matches.standing(list(dict.fromkeys(found)))
        if not hit.past and hit.role != "assistant"
        if meaning.limit >= max(0.45, _LEAST_CHANCE - _NEAR_MAKES_UP * nearness.get(hit.id, 0))
        if not meaning.areas.isdisjoint(areas)
    ]
    scored.sort(key=lambda one: -one[0])
    why = Reason("Limits any good answer to such a request", _SCORE)
    return [
        replace(hit, text=_stating_it(encoders, hit.text), score=why.points, why=(why,))
        for place, (score, chance, hit) in enumerate(scored[:MOST])
        if score >= scored[0][0] - (2 * _BEHIND_BEST if chance >= _SURE else _BEHIND_BEST)
        if chance >= _SURE or place < _MOST_IN_DOUBT
    ]


def _stating_it(encoders: Encoders, text: str) -> str:
    """Without the message's own request, which a small model would answer all over again."""
    parts = sentences(text)
    chances = [meaning.limit for meaning in encoders.classify(parts)]
    kept = [part for part, chance in zip(parts, chances, strict=True) if chance >= max(chances) / 4]
    return text if kept == parts else " … ".join(kept)
