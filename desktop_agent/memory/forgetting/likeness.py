"""What a text's words alone can tell: whether it states a fact word for word, denies it, or hints at it.

These tests need no download, and also work in a backup. What they cannot be sure of is left to the judge.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from desktop_agent.language import assertions, secrets
from desktop_agent.language.phrasing import without_filler
from desktop_agent.language.words import FIRST_PERSON, GRAMMAR, clauses, fold, is_question, stem, stems
from desktop_agent.memory.profile import Essential, essential

Span = tuple[int, int]

_UNSPACED = "\u3040-\u9fff"
"""Chinese and Japanese have no spaces, so each character is a word."""
_LETTERS = rf"[^\W_{_UNSPACED}]+"
WORD = re.compile(rf"[{_UNSPACED}]|\d+(?:[.,]\d+)+|{_LETTERS}(?:['’]{_LETTERS})*(?:\+\+|#)?")
_CONTRACTED = {"can't": "can not", "cannot": "can not", "won't": "will not", "im": "i am", "ive": "i have"}
_CONTRACTED |= {"dont": "do not", "cant": "can not", "doesnt": "does not"}
_ENDINGS = {"n't": " not", "'m": " am", "'re": " are", "'ve": " have", "'ll": " will"}
_OF_ANYONE = {"am": "are", "was": "were", "me": "i"}
_OF_THE_USER = {"you": "i", "your": "my", "yours": "mine", "yourself": "myself"}

SECOND_PERSON = re.compile(r"\byour?\b", re.IGNORECASE)
_SURE, _UNLIKELY = 0.6, 0.1
"""The tagger's chance that words are asserted. Between the two, it is left to the judge."""
_FULL_STOP = re.compile("[.!。！]+")
_NEGATIONS = frozenset(["not", "never", "no"])
_AROUND_NEGATIONS = _NEGATIONS | {"do", "does", "can", "longer"}

_EVERYDAY = stems(
    "work home time day week month year morning evening night weekend people thing life way school office house job"
    " family friend food water car place good bad best well lot long short old new small big first last every often"
    " sometimes always never use make go like love need want help know think answer question code list problem fix"
    " fixed try start stop run read write play back right left away together alone please anymore"
)
"""Words that turn up anywhere, and so give nothing away by themselves."""
_ALLERGY = stem("allergy")

_IDENTIFIER = re.compile(
    r"""(?<![\w.,£$€:/-])(?:
        [\w.+-]+@[\w-]+(?:\.[\w-]+)+                                # an address
      | (?!\d{4}-\d\d-\d\d|\d{4}-\d{4}\b)\d{2,}(?:[ -]\d{2,})+(?<=[\d -]{8}) # a long number in groups
      | (?!(?:19|20)\d\d\b|\d{,3}[05]0\b)\d{4,}                     # a number that is neither a year nor round
      | (?!\d+[a-z]*\b|[A-Za-z]+\d{,5}\b)(?=(?:[A-Za-z]*\d){2})[A-Za-z\d]{5,} # a code, and not 500mg or RTX4090
      | (?<=is\ )[A-Za-z]{1,}\d{2,}(?<=\w{5})                       # unless that is said to be a value
    )(?!\w|[.,]\d)""",
    re.VERBOSE,
)
_SHORT_NUMBER = 5
_COMMON = re.compile(rf"\d{{,{_SHORT_NUMBER}}}|\d+x\d+|[a-z]+\d+[a-z]+")
"""Unless it is a secret, one of these may be a price, a size or a product: 3008, 2560x1440, i18next."""
_LONG_WORD = 9


@dataclass(frozen=True)
class Word:
    text: str
    start: int
    stop: int


