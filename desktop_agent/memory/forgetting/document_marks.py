"""Keep a forgotten sentence out of its document when the file, which still has it, is read again."""

import hashlib
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from desktop_agent.language.words import sentences, words
from desktop_agent.records import BLANK
from desktop_agent.store import Store
from desktop_agent.store.tables.documents import NewPassage


def _digest(sentence: str) -> bytes:
    return hashlib.sha256(" ".join(words(sentence)).encode()).digest()


def note(store: Store, passage: int, before: str, after: str) -> None:
    """Call just before a passage's text is changed, or with no `after`, deleted."""
    kept = set(sentences(after))
    store.forgotten_sentences.add(
        passage, [_digest(one) for one in sentences(before) if one not in kept and words(one)]
    )


def _digests(texts: Iterable[str]) -> set[bytes]:
    return {_digest(one) for text in texts for one in sentences(text) if BLANK not in one}


def _forgotten_from(
    store: Store, space_id: int, earlier: Collection[int], passages: Sequence[NewPassage]
) -> set[bytes]:
    """From those documents, or from any with mostly the same sentences, as one saved under a new name has."""
    if not (marks := store.forgotten_sentences.in_space(space_id)):
        return set()
    new = _digests(text for one in passages for text in (one.text, one.part or ""))

    def is_version(other: int) -> bool:
        old = _digests(hit.text for hit in store.documents.passages(other))
        return 2 * len(old & new) > len(old)

    return {
        one for other, gone in marks.items() if gone & new and (other in earlier or is_version(other)) for one in gone
    }


def without_forgotten(
    store: Store, space_id: int, earlier: Collection[int], passages: Sequence[NewPassage]
) -> Sequence[NewPassage]:
    """`earlier` has the documents that they may replace."""
    if not (forgotten := _forgotten_from(store, space_id, earlier, passages)):
        return passages

    def without(whole: str) -> str:
        text, at = whole, 0
        for sentence in sentences(whole):
            at, kept = text.index(sentence, at), BLANK if _digest(sentence) in forgotten else sentence
            text, at = text[:at] + kept + text[at + len(sentence) :], at + len(kept)
        return text

    def blanked(passage: NewPassage) -> NewPassage:
        text, part = without(passage.text), passage.part and without(passage.part)
        # Its cells would still hold the words.
        return replace(passage, text=text, part=part, table=passage.table if text == passage.text else None)

    return [blanked(passage) for passage in passages]
