"""Words and sentences, for comparing what was said with what is stored."""

import re
from collections.abc import Sequence
from itertools import groupby

from Stemmer import Stemmer

from desktop_agent.language import phrasing
from desktop_agent.text import without_accents
from desktop_agent.unspaced import MARKS

_WORD = re.compile(rf"\w[\w{MARKS}]*(?:'\w+)*(?:\+\+|#)?")
_WORD_OR_MARK = re.compile(rf"{_WORD.pattern}|\S")
_SENTENCE_END = re.compile(r"""(?<=[.!?…])["”’')\]]*\s+|(?<=[。！？])|\n\s*""")
_ABBREVIATION = re.compile(r"(?:\b(?:Mr|Mrs|Ms|Dr|Prof|St|Mt|vs|approx|e\.g|i\.e)|\b[A-HJ-Z]|^\s*\d+)\.$")

_GRAMMAR_WORDS = """
a about after again all also am an and any are as at be because been before being both but by can can't cannot could
did didn't do does doesn't doing don't each for from get got had has have haven't having he he's her here hers him
his how i i'd i'll i'm i've if im in into is isn't it it's its ive just let's me might mine more most much must my
myself no nor not now of off on once only or other our ours out over own please really s she she's should so some such
than that that's the their theirs them then there there's these they they're this those to too up us very was we we'd
we'll we're we've were what what's when where which while who whom why will with won't would you you're your yours
dont cant didnt doesnt u ur pls plz
"""
GRAMMAR = frozenset(_GRAMMAR_WORDS.split())

_SPELLINGS = dict.fromkeys(("fav", "fave", "favorite"), "favourite")
_SAME_STEM = dict.fromkeys(("allergy", "allergies"), "allergic")
"""Snowball keeps these apart, and then forgetting one would miss the other."""

NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"
_CURRENCY = re.compile(r"(?:(?<=\d) )?([$¢-¥฿\u20a0-\u20c0])")
FIRST_PERSON = re.compile(r"\b(?:i|im|ive|me|my|mine|myself|we|our|ours|us)\b", re.IGNORECASE)


def fold(text: str) -> str:
    """Without case or accents, and with plain apostrophes."""
    return without_accents(text.casefold().replace("’", "'"))


def words(text: str) -> list[str]:
    return [_SPELLINGS.get(word, word) for word in _WORD.findall(fold(text))]


def content_words(text: str) -> list[str]:
    """The words that carry a text's subject matter, in order."""
    return [word.removesuffix("'s") for word in words(text) if word not in GRAMMAR]


def stem(word: str) -> str:
    """The Snowball stem, which is for comparing and need not begin the word. Anything with a digit is kept whole."""
    if not (word.isalpha() and word.isascii()):
        return word
    # A stemmer cannot be shared between threads, and its cache would keep forgotten words.
    return str(Stemmer("english", 0).stemWord(_SAME_STEM.get(word, word)))


def stems(text: str) -> set[str]:
    return {stem(word) for word in content_words(text)}


def whole_names(text: str) -> list[set[str]]:
    """The stems of each run of words that have a capital though they open no sentence."""
    inner = (one.partition(" ")[2] for one in sentences(text.replace("’", "'")))
    runs = (run for one in inner for is_name, run in groupby(_WORD_OR_MARK.findall(one), _is_name) if is_name)
    return [name for run in runs if (name := stems(" ".join(run)))]


def _is_name(word: str) -> bool:
    return word[0].isupper() and word.removesuffix("'s").isalpha()


def names(text: str) -> set[str]:
    return {word for name in whole_names(text) for word in name}


def numbers_in_figures(text: str) -> set[str]:
    return {plain_number(number) for number in re.findall(NUMBER, text)}


def without_added_currency(text: str, source: str) -> str:
    """A small model gives an amount a sign of its own choosing. The source's takes its place, if it has one."""
    signs = _CURRENCY.findall(source) or [""]
    return _CURRENCY.sub(lambda one: one[0] if one[1] in signs else signs[0], text)


def plain_number(number: str) -> str:
    """ "1,400.00" and "1400" are the same."""
    return re.sub(r"\.0+$", "", number.replace(",", ""))


def clipped(text: str, length: int) -> str:
    """Cut at the end of a word, if there is one."""
    return text if len(text) <= length else text[:length].rpartition(" ")[0] or text[:length]


def sentences(text: str) -> list[str]:
    """Each is a span of the text, word for word."""
    found, start = [], 0
    for gap in _SENTENCE_END.finditer(text):
        if "\n" in gap.group() or not _ABBREVIATION.search(text[max(start, gap.start() - 12) : gap.start()]):
            found.append(text[start : gap.end()])
            start = gap.end()
    return [stripped for sentence in (*found, text[start:]) if (stripped := sentence.strip())]


_CLAUSE_END = re.compile(
    r"(?:[,;，；]\s*(?!\d)|\s[-–—]\s|—|\s?[\U0001f300-\U0001faff\u2600-\u27bf\ufe0f]+\s*)(?:(?:and|but|so)\s+)?"
    r"|\s(?:and|but|so)\s+|\s(?=(?:can|could) (?:you|u)\b|is (?:that|this|it)\b|any (?:tips|ideas|advice)\b"
    r"|(?:what|how) (?:should|can|do) i\b)",
    re.IGNORECASE,
)


def clauses(sentence: str) -> list[tuple[int, int]]:
    """The start and stop of each stretch between commas and conjunctions."""
    edges = [0, *(edge for gap in _CLAUSE_END.finditer(sentence) for edge in gap.span()), len(sentence)]
    return [(start, stop) for start, stop in zip(edges[::2], edges[1::2], strict=True) if start < stop]


_NEGATION = re.compile(
    r"\b(?:not|no|never|none|neither|nor|cannot|\w+n't|(?:do|does|did|ca|wo|is)nt|quit|stopped|(?:gave|given) up"
    r"|scrap|used to|hates?|dislikes?|avoids?)\b"
)


def is_negative(text: str) -> bool:
    return bool(_NEGATION.search(re.sub(r"(?:\bnot|n'?t) (?:hate|dislike|avoid)\b", "", fold(text))))


def without_negation(text: str) -> str:
    return _NEGATION.sub(" ", fold(text))


def is_question(sentence: str) -> bool:
    ending = sentence.rstrip("\"”’') ")
    return ending.endswith(("?", "？", "?!")) or (not ending.endswith((".", "!")) and phrasing.asks(sentence))


def series(parts: Sequence[str]) -> str:
    """As in "salt, oil and rice"."""
    return " and ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:])))
