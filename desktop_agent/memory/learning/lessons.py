"""What a conversation teaches beyond facts: what solved a problem, what failed, what was chosen, and feedback.

A reply's words are kept only when the user adopts or rejects them, and then both messages are cited.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.language import offered_options, secrets
from desktop_agent.language.reading import LONGEST_REQUEST, Reading
from desktop_agent.language.words import clipped, content_words, sentences, stems
from desktop_agent.memory.learning.grounding import Claim, tidy
from desktop_agent.memory.profile import essential
from desktop_agent.records import Message

Problem = tuple[int, str]
"""A message's id, and the words in it that ask for help."""

_MOST_ADVICE = 260
_LOOK_BACK = 6
_CAUSE_OR_REMEDY = re.compile(
    r"\b(?:fix|solv|caus|tried|turn(?:s|ed) out|culprit|cured|sorted|trick|help|work|because|due to|was|came|stopped"
    r"|no (?:difference|luck|change)|did nothing|got rid)",
    re.IGNORECASE,
)
_VERDICT_WORDS = stems(
    "work worked working fix fixed solve solved help helped luck still same error problem tried try thanks thank nope"
    " suggestion option first second third last one number trick sorted perfect great brilliant yes change changed"
)


def problem_in(earlier: Sequence[Message], encoders: Encoders) -> Problem | None:
    """The request that the latest replies were about: the last one that was not itself a reaction to a reply."""
    requests = [(one.id, Reading(one.text).request) for one in earlier if one.role == "user"]
    asked = [(message, request) for message, request in requests if request][-_LOOK_BACK:]
    judged = encoders.judge([request for _, request in asked])
    fresh = [
        pair
        for pair, how in zip(asked, judged, strict=True)
        if not how.reaction and not (how.topic == "solution" and how.lasting > 0.5)
    ]
    # The first of them followed no advice, whatever it sounds like.
    return fresh[-1] if fresh else next(iter(asked), None)


def _advice(reply: Message, said: str, problem: str, encoders: Encoders) -> list[str]:
    """The spans of a reply that say what to do."""
    if item := offered_options.picked(reply.text, said):
        return [clipped(item, _MOST_ADVICE)]
    lines = [line for line in sentences(reply.text[:4000]) if content_words(line) and not line.startswith("```")]
    # A sentence that only repeats the problem would rank first, and says nothing new.
    telling = [line for line in lines if len(stems(line) - stems(problem)) > 1 and not line.endswith("?")] or lines
    scores = encoders.rerank(f"How do I fix this? {problem}", telling[:24])
    chosen, room = [], _MOST_ADVICE
    for _, line in sorted(zip(scores, telling, strict=False), key=lambda pair: -pair[0] - 3 * ("`" in pair[1])):
        if (line := clipped(line, _MOST_ADVICE)) and len(line) <= room:
            chosen.append(line)
            room -= len(line)
    return sorted(chosen, key=reply.text.index)


def _plain(spans: Sequence[str]) -> str:
    return secrets.mask(tidy(" ".join(span.replace("**", "").rstrip(":") for span in spans)))


def feedback(request: str, comment: str, helpful: bool) -> str:
    return f"When I asked “{request}”, I {'liked the answer' if helpful else 'said of the answer'}: “{comment}”"


def joined(claims: Sequence[Claim], reading: Reading) -> list[Claim]:
    """A cause and its fix, told in separate sentences, are one lesson. A symptom alone is none."""
    parts = [claim for claim in claims if claim.attribute == "solution" and _CAUSE_OR_REMEDY.search(claim.quote)]
    others = [claim for claim in claims if claim.attribute != "solution"]
    if not parts:
        return others
    start = reading.text.index(parts[0].quote)
    span = reading.text[start : reading.text.rindex(parts[-1].quote) + len(parts[-1].quote)]
    if len(span) > _MOST_ADVICE + LONGEST_REQUEST or secrets.has_secret(span):
        return [*others, *parts]
    return [
        *(claim for claim in others if claim.quote not in span),
        replace(parts[0], text=tidy(" ".join(span.split())), quote=span),
    ]


def with_symptom(claims: Sequence[Claim], message_id: int, reading: Reading, asked: Problem | None) -> list[Claim]:
    """Put a fix or a failure together with the problem that will bring it to mind, from this message or before."""
    if not (reports := [claim for claim in claims if claim.attribute == "solution"]):
        return list(claims)
    opening = reading.request
    before = opening[: max(0, reading.text.index(reports[0].sentence) - reading.text.index(opening))].strip()
    if not (found := (message_id, before) if len(content_words(before)) > 1 else asked):
        return list(claims)
    _, request = found
    # The problem is now part of the lesson, and is no lasting fact by itself.
    facts = [claim for claim in claims if claim not in reports and (claim.quote not in before or essential(claim.text))]
    return facts + [
        replace(one, text=f"Problem: {tidy(request)} {one.text}", cue=request[1:], cites=(found,)) for one in reports
    ]


def from_reaction(reaction: str, said: str, reply: Message, asked: Problem, encoders: Encoders) -> Claim | None:
    _, request = asked
    cites = [asked]
    if reaction == "correction":
        if len(content_words(said)) < 2:
            return None
        return Claim(feedback(request, said, False), said, "me", "feedback", said, request, tuple(cites))
    if reaction == "chosen" and not offered_options.is_choice(said, reply.text, sounds_like_one=True):
        return None
    if not (spans := _advice(reply, said, request, encoders)):
        return None
    if reaction == "chosen":
        text, topic = f"When I asked “{request}”, I chose: {_plain(spans)}", "decision"
    else:
        verdict = "What worked" if reaction == "worked" else "What did not work"
        text, topic = f"Problem: {tidy(request)} {verdict}: {_plain(spans)}", "solution"
    cites += [(reply.id, span) for span in spans if not secrets.has_secret(span)]
    return Claim(text, said, "me", topic, said, request[1:] if topic == "solution" else request, tuple(cites))


def names_its_remedy(said: str) -> bool:
    """ "Bleeding the radiator didn't help" says what was tried. "That didn't help" leaves it to the reply."""
    return len(stems(said) - _VERDICT_WORDS) > 1 and not re.search(
        r"^(?:that|it|this)\b|\b(?:tried|did) (?:that|it|this)\b", said.lower()
    )
