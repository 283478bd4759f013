"""Pick out the parts of a message in which the user speaks for themself. Only these are shown to the learner.

This goes by form alone: questions, pasted text, secrets and make-believe. Whether the rest is worth keeping is for
the model to judge.
"""

import math
import re
from collections.abc import Sequence
from itertools import takewhile

from desktop_agent.memory.secrets import has_secret
from desktop_agent.memory.words import FIRST_PERSON, clauses, content_words, is_question, sentences
from desktop_agent.records import BLANK

LONGEST_SENTENCE = 400
LONGEST_MESSAGE = 2500
"""Past this a message is taken to be a paste, with the user's own words at most around it."""
MOST_SENTENCES = 24

_SET_OFF = re.compile(
    r'(?s:```.*?(?:```|\Z))|["“«„][^"“”«»]{25,}["”»“]'
    r"|^(?:>|\t| {4}|#+ |//|\[?\d\d?[:/]\d\d|(?:From|To|Subject|Dear) ?\b(?:[^\n:]{0,40}:|(?<=Dear ))).*$",
    re.MULTILINE,
)
_TEXT_WORK = (
    r"translat\w*|proofread|summari[sz]e|re(?:write|word|phrase|view)|paraphrase|edit|correct|fix|check|improve|polish"
    r"|shorten|reply|respond|answer|analy[sz]e|critique|rate|continue|write|draft|explain|says?|said|wrote|sent|reads"
    r"|texted|e-?mail|letter|message|text|essay|article|paragraph|sentence|following|below|quote|lyrics|post|bio|this"
    r"|(?:in|into) (?:english|french|german|\w+ian|\w+ese|\w+ish)"
    r"|caption|tweet|comment|forum|script|joke|example"
)
_INTRODUCES_TEXT = re.compile(rf"\b(?:{_TEXT_WORK})\b[^:.!?\n]{{0,80}}?(?::(?=\s)|[-=]+>|→)", re.IGNORECASE)
_HANDS_OVER = re.compile(
    r"\b(?:translat\w*|proofread|summari[sz]e|re(?:write|word|phrase)|paraphrase|following|below|past(?:e|ed|ing)|tl;?dr"
    r"|(?:this|these|here)(?: \w+){0,2}\W*$)",
    re.IGNORECASE,
)
_AWAITS_TEXT = re.compile(r"\bpaste\b|\b(?:send|share) (?:it|the text)\b", re.IGNORECASE)
_FOR_KEEPING = re.compile(r"\b(?:remember|note|keep in mind|about me|as i said)\b", re.IGNORECASE)
_PLAY = (
    r"\b(?:let['’]?s (?:play|pretend|do a role)|role-?\s?play\w*|rp|improv|in character"
    r"|(?:you|u|i['’]?ll) (?:play|be) (?:an?|the|my)"
    r"|act (?:as|like)|you(?: are|['’]?re) my|mock interview)\b"
    r"|^(?:(?:now|ok|okay|so|just|please),? )*(?:pretend|be (?:an?|my))\b|^\*\w[^*]* [^*]*\*"
)
_SUPPOSING = (
    r"\b(?:let['’]?s (?:imagine|say|assume)|hypothetical(?:ly)?|thought experiment|for argument|made[- ]up|fictional"
    r"|(?:in|for) (?:my|this|the|our|a) (?:novel|story|screenplay|script|dream|campaign|game|scenario)|dream(?:t|ed))\b"
    r"|^(?:(?:now|ok|okay|so|just|please),? )*(?:imagine|suppose|supposing|assum(?:e|ing)|say (?:that )?(?:i|im|we))\b"
)
_GAME = re.compile(f"{_PLAY}|{_SUPPOSING}", re.IGNORECASE)
_STARTS_PLAY = re.compile(_PLAY, re.IGNORECASE)
_ENDS_PLAY = re.compile(
    r"\b(?:(?:stop|end|quit|enough|done with)(?: \w+){0,2} (?:game|playing|pretending|role-?\s?play)|game over"
    r"|out of character|ooc|back to (?:reality|normal)|in real(?:ity| life)|irl|for real|seriously)\b",
    re.IGNORECASE,
)
_SUPPOSITION_LASTS = 2
"""Messages. A role-play lasts until it is ended."""
_CONDITION = re.compile(r"(?:if|when|unless|given|since|as|for|in|with)\b(?! an? \w+$)", re.IGNORECASE)
_AFRESH = re.compile(r"(?:i|im|ive|my|we|our)\b", re.IGNORECASE)
_UNREAL = re.compile(
    r"\b(?:if (?:i|we) (?:were|was|had|could|won|\w+ed)\b|what if|(?:i|we) wish|(?:just )?this (?:once|time))\b",
    re.IGNORECASE,
)


