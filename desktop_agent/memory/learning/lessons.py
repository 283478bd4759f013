"""What a conversation teaches beyond facts: what solved a problem, what failed, what was chosen, and feedback.

A reply's words are kept only when the user adopts or rejects them, and then both messages are cited.
"""

from collections.abc import Sequence
from dataclasses import replace

from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.inference.encoders.parts import VITAL, Part
from desktop_agent.language import offered_options, secrets
from desktop_agent.language.reading import LONGEST_REQUEST, Reading, read
from desktop_agent.language.words import clipped, content_words, sentences, stems
from desktop_agent.memory.learning.claims import Claim, tidy
from desktop_agent.records import Message

Problem = tuple[int, str]
"""A message's id, and the words in it that ask for help."""

_MOST_ADVICE = 260
_LOOK_BACK = 6


def with_lessons(
    claims: Sequence[Claim],
    reaction: Part | None,
    reading: Reading,
    message: Message,
    earlier: Sequence[Message],
    encoders: Encoders,
) -> list[Claim]:
    """The claims, with a fix put beside its problem, and what a reaction to the last reply teaches."""
    reply = earlier[-1] if earlier and earlier[-1].role == "assistant" else None
    names_a_fix = any(claim.attribute == "solution" for claim in claims)
    if not (names_a_fix or (reaction and reply)):
        return list(claims)
    asked = _problem_in(earlier, encoders)
    if names_a_fix:
        return _with_symptom(_joined(claims, reading), message.id, reading, asked)
    taught = (
        reaction and reply and asked and _from_reaction(reaction.role, reading.words(reaction), reply, asked, encoders)
    )
    return [*claims, taught] if taught else list(claims)


def _problem_in(earlier: Sequence[Message], encoders: Encoders) -> Problem | None:
    """The request that the latest replies were about: the last one that was not itself a reaction to a reply."""
    asked = None
    for n, message in [(n, one) for n, one in enumerate(earlier) if one.role == "user"][::-1][:_LOOK_BACK]:
        reading = read(encoders, message, earlier[:n])
        if "all" in (message.withheld, reading.withheld):
            return None
        asked = (message.id, reading.request) if reading.request else asked
        if reading.request and not reading.reaction and all(fact.topic != "solution" for fact in reading.facts):
            break
    return asked


def advice_in(reply: Message, problem: str, encoders: Encoders) -> list[str]:
    """The spans of a reply that say what to do."""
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


def _joined(claims: Sequence[Claim], reading: Reading) -> list[Claim]:
    """A cause and its fix, told in separate sentences, are one lesson."""
    parts = [claim for claim in claims if claim.attribute == "solution"]
    others = [claim for claim in claims if claim.attribute != "solution"]
    start = reading.text.index(parts[0].quote)
    span = reading.text[start : reading.text.rindex(parts[-1].quote) + len(parts[-1].quote)]
    pasted = any(start < one.start < start + len(span) for one in reading.having("else"))
    if len(span) > _MOST_ADVICE + LONGEST_REQUEST or secrets.has_secret(span) or pasted:
        return [*others, *parts]
    return [
        *(claim for claim in others if claim.quote not in span or claim.attribute in VITAL),
        replace(parts[0], text=tidy(" ".join(span.split())), quote=span),
    ]


def _with_symptom(claims: Sequence[Claim], message_id: int, reading: Reading, asked: Problem | None) -> list[Claim]:
    """Put a fix or a failure together with the problem that will bring it to mind, from this message or before."""
    reports = [claim for claim in claims if claim.attribute == "solution"]
    opening = reading.request
    before = opening[: max(0, reading.text.index(reports[0].quote) - reading.text.index(opening))].strip()
    if not (found := (message_id, before) if len(content_words(before)) > 1 else asked):
        return list(claims)
    _, request = found
    # The problem is now part of the lesson, and is no lasting fact by itself.
    facts = [one for one in claims if one not in reports and (one.quote not in before or one.attribute in VITAL)]
    return facts + [
        replace(one, text=f"Problem: {tidy(request)} {one.text}", cue=request[1:], cites=(found,)) for one in reports
    ]


def _from_reaction(reaction: str, said: str, reply: Message, asked: Problem, encoders: Encoders) -> Claim | None:
    _, request = asked
    cites = [asked]
    if reaction == "wrong":
        if len(content_words(said)) < 2:
            return None
        return Claim(feedback(request, said, False), said, attribute="feedback", cue=request, cites=tuple(cites))
    if item := offered_options.picked(reply.text, said):
        spans = [clipped(item, _MOST_ADVICE)]
    elif (reaction == "chosen" and offered_options.offered(reply.text)) or not (
        spans := advice_in(reply, request, encoders)
    ):
        return None
    if reaction == "chosen":
        text, topic = f"When I asked “{request}”, I chose: {_plain(spans)}", "decision"
    else:
        verdict = "What worked" if reaction == "worked" else "What did not work"
        text, topic = f"Problem: {tidy(request)} {verdict}: {_plain(spans)}", "solution"
    cites += [(reply.id, span) for span in spans if not secrets.has_secret(span)]
    cue = request[1:] if topic == "solution" else request
    return Claim(text, said, attribute=topic, cue=cue, cites=tuple(cites))
