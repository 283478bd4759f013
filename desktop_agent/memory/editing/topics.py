"""Sort what is known under the topics and people that the tagger gave it. Nothing here reads or writes."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from desktop_agent.language.words import fold
from desktop_agent.memory.profile import RANKS
from desktop_agent.store.tables.memory_listings import Gist

_DECISIONS, _TASTES, _REST = "Decisions", "Likes and dislikes", "Everything else"
_TOPICS = {
    "Who you are": ("name", "age"),
    "Health": ("allergy", "vital", "health"),
    "Food": ("diet",),
    "Home": ("home",),
    "Work and study": ("job",),
    "Pets": ("pet",),
    "Getting around": ("car",),
    "Plans": ("plan",),
    _TASTES: ("taste", "theme"),
    "How you like to be helped": ("instruction",),
    _DECISIONS: ("decision",),
    "Family and friends": ("people",),
    _REST: (),
}
_TITLES = {attribute: title for title, attributes in _TOPICS.items() for attribute in attributes}
_BY_RANK = {int(rank): _TITLES[attribute] for attribute, rank in RANKS.items()}
_BY_KIND = {"decision": _DECISIONS, "preference": _TASTES}
_POSSESSIVE = re.compile(r"['’]s$")
_BEFORE_A_NAME = re.compile(r",| (?:is )?(?:called|named) ")
_OWN = re.compile(r"(?i)^(?:my|our|an?|(?:the )?user['’]s|their|your) ")
"""The determiner before a relation, which a heading puts as "your"."""

Person = tuple[str, ...]
"""The words for someone, such as ("my", "sister", "Anna"). There are none for the user."""


@dataclass(frozen=True)
class Placement:
    topic: str
    person: Person


@dataclass(frozen=True)
class Group:
    title: str
    is_person: bool
    memories: list[int]


def place_of(gist: Gist) -> Placement:
    by_topic = _TITLES.get(gist.attribute) or _BY_RANK.get(gist.essential)
    words = "" if gist.subject == "me" else _POSSESSIVE.sub("", gist.subject.removesuffix(": me"))
    person = tuple(_BEFORE_A_NAME.sub(" ", _OWN.sub("my ", words)).split())
    return Placement(by_topic or _BY_KIND.get(gist.kind, _REST), person)


def grouped(places: Mapping[int, Placement]) -> list[Group]:
    """Topics in a fixed order, then people by name. "Anna likes jazz" joins "My sister Anna lives in Oslo"."""
    fullest = _fullest({place.person for place in places.values() if place.person})
    topics, people = defaultdict[str, list[int]](list), defaultdict[str, list[int]](list)
    for memory, place in places.items():
        (people[_title(fullest[place.person])] if place.person else topics[place.topic]).append(memory)
    return [
        *(Group(title, False, topics[title]) for title in _TOPICS if title in topics),
        *(Group(title, True, people[title]) for title in sorted(people, key=fold)),
    ]


def _fullest(people: Collection[Person]) -> dict[Person, Person]:
    """A name alone, or a relation alone, stands for the one person who has both. Capitals do not part people."""
    spelled = {_folded(one): one for one in sorted(people, reverse=True)}
    halves = defaultdict(set)
    for key, person in spelled.items():
        relation, name = _relation_and_name(person)
        for half in (relation, name) if name else ():
            halves[_folded(half)].add(key)
    only = {half: next(iter(whole)) for half, whole in halves.items() if len(whole) == 1}
    return {one: spelled[only.get(_folded(one), _folded(one))] for one in people}


def _folded(person: Person) -> Person:
    return tuple(map(fold, person))


def _relation_and_name(person: Person) -> tuple[Person, Person]:
    """A relation takes two words, and may have capitals itself, as in "meine Schwester"."""
    cut = len(person)
    while cut > 2 and person[cut - 1][0].isupper():
        cut -= 1
    return person[:cut], person[cut:]


def _title(person: Person) -> str:
    relation, name = (" ".join(half) for half in _relation_and_name(person))
    if person[0] == "my":
        relation = relation.removeprefix("my ")
        return f"{name}, your {relation}" if name else f"Your {relation}"
    words = " ".join(person)
    return words[0].upper() + words[1:]
