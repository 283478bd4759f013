"""Read a message once. Obeying, learning, recalling and summarising all work from the same `Reading` of it.

A trained tagger says what each stretch of a message does. It sees the turn before, but nothing carries over from one
message to the next, so there is no mode to be stuck in.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.inference.encoders.parts import REACTIONS, Part, context
from desktop_agent.language import credence, phrasing, secrets
from desktop_agent.language.words import FIRST_PERSON, clipped, content_words, is_question, sentences
from desktop_agent.records import BLANK, Message, Withheld

LONGEST_REQUEST = 180
LONGEST_SENTENCE = 400
MOST_SENTENCES = 24
_LONGEST_TYPED = 3600
"""In bytes, which is about what the tagger can read. A longer message is a paste, with the user's words around it."""
_END = 600
_SET_OFF = re.compile(r"(?s:```.*?(?:```|\Z))|^>.*$", re.MULTILINE)
"""Markdown's code and quotations."""
_QUOTED = re.compile(r'["“][^"“”\n]{25,}["”]')
_CONJUNCTION = re.compile(r",? (?:and|but|or|because)$", re.IGNORECASE)
_MOSTLY = 0.45
"""With no more than this share of it quoted or unreal, a message is still the user's account of their life."""
_VOUCHED_FOR = 0.9
_HUSHING = ("hush", "hushall")


@dataclass(frozen=True)
class Order:
    tool: str
    """"remember" or "forget"."""
    sentence: str
    about: tuple[Part, ...]
    """The facts to remember, or the words that say what to forget."""


@dataclass(frozen=True)
class Reading:
    """What a user's words say. Each part is worked out when it is first wanted, and is word for word from the text."""

    text: str
    parts: Sequence[Part] = ()
    """In order. With none, all of the text is the user's own, and it tells and orders nothing."""

    def words(self, part: Part) -> str:
        return self.text[part.start : part.stop]

    def having(self, *roles: str) -> list[Part]:
        return [part for part in self.parts if part.role in roles]

    @cached_property
    def typed_sentences(self) -> list[str]:
        """Those that the user wrote in earnest, questions and requests among them, and did not paste or quote."""
        edges = [0, *(edge for part in self.having("else") for edge in (part.start, part.stop)), len(self.text)]
        stretches = (self.text[start:stop] for start, stop in zip(edges[::2], edges[1::2], strict=True))
        found = (one for stretch in stretches for piece in stretch.split(BLANK) for one in sentences(piece))
        return [one for one in found if len(one) <= LONGEST_SENTENCE and re.search(r"\w", one)][:MOST_SENTENCES]

    @property
    def in_earnest(self) -> bool:
        """False for make-believe, and for a text that was handed over to be worked on."""
        return bool(self.typed_sentences) or not self.having("else")

    @cached_property
    def own_sentences(self) -> list[str]:
        """What the user tells: each typed sentence that is no question, or else the facts within it."""
        facts, found = [self.words(fact) for fact in self._facts], []
        for one in self.typed_sentences:
            whole = not is_question(one) and not secrets.has_secret(one, self.text[: 2 * _LONGEST_TYPED])
            found += [one] if whole else [fact for fact in facts if fact in one]
        return found

    @cached_property
    def _facts(self) -> list[Part]:
        return self._storable(self.having("fact"))

    def _storable(self, parts: Sequence[Part]) -> list[Part]:
        def holds_a_secret(part: Part) -> bool:
            start = max(0, part.start - LONGEST_SENTENCE)
            spans = secrets.spans(self.text[start : part.stop + LONGEST_SENTENCE])
            return any(start + opens < part.stop and part.start < start + closes for opens, closes in spans)

        fitting = (one for one in parts if one.stop - one.start <= LONGEST_SENTENCE and BLANK not in self.words(one))
        return [
            part
            for part in fitting
            if content_words(self.words(part)) or part.role != "fact" or part.form == "answer"
            if not holds_a_secret(part)
        ]

    @property
    def facts(self) -> list[Part]:
        """Those that may be learned unasked."""
        ordered = [part for order in self.orders for part in order.about]
        return [] if self.off_record else [fact for fact in self._facts if fact not in ordered]

    @property
    def off_record(self) -> bool:
        return bool(self.having(*_HUSHING))

    @property
    def withheld(self) -> Withheld | None:
        # An order to forget something would bring it straight back.
        if self.off_record or self.asks_to_forget:
            return "all"
        unreal = sum(part.stop - part.start for part in self.having("else"))
        return "unreal" if unreal > _MOSTLY * len(self.text) else None

    @cached_property
    def orders(self) -> list[Order]:
        found = (self._order(n) for n, part in enumerate(self.parts) if part.role in ("keep", "forget"))
        return list(dict.fromkeys(filter(None, found)))

    def _order(self, n: int) -> Order | None:
        cue = self.parts[n]
        start, stop = self._sentence_of(cue)
        sentence = self.text[start:stop].strip()
        rest = takewhile(lambda part: part.role not in (*_HUSHING, "keep", "forget"), self.parts[n + 1 :])
        after = [part for part in rest if part.start < stop and part.role in ("fact", "what")]
        if cue.role == "forget":
            return Order("forget", sentence, tuple(self.having("what") or after))
        if self.off_record:
            # Only what is clearly set apart from the request not to remember may be kept.
            apart = after and not (n and self.parts[n - 1].role in _HUSHING)
            return Order("remember", sentence, tuple(self._storable(after))) if apart else None
        untagged = Part("fact", stop - len(self.text[cue.stop : stop].lstrip(" :,")), stop)
        before = [fact for fact in self.having("fact") if start <= fact.start < cue.start]
        about = after or before or ([untagged] if content_words(self.words(untagged)) else self.having("fact"))
        return Order("remember", sentence, tuple(self._storable(about))) if about else None

    def _sentence_of(self, part: Part) -> tuple[int, int]:
        before = sentences(self.text[max(0, part.start - LONGEST_SENTENCE) : part.start + 1])[-1]
        after = sentences(self.text[part.stop - 1 : part.stop + LONGEST_SENTENCE])[0]
        return part.start + 1 - len(before), part.stop - 1 + len(after)

    @property
    def asks_to_forget(self) -> bool:
        return bool(self.having("forget"))

    @property
    def reaction(self) -> Part | None:
        """How it responds to the reply before it."""
        return None if self.off_record else next(iter(self._storable(self.having(*REACTIONS))), None)

    @cached_property
    def request(self) -> str:
        """The user's own opening words, as one span with no secret in it."""
        text, opening = self.text, self.text[:5000]
        found = [sentence for sentence in self.typed_sentences if len(content_words(sentence)) > 1]
        # A pasted error, with no word around it, is a problem too.
        found = found or re.findall(r"(?m)^\w*(?:Error|Exception)\b.*$", opening)[-1:]
        if not found or secrets.has_secret(found[0], opening):
            return ""
        start = text.index(found[0])
        both = text[start : text.index(found[1], start) + len(found[1])] if found[1:] else found[0]
        fits = len(both) <= LONGEST_REQUEST and "\n" not in both and not secrets.has_secret(both, opening)
        return both if fits else clipped(found[0], LONGEST_REQUEST)


