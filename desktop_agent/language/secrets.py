"""Find passwords, PINs, keys and card numbers, so that they are never learned, recalled or handed to another program.

This is the only judge of what is secret. Patterns find those that have a closed form, and a tagger those in prose.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from desktop_agent.language import numerals
from desktop_agent.records import BLANK

MASK = "[hidden]"

Span = tuple[int, int]

_REACH = 240
"""How far from a secret the words that make it one may be."""
_NAME = (
    r"(?:pass(?:word|wd|phrase|code)|secret|token|(?<![a-z])(?:pass|pwd?|psk)"
    r"|(?:api|secret|access|private|auth|account|licen[cs]e|encryption|signing|master)[_-]?key)"
)
_QUOTED = r"""(?P<quote>["'`])(?P<value>(?:\\.|(?!(?P=quote))[^\n\\]){1,400})(?P=quote)"""
_VALUE = rf"""(?:{_QUOTED}|(?P<bare>[^\s"'`]\S{{0,400}}?)(?=[,;.]?(?:\s|$)|&\w+=|["'`][,;)]*(?:\s|$)))"""
_SETTINGS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"""{_NAME}(?:["']\]?)?[ \t]{{0,40}}(?:=>|:=|=(?![=>]))[ \t]{{0,40}}{_VALUE}""",
        # In prose a colon proves nothing, so one of its sides must look like code.
        rf"""(?:{_NAME}["']|(?:_|(?-i:(?<=[a-z])(?=[A-Z]))){_NAME}|(?:api|access|secret)[_-]?key) ?: ?{_VALUE}""",
        rf"""(?:{_NAME}["']?(?:: ?|, )|\b(?:identified by|with(?: encrypted)? password) )(?=["'])(?<!\w, ){_VALUE}""",
        rf"(?<!\S)(?<!the )--?(?:\w{{1,20}}-){{0,3}}(?:{_NAME}|storepass|keypass) +(?!-){_VALUE}",
        rf"\b(?:mysql\w*|mariadb[\w-]*|7za?|unrar)\b[^\n]{{0,200}}? (?-i:-p){_VALUE}",
        rf"\b(?:sshpass|(?:docker|podman|az|oc) login|mongo(?:sh|dump|restore))\b[^\n]{{0,200}}? (?-i:-p) ?{_VALUE}",
        rf"\b(?:sqlcmd|(?:un)?zip|mosquitto_[ps]ub)\b[^\n]{{0,200}}? (?-i:-P) ?{_VALUE}",
        rf"\bredis-cli\b[^\n]{{0,200}}? -a {_VALUE}",
        rf"""\s(?:(?:-u|--user)[ =]?["']?[a-z][\w.@-]{{0,80}}|-pass(?:in|out)? pass):{_VALUE}""",
        rf"""\bAuthorization["']?: ?["']?(?:Bearer|Basic|Token) {_VALUE}""",
        r"(?m:^ *pass(?:word|phrase|code): *(?P<value>\w+(?: \w+){0,3}) *$)",
        rf"<[\w:-]{{0,40}}{_NAME}>(?P<value>[^<\n]{{1,400}})</",
        r"://[^\s/:@]{0,200}:(?P<value>[^\s/]{1,200})@",
    )
]
_STANDS_FOR_ONE = re.compile(
    r"\$\{.*|\$\(.*|\$[A-Z_]+|<.*>|\{\{.*|[*.…]+|[-+]?\d{1,2}|None|null|[Tt]rue|[Ff]alse"
    r"|[A-Za-z_][\w.]*(?:\(\)|[(\[][\"'].*|\(\w*[,)]|\[\w+\])|(?:\w+\.)*(?:password|token|secret)[,)]+"
)
"""In code: a variable, a call or a placeholder."""
_OPTION = re.compile(r"(?<!\S)--[a-z]+(?:-[a-z]+)*(?!\S)")
_SHAPED = re.compile(
    r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?s:.*?)(?:-----END [A-Z ]*-----|\Z)"
    r"|\b(?:sk|pk|rk|gh[pousr]|github_pat|glpat|hf|xox[abprs])[-_][\w-]{12,}|\bAKIA[A-Z0-9]{12,}|\bAIza[\w-]{30,}"
    r"|\beyJ[\w-]{8,}\.[\w.-]{8,}|\b\d{3}-\d\d-\d{4}\b|\b[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){3,7}(?: ?\d{1,3})?\b"
    r"|(?<![\w/+.:-])(?=[\w/+-]{0,80}\d)(?=[\w/+-]{0,80}[a-z][A-Z][\w/+-]{0,80}[a-z][A-Z])\w[\w/+-]{23,}"
)
_DIGITS = re.compile(r"(?:(?<!\w)\+)?(?<!\d)\d(?:[ -]?\d){12,18}(?!\d)")
_PHONE_OR_BOOK = re.compile(r"\+|00|97[89](?:[ -]?\d){10}$")
_SURE, _LIKELY = 0.6, 0.25
"""The chance from the tagger that is enough anywhere, and where a kind of secret is mentioned nearby."""
_POSSIBLE = 0.076
"""That which is enough beside another secret, or for what is announced as one."""
_NEARBY, _BESIDE = 100, 5
_MENTION = re.compile(r"pass|\bpw|\bpin\b|code|key|secret|token|log ?in|sign ?in|lock|combin|cv[vc]", re.IGNORECASE)
_PASSWORD_ABROAD = "passwort|kennwort|contraseña|mot de passe|senha|wachtwoord"
_MADE_OF_THE_WORD = re.compile(
    rf"(?<![\w-])[\w-]{{0,40}}?(?:password|{_PASSWORD_ABROAD})[_-]?\d\d[\w!@#-]{{0,40}}", re.IGNORECASE
)
"""The tagger takes "Summer-Password88" for a mention of one."""
_ANNOUNCED = re.compile(
    r"(?<![^\W_])(?:pass(?:word|phrase|code|wd)|pwd?|pin(?: ?code| number)?|credentials|login details|ssn|iban"
    r"|(?:card|account|passport|social security|national insurance) (?:number|no\.?)"
    rf"|{_PASSWORD_ABROAD})"
    r"(?:['’]s|(?: \([^()]{1,40}\)| (?:for|to|on|of|at|i|we|that)(?: [\w'’.@-]+){1,8}?)?"
    r"(?: ?[:=]| [-–]|, it(?:['’]?s| is)| (?:is|was|are|will be|to|ist|lautet|es|est|é)(?: now| still)?:?))"
    r" +(?=(?P<value>\S.{0,200}?)(?:[,;.!?]+(?:\s|$)|\s(?:and|but|so)\s|\n|$))",
    re.IGNORECASE,
)
"""What follows is a secret, unless the tagger finds that unlikely, as it does of "too short"."""
_MOST_WORDS = _LEAST_DIGITS = 4
_CODE = re.compile(r"[A-Z]{0,2}\d{4,}[A-Z]?")
_POSTAL = re.compile(r"pin ?code\D*[1-8]\d\d0\d\d", re.IGNORECASE)
"""The form of an Indian town's postal code, which is left to the tagger."""
_GONE = re.compile(f"{re.escape(MASK)}|{re.escape(BLANK)}")
_REST_OF_WORD = re.compile(r"""[^\s"“”`,，。\u3040-\u30ff\u4e00-\u9fff]{0,200}[A-Za-z0-9]""")


