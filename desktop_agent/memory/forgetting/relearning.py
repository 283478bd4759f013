"""Keep a message that was left unticked from teaching a forgotten memory again, when it comes to be learned from."""

from collections.abc import Iterable, Iterator, Sequence

from desktop_agent.language.words import clauses, is_negative, sentences
from desktop_agent.memory.forgetting.likeness import Sentence, Span, Wording
from desktop_agent.memory.forgetting.targets import Target
from desktop_agent.store import Store
from desktop_agent.store.history.learned import Teaching


def prevent(store: Store, wanted: Sequence[Target], spared: Iterable[int]) -> None:
    """Call in the transaction that erases, once the messages have lost their ticked words."""
    wordings = [wording for what in wanted for wording in what.wordings]
    for message in store.messages.several(spared) if wordings else ():
        at = 0
        for sentence in sentences(message.text) if message.role == "user" else ():
            at = message.text.index(sentence, at)
            for start, stop in _restating(Sentence(sentence), wordings):
                Teaching(store.db).mark_undone(message.id, at + start, stop - start)
            at += len(sentence)


def _restating(sentence: Sentence, wordings: Sequence[Wording]) -> Iterator[Span]:
    """Word for word, or with the same words in another order. A clause that has any other word says something new."""
    for wording in wordings:
        if wording.keywords and wording.keywords.keys() <= sentence.keywords.keys():
            yield from wording.stated_in(sentence)
            for start, stop in clauses(sentence.text):
                clause = Sentence(sentence.text[start:stop])
                same = clause.keywords.keys() == wording.keywords.keys()
                if same and is_negative(clause.text) == is_negative(wording.text):
                    yield start, stop
