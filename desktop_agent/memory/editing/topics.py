"""Sort what is known under topics and people. Nothing here reads or writes.

Learning gives a memory its topic. One that was typed in has none, and may not wait for a model, so its words must do.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from desktop_agent.language.words import fold
from desktop_agent.memory.profile import Essential, essential

_IDENTITY, _HEALTH, _TASTES = "Who you are", "Health", "Likes and dislikes"
_MANNER, _DECISIONS, _REST = "How you like to be helped", "Decisions", "Everything else"
_TOPICS = (
    (_IDENTITY, "name age", r"years old|born|birthday|grew up|speak|pronouns"),
    (_HEALTH, "allergy health", r"doctor|dentist|medication|medicine|pills?|injury|pain|surgery|knee|migraines?"),
    ("Food", "diet", r"vegan|vegetarian|eat|diet|gluten|halal|kosher|drink|coffee|tea|cook|cooking"),
    ("Home", "home", r"live|living|moved|address|flat|apartment|house|home|garden|rent|mortgage"),
    ("Work and study", "job", r"work|working|job|career|employer|retired|study|studying|teach|university|office"),
    ("Pets", "pet", r"pets?|dogs?|cats?|puppy|kitten|rabbit|parrot|hamster|horse"),
    ("Getting around", "car", r"car|drive|bike|bicycle|motorbike|commute"),
    ("Plans", "plan", r"plan|planning|going to|next (?:week|month|year)|booked|deadline|appointment"),
    (_TASTES, "taste theme", r"favou?rite|hobby|play"),
    (_MANNER, "instruction", r"answers|replies"),
    (_DECISIONS, "decision", r"decided|chose"),
    ("Family and friends", "people", r"married|divorced|single|family|friends"),
)
_ORDER = [*(title for title, _, _ in _TOPICS), _REST]
_LEARNED = {attribute: title for title, attributes, _ in _TOPICS for attribute in attributes.split()}
_TELLING = re.compile(rf"\b(?:{'|'.join(f'({words})' for _, _, words in _TOPICS)})\b")
_ESSENTIAL = {Essential.SAFETY: _HEALTH, Essential.NAME: _IDENTITY, Essential.INSTRUCTION: _MANNER}
_NAME = r"[A-ZÀ-ÖØ-Þ][^\W\d_]+"
_RELATIVE = re.compile(
    r"(?i:(?:my|our|i have an?) (?:(?:best|little|big|older|younger|eldest|youngest) )?(\w+(?:-in-law)?))"
    rf"(?:(?:['’]s name is|(?: is)? (?:called|named)|,)? ({_NAME}))?"
)
_NAMED_FIRST = re.compile(rf"({_NAME})(?: is (?:my|our) (?:best )?(\w+)\b(?!['’]))?")
_NOT_NAMES = {"My", "Our", "We", "The", "He", "She", "They", "His", "Her", "Their", "It", "This", "There"}
_OTHERS = """
wife husband partner boyfriend girlfriend fiance fiancee spouse ex mother father mum mom dad parents son daughter sons
daughters kid kids child children baby toddler twins sister brother aunt uncle cousin niece nephew grandma grandpa
grandmother grandfather grandson granddaughter friend neighbour neighbor boss manager colleague coworker landlord
flatmate roommate client student teacher doctor team company
"""
OTHERS = frozenset(_OTHERS.split())
_NOT_PEOPLE = {"team", "company"}


@dataclass(frozen=True)
class TopicPlacement:
    """Where one memory's own words put it."""

    topic: str
    relation: str = ""
    name: str = ""
    """With no relation it is only the word that the memory opens with, which may not be a name."""


@dataclass(frozen=True)
class Group:
    title: str
    is_person: bool
    memories: list[int]


def place_of(kind: str, text: str, attribute: str) -> TopicPlacement:
    topic = _topic(kind, text, attribute)
    if (relative := _RELATIVE.match(text)) and _is_relation(relative[1]):
        return TopicPlacement(topic, relative[1].lower(), relative[2] or "")
    if (named := _NAMED_FIRST.match(text)) and named[1] not in _NOT_NAMES:
        return TopicPlacement(topic, named[2].lower() if named[2] and _is_relation(named[2]) else "", named[1])
    return TopicPlacement(topic)


def grouped(places: Mapping[int, TopicPlacement]) -> list[Group]:
    """Topics in a fixed order, then people by name. "Anna likes jazz" joins "My sister Anna lives in Oslo"."""
    relations = {place.name: place.relation for place in places.values() if place.name and place.relation}
    names = defaultdict(list)
    for name, relation in relations.items():
        names[relation].append(name)
    topics, people = defaultdict(list), defaultdict(list)
    for memory, place in places.items():
        only = names.get(place.relation, ())
        name = place.name or (only[0] if len(only) == 1 else "")
        if name in relations:
            people[f"{name}, your {relations[name]}"].append(memory)
        elif place.relation:
            people[f"Your {place.relation}"].append(memory)
        else:
            topics[place.topic].append(memory)
    return [
        *(Group(title, False, topics[title]) for title in _ORDER if title in topics),
        *(Group(title, True, people[title]) for title in sorted(people, key=fold)),
    ]


def _is_relation(word: str) -> bool:
    return (plain := fold(word).removesuffix("-in-law")) in OTHERS and plain not in _NOT_PEOPLE


def _topic(kind: str, text: str, attribute: str) -> str:
    if topic := _LEARNED.get(attribute) or _ESSENTIAL.get(essential(text)):
        return topic
    if kind == "decision":
        return _DECISIONS
    if (telling := _TELLING.search(text.lower())) and telling.lastindex:
        return _ORDER[telling.lastindex - 1]
    return _TASTES if kind == "preference" else _REST