class _Word(NamedTuple):
    start: int
    stop: int
    chance: float


def _is_card(digits: str) -> bool:
    """Grouped in fours, or passing the Luhn check, as one in ten phone numbers and ISBNs also does."""
    if _PHONE_OR_BOOK.match(digits):
        return False
    numbers = [int(digit) for digit in reversed(digits) if digit.isdigit()]
    total = sum(numbers[::2]) + sum(sum(divmod(2 * number, 10)) for number in numbers[1::2])
    return total % 10 == 0 or bool(re.match(r"(?:\d{4}[ -]){3}\d{4}", digits))


def _in_closed_forms(text: str, settings: Iterable[re.Match[str]]) -> Iterator[Span]:
    for setting in settings:
        if setting["value"]:
            yield setting.span("value")
        elif not _STANDS_FOR_ONE.fullmatch(setting["bare"]):
            yield setting.span("bare")
    yield from (match.span() for form in (_SHAPED, _MADE_OF_THE_WORD) for match in form.finditer(text))
    yield from (match.span() for match in _DIGITS.finditer(text) if _is_card(match[0]))


def _word_end(text: str, place: int) -> int:
    return rest.end() if (rest := _REST_OF_WORD.match(text, place)) else place


def _in_prose(text: str, start: int, stop: int, settled: set[int]) -> Iterator[Span]:
    """`settled` has the places that are left to the patterns."""
    # Importing numpy would slow every start of the program.
    from desktop_agent.language import tagger

    tokens = tagger.tokens(text[start:stop])
    chances = tagger.shipped("secrets").chances([token[0] for token in tokens])
    words = [
        _Word(start + token.start(), _word_end(text, start + token.end()), chance)
        for token, chance in zip(tokens, chances, strict=True)
        if chance >= _POSSIBLE and any(map(str.isalnum, token[0]))
    ]
    words = [word for word in words if settled.isdisjoint(range(word.start, word.stop))]
    for run in _runs(words):
        named = _MENTION.search(text, max(0, run[0].start - _NEARBY), run[-1].stop + _NEARBY)
        if max(word.chance for word in run) >= (_LIKELY if named else _SURE):
            yield from (word[:2] for word in run)
    for announced in _ANNOUNCED.finditer(text, start, stop):
        first, last = announced.span("value")
        within = words[bisect_left(words, (first,)) : bisect_left(words, (last,))]
        value = announced["value"]
        is_code = _CODE.fullmatch(value) and not _POSTAL.fullmatch(text, announced.start(), last)
        if is_code or (within and value.count(" ") < _MOST_WORDS and value.replace(" ", "").isalpha()):
            yield first, last
        elif within:
            yield first, within[-1].stop


