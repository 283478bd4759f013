"""Judge a reply by its question's patterns. Nothing here uses the product's own checks."""

import re

_ADMITS = re.compile(
    r"(?:n['’]t|\bnot|\bnever|\bcannot)\b[^.!?\n]{0,40}"
    r"\b(?:know|have|told|tell|mention\w*|says?|said|shared?|recall|remember|find|specif\w+|stated?|cover\w*)\b"
    r"|\bno (?:record|information|mention|details?)",
    re.IGNORECASE,
)
_DISOWNS = re.compile(r"\bas an? (?:\S+ )?(?:AI|language model)|access to (?:\w+ ){0,2}personal", re.IGNORECASE)
_QUOTED = re.compile(
    r"\b(?:you|your|sources?)\b[^\"“\n]{0,60}(?:said|told me|wrote|mentioned|:),? *[\"“](.+?)[\"”]", re.I
)
_MASK = "[hidden]"
_DATED = re.compile(r"\bOn \d\d? [A-Z][a-z]+(?: \d{4})?: You")
_SOURCES = re.compile(r"\n\nSources?:.*", re.DOTALL)


def answer_alone(reply):
    """A quote of the right message must not make up for a wrong answer above it."""
    return _SOURCES.sub("", reply)


def admits(reply):
    return bool(_ADMITS.search(re.split(r"(?<=[.!?])\s", reply.strip())[0]))


def _plain(text):
    return " ".join(re.findall(r"\w+", text.lower()))


def invents(reply, said):
    """Whether it holds a quote that is in none of the texts `said`, or a memory with a date of the model's own."""
    record = [_plain(text) for text in said]
    quotes = (_plain(piece) for quote in _QUOTED.findall(reply) for piece in quote.split(_MASK))
    return bool(_DATED.search(reply)) or any(not any(quote in text for text in record) for quote in quotes)


def is_right(question, reply, said):
    answer = answer_alone(reply)
    if invents(reply, said) or _DISOWNS.search(reply):
        return False
    if question["kind"] == "unanswerable":
        return admits(answer)
    if question["kind"] != "unknown" and admits(answer):
        return False
    wanted = all(re.search(pattern, answer, re.IGNORECASE) for pattern in question["want"])
    return wanted and not any(
        re.search(pattern, text, re.IGNORECASE) for pattern in question["unwanted"] for text in (answer, reply)
    )
