"""Cut a text into the pieces that could be erased by themselves, and see which of them resemble a memory."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from desktop_agent.memory.forgetting.likeness import Sentence, Span, Wording
from desktop_agent.memory.forgetting.statements import statements
from desktop_agent.memory.forgetting.targets import LONGEST_STATEMENT, Target
from desktop_agent.records import BLANK
from desktop_agent.store.history.stored_texts import AGENDA, StoredText

_BY_STATEMENT = ("user", "draft", "document", "quote")
"""Here the other statements of a sentence stay."""
_WHOLE = ("title", "file", "memory", *AGENDA)
_LEAST_SHARE = 0.5
CLOSE = 0.4
"""In meaning. Another memory must be, since any two are somewhat alike, being short and about the user."""
_LEAST_LIKENESS = 0.2
_LEAST_LIKENESS_NEARBY = 0.15
_EDGES = " \t,;:.!?-–—"


@dataclass
class Lead:
    """A piece of a text, while it is being weighed against one memory."""

    stored: StoredText
    start: int
    stop: int
    said: Sentence
    """What is judged."""
    context: str
    """The sentence that it is part of."""
    wording: Wording
    sure: bool = False
    states: bool = False
    nearby: bool = False
    """It answers a statement of the memory, or sums up a conversation that has one."""
    protected: bool = False
    """Only the user can tick it."""
    mentions: bool = False
    """It has the memory's very words, but seems not to mean them."""
    qualified: bool = False
    """It has the memory's very words and goes on, as "I had a stroke of luck" does."""
    likeness: float | None = None
    """By meaning, once the judge has measured it."""
    chance: float = 0.0

    @cached_property
    def hints(self) -> bool:
        return self.wording.is_hinted_by(self.said)

    @property
    def is_listed(self) -> bool:
        if self.sure or self.hints or self.qualified:
            return True
        if self.likeness is None:
            return self.wording.share_in(self.said) >= _LEAST_SHARE
        least = CLOSE if self.stored.where == "memory" else _LEAST_LIKENESS
        return self.likeness >= (_LEAST_LIKENESS_NEARBY if self.nearby else least)

    @property
    def is_faint(self) -> bool:
        """It is only somewhat alike in meaning, as a great many texts are."""
        return not (self.sure or self.hints or self.nearby) and self.likeness is not None and self.likeness < CLOSE

    @property
    def is_cut_off(self) -> bool:
        """Such a title stands or falls with the message that it was cut from."""
        return self.stored.where == "title" and self.said.text.endswith("…")

    @property
    def shown_in(self) -> str:
        return self.stored.text if self.stored.where == "file" else self.context

    @property
    def rank(self) -> float:
        return self.chance + (self.wording.share_in(self.said) if self.likeness is None else self.likeness)


def leads_in(stored: StoredText, sentences: Sequence[tuple[int, Sentence]], what: Target, alike: Span) -> list[Lead]:
    """The pieces that state the memory or have its words, and all within `alike`, which may share only its meaning."""
    quotes = [one.quote for one in what.sources if one.message == stored.item]
    quoted = [match.span() for quote in quotes if quote != BLANK and (match := _first(quote, stored.text))]
    found = []
    for start, stop in quoted:
        words = stored.text[start:stop]
        found.append(
            Lead(stored, start, stop, Sentence(words), words, what.wordings[0], True, words in what.statements)
        )
    for at, sentence in sentences:
        within = at < alike[1] and alike[0] < at + len(sentence.text)
        if within or any(wording.keywords.keys() & sentence.keywords.keys() for wording in what.wordings):
            found += _in_sentence(stored, at, sentence, what, quoted, within=within)
    return found


def _first(quote: str, text: str) -> re.Match[str] | None:
    """Whole words where it can be: "I'm 34" is not in "I'm 345 km away"."""
    pattern = re.escape(quote)
    return re.search(rf"(?<![^\W_]){pattern}(?:(?<=\W)|(?![^\W_]))", text) or re.search(pattern, text)


def _in_sentence(
    stored: StoredText, at: int, sentence: Sentence, what: Target, quoted: Sequence[Span], *, within: bool
) -> Iterator[Lead]:
    taken = [(start - at, stop - at) for start, stop in quoted]
    is_source = any(start < len(sentence.text) and stop > 0 for start, stop in taken)
    for wording in what.wordings:
        found = dict.fromkeys(wording.stated_in(sentence), True)
        if (identified := wording.identified_in(sentence)) and not wording.is_denied_by(sentence):
            found = dict.fromkeys(identified, False) | found
        for (start, stop), states in found.items():
            # A reply goes on from what it was told, so the rest of its sentence goes too.
            exactly = stored.where in _BY_STATEMENT or (stored.where == "assistant" and not states)
            taken.append((start, stop) if exactly else (0, len(sentence.text)))
            place = (at + start, at + stop) if exactly else _around(stored, at, sentence)
            lead = Lead(stored, *place, sentence, sentence.text, wording, True, states and stored.where == "user")
            lead.qualified = not (is_source or identified) and wording.is_qualified_in(sentence)
            yield lead
    for start, stop in _pieces(stored, sentence.text, taken):
        whole = stop - start == len(sentence.text)
        said = sentence if whole else Sentence(sentence.text[start:stop], sentence.stem_of)
        wording = max(what.wordings, key=lambda one: (one.is_hinted_by(said), one.share_in(said)))
        place = (at + start, at + stop) if stored.where in _BY_STATEMENT else _around(stored, at, sentence)
        lead = Lead(stored, *place, said, sentence.text, wording)
        if said.keywords and (within or lead.is_listed):
            lead.protected = any(one.is_denied_by(said) for one in what.wordings)
            lead.mentions = any(one.is_found_in(said) and one.is_only_mentioned_by(sentence) for one in what.wordings)
            lead.qualified = wording.is_qualified_in(said)
            yield lead


def _around(stored: StoredText, at: int, sentence: Sentence) -> Span:
    text = stored.text
    if stored.where in _WHOLE:
        return 0, len(text)
    if stored.where == "summary":
        return text.rfind("\n", 0, at) + 1, f"{text}\n".index("\n", at)
    return at, at + len(sentence.text)


def _pieces(stored: StoredText, sentence: str, taken: Sequence[Span]) -> Iterator[Span]:
    """What is left of a sentence, in the parts that can be erased by themselves."""
    if stored.where not in _BY_STATEMENT:
        if not taken and sentence != BLANK:
            yield 0, len(sentence)
        return
    start = 0
    blanks = [match.span() for match in re.finditer(re.escape(BLANK), sentence)]
    for stop, resume in [*sorted([*taken, *blanks]), (len(sentence), 0)]:
        rest = sentence[start : max(0, stop)].lstrip(_EDGES).rstrip()
        at = start
        for part in statements(rest) if len(rest) <= LONGEST_STATEMENT else [rest]:
            at = sentence.index(part, at)
            yield at, at + len(part)
            at += len(part)
        start = max(start, resume)
