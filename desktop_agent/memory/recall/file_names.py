"""How well a file's name matches a query. Nothing here reads or writes."""

import math
import re
from collections import Counter
from collections.abc import Collection, Mapping
from pathlib import PurePath

from desktop_agent import unspaced
from desktop_agent.language.words import content_words, fold, stem

_JOIN = re.compile(r"_|(?<=[a-z])(?=[A-Z][a-z])|(?<=[A-Za-z]{3})(?=\d)")


def title(name: str) -> str:
    """A file's name as words: "boilerManual_2.pdf" is "boiler Manual 2"."""
    return _JOIN.sub(" ", PurePath(name).stem)


def _terms(text: str) -> set[str]:
    return {stem(piece) for word in content_words(_JOIN.sub(" ", text)) for piece in unspaced.pieces(word)}


def matches(names: Mapping[int, str], text: str) -> dict[int, float]:
    """From 0 to 1, for the files whose names share a word with the text. A word that many names have counts little."""
    if not (names and (asked := _terms(text))):
        return {}
    # Taking every name apart would be slow. A stem begins as its word does.
    beginnings = re.compile("|".join(re.escape(term[:3]) for term in asked))
    likely = {document: PurePath(name) for document, name in names.items() if beginnings.search(fold(name))}
    own = {document: _terms(name.stem) for document, name in likely.items()}
    uses = Counter(term for terms in own.values() for term in terms)
    asked -= {name.suffix[1:].lower() for name in likely.values()}.difference(uses)

    def weight(terms: Collection[str]) -> float:
        return sum(1 / (1 + math.log(uses[term] or 1)) for term in terms)

    return {
        document: weight(terms & asked) / math.sqrt(weight(terms) * weight(asked))
        for document, terms in own.items()
        if terms & asked
    }
