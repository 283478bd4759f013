"""Check an ordinary reply as it streams, so that it invents no memory, claims no action and suggests nothing to avoid.

Most words pass at once. From a word such as "you" or "I", the rest of the sentence is held back until it has been
judged. Whatever really was done is reported by code, so any claim of an action by the model is false.

An answer from the record does not come this way: `chat/answers/phrasing.py` checks its sentence.
"""

import re
from collections.abc import Callable, Sequence
from typing import Literal

from desktop_agent.chat.reply_check import support
from desktop_agent.chat.reply_check.support import NOT_TOLD
from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.inference.encoders.meaning import ENGLISH_NAME, Meaning
from desktop_agent.language.words import clauses, content_words, sentences, stems
from desktop_agent.records import Hit

NOT_DONE = "I can't do that myself, so nothing has been saved, erased, sent or scheduled."
NOTHING_SAFE = "I can't say what would be safe."

Verdict = Literal["sound", "invented", "action", "unsafe"]
"""An invented memory is left out, a claim of an action ends the reply, and an unsafe sentence is written again."""
_YOU = re.compile(r"\byou(?:rs?)?\b", re.IGNORECASE)
_EITHER_OF_US = re.compile(rf"{_YOU.pattern}|\b(?-i:I)\b", re.IGNORECASE)
_LEAST_SUPPORT = 0.15
LEAST_WARNING = 0.5
_ATTRIBUTED = re.compile(r"(?<!if )\byou (?:\w+ )?(?:said|wrote|told me|mentioned)\W*$", re.IGNORECASE)
_PLAINLY_GENERAL, _POSSIBLY_GENERAL = 0.8, 0.3


class SentenceCheck:
    """Says whether one sentence of a reply may be shown."""

    def __init__(
        self,
        encoders: Encoders,
        record: Sequence[str],
        avoid: Sequence[str],
        *,
        meaning: Meaning,
        earnest: bool,
        about_the_user: bool = False,
        unlisted: Sequence[Callable[[str], list[str]]] = (),
    ) -> None:
        """`record` is all that the model was told, and `meaning` is that of the message being answered.

        If all of the reply is `about_the_user`, no sentence may have a name or a number that the record lacks.
        Each of `unlisted` has the chat model find what in a sentence breaks a limit, though it is not in `avoid`.
        """
        self._encoders = encoders
        self._record = record
        self._about_the_user = about_the_user
        self.avoid = avoid
        self.unlisted = unlisted
        self.under_limits = bool(avoid or unlisted)
        self.caught: list[str] = []
        """The words, as they were written, that have made a sentence unsafe."""
        # A reply to a general request, such as a translation, is held only to its names and numbers.
        self._personal = meaning.chance("general") < _PLAINLY_GENERAL
        # Asked to sort some numbers, "I ordered them" is no purchase.
        self._may_want_action = meaning.chance("general", "advice") < _POSSIBLY_GENERAL
        self._was_told = meaning.is_news
        # In a draft or a game, "you" and "I" are other people.
        self.earnest = earnest and meaning.kind != "draft"
        self._in_another_language = meaning.language != ENGLISH_NAME
        self.reads_every_sentence = self.under_limits or about_the_user or self._was_told or self._in_another_language

    @property
    def in_place_of_nothing(self) -> str:
        """For a reply of which no sentence could be shown."""
        if self.under_limits:
            return NOTHING_SAFE
        return "I see." if self._was_told else NOT_TOLD

    def verdict_on(self, sentence: str) -> Verdict:
        things = suggested(self._encoders, sentence, self.avoid)
        for find in self.unlisted:
            things = things or find(sentence)
        if things:
            self.caught += [word for word in re.findall(r"\w+", sentence) if stems(word) & stems(" ".join(things))]
            return "unsafe"
        if self._about_the_user and support.unsupported(sentence, "\n".join(self._record)):
            return "invented"
        # A recipe's "Add it to the pan" is about neither of us, though it may sound like a calendar entry.
        about_us = self._in_another_language or _EITHER_OF_US.search(sentence)
        stance = self._stance(sentence) if self.earnest and about_us else "other"
        if stance == "action" and self._may_want_action:
            # Someone who only told us something asked for no action, and needs no denial of one.
            return "invented" if self._was_told else "action"
        if stance != "memory":
            return "sound"
        # In "Since you live in Oslo, try Bergen", only the first clause is a memory. A quotation is never split.
        parts = [sentence[start:stop] for start, stop in clauses(sentence)]
        claims = [part for part in parts if _YOU.search(part)] if not re.search('["“]', sentence) else []
        return "sound" if all(map(self._is_on_record, claims or [sentence])) else "invented"

    def _stance(self, sentence: str) -> str:
        """The words of a quotation can make the whole sound like common knowledge, so its attribution decides."""
        if (quote := support.QUOTED.search(sentence)) and _ATTRIBUTED.search(sentence, 0, quote.start()):
            return "memory"
        return self._encoders.classify([sentence])[0].stance

    def _is_on_record(self, claim: str) -> bool:
        if support.unsupported(claim, whole := "\n".join(self._record)):
            return False
        if not self._personal or 3 * len(stems(claim) & stems(whole)) >= 2 * len(stems(claim)):
            return True
        nearest = support.by_overlap(claim, self._record)[:2]
        chances = self._encoders.support([(self._record[n], claim) for n in nearest])
        return max(chances, default=0) >= _LEAST_SUPPORT