class Sentence:
    """`in_reply` reads "you" as the user, besides "I"."""

    def __init__(self, text: str, stem_of: Callable[[str], str] = stem, *, in_reply: bool = False) -> None:
        self.text = text
        self.stem_of = stem_of
        self._in_reply = in_reply
        self.keywords = {stem_of(word): word for word in keywords(text)}
        """Those that carry its subject matter, by their stems."""
        self._asserted: dict[Span, float] = {}

    @cached_property
    def words(self) -> list[Word]:
        same = _OF_ANYONE | _OF_THE_USER if self._in_reply else _OF_ANYONE
        return [
            Word(same.get(part, part), *match.span())
            for match in WORD.finditer(self.text)
            for part in _spelled_out(match[0])
        ]

    @cached_property
    def affirmed(self) -> list[tuple[str, int]]:
        """The stem and the place of each word, but for those that only serve to deny."""
        numbered = enumerate(word.text for word in self.words)
        return [(self.stem_of(_uninflected(word)), n) for n, word in numbered if word not in _AROUND_NEGATIONS]

    def asserts(self, first: int, last: int) -> float:
        """The chance that it means a run of its words, and does not suppose them, quote them or go on into others."""
        if last - first == len(self.words) - 1 and not is_question(self.text):
            return 1.0
        if (first, last) not in self._asserted:
            before, after = self.text[: self.words[first].stop], self.text[self.words[last].stop :]
            # The tagger would take a hyphen for a dash, and "I drink milk-free coffee" for a statement.
            self._asserted[first, last] = 0.0 if re.match(r"-\w", after) else assertions.asserted(before, after)
        return self._asserted[first, last]

    def goes_on_after(self, last: int) -> bool:
        """Whether more than filler follows that word in its clause, or the text is cut off there."""
        stop = self.words[last].stop
        end = next((end for _, end in clauses(self.text) if end >= stop), stop)
        return bool(re.match(r" +\w|…$", self.text[stop : without_filler(self.text[:end])[1]]))

    def denies_within(self, first: int, last: int) -> bool:
        return any(word.text in _NEGATIONS for word in self.words[first : last + 1])


