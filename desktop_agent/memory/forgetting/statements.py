"""Cut a sentence into statements that each stand alone, without the filler around them. Nothing here reads or writes.

Each is a span of the sentence, word for word, so forgetting one leaves its neighbours whole.
"""

import re

from desktop_agent.language.words import clauses

_FILLER = (
    r"hi|hello|hey|oh|ah|well|ok|okay|yes|yeah|yep|sure|sorry|oops|thanks|thank you|cheers|ugh|hm+|um+|lol|haha|btw|fyi"
    r"|fwiw|tbh|by the way|anyway|actually|honestly|basically|unfortunately|sadly|correction|typo|for context"
    r"|i (?:should|must) (?:mention|add|say)(?: that)?"
    r"|for the record|(?:as|like) i (?:said|mentioned)|out of character|ooc|new rule|ooh|nah|nope|lmao+|omg"
    r"|(?:just )?so you know"
    r"|(?:please )?(?:remember|note|keep in mind|don['’]t forget)(?: that| this(?=:))?"
)
_LEADING = re.compile(
    rf"(?:(?:{_FILLER})\b(?! to\b)[\s,:;!.–—-]+|(?:and|but|so|also|plus|no(?=,))[\s,]+)+", re.IGNORECASE
)
_TRAILING = re.compile(
    rf"(?:(?:\s*[,;–—-]\s*(?:{_FILLER}|though)|\s+(?:lol|lmao+|haha|btw|fyi|tbh|by the way))\b[.!]*)+$", re.IGNORECASE
)
_OWN_SUBJECT = re.compile(r"(?:(?:now|also) )?(?:i|im|ive|my|we|our)\b", re.IGNORECASE)
_POINTS_BACK = re.compile(r"\b(?:it|them|that|there|this|those|either|too)\b", re.IGNORECASE)
_SETS_SCENE = re.compile(r"(?:for|in|on|at|as|after|before|with|during|every|last|next|like|from)\b", re.IGNORECASE)
_RETRACTS = re.compile(r"no more\b|stop\b|scrap\b|not an? |no longer\b", re.IGNORECASE)
_ORDER = re.compile(r"always\b|from now on\b", re.IGNORECASE)
_DEPENDS = re.compile(r"\b(?:because|since|if|when|whenever|although|though|unless|while|so)\b", re.IGNORECASE)


def trimmed(text: str) -> str:
    text = text[1:-1] if text[:1] == "(" and text[-1:] == ")" else text
    text = re.sub(r"[\s\U0001f300-\U0001faff\u2600-\u27bf\ufe0f]{1,40}$", "", text)
    lead = _LEADING.match(text)
    return _TRAILING.sub("", text[lead.end() if lead else 0 :])


def statements(sentence: str) -> list[str]:
    sentence = trimmed(sentence)
    found, start, end = [], 0, 0
    for opens, closes in clauses(sentence):
        so_far, clause = sentence[start:end], sentence[opens:closes]
        # "My wife and I" and "For the shop, we chose" are not yet statements at the break.
        whole = _OWN_SUBJECT.match(so_far) and len(so_far.split()) > (3 if so_far[:2].lower() in ("my", "ou") else 1)
        # A request, and then something about the one who asks: "need a packing list, I'm a shepherd".
        whole = whole or (
            len(so_far.split()) > 2
            and not _OWN_SUBJECT.match(so_far)
            and not _SETS_SCENE.match(so_far)
            and "," in sentence[end:opens]
        )
        apart = _OWN_SUBJECT.match(clause) and not _POINTS_BACK.search(clause)
        if (whole and apart and not _DEPENDS.search(sentence[start:opens])) or (
            _RETRACTS.match(so_far) and (apart or _ORDER.match(clause))
        ):
            found.append(so_far)
            start = opens
        end = closes
    return [part for part in map(trimmed, (*found, sentence[start:])) if re.search(r"\w", part)]
