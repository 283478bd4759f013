"""Gather the sentences of documents that may answer a question."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import groupby

from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.language import secrets
from desktop_agent.language.words import sentences
from desktop_agent.memory.recall import candidates
from desktop_agent.memory.recall.evidence import nearness
from desktop_agent.memory.recall.query import Query
from desktop_agent.records import Hit
from desktop_agent.store import Store

BUDGET = 750
"""In characters. A small model answers better, and sooner, from a few sentences than from whole passages."""
_PASSAGES = 5
_POOL_FOR_FILES = 1000
"""The index is of all documents, and the wanted ones must not be crowded out of what it gives."""
_OF_ITS_PASSAGE = 0.4
_OF_THE_ONE_BEFORE = 0.15


def gather(store: Store, encoders: Encoders, queries: Sequence[Query], files: Collection[str]) -> list[Hit]:
    """Runs of sentences, best first, from those `files` or else from any. A score is about a cosine."""
    strengths: dict[int, float] = {}
    passages: dict[int, Hit] = {}
    for query in queries:
        for one in candidates.documents(store, query, _POOL_FOR_FILES if files else candidates.POOL):
            if not files or one.hit.file in files:
                passages[one.hit.id] = one.hit
                strengths[one.hit.id] = strengths.get(one.hit.id, 0) + one.likeness / len(queries)
    leading = sorted(sorted(strengths, key=lambda one: -strengths[one])[:_PASSAGES])
    parts = [(one, text) for one in leading for text in sentences(secrets.mask(passages[one].text))]
    own = nearness(encoders, queries, [text for _, text in parts])
    # A heading, or the rule that an exception follows, says what the next sentence is about.
    scores = [
        (own[n] + _OF_ITS_PASSAGE * strengths[passage] + _OF_THE_ONE_BEFORE * own[max(0, n - 1)]) / 1.55
        for n, (passage, _) in enumerate(parts)
    ]
    ranked = sorted(range(len(parts)), key=lambda n: -scores[n])
    kept: set[int] = set()
    for n in [*ranked[:1], *(best + 1 for best in ranked[:1] if best + 1 < len(parts)), *ranked[1:]]:
        if sum(len(parts[one][1]) for one in {*kept, n}) > BUDGET and kept:
            break
        kept.add(n)
    runs = groupby(enumerate(sorted(kept)), key=lambda pair: (pair[1] - pair[0], parts[pair[1]][0]))
    found = []
    for (_, passage), run in runs:
        places = [n for _, n in run]
        text = "\n".join(parts[n][1] for n in places)
        found.append(replace(passages[passage], text=text, score=max(scores[n] for n in places)))
    return sorted(found, key=lambda hit: -hit.score)
