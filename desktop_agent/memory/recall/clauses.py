"""Gather the clauses of documents that may answer a question."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.language.words import names, sentences, stems
from desktop_agent.memory.recall import candidates, file_names
from desktop_agent.memory.recall.evidence import nearness
from desktop_agent.memory.recall.query import Query
from desktop_agent.records import Hit
from desktop_agent.store import Store

MOST = 16
_PASSAGES = 8
_POOL_FOR_FILES = 1000
"""The index is of all documents, and the wanted ones must not be crowded out of what it gives."""
_OF_ITS_PASSAGE = 0.4
_PREFERRED = 0.2
_RIVAL = 0.05
_LONGEST = 200
"""In characters. Sentences of one paragraph stay together up to this, since one often qualifies another."""
_HEADING = re.compile(r"#{1,6} [\d. ]*(.+)")
_WRAPPED = re.compile(r"(?<![.:!?|\n])\n(?=[a-z£$€(])")


def gather(store: Store, encoders: Encoders, queries: Sequence[Query], files: Collection[str], only: bool) -> list[Hit]:
    """Best first. Those `files` are preferred, or the `only` ones. A score is about a cosine; a lead-in, a heading."""
    strengths: dict[int, float] = {}
    passages: dict[int, Hit] = {}
    for query in queries:
        for one in candidates.documents(store, query, _POOL_FOR_FILES if files else candidates.POOL):
            if not only or one.hit.file in files:
                passages[one.hit.id] = one.hit
                strengths[one.hit.id] = strengths.get(one.hit.id, 0) + one.likeness / len(queries)
    # People call a document after whom it is from, which only its first page may say.
    asked = stems(queries[0].text)
    files = files or {hit.file or "" for hit in passages.values() if asked & names(hit.text)}
    strengths = {one: strength + _PREFERRED * (passages[one].file in files) for one, strength in strengths.items()}
    leading = sorted(strengths, key=lambda one: -strengths[one])[:_PASSAGES]
    found = [clause for one in leading for clause in _clauses(passages[one])]
    texts = [f"{clause.lead_in} {clause.text}" for clause in found]
    scored = [
        replace(clause, score=(own + _OF_ITS_PASSAGE * strengths[clause.id]) / (1 + _OF_ITS_PASSAGE))
        for clause, own in zip(found, nearness(encoders, queries, texts), strict=True)
    ]
    ranked = sorted(scored, key=lambda clause: -clause.score)
    # "Seven weeks' notice" in one document can pass for the answer to any "how soon" about another.
    rival = 0 if ranked and ranked[0].file in files else _RIVAL
    return [one for one in ranked if one.file == ranked[0].file or one.score >= ranked[0].score - rival][:MOST]


def _clauses(passage: Hit) -> Iterator[Hit]:
    heading = file_names.title(passage.file or "")
    lines = list(filter(None, _WRAPPED.sub(" ", passage.text.replace("**", "")).splitlines()))
    for line, following in zip_longest(lines, lines[1:]):
        # A slide may be nothing but its title.
        if (opens := _HEADING.fullmatch(line)) and following:
            heading = opens[1]
            continue
        runs: list[str] = []
        for sentence in sentences(line.lstrip("# ").removeprefix("- ")):
            if runs and len(runs[-1] + sentence) < _LONGEST:
                runs[-1] += f" {sentence}"
            else:
                runs.append(sentence)
        yield from (replace(passage, text=run, lead_in=heading) for run in runs)
