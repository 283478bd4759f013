"""Find passwords, PINs, keys and card numbers, so that they are never learned, recalled or handed to another program.

This is the only judge of what is secret. Patterns find those that have a closed form, and a tagger those in prose.
"""

import re
from collections.abc import Iterator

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
        rf"<[\w:-]{{0,40}}{_NAME}>(?P<value>[^<\n]{{1,400}})</",
        r"://[^\s/:@]{0,200}:(?P<value>[^\s/]{1,200})@",
    )
]
_STANDS_FOR_ONE = re.compile(
    r"\$\{.*|\$\(.*|\$[A-Z_]+|<.*>|\{\{.*|[*.…]+|[-+]?\d{1,2}|None|null|[Tt]rue|[Ff]alse"
    r"|[A-Za-z_][\w.]*(?:\(\)|[(\[][\"'].*|\(\w*[,)]|\[\w+\])|(?:\w+\.)*(?:password|token|secret)[,)]+"
)
"""In code: a variable, a call or a placeholder."""
_SHAPED = re.compile(
    r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?s:.*?)(?:-----END [A-Z ]*-----|\Z)"
    r"|\b(?:sk|pk|rk|gh[pousr]|github_pat|glpat|hf|xox[abprs])[-_][\w-]{12,}|\bAKIA[A-Z0-9]{12,}|\bAIza[\w-]{30,}"
    r"|\beyJ[\w-]{8,}\.[\w.-]{8,}|\b\d{3}-\d\d-\d{4}\b|\b[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){3,7}(?: ?\d{1,3})?\b"
    r"|(?<![\w/+.:-])(?=[\w/+-]{0,80}\d)(?=[\w/+-]{0,80}[a-z][A-Z][\w/+-]{0,80}[a-z][A-Z])\w[\w/+-]{23,}"
)
_DIGITS = re.compile(r"(?<!\d)\d(?:[ -]?\d){12,18}(?!\d)")
_LIKELY, _SURE = 0.4, 0.9
"""The chance from the tagger that is enough if a kind of secret is mentioned nearby, and if none is."""
_NEARBY = 100
_MENTION = re.compile(r"pass|\bpw|\bpin\b|code|key|secret|token|log ?in|sign ?in|lock", re.IGNORECASE)
_STATED = re.compile(
    r"\bpass(?:word|phrase|code)(?: for(?: \w+){1,3})? is (?:now |still |just )?+(?P<value>\w+(?: \w+){0,3}?)"
    r"(?=[,.;!?\n]| (?:and|but|so)\b|\s*$)",
    re.IGNORECASE,
)
"""The tagger misses a password made of everyday words, so a few words after "password is" are taken for one."""
_DESCRIBES = re.compile(
    r"(?:too|so|not?|very|quite|rather|pretty|really|only|always|an?|the|my|your|some\w*|what\w*|in|on|at|under|with"
    r"|about|due|out|\w{2,}(?:ed|ing|ble)|\w+er than|\w+ (?:enough|to|again|now|down|by|[io]n \w+))\b"
    r"|(?:weak|strong|short|long|old|wrong|(?:in)?(?:correct|secure|valid)|fine|ok|safe|good|bad|easy|simple)$",
    re.IGNORECASE,
)
_GONE = re.compile(f"{re.escape(MASK)}|{re.escape(BLANK)}")
_REST_OF_WORD = re.compile(r"""[^\s"“”`,，。\u3040-\u30ff\u4e00-\u9fff]{0,200}[A-Za-z0-9]""")


def _is_card(digits: str) -> bool:
    """Grouped in fours, or passing the Luhn check."""
    numbers = [int(digit) for digit in reversed(digits) if digit.isdigit()]
    total = sum(numbers[::2]) + sum(sum(divmod(2 * number, 10)) for number in numbers[1::2])
    return total % 10 == 0 or bool(re.match(r"(?:\d{4}[ -]){3}\d{4}", digits))


def _in_closed_forms(text: str) -> Iterator[Span]:
    for setting in (match for pattern in _SETTINGS for match in pattern.finditer(text)):
        if setting["value"]:
            yield setting.span("value")
        elif not _STANDS_FOR_ONE.fullmatch(setting["bare"]):
            yield setting.span("bare")
    yield from (match.span() for match in _SHAPED.finditer(text))
    yield from (match.span() for match in _DIGITS.finditer(text) if _is_card(match[0]))


def _word_end(text: str, place: int) -> int:
    return rest.end() if (rest := _REST_OF_WORD.match(text, place)) else place


def _in_prose(text: str, start: int, stop: int) -> Iterator[Span]:
    # Importing numpy would slow every start of the program.
    from desktop_agent.language import secret_tagger

    part = text[start:stop]
    for first, last, chance in secret_tagger.shipped().spans(part):
        named = _MENTION.search(part, max(0, first - _NEARBY), last + _NEARBY)
        if chance >= (_LIKELY if named else _SURE) and any(map(str.isalnum, part[first:last])):
            yield start + first, _word_end(text, start + last)
    for stated in _STATED.finditer(text, start, stop):
        if not _DESCRIBES.match(stated["value"]):
            yield stated.span("value")


def spans(text: str, within: str = "") -> list[Span]:
    """Where the secrets are, in order. The words of a passphrase are one span.

    `within` is the whole that the text is a piece of: what marks something as secret may lie outside the piece.
    """
    whole, offset = (within, at) if (at := within.rfind(text)) >= 0 else (text, 0)
    end = offset + len(text)
    found = list(_in_closed_forms(whole))
    # A pattern knows better than the tagger where a secret begins and ends.
    exact = {place for start, stop in found for place in range(start, _word_end(whole, stop))}
    found += [
        span for span in _in_prose(whole, max(0, offset - _REACH), end + _REACH) if exact.isdisjoint(range(*span))
    ]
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
