"""Find the allergies, injuries, medicines, diets and rules that a piece of advice must respect.

"Noodle salad" is nothing like "I'm allergic to sesame". So the search is for limits as such, and the classifier says
which of the things found really are limits. Those in the request's own part of life are recalled. Before a reply is
written, the checking model reads all of them, since a bad back bears on gardening as well as on exercise.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.inference.encoders.meaning import ADVICE, Meaning
from desktop_agent.language.words import FIRST_PERSON, content_words, sentences
from desktop_agent.memory.recall.evidence import Matches, Scope
from desktop_agent.memory.recall.query import Query, ends
from desktop_agent.memory.recall.reader import Reader
from desktop_agent.records import Hit, Reason

MOST = 4
_FINALISTS, _NEAREST = 8, 4
_MOST_READ = 12
_MAY_BE_ADVICE = 0.3
_POSSIBLE, _LIKELY = 0.3, 0.8
_LEAST, _BEHIND_BEST = -0.5, 1.5
_IF_CLEAR, _IF_NO_LIMIT, _IF_GENERAL = 2.5, -2.0, -2.5
"""These five are log-odds. The last three are added to the checking model's, which alone often picks wrongly."""
_LONGEST_REQUEST = 300
_TAUGHT = 0.3
_SCORE = 1.5
_EXAMPLES = {
    "food": (
        "I'm allergic to nuts",
        "My child has an allergy",
        "I don't eat meat",
        "The doctor says to avoid these foods",
        "I'm pregnant",
    ),
    "exercise": ("I have an injury: my knee, back, shoulder or ankle", "The doctor says I must not strain myself"),
    "medicine": ("I take tablets every day for my condition", "I'm allergic to that drug", "I'm pregnant"),
    "buying": ("Money is tight, so our budget is a set amount", "We have a rule to spend no more than this"),
    "outings": ("I can't drive, fly or walk far", "I'm terrified of it", "I work shifts and am never free then"),
    "home": ("I'm allergic to pets, pollen or scent", "It is toxic to my cat", "My landlord does not allow it"),
    "media": ("I can't bear to watch that",),
}
"""Each is a query, to find what resembles it."""


def may_apply(encoders: Encoders, text: str, asked: Meaning) -> bool:
    """Whether a message asks for advice, or how the user might do something."""
    if asked.chance("advice") >= _MAY_BE_ADVICE:
        return True
    # The classifier does not know every dish, so a how-to counts though it is put in no part of life.
    return asked.kind == "general" and bool(
        (asked.areas and FIRST_PERSON.search(text)) or "how_to" in encoders.cues([text])[0]
    )


def is_for_doing(text: str, asked: Meaning) -> bool:
    """Whether the user may act on the reply, as they would not on an answer about the world."""
    how_to = asked.kind in ("general", "followup") and FIRST_PERSON.search(text)
    return asked.kind == "advice" or asked.is_news or bool(how_to)


def possible(encoders: Encoders, scope: Scope, request: Query, asked: Meaning) -> dict[Hit, float]:
    """What may be a limit, likeliest first, each with log-odds in its favour: positive if it clearly applies."""
    # "How do I make satay?" passes for a general question, which a limit must plainly bear on to be brought up.
    advice = asked.chance("advice") >= _MAY_BE_ADVICE and not asked.is_news
    examples = [example for area, some in _EXAMPLES.items() for example in (some if area in asked.areas else some[:1])]
    matches = Matches(encoders, scope, request.space_id)
    nearness = matches.of(request)
    found = matches.leading(nearness, _FINALISTS)
    # The classifier does not know every limit, so the checking model also reads whatever is told nearest the request.
    near = [hit.id for hit, meaning in matches.standing(found) if meaning.tells >= 0.5][:_NEAREST]
    for text, vector in zip(examples, encoders.embed(examples, request.embedder), strict=True):
        alike = replace(request, text=text, keywords=content_words(text), vector=vector, period=None)
        found += matches.leading(matches.of(alike), _FINALISTS)
    trust = dict.fromkeys(matches.doubted, -_TAUGHT) | dict.fromkeys(matches.taught, _TAUGHT)
    scored = [
        (meaning.limit + nearness.get(hit.id, 0) + trust.get(hit.id, 0), meaning, hit)
        for hit, meaning in matches.standing(list(dict.fromkeys(found)))
        if not hit.past and hit.role != "assistant" and (meaning.limit >= _POSSIBLE or hit.id in near)
    ]
    why = Reason("Limits any good answer to such a request", _SCORE)

    def lean(hit: Hit, told: Meaning) -> float:
        clear = told.limit >= _LIKELY and not told.areas.isdisjoint(asked.areas)
        # Half the doubt leaves a clear limit in force.
        doubt = matches.doubt * (hit.id in matches.doubted) / (1 + clear)
        return _IF_NO_LIMIT * (1 - told.limit) + (_IF_CLEAR * clear if advice else _IF_GENERAL) - doubt

    likeliest = sorted(scored, key=lambda one: -one[0])[:_MOST_READ]
    quotes = scope.stores[0].memories.quotes_of(hit.id for _, _, hit in likeliest)
    stated = {hit: _stating_it(encoders, hit.text, quotes[hit.id]) for _, _, hit in likeliest}
    return {
        replace(hit, text=stated[hit], score=why.points, why=(why,)): lean(hit, meaning)
        for _, meaning, hit in likeliest
    }


def bearing_on(encoders: Encoders, request: str, limits: Mapping[Hit, float]) -> dict[Hit, str]:
    """Of what `possible` gave, the limits that an answer must allow for, most pressing first, each with its words."""
    reader = Reader(encoders, f"{ADVICE}{ends(request, _LONGEST_REQUEST)}", lambda limit: limit.text)
    reader.skim(list(limits))
    reader.reconsider()
    odds = {limit: marks.evidence + limits[limit] for limit, marks in reader.skimmed.items()}
    least = max(_LEAST, max(odds.values(), default=0) - _BEHIND_BEST)
    bearing = sorted((limit for limit in odds if odds[limit] >= least), key=lambda limit: -odds[limit])[:MOST]
    # Missing a limit costs more than naming one too many, and the checking model does not know every illness.
    unread = dict.fromkeys([limit for limit, lean in limits.items() if lean > 0][:1], "")
    return {limit: max(reader.skimmed[limit].words, key=len, default="") for limit in bearing} or unread


def _stating_it(encoders: Encoders, text: str, taught: Sequence[tuple[int, str]]) -> str:
    """Without the message's own request, which a small model would answer all over again."""
    # With no full stop between them, the request starts where the last fact ends.
    end = max((text.index(quote) + len(quote) for _, quote in taught if quote in text), default=0)
    runs_on = end and encoders.cues([text[end:]])[0] & {"writing", "how_to", "explain"}
    parts = [*sentences(text[:end]), *sentences(text[end:].lstrip(",;:"))] if runs_on else sentences(text)
    chances = [meaning.limit for meaning in encoders.classify(parts)]
    kept = [part for part, chance in zip(parts, chances, strict=True) if chance >= max(chances) / 4]
    return text if kept == parts else " … ".join(kept)
