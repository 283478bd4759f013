"""Decide whether a candidate is relevant enough to be given to the model. Nothing here reads or writes."""

from desktop_agent.inference.encoders.meaning import Meaning
from desktop_agent.language.words import FIRST_PERSON
from desktop_agent.memory.recall.query import Query
from desktop_agent.memory.recall.ranking import Candidate
from desktop_agent.memory.recall.style_feedback import ABOUT_THE_USER

_FOR_ADVICE, _FOR_PERSONAL, _FOR_ANYTHING = 0.22, 0.31, 0.41
_BY_KIND = {"lesson": 0.38, "episode": 0.5}
_BEHIND_BEST = {True: 0.33, False: 0.22}
_FAIR_ANSWER = -1.6
_ALIKE_IN_ANY_LANGUAGE = 0.45
_FOREIGN_MEMORY, _FOREIGN_PASSAGE, _FOREIGN_BEHIND_BEST = 0.24, 0.3, 0.1


def memory_passes(query: Query, meaning: Meaning, one: Candidate) -> bool:
    """Advice turns on tastes that it hardly resembles, while a general question seldom turns on the user at all."""
    if one.hit.kind in _BY_KIND:
        return one.likeness >= _BY_KIND[one.hit.kind]
    if query.foreign:
        return one.likeness >= (_FOR_ANYTHING if meaning.kind == "general" else _FOREIGN_MEMORY)
    # A small model works whatever it is given into a letter, so a draft gets only what it names.
    if meaning.kind == "draft":
        return one.likeness >= _FOR_PERSONAL and bool(one.matched)
    if query.wants_advice and one.hit.kind in ABOUT_THE_USER:
        return one.likeness >= _FOR_ADVICE
    # A name or a subject in common makes it the user's business: "When does Maya land?"
    personal = FIRST_PERSON.search(query.text) or 2 * len(one.matched) >= len(query.keywords)
    return one.likeness >= (_FOR_PERSONAL if personal else _FOR_ANYTHING)


def least_beside(query: Query, best: float) -> float:
    """Beside a close match, a loose one is only noise."""
    return best - (_FOREIGN_BEHIND_BEST if query.foreign else _BEHIND_BEST[query.wants_advice])


def worth_reranking(query: Query, one: Candidate, *, at_hand: bool) -> bool:
    return one.similarity >= 0.3 or (_covers(query, one) and (at_hand or one.similarity >= 0.15))


def passage_passes(query: Query, one: Candidate, *, at_hand: bool) -> bool:
    """`at_hand` is for the open conversation and for a document that is named, where less doubt is called for."""
    if query.foreign:
        return one.similarity >= _FOREIGN_PASSAGE or (at_hand and _covers(query, one))
    answers = one.answer is not None and one.answer >= _FAIR_ANSWER
    if answers or (not query.english and one.similarity >= _ALIKE_IN_ANY_LANGUAGE):
        return True
    if query.by_words_alone:
        # Half the pairs of a question straddle two of its words, or are its grammar.
        return 3 * len(one.matched) >= len(query.keywords) and (at_hand or len(one.matched) > 1)
    if at_hand:
        return one.similarity >= 0.45 or _covers(query, one)
    return one.similarity >= 0.6 or (one.similarity >= 0.4 and _covers(query, one) and len(one.matched) > 1)


def _covers(query: Query, one: Candidate) -> bool:
    return one.keyword >= 0.6 and 2 * len(one.matched) >= len(query.keywords)
