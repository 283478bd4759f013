"""Find what a message says that will last.

The classifier in `inference/encoders/fact_classifier.py`, which is fitted to `resources/sentences.txt`, judges each
statement. The chat model is asked only when the classifier is unsure, or when a statement needs rewording to stand
alone. Otherwise the memory is the user's own words, which nothing can get wrong.
"""

import re
import threading
from collections.abc import Sequence

from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.language.secrets import has_secret
from desktop_agent.language.statements import statements
from desktop_agent.language.words import FIRST_PERSON, content_words
from desktop_agent.memory.learning.extraction import propose
from desktop_agent.memory.learning.grounding import Claim, is_faithful, subject_of, tidy, with_antecedent
from desktop_agent.memory.profile import Essential, essential

_UNLIKELY = 0.3
_SURE = 0.58
_LEANS_BACK = re.compile(r"(?:he|she|they|his|her|their|it|its)\b", re.IGNORECASE)
_OF_ONESELF = re.compile(
    r"^(?:i['’]?m|i am|i have|i['’]ve got) (?!\w+ing\b|an? question)|^(?:\w+ ){1,4}here\b", re.IGNORECASE
)
_STANDING = re.compile(
    r"\b(?:always|never|ever|whenever|(?:when|(?:every|each) time) (?:i|you)|from (?:now|here) on|future"
    r"|forward|default|stop|no more|prefer|answers|replies|immer|siempre|toujours|sempre)\b",
    re.IGNORECASE,
)
_PASSING = re.compile(
    r"\b(?:today|tonight|this (?:morning|afternoon|evening)|parked|(?:i|we)(?:['’]ve)? (?:left|put|lent)|until"
    r"|(?:room|gate|seat|platform|table|level|row|bay) \w?\d+|(?:coming|arrives?|booked|leaves) (?:at|for|from))",
    re.IGNORECASE,
)
_BARE_NAME = re.compile(r"(?:I['’]?m|I am) ((?:[A-ZÀ-Þ][^\W\d]+[ -]?){1,3})\.$")


def claims_in(
    sentences: Sequence[str], model: ChatModel, encoders: Encoders, stop: threading.Event | None
) -> list[Claim]:
    """A statement under `_UNLIKELY` to last is dropped, one over `_SURE` is kept, and the model judges the rest."""
    said = [(part, sentence) for sentence in sentences for part in statements(sentence) if content_words(part)]
    claims = []
    for i, ((quote, sentence), judged) in enumerate(zip(said, encoders.judge([part for part, _ in said]), strict=True)):
        # Missing an allergy or a condition costs more than keeping a stray remark about one.
        vital = essential(quote) == Essential.SAFETY and bool(_OF_ONESELF.search(quote))
        lasting = max(judged.lasting, _SURE) if vital else judged.lasting
        before = said[i - 1][0] if i and _LEANS_BACK.match(quote) else ""
        if lasting < _UNLIKELY or not (wording := _worded(quote, before, lasting >= _SURE, model, stop)):
            continue
        if wording != quote:
            (judged,) = encoders.judge([wording])
        if (judged.lasting >= _UNLIKELY or vital) and not has_secret(wording):
            claims.append(as_claim(tidy(wording), quote, judged.topic, sentence))
    return claims


def _worded(quote: str, before: str, sure: bool, model: ChatModel, stop: threading.Event | None) -> str:
    """A statement as it will be stored, or nothing. `before` is the statement that it leans on, if it does."""
    if sure and FIRST_PERSON.search(quote) and not before:
        return quote
    note = propose(model, quote, before, stop)
    if note and is_faithful(note, quote, before) and not (before and _LEANS_BACK.match(note)):
        return note
    if not note and not sure:
        return ""
    return with_antecedent(quote, before) if before else quote


def as_claim(wording: str, quote: str, topic: str, sentence: str) -> Claim:
    if topic == "name" and (name := _BARE_NAME.match(wording)):
        wording = f"My name is {name[1]}."
    # An instruction is given to every reply, and a note lapses, so each needs a second sign.
    if (topic == "instruction" and not _STANDING.search(wording)) or (topic == "note" and not _PASSING.search(wording)):
        topic = "other"
    return Claim(wording, quote, "me" if topic == "instruction" else subject_of(wording), topic, sentence)


def claims_from_order(said: str, sentence: str, encoders: Encoders) -> list[Claim]:
    """What the user asked to have remembered. It is not judged for worth, but a secret is still left out."""
    parts = [part for part in statements(said) if content_words(part) and not has_secret(part)]
    return [
        as_claim(tidy(part), part, how.topic, sentence) for part, how in zip(parts, encoders.judge(parts), strict=True)
    ]
