"""The texts of one space, by the words that they hold. Each is cut up once, however many memories are sought."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain

from desktop_agent.language.words import fold, sentences, stem
from desktop_agent.memory.forgetting.likeness import WORD, Sentence, Wording, keywords
from desktop_agent.memory.recall import file_names
from desktop_agent.records import BLANK
from desktop_agent.store import Store
from desktop_agent.store.history import stored_texts
from desktop_agent.store.history.stored_texts import StoredText


@dataclass(frozen=True)
class Postings:
    """The keys of the texts that have a word."""

    every: set[int]
    in_order: list[int]
    by_conversation: dict[int | None, list[int]]


class Haystack:
    """A message, a memory or a passage has its id for a key. Any other text has a negative number."""

    def __init__(
        self, store: Store, space_id: int, sought: Sequence[Wording], more: Iterable[StoredText], *, indexed: bool
    ) -> None:
        """A backup has no index, and neither have titles, summaries and the like, so those are read through."""
        self._store = store
        self._space_id = space_id
        self._indexed = indexed
        self.stem_of = cache(stem)
        self.postings = cache(self._postings)
        self.sentences = cache(self._sentences)
        self.accounts_of = cache(lambda conversation: stored_texts.accounts_of(store, conversation))
        self._texts = {-n: text for n, text in enumerate([*stored_texts.unindexed(store, space_id), *more], 1)}
        self.unindexed_in: dict[int | None, list[int]] = defaultdict(list)
        for key, text in self._texts.items():
            self.unindexed_in[text.conversation].append(key)
        if indexed:
            rest: Iterable[StoredText] = stored_texts.of(store, (one.id for one in store.messages.being_written()))
        else:
            rest = stored_texts.indexed(store, space_id)
        keyed = chain(self._texts.items(), ((one.item, one) for one in rest if one.space_id == space_id))
        self._read = self._read_through(keyed, {one for wording in sought for one in wording.keywords})

    def _read_through(
        self, texts: Iterable[tuple[int, StoredText]], stems: Collection[str]
    ) -> dict[str, list[tuple[int, int | None]]]:
        seen, wanted, found = set[str](), set[str](), defaultdict(list)
        for key, text in texts:
            words = set(WORD.findall(fold(_as_words(text))))
            # Stemming is slow, so each word is looked at only the first time that it is met.
            wanted.update(word for word in words - seen if any(self.stem_of(one) in stems for one in keywords(word)))
            seen |= words
            for one in {self.stem_of(keywords(word)[0]) for word in words & wanted}:
                found[one].append((key, text.conversation))
        return found

    def _postings(self, word: str) -> Postings:
        found = self._read.get(self.stem_of(word), [])[::-1]
        found += stored_texts.holding(self._store, self._space_id, word) if self._indexed else []
        by_conversation = defaultdict(list)
        for key, conversation in found:
            by_conversation[conversation].append(key)
        in_order = [key for key, _ in found]
        return Postings(set(in_order), in_order, by_conversation)

    def with_all(self, words: Iterable[str]) -> set[int]:
        rarest, *others = sorted((self.postings(word).every for word in words), key=len) or [set[int]()]
        return rarest.intersection(*others)

    def texts(self, keys: Collection[int]) -> list[StoredText]:
        if missing := [key for key in keys if key not in self._texts]:
            found = stored_texts.of(self._store, missing)
            self._texts |= {one.item: one for one in found if one.space_id == self._space_id}
        return [self._texts[key] for key in sorted(keys) if key in self._texts]

    def _sentences(self, text: StoredText) -> list[tuple[int, Sentence]]:
        """Each with its place in the text."""
        found, start, words = [], 0, _as_words(text)
        for sentence in sentences(words):
            start = words.index(sentence, start)
            found.append((start, Sentence(sentence, self.stem_of, in_reply=text.where in ("assistant", "summary"))))
            start += len(sentence)
        return found


def _as_words(text: StoredText) -> str:
    """A file's name goes whole or not at all, so the places of its words do not matter."""
    return file_names.title(text.text).replace(BLANK, "") if text.where == "file" else text.text
