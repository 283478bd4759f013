"""A small classifier that says what a sentence is about, and whether it is worth remembering.

It is fitted when first needed, in a few seconds, from `resources/sentences.txt`. The embedding knows what a
sentence is about; its words and its opening show whether it tells or asks. Runs only in the encoders' worker.
"""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from desktop_agent import paths
from desktop_agent.inference.encoders.client import Judgement

NOTHING = "nothing"
_REACTION = "reaction "
_WORDS_WEIGHT = 0.5
_FORM_WEIGHT = 0.6
_STRENGTH = 20.0
_STEP = 32
_FORMS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"\b(?:i|im|ive|my|we|our|ich|meine?|je|j'\w+|mon|ma|soy|tengo|mi)\b|我|私",
        r"^(?:i|im|ive|we)\b",
        r"^(?:my|our)\b",
        r"\b(?:you|your|me)\b",
        r"\b(?:it|that|this|these|those)\b",
        r"^(?:please |now |just )?(?:give|write|make|tell|show|help|list|explain|describe|suggest|recommend|create"
        r"|find|draft|plan|use|answer|keep|do|don't|let|try|add|remove|fix|compare|convert|summari[sz]e|check"
        r"|translate|rewrite|define|generate|calculate|name|put|turn|teach)\b",
        r"\b(?:always|never|ever|whenever|when i|every time|from (?:now|here) on|in future|going forward|by default)\b",
        r"\b(?:today|right now|this morning|about to|minutes?|second|sec)\b",
        r"\b(?:would|could|might|probably|wonder\w*|need|want|looking for|heard|read that)\b|'d\b|'ll\b",
        r"\b(?:fix\w*|solv\w+|cause\w*|turned out|because|since|tried|bug|fault)\b",
        r"^\W*\w+(?:\W+\w+)?\W*$",
    )
]
"""Marks of grammar that the embedding blurs. They are only evidence: the examples decide how much each counts."""


def examples() -> list[tuple[str, str]]:
    labelled, topic = [], ""
    for line in paths.resource("sentences.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            topic = line.strip("[]")
        elif line and not line.startswith("#"):
            labelled.append((line, topic))
    return labelled


def _features(text: str) -> list[str]:
    tokens = re.findall(r"\w+(?:'\w+)?", text.replace("’", "'"))
    shapes = [
        "0" if t.isdigit() else "Name" if i and t.istitle() and t[:2] not in ("I", "I'") else t.lower()
        for i, t in enumerate(tokens)
    ]
    return [*shapes, *(f"{a} {b}" for a, b in pairwise(["^", *shapes, "$"]))]


class Classifier:
    def __init__(self, embed: Callable[[list[str]], Any]) -> None:
        self._embed = embed

    def fit(self, labelled: list[tuple[str, str]]) -> Iterator[None]:
        """It yields after each short step, so that a reply need not wait for the rest."""
        texts, topics = [text for text, _ in labelled], np.array([topic for _, topic in labelled])
        self._words = TfidfVectorizer(analyzer=_features, min_df=2, binary=True).fit(texts)
        by_length, parts = np.argsort([len(text) for text in texts], kind="stable"), []
        for start in range(0, len(texts), _STEP):
            parts.append(self._rows([texts[i] for i in by_length[start : start + _STEP]]))
            yield
        rows = sparse.vstack(parts, format="csr")[np.argsort(by_length)]
        reactions = np.array([topic.partition(_REACTION)[2] for topic in topics])
        lasting = (topics != NOTHING) & (reactions == "")
        self._reaction = LogisticRegression(C=_STRENGTH, max_iter=300).fit(rows, reactions)
        yield
        self._lasting = LogisticRegression(C=_STRENGTH, class_weight="balanced", max_iter=300).fit(rows, lasting)
        yield
        self._topic = LogisticRegression(C=_STRENGTH, max_iter=300).fit(rows[lasting], topics[lasting])

    def judge(self, texts: list[str]) -> list[Judgement]:
        rows = self._rows(texts)
        chances, topics = self._lasting.predict_proba(rows)[:, 1], self._topic.predict(rows)
        judged = zip(chances, topics, self._reaction.predict(rows), strict=True)
        return [Judgement(float(chance), str(topic), str(reaction)) for chance, topic, reaction in judged]

    def _rows(self, texts: list[str]) -> Any:
        bare = [text.rstrip(".!。 ").replace("’", "'") for text in texts]
        forms = np.array([[bool(form.search(text)) for form in _FORMS] for text in bare])
        dense = sparse.csr_matrix(np.hstack([self._embed(bare), _FORM_WEIGHT * forms]))
        return sparse.hstack([dense, _WORDS_WEIGHT * self._words.transform(bare)], format="csr")
