"""Rank by BM25 within a part of the keyword index. The result is always that of scoring every match.

A common word is in a tenth of all passages. Stepping past one costs a tenth of scoring it, and less still beside
looking up its row. So a part is a query for ids, and a match is tested against those before anything else is done.
"""

import math
from collections.abc import Sequence
from typing import Any

from desktop_agent.store.columns import IN_LIST, listed
from desktop_agent.store.connection import Database
from desktop_agent.store.search import terms

_ON_SHELF = "SELECT id FROM passages WHERE space_id = ? AND shelf = ?"
_NOT_ON_SHELF = " UNION ALL ".join(
    f"SELECT id FROM passages WHERE space_id {test}"
    for test in ("< ?", "> ?", "= ? AND shelf < ?", "= ? AND shelf > ?")
)
_MATCHES = "FROM passage_words WHERE passage_words MATCH ?"
_MOST_GAIN = 2.2
"""FTS5's k1 + 1. However often a passage has a word, it gains less than this times the word's weight."""
_SCORED_FIRST = 10
"""For each passage that is wanted."""


def best_among(db: Database, words: Sequence[str], limit: int, part: str, *values: Any) -> list[int]:
    """The best passages that have any of the words, among those whose ids `part` selects."""
    if not db.value(f"SELECT EXISTS ({part})", *values):
        return []
    return list(_scored(db, words, limit, f"IN ({part})", *values))


def best_on_shelf(db: Database, words: Sequence[str], limit: int, space_id: int, shelf: str) -> list[int]:
    here, elsewhere = (space_id, shelf), (space_id, space_id, space_id, shelf, space_id, shelf)
    # Only messages can be so many that it is quicker to list everything else.
    others = db.value(f"SELECT count(*) FROM ({_NOT_ON_SHELF})", *elsewhere) if shelf == "message" else None
    if others is not None and db.value(f"{_ON_SHELF} LIMIT 1 OFFSET ?", *here, others):
        return _best_of_many(db, words, limit, f"NOT IN ({_NOT_ON_SHELF})", *elsewhere)
    return best_among(db, words, limit, _ON_SHELF, *here)


def _scored(db: Database, words: Sequence[str], limit: int, test: str, *values: Any) -> dict[int, float]:
    """Best first."""
    if not (query := terms.query(words)):
        return {}
    # The plus keeps FTS5 from running the query once for each id. Its `rank` would score every match before the test.
    ranked = f"SELECT rowid, -bm25(passage_words) {_MATCHES} AND +rowid {test} ORDER BY 2 DESC, 1 LIMIT ?"
    return dict(db.rows(ranked, query, *values, limit))


def _best_of_many(db: Database, words: Sequence[str], limit: int, test: str, *values: Any) -> list[int]:
    """Which words a passage has sets a ceiling on its score. Those with the highest set a bar that rules out most."""
    # Importing it would delay each start.
    import numpy as np

    def among(ids: Any) -> dict[int, float]:
        return _scored(db, words, limit, f"{IN_LIST} AND +rowid {test}", listed(ids.tolist()), *values)

    having = [
        np.fromstring(db.value(f"SELECT group_concat(rowid) {_MATCHES}", phrase) or "", np.int64, sep=",")
        for phrase in terms.phrases(words)
    ]
    counts = list(map(len, having))
    if sum(counts) > 2 * _SCORED_FIRST * limit > 0:
        # There are no more passages than this, so no weight is taken to be less than FTS5's own.
        total = max(db.value("SELECT max(id) FROM passages") or 0, *counts)
        gains = [_MOST_GAIN * max(math.log((total - count + 0.5) / (count + 0.5)), 1e-6) for count in counts]
        ids, places = np.unique(np.concatenate(having), return_inverse=True)
        ceilings = np.bincount(places, np.repeat(gains, counts))
        first = np.argsort(-ceilings)[: _SCORED_FIRST * limit]
        if len(best := among(ids[first])) == limit:
            rivals = ids[ceilings >= min(best.values())]
            if len(rivals) <= len(first):
                return list(best)
            if 2 * len(rivals) < len(ids):
                return list(among(rivals))
    return list(_scored(db, words, limit, test, *values))