def read(encoders: Encoders, message: Message, earlier: Sequence[Message]) -> Reading:
    """`earlier` holds the messages before it in its conversation."""
    text, said = message.text, {one.role: one.text for one in earlier[-2:]}
    before = context(said.get("user", ""), said.get("assistant", "")) if said else ""
    if len(text.encode()) <= _LONGEST_TYPED:
        parts, pasted = encoders.read(before, text), list[Part]()
    else:
        parts, pasted = _around_a_paste(encoders, before, text)
    set_off = (Part("else", *found.span()) for found in _SET_OFF.finditer(text, 0, _LONGEST_TYPED))
    pasted += [one for one in set_off if not any(_overlap(one, other) for other in pasted)]
    quoted = [range(*found.span()) for found in _QUOTED.finditer(text, 0, _LONGEST_TYPED)]

    def is_own(part: Part) -> bool:
        # The user may quote their own biography. It opens with a name, so it is true of somebody whoever wrote it.
        names_somebody = all(word.istitle() for word in text[part.start : part.stop].split()[:2])
        is_a_biography = names_somebody and not FIRST_PERSON.search(text, part.start, part.stop)
        vouched_for = is_a_biography and part.chance >= _VOUCHED_FOR
        spoken_by_another = part.role == "fact" and not vouched_for and any(part.start in span for span in quoted)
        return not spoken_by_another and not any(_overlap(part, other) for other in pasted)

    # A wish not to be remembered counts wherever it stands.
    own = credence.believed(encoders, text, [one for one in parts if one.role in _HUSHING or is_own(one)])
    return Reading(text, [_ended(one, text) for one in sorted([*own, *pasted], key=lambda one: one.start)])


def _around_a_paste(encoders: Encoders, before: str, text: str) -> tuple[list[Part], list[Part]]:
    """The parts of its two ends, and the paste: all but a short first or last paragraph."""
    skipped = len(text) - 2 * _END - 1
    found = encoders.read(before, f"{text[:_END]}\n{text[-_END:]}")
    parts = [
        replace(one, start=one.start + skipped * (one.start > _END), stop=one.stop + skipped * (one.stop > _END))
        for one in found
    ]
    gaps = [gap.span() for gap in re.finditer(r"\n\s*\n", text)]
    start = gaps[0][1] if gaps and gaps[0][0] <= LONGEST_SENTENCE else 0
    stop = gaps[-1][0] if gaps and len(text) - gaps[-1][1] <= LONGEST_SENTENCE else len(text)
    return parts, [Part("else", start, stop)]


def _overlap(one: Part, other: Part) -> bool:
    return one.start < other.stop and other.start < one.stop


def _ended(part: Part, text: str) -> Part:
    """With its full stop, and without a conjunction that leads on to something else, or a "btw"."""
    words = text[part.start : part.stop]
    if part.role == "fact" and (stop := phrasing.without_filler(words)[1]) > 0 and content_words(words[stop:]):
        return replace(part, stop=part.start + stop)
    if joining := _CONJUNCTION.search(text, part.start, part.stop):
        return replace(part, stop=joining.start())
    return replace(part, stop=part.stop + 1) if text[part.stop : part.stop + 1] in (".", "!", "。") else part