class Wording:
    """One statement of a memory."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._own = own = Sentence(text)
        self.keywords = own.keywords
        self.is_denial = own.denies_within(0, len(own.words))
        hidden = [text[start:stop] for start, stop in secrets.spans(text)]
        codes = (one for one in _IDENTIFIER.findall(text) if one in " ".join(hidden) or not _COMMON.fullmatch(one))
        self.identifiers = list(dict.fromkeys([*codes, *filter(_is_unusual, hidden)]))
        self._is_name = essential(text) == Essential.NAME
        self.is_essential = essential(text) >= Essential.NAME
        """A name or a condition, which a reply may bring up unasked."""
        self._names = {
            word for word in WORD.findall(text)[1:] if fold(word) not in GRAMMAR and re.match(r"[A-ZÀ-Þ].|\d.", word)
        }
        # The last word is usually the point: "I breed quetzals".
        last = {one for one in list(own.keywords)[-1:] if len(one) > 1} - _EVERYDAY
        conditions = {one for one, word in own.keywords.items() if essential(word) == Essential.SAFETY}
        # Of an allergy, it is the allergen that gives it away.
        self._conditions = (conditions - {_ALLERGY}) | (last if _ALLERGY in own.keywords else set())
        self._point = last or set(list(self.telling)[-1:]) - set(re.findall(f"[{_UNSPACED}]", text))

    @cached_property
    def telling(self) -> dict[str, str]:
        return {one: word for one, word in self.keywords.items() if one not in _EVERYDAY} or self.keywords

    def stated_in(self, sentence: Sentence) -> list[Span]:
        """Where the sentence says this word for word and means it, with the full stop if it ends there."""
        found = []
        for first, last in self._runs_in(sentence):
            if self._is_meant(sentence, first, last):
                start, stop = sentence.words[first].start, sentence.words[last].stop
                found.append((start, len(sentence.text) if _FULL_STOP.fullmatch(sentence.text, stop) else stop))
        return found

    def _is_meant(self, sentence: Sentence, first: int, last: int) -> bool:
        if last - first < 2 and not FIRST_PERSON.search(self.text):
            return last - first == len(sentence.words) - 1
        return sentence.asserts(first, last) >= _SURE

    def identified_in(self, sentence: Sentence) -> list[Span]:
        """Where the sentence has a code, a password, a number or an address that is this memory's alone."""
        found = []
        for identifier in self.identifiers:
            spaced = "[ -]?".join(map(re.escape, identifier.replace(" ", "").replace("-", "")))
            for match in re.finditer(rf"(?<![^\W_])(?<!\d[.,]){spaced}(?![^\W_]|[.,]\d)", sentence.text, re.IGNORECASE):
                short = identifier.isdigit() and len(identifier) <= _SHORT_NUMBER
                around = sentence.text[: match.start()], sentence.text[match.end() :]
                if not short or assertions.unlabelled(*around) >= _SURE:
                    found.append(match.span())
        return found

    def is_denied_by(self, sentence: Sentence) -> bool:
        """Whether it says the same with a "not" more or less."""
        if not self.keywords.keys() - sentence.keywords.keys() <= _AROUND_NEGATIONS:
            return False
        own, said = self._own.affirmed, sentence.affirmed
        return any(
            sentence.denies_within(said[first][1], said[last][1]) != self.is_denial
            for first, last in _runs([one for one, _ in own], [one for one, _ in said])
        )

    def is_found_in(self, sentence: Sentence) -> bool:
        return any(self._runs_in(sentence))

    def is_qualified_in(self, sentence: Sentence) -> bool:
        """Whether it has these very words, but only with more after them, which may change their sense."""
        ends = [last for _, last in self._runs_in(sentence)]
        return bool(ends) and all(map(sentence.goes_on_after, ends))

    def is_only_mentioned_by(self, sentence: Sentence) -> bool:
        """Whether it has these very words but does not mean them. The models would take that for the fact."""
        chances = [sentence.asserts(*run) for run in self._runs_in(sentence)]
        return bool(chances) and max(chances) < _UNLIKELY

    def _runs_in(self, sentence: Sentence) -> Iterator[Span]:
        if self.keywords and self.keywords.keys() <= sentence.keywords.keys():
            yield from _runs([word.text for word in self._own.words], [word.text for word in sentence.words])

    def share_in(self, sentence: Sentence) -> float:
        """How many of its telling words the sentence has, from 0 to 1."""
        return len(self.telling.keys() & sentence.keywords.keys()) / (len(self.telling) or 1)

    def is_echoed_by(self, sentence: Sentence) -> bool:
        """For a reply that only had it in the profile, as every reply does."""
        shared = self.keywords.keys() & sentence.keywords.keys()
        return (
            (self._is_name and self._is_named_in(sentence))
            or bool(shared & self._conditions)
            or (len(shared) > 1 and 2 * len(shared) > len(self.keywords))
        )

    def is_hinted_by(self, sentence: Sentence) -> bool:
        """For text that was written with it in mind."""
        return (
            self._is_named_in(sentence) or bool(self._point & sentence.keywords.keys()) or self.is_echoed_by(sentence)
        )

    def _is_named_in(self, sentence: Sentence) -> bool:
        return any(fold(name) in sentence.keywords.values() and name in sentence.text for name in self._names)


def keywords(text: str) -> list[str]:
    found = WORD.findall(fold(text))
    return [word.removesuffix("'s") for word in found if word not in GRAMMAR and not word.endswith("n't")]


def _spelled_out(word: str) -> list[str]:
    word = word.lower() if word.isascii() else fold(word)
    ending = next((one for one in _ENDINGS if word.endswith(one)), "") if "'" in word else ""
    return (_CONTRACTED.get(word) or word.removesuffix(ending) + _ENDINGS.get(ending, "")).split()


def _is_unusual(password: str) -> bool:
    """A short word or number may well turn up in another sense."""
    plain = password.isalpha() or password.isdigit()
    return bool(keywords(password)) and len(password) >= (_LONG_WORD if plain else _SHORT_NUMBER)


def _uninflected(word: str) -> str:
    return "have" if word == "has" else word


def _runs(wanted: Sequence[str], words: Sequence[str]) -> Iterator[Span]:
    """The first and last place of each run of the wanted words."""
    for first, word in enumerate(words if wanted else ()):
        if word == wanted[0] and words[first : first + len(wanted)] == wanted:
            yield first, first + len(wanted) - 1
