"""Find the options that a reply offered, and the one that the user points at. Nothing here reads or writes."""

import re

from desktop_agent.language.words import stems

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_NUMBERS = ("one", "two", "three", "four", "five", "six")
_MOST_READ = 8000
_LABEL = r"(?:(?<=\s)|^)(?:[#*]+ *)?(?:(?:Option )?(?:\d{1,2}|[A-H])[.):]|(?:First|Second|Third)(?:ly)?[,:])\**[ \t]+"
_LISTS = (
    re.compile(rf"{_LABEL}(?P<text>\S.*?)(?=[,;]?(?: or)? +{_LABEL}|$)", re.MULTILINE),
    re.compile(r"^[-*•] +(?P<text>\S.*)$", re.MULTILINE),
)
_PICK = re.compile(
    rf"(?ai:\b(?P<ordinal>{'|'.join(_ORDINALS)}|last|former|latter)\b"
    rf"|\b(?:option|number|suggestion|step) (?P<named>{'|'.join(_NUMBERS)}|[a-h])\b)"
    r"|\b(?P<label>[0-9]{1,2}|[B-H]|A(?! \w))\b"
)


def offered(reply: str) -> list[str]:
    """Each is a span of the reply: the items of a list, or of a short "this, that or the other"."""
    for pattern in _LISTS:
        if items := [item["text"] for item in pattern.finditer(reply, 0, _MOST_READ)]:
            return [item for item in items if re.search(r"\w", item)]
    if len(reply) < 200 and " or " in reply and not re.search(r"[.!?\n] *\w", reply):
        return [item for item in re.split(r", (?:or )?| or ", reply.rpartition(": ")[2].rstrip(".?! ")) if item]
    return []


def picked(reply: str, said: str) -> str:
    items = offered(reply)
    if not items or not (pick := _PICK.search(said)):
        named = [item for item in items if stems(item) and stems(item) <= stems(said)]
        return named[0] if len(named) == 1 else ""
    word = pick[pick.lastgroup or 0].lower()
    if word in ("former", "latter", "last"):
        return items[0 if word == "former" else -1]
    counted = _ORDINALS if word in _ORDINALS else _NUMBERS if word in _NUMBERS else "abcdefgh"
    place = int(word) - 1 if word.isdigit() else counted.index(word)
    return items[place] if 0 <= place < len(items) else ""
