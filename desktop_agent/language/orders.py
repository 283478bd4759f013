"""Orders given in plain words: "remember that…" and "forget…". They work with any model."""

import re
from dataclasses import dataclass

from desktop_agent.language.words import FIRST_PERSON, content_words

_POLITELY = (
    r"(?:(?:ok|okay|oh|and|also|now|actually|hey|please|just),? )*"
    r"(?P<asks>(?:can|could|would|will) you (?:please )?|i(?: want| need|['’]d like) you to )?"
)
_ORDERS = [
    (tool, re.compile(rf"{_POLITELY}(?:{pattern})", re.IGNORECASE | re.DOTALL))
    for tool, pattern in (
        (
            "remember",
            r"(?:remember|don['’]?t forget|make a note|note down|save(?= that \w+ \w| this:))"
            r"(?: that| this| of)?[:,]? "
            r"(?!wh(?:en|at|o|ere)\b|how\b|the time)(?:to (?=always|never|call me))?(?!to )(?P<rest>.+)",
        ),
        (
            "forget",
            r"(?:forget|stop remembering"
            r"|(?:delete|erase|remove)(?= .*\b(?:(?:your|the|that) memor(?:y|ies)(?= about| that|\W*$)"
            r"|you (?:know|remember)|i (?:said|told))))\b(?! (?:about )?it\b)"
            r"(?: (?:about|that|(?:what|everything|all) (?:i said|i told you|you know)|everything|the memory)\b)*"
            r"(?P<rest>.*?)(?: from your memory)?[.!?]*$",
        ),
    )
]
_OUTSIDE = re.compile(
    rf"{_POLITELY}(?:(?:send|e-?mail|text|message|call|phone|ring) (?:my|our|an?|the|this|him|her|them"
    r"|(?-i:[A-Z]\w+))\b"
    r"|(?:book|reserve|cancel) (?:me |us )?(?:an?|the|my|our)\b"
    r"|order (?:me |us )?(?:an?|some)\b)",
    re.IGNORECASE,
)
_A_STATEMENT = re.compile(r"\b(?:i|im|ive|my|we|our|is|are|has|always|never|call me)\b", re.IGNORECASE)
_OF_MEMORY = re.compile(r"\b(?:about|that|memor(?:y|ies)|you know)\b", re.IGNORECASE)
_THE_WORK = re.compile(
    r"\b(?:previous|above|instead|last (?:one|version|answer)|and (?:write|do|give|make|start|tell))\b", re.IGNORECASE
)
_PROGRAMMING = re.compile(
    r"\b(?:functions?|methods?|api|requests?|list|array|sql|python|javascript|code|script|http|job|task)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Order:
    tool: str
    """"remember" or "forget"."""
    argument: str
    sentence: str


def _is_about_memory(tool: str, sentence: str, argument: str) -> bool:
    """ "Don't forget the error handling" and "Forget the last version" are about the work in hand."""
    if tool == "remember":
        return bool(
            content_words(argument) and (_A_STATEMENT.search(argument) or re.search(r"(?i)\bthat\b|:", sentence))
        )
    return not _THE_WORK.search(argument) and bool(
        not argument or FIRST_PERSON.search(sentence) or _OF_MEMORY.search(sentence)
    )


def parse(sentence: str) -> Order | None:
    untagged = re.sub(r"(?i),? (?:ok|okay|yeah|will you|please|thanks|thank you)[?.!]*$", "", sentence)
    for tool, pattern in _ORDERS:
        if match := pattern.match(untagged):
            # "Remember my dog?" asks, and does not order; "Can you remember my dog's name?" too.
            if untagged.endswith("?") and tool == "remember" and not (match["asks"] and " that " in sentence):
                return None
            argument = match["rest"].strip().rstrip("?")
            return Order(tool, argument, sentence) if _is_about_memory(tool, sentence, argument) else None
    return None


def wants_outside_action(sentence: str) -> bool:
    """Whether it asks for something to be sent, booked or bought, which this program cannot do."""
    return bool(_OUTSIDE.match(sentence)) and not _PROGRAMMING.search(sentence)
