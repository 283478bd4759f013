"""Texts that are too long to read at once, and which parts of them to read."""

import math
import re
from collections import Counter

from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.language.words import is_question, sentences, stems
from desktop_agent.store.search.terms import spans

GAP = "\n[…]\n"
READ_IN_PART = "That is too long for me to read at once, so I read the parts that seemed to matter. All of it is kept."
_LONGEST_TOKEN = 16
"""In characters, on average over any text of substance."""
_LONGEST_REQUEST = 400


def tokens_within(model: ChatModel, text: str, room: int) -> list[int] | None:
    """None if they do not fit. A text that is far too long is not counted."""
    if len(text) > _LONGEST_TOKEN * max(room, 0):
        return None
    return tokens if len(tokens := model.tokenize(text)) <= room else None


def opening(model: ChatModel, text: str, most: int | None) -> str:
    """As many of its words as that many tokens hold, and at least one."""
    words = text.split(" ")
    while most and len(words) > 1 and len(model.tokenize(" ".join(words))) > most:
        words.pop()
    return " ".join(words)


def ends(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length * 3 // 5]}{GAP}{text[len(text) - length * 2 // 5 :]}"


def request_around(text: str) -> str:
    """What the user wrote before or after a paste: a short first or last line, or a question at either end."""
    first, last = text.lstrip()[: 2 * _LONGEST_REQUEST], text.rstrip()[-2 * _LONGEST_REQUEST :]
    opening, closing = re.split(r"\n|(?<=:) ", first)[0], last.rpartition("\n")[2]
    if len(opening) > _LONGEST_REQUEST:
        opening = next(iter(sentences(first)), "")
    if len(closing) > _LONGEST_REQUEST:
        closing = "".join(sentences(last)[-1:])
    ends_of_it = [one for one in dict.fromkeys((opening, closing)) if len(one) <= _LONGEST_REQUEST]
    return "\n".join([one for one in ends_of_it if is_question(one)] or ends_of_it)


def abridged(text: str, length: int) -> str:
    """Its two ends, and the passages between that best match the request around it, in about that many characters."""
    edge = min(length // 4, _LONGEST_REQUEST + 100)
    middle = text[edge : len(text) - edge]
    passages = [middle[start : start + size] for start, size in spans(middle)]
    wanted = stems(request_around(text))
    shared = [stems(passage) & wanted for passage in passages]
    uses = Counter(word for found in shared for word in found)
    scores = [sum(math.log(1 + len(passages) / uses[word]) ** 2 for word in found) for found in shared]
    chosen, room = [], length - 2 * edge
    for i in sorted(range(len(passages)), key=lambda i: -scores[i]):
        if (room := room - len(passages[i]) - len(GAP)) < 0:
            break
        chosen.append(i)
    return GAP.join([text[:edge], *(passages[i].strip() for i in sorted(chosen)), text[len(text) - edge :]])