def _as_said_aloud(text: str, start: int, stop: int) -> Iterator[Span]:
    """The tagger knows "301852", so "thirty, eighteen, fifty-two" is put to it in that form."""
    for series in numerals.SERIES.finditer(text, start, stop):
        before = text[max(0, series.start() - _NEARBY) : series.start()]
        after = text[series.end() : series.end() + _NEARBY]
        numbers = re.findall(r"\d+", numerals.in_digits(series[0].lower()))
        is_given = before.rstrip().endswith((" is", " was", " to", "'s", "’s", ":", "=")) and _MENTION.search(before)
        if is_given and len(code := "".join(numbers)) >= _LEAST_DIGITS:
            plain = before + code + after
            if any(first <= len(before) < last for first, last in _in_prose(plain, 0, len(plain), set())):
                yield series.span()


def _runs(words: Iterable[_Word]) -> list[list[_Word]]:
    runs: list[list[_Word]] = []
    for word in words:
        if runs and word.start - runs[-1][-1].stop <= _BESIDE:
            runs[-1].append(word)
        else:
            runs.append([word])
    return runs


def spans(text: str, within: str = "") -> list[Span]:
    """Where the secrets are, in order. The words of a passphrase are one span.

    `within` is the whole that the text is a piece of: what marks something as secret may lie outside the piece.
    """
    whole, offset = (within, at) if (at := within.rfind(text)) >= 0 else (text, 0)
    end = offset + len(text)
    settings = [match for pattern in _SETTINGS for match in pattern.finditer(whole)]
    found = list(_in_closed_forms(whole, settings))
    # A pattern knows better than the tagger where a secret begins and ends, and what only stands for one.
    known = [*found, *(one.span() for one in settings if one[0].count(" ") < _MOST_WORDS)]
    known += (option.span() for option in _OPTION.finditer(whole))
    settled = {place for start, stop in known for place in range(start, _word_end(whole, stop))}
    found += _in_prose(whole, max(0, offset - _REACH), end + _REACH, settled)
    found += _as_said_aloud(whole, max(0, offset - _NEARBY), end + _NEARBY)
    gone = {place for match in _GONE.finditer(whole) for place in range(*match.span())}
    joined: list[Span] = []
    for start, stop in sorted(span for span in found if span[0] not in gone):
        if joined and not whole[joined[-1][1] : start].strip(" "):
            joined[-1] = (joined[-1][0], max(joined[-1][1], stop))
        else:
            joined.append((start, stop))
    return [
        (max(start, offset) - offset, min(stop, end) - offset) for start, stop in joined if start < end > offset < stop
    ]


def mask(text: str, within: str = "") -> str:
    masked, done = [], 0
    for start, stop in spans(text, within):
        masked += [text[done:start], MASK]
        done = stop
    return "".join([*masked, text[done:]])


def has_secret(text: str, within: str = "") -> bool:
    return bool(spans(text, within))