def _typed(text: str) -> list[str]:
    """The stretches that are not quoted, code, or text handed over to be worked on."""
    for lead in _INTRODUCES_TEXT.finditer(text, 0, LONGEST_MESSAGE):
        if not _FOR_KEEPING.search(text[text.rfind("\n", 0, lead.start()) + 1 : lead.end()]):
            text = text[: lead.end()].rstrip("-=>→ ").removesuffix(":") + (":" if lead[0].endswith(":") else "")
            break
    opening, _, rest = text.lstrip().partition("\n")
    if rest and len(opening) <= LONGEST_SENTENCE and _HANDS_OVER.search(opening) and not _FOR_KEEPING.search(opening):
        text = opening
    if len(text) > LONGEST_MESSAGE:
        first, *others = re.split(r"\n\s*\n", text.strip())
        text = first if others and len(first) <= LONGEST_SENTENCE else ""
    return [piece for stretch in _SET_OFF.split(text) for piece in stretch.split(BLANK)]


def _told_parts(sentence: str, message: str) -> list[str]:
    """A sentence without its secret or its question. What is left of "I'm vegan, what can I cook?" still tells."""
    spans = clauses(sentence)
    asking = [i for i, (start, stop) in enumerate(spans) if is_question(sentence[start:stop])]
    # People often leave out the question mark.
    asks = is_question(sentence) or bool(asking and not sentence.endswith((".", "!")))
    if not asks and not has_secret(sentence, message):
        return [sentence]

    def tells(i: int, clause: str) -> bool:
        if has_secret(clause, message) or (asks and (i in asking or _CONDITION.match(clause))):
            return False
        # After a question, only a clause that starts afresh with its own subject is no longer part of it.
        return (
            not asks
            or i < min(asking, default=len(spans) - 1)
            or ((i < len(spans) - 1 or "?" not in clause) and bool(_AFRESH.match(clause)))
        )

    runs: list[tuple[int, int]] = []
    joined = False
    for i, (start, stop) in enumerate(spans):
        if not tells(i, sentence[start:stop]):
            joined = False
            continue
        runs.append((runs.pop()[0] if joined else start, stop))
        joined = True
    parts = [sentence[start:stop] for start, stop in runs]
    return [part for part in parts if (asks or FIRST_PERSON.search(part)) and not has_secret(part)]


def typed_sentences(text: str) -> list[str]:
    """The sentences that the user wrote in earnest, questions and requests among them."""
    found = (sentence for stretch in _typed(text) for sentence in sentences(stretch))
    earnest = takewhile(lambda sentence: _ENDS_PLAY.search(sentence) or not _GAME.search(sentence), found)
    return [sentence for sentence in earnest if len(sentence) <= LONGEST_SENTENCE][:MOST_SENTENCES]


def own_sentences(text: str) -> list[str]:
    """Spans of the message that tell something, word for word and in order."""
    told = (
        part
        for sentence in typed_sentences(text)
        if not sentence.endswith(":")
        for part in _told_parts(sentence, text[: 2 * LONGEST_MESSAGE])
    )
    return [part for part in told if content_words(part) and not _UNREAL.search(part)]


def in_a_game(earlier: Sequence[str], text: str) -> bool:
    """Whether one of the user's earlier messages began a role-play or a supposition that still holds."""
    framed = 0.0
    for said in (*(one[:LONGEST_MESSAGE] for one in earlier), None):
        if _ENDS_PLAY.search(text[:LONGEST_MESSAGE] if said is None else said):
            framed = 0
        elif said is not None:
            opens = [one for one in sentences(said) if _GAME.search(one)]
            framed = (
                math.inf
                if any(map(_STARTS_PLAY.search, opens))
                else max(framed - 1, _SUPPOSITION_LASTS if opens else 0)
            )
    return framed > 0


def expects_text(asked: str, reply: str) -> bool:
    """Whether an exchange has just arranged for the next message to be text to work on."""
    return len(reply) < 200 and bool(
        _AWAITS_TEXT.search(reply)
        or (len(asked) < 200 and re.search(r"(?i)\b(?:i['’]?ll|will|gonna|to) (?:paste|send)\b", asked))
    )
