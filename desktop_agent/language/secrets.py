"""Find passwords, keys and card numbers, so that they are never learned and never recalled."""

import re

MASK = "[hidden]"

_NAMES = (
    r"pass(?:word|phrase|code|wd)s?|pwd|pw|log-?in(?: details)?(?= is|:)|credentials"
    r"|pin(?: code| number)?|cvv|cvc|ssn|iban|otp|secret"
    r"|(?:api|secret|access|private|licen[cs]e|recovery|ssh|wi-?fi|product)[ _-]?key"
    r"|(?:api|access|auth|bearer)?[ _-]?token"
    r"|(?:security|recovery|backup|verification|alarm|door|gate|safe|2fa|access) codes?|(?:seed|recovery) phrase"
    r"|(?:card|account|passport|social security|national insurance) (?:number|no\.?)"
    r"|passwort|kennwort|contraseña|mot de passe|senha|wachtwoord"
)
# The value runs to the end of its clause, because a passphrase has spaces in it.
_VALUE = r"""(?P<value>\S.*?)(?=[,;]\s|[.!?]+(?:\s|$)|\s(?:and|but|so)\s|\n|$)"""
_ANNOUNCED = re.compile(
    rf"(?<![^\W_])(?:{_NAMES})(?:['’]s\s+|(?: \([^()]{{1,40}}\)| (?:for|to|on|of|at|i|we|that)(?: [\w'’.@-]+){{1,8}}?)?"
    rf"(?: ?[:=]\s*| [-–] |, (?:it['’]?s|it is|which is) "
    rf"|\s+(?:is|was|are|will be|to|ist|lautet|es|est|é)(?: now| still)?:?\s+)){_VALUE}",
    re.IGNORECASE,
)
_BESIDE = re.compile(rf"(?<![^\W_])(?:{_NAMES})\s+(?P<value>(?=\S*\d)\S{{3,}}?)(?=[.,;!?]*(?:\s|$))", re.IGNORECASE)
_NAMED_AFTER = re.compile(
    rf"(?<!\S)(?P<value>(?=\S*\d)\S{{4,}}) (?:is|as) (?:my|the|our)(?: \w+){{0,2}} (?:{_NAMES})\b", re.I
)
_MENTION = re.compile(r"\b(?:pass(?:word|phrase|code)s?|PIN|passwort|contraseña|mot de passe)\b", re.IGNORECASE)
_CODE_LIKE = re.compile(r"(?<!\S)(?P<value>(?=[^\s\d]{0,40}\d)(?!(?:19|20)\d\d\b)[^\s,;]{4,64}?)(?=[.,;!?]?(?:\s|$))")
_NEARBY = 60
_SHAPED = re.compile(
    r"(?P<value>-----BEGIN [A-Z ]*PRIVATE KEY-----(?s:.*?)(?:-----END [A-Z ]*-----|\Z)"
    r"|\b(?:sk|pk|rk|gh[pousr]|github_pat|glpat|hf|xox[abprs])[-_][\w-]{12,}|\bAKIA[A-Z0-9]{12,}"
    r"|\beyJ[\w-]{8,}\.[\w.-]{8,}|\b\d{3}-\d\d-\d{4}\b|\b[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){3,7}(?: ?\d{1,3})?\b"
    r"|(?<![\w/+.:-])(?=[\w/+-]{0,80}\d)(?=[\w/+-]{0,80}[a-z][A-Z][\w/+-]{0,80}[a-z][A-Z])\w[\w/+-]{23,})"
)
_IN_ADDRESS = re.compile(r"://[^\s/:@]+:(?P<value>[^\s/@]+)@")
_DIGITS = re.compile(r"(?<!\d)(?P<value>\d(?:[ -]?\d){12,18})(?!\d)")


def _is_card(digits: str) -> bool:
    """Grouped in fours, or passing the Luhn check."""
    numbers = [int(digit) for digit in reversed(digits) if digit.isdigit()]
    total = sum(numbers[::2]) + sum(sum(divmod(2 * number, 10)) for number in numbers[1::2])
    return total % 10 == 0 or bool(re.match(r"(?:\d{4}[ -]){3}\d{4}", digits))


def _spans(text: str) -> list[tuple[int, int]]:
    matches = [
        m for pattern in (_ANNOUNCED, _BESIDE, _NAMED_AFTER, _SHAPED, _IN_ADDRESS) for m in pattern.finditer(text)
    ]
    matches += [m for m in _DIGITS.finditer(text) if _is_card(m["value"])]
    for mention in _MENTION.finditer(text):
        start, stop = max(0, mention.start() - _NEARBY), mention.end() + _NEARBY
        matches += [m for m in _CODE_LIKE.finditer(text, start, stop + 64) if m.start() < stop]
    return sorted(match.span("value") for match in matches)


def mask(text: str, within: str = "") -> str:
    """`within` is the whole that the text is a piece of: what marks something as secret may lie outside the piece."""
    if within and (offset := within.find(text)) >= 0:
        spans = [
            (max(0, start - offset), stop - offset)
            for start, stop in _spans(within)
            if stop > offset and start < offset + len(text)
        ]
    else:
        spans = _spans(text)
    masked, done = "", 0
    for start, stop in spans:
        if start >= done:
            masked += text[done:start] + MASK
        done = max(done, stop)
    return masked + text[done:]


def has_secret(text: str, within: str = "") -> bool:
    return mask(text, within) != text


def asks_for_one(question: str) -> bool:
    return bool(re.search(rf"\b(?:{_NAMES})\b", question, re.IGNORECASE))
