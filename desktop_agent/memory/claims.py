"""Find what a message says that will last.

The classifier judges each statement. The chat model is asked only when the classifier is unsure, or when a statement
needs rewording to stand alone. Otherwise the memory is the user's own words, which nothing can get wrong.
"""

import re
import threading
from collections.abc import Sequence
from dataclasses import replace

from desktop_agent.inference.chat_model import ChatModel
from desktop_agent.inference.encoders import Encoders
from desktop_agent.memory.extraction import propose
from desktop_agent.memory.grounding import Claim, is_faithful, subject_of, tidy, with_antecedent
from desktop_agent.memory.profile import Essential, essential
from desktop_agent.memory.secrets import has_secret
from desktop_agent.memory.statements import statements
from desktop_agent.memory.words import FIRST_PERSON, content_words, words

_UNLIKELY = 0.3
_SURE = 0.7
_SHORT_ANSWER = 6
_LEANS_BACK = re.compile(r"(?:he|she|they|his|her|their|it|its)\b", re.IGNORECASE)
_OF_ONESELF = re.compile(r"^(?:i['’]?m|i am|i have|i['’]ve got) (?!\w+ing\b|an? question)|\bhere[.!]?$", re.IGNORECASE)
_BARE_NAME = re.compile(r"(?:I['’]?m|I am) ((?:[A-ZÀ-Þ][^\W\d]+[ -]?){1,3})\.$")


def claims_in(
    sentences: Sequence[str], question: str, model: ChatModel, encoders: Encoders, stop: threading.Event | None
) -> list[Claim]:
    """`question` is what the assistant had just asked, if anything."""
    said = [(part, sentence) for sentence in sentences for part in statements(sentence) if content_words(part)]
    claims = []
    for i, ((quote, sentence), judged) in enumerate(zip(said, encoders.judge([part for part, _ in said]), strict=True)):
        fragment = not FIRST_PERSON.search(quote)
        answers = bool(question) and not i and fragment and len(words(quote)) <= _SHORT_ANSWER
        leans = bool(i and _LEANS_BACK.match(quote))
        # Missing an allergy or a condition costs more than keeping a stray remark about one.
        vital = essential(quote) == Essential.SAFETY and bool(_OF_ONESELF.search(quote))
        if vital:
            judged = replace(judged, lasting=max(judged.lasting, _SURE))
        if judged.lasting < _UNLIKELY and not answers:
            continue
        wording = quote
        if judged.lasting < _SURE or fragment or leans:
            before = question if answers else said[i - 1][0] if leans else ""
            note = propose(model, quote, before, stop)
            if note and is_faithful(note, quote, before) and not (leans and _LEANS_BACK.match(note)):
                wording = note
            elif answers or (judged.lasting < _SURE and not note):
                continue
            elif leans:
                wording = with_antecedent(quote, before)
            if wording != quote:
                (judged,) = encoders.judge([wording])
                if (judged.lasting < _UNLIKELY and not vital) or has_secret(wording):
                    continue
        claims.append(as_claim(tidy(wording), quote, judged.topic, sentence))
    return claims


def as_claim(wording: str, quote: str, topic: str, sentence: str) -> Claim:
    if topic == "name" and (name := _BARE_NAME.match(wording)):
        wording = f"My name is {name[1]}."
    return Claim(wording, quote, "me" if topic == "instruction" else subject_of(wording), topic, sentence)
