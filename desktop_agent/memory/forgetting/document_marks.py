"""Keep a forgotten sentence out of its document when the file, which still has it, is read again."""

import hashlib
from collections.abc import Sequence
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


def without_forgotten(store: Store, document: int, passages: Sequence[NewPassage]) -> Sequence[NewPassage]:
    if not (forgotten := store.forgotten_sentences.of(document)):
        return passages

    def blanked(passage: NewPassage) -> NewPassage:
        text, at = passage.text, 0
        for sentence in sentences(passage.text):
            at, kept = text.index(sentence, at), BLANK if _digest(sentence) in forgotten else sentence
            text, at = text[:at] + kept + text[at + len(sentence) :], at + len(kept)
        # Its cells would still hold the words.
        return passage if text == passage.text else replace(passage, text=text, table=None)

    return [blanked(passage) for passage in passages]
