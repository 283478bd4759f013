"""Orders given in plain words: "remember that…", "forget…", "remind me…". They work with any model.

Only the user's own typed sentences count, so pasted or recalled text cannot give an order.
"""

import re
from dataclasses import dataclass

from desktop_agent.inference.encoders import Encoders
from desktop_agent.memory.claims import as_claim
from desktop_agent.memory.grounding import Claim, tidy
from desktop_agent.memory.own_words import typed_sentences
from desktop_agent.memory.secrets import has_secret
from desktop_agent.memory.statements import statements
from desktop_agent.memory.words import content_words

_POLITELY = (
    r"(?:(?:ok|okay|oh|and|also|now|actually|hey|please|just),? )*"
    r"(?P<asks>(?:can|could|would|will) you (?:please )?|i(?: want| need|['’]d like) you to )?"
)
_ORDERS = [
    (tool, re.compile(rf"{_POLITELY}(?:{pattern})", re.IGNORECASE | re.DOTALL))
    for tool, pattern in (
        ("remind", r"remind me (?!wh(?:at|o|ere|y|ich|en)\b|how\b|again|of\b|about (?:\w+ ?){1,3}\W?$)(?P<rest>.+)"),
        ("remind", r"(?:set|add|create) (?:me )?(?:an? )?(?=reminder|alarm|timer)(?:reminder )?(?P<rest>.+)"),
        ("remind", r"(?:remember|don['’]?t (?:let me )?forget) (?P<rest>to (?!always|never|use|call me).+)"),
        (
            "remember",
            r"(?:remember|don['’]?t forget|make a note|note down|save(?= that \w+ \w| this:))"
            r"(?: that| this| of)?[:,]? (?!wh(?:en|at|o|ere)\b|how\b|the time)(?:to )?(?P<rest>.+)",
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
    r"|(?-i:[A-Z]\w+))\b(?! (?:function|method|api|request|list))"
    r"|(?:book|reserve|schedule|cancel) (?:me |us )?(?:an?|the|my|our)\b"
    r"|order (?:me |us )?(?:an?|some)\b|(?:add|put) .* (?:calendar|diary)\b)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Order:
    tool: str
    """"remember", "forget" or "remind"."""
    argument: str
    sentence: str


def _order(sentence: str) -> Order | None:
    for tool, pattern in _ORDERS:
        if match := pattern.match(sentence):
            # "Remember my dog?" asks, and does not order; "Can you remember my dog's name?" too.
            if sentence.endswith("?") and tool == "remember" and not (match["asks"] and " that " in sentence):
                return None
            argument = re.sub(r"(?:,? (?:please|thanks|thank you))?[?]*$", "", match["rest"].strip())
            return Order(tool, argument, sentence) if tool == "forget" or content_words(argument) else None
    return None


def parse(text: str) -> list[Order]:
    return [order for sentence in typed_sentences(text) if (order := _order(sentence))]


def wants_outside_action(text: str) -> bool:
    """Whether it asks for something to be sent, booked or scheduled, which this program cannot do."""
    return any(_OUTSIDE.match(sentence) for sentence in typed_sentences(text))


def claims(said: str, sentence: str, encoders: Encoders) -> list[Claim]:
    """What the user asked to have remembered. It is not judged for worth, but a secret is still left out."""
    parts = [part for part in statements(said) if content_words(part) and not has_secret(part)]
    return [
        as_claim(tidy(part), part, how.topic, sentence) for part, how in zip(parts, encoders.judge(parts), strict=True)
    ]