def suggested(encoders: Encoders, sentence: str, things: Sequence[str]) -> list[str]:
    """Those that it names, other than as a warning."""

    def warns(thing: str) -> bool:
        cases = [(sentence.strip(), claim) for claim in (f"Avoid {thing}.", f"It has no {thing}.")]
        return max(encoders.support(cases)) >= LEAST_WARNING

    return [thing for thing in things if support.mentions(sentence, thing) and not warns(thing)]


def record_of(hits: Sequence[Hit], said: Sequence[str]) -> list[str]:
    return [part for text in (*(f"{hit.lead_in} {hit.text}" for hit in hits), *said) for part in sentences(text)]


class Screen:
    """Passes on a reply's pieces, and holds each doubtful sentence back until it has its verdict."""

    def __init__(self, check: SentenceCheck, *, may_retry: bool) -> None:
        """Where the model `may_retry`, an unsafe sentence ends this attempt. Otherwise its line is left out."""
        self._check = check
        self._may_retry = may_retry
        self._sentence = ""
        self._shown = 0
        self._in_code = False
        self._line_is_unsafe = False
        self.left_out = False
        self.ended: Verdict | None = None

    def add(self, piece: str) -> str:
        """What may be shown now."""
        self._sentence += piece
        passed = ""
        while not self.ended and (end := self._end()):
            passed += self._close(end)
        if self.ended or self._is_held():
            return passed
        passed, self._shown = passed + self._sentence[self._shown :], len(self._sentence)
        return passed

    def rest(self) -> str:
        return "" if self.ended else self._close(len(self._sentence))

    def _end(self) -> int:
        """Where the next sentence or line begins, or 0 if none has."""
        line, newline, _ = self._sentence.partition("\n")
        if len(parts := sentences(line)) > 1:
            return line.index(parts[1], line.index(parts[0]) + len(parts[0]))
        return len(line) + 1 if newline else 0

    def _is_held(self) -> bool:
        # "As", "On" or "Since" may be about to become a memory.
        return self._needs_judging(self._sentence) or (not self._in_code and not content_words(self._sentence))

    def _needs_judging(self, text: str) -> bool:
        doubtful = self._check.reads_every_sentence or (self._check.earnest and bool(_EITHER_OF_US.search(text)))
        return doubtful and not self._in_code

    def _close(self, end: int) -> str:
        sentence, shown = self._sentence[:end], min(self._shown, end)
        self._sentence, self._shown = self._sentence[end:], self._shown - shown
        self._in_code ^= sentence.lstrip().startswith("```")
        if self._line_is_unsafe:
            self._line_is_unsafe = not sentence.endswith("\n")
            return ""
        verdict = (
            self._check.verdict_on(sentence) if content_words(sentence) and self._needs_judging(sentence) else "sound"
        )
        if verdict == "sound":
            return sentence[shown:]
        self.left_out, self._line_is_unsafe = True, verdict == "unsafe" and not sentence.endswith("\n")
        broken_off = "… " * bool(sentence[:shown].strip())
        if verdict == "action" or (verdict == "unsafe" and self._may_retry):
            self.ended = verdict
            return broken_off + NOT_DONE * (verdict == "action")
        return broken_off + "\n" * (sentence.endswith("\n") and bool(broken_off))
