"""Pick out the parts of a message in which the user speaks for themself. Only these are shown to the learner.

This goes by form alone: questions, pasted text, secrets and make-believe. Whether the rest is worth keeping is for
the model to judge.
"""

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

_SET_OFF = re.compile(r'(?s:```.*?(?:```|\Z))|^(?:>|\t| {4}).*$|["“«„][^"“”«»]{25,}["”»“]', re.MULTILINE)
_TEXT_WORK = (
    r"translat\w*|proofread|summari[sz]e|re(?:write|word|phrase|view)|paraphrase|edit|correct|fix|check|improve|polish"
    r"|shorten|reply|respond|answer|analy[sz]e|critique|rate|continue|write|draft|explain|says?|said|wrote|sent|reads"
    r"|texted|e-?mail|letter|message|text|essay|article|paragraph|sentence|following|below|quote|lyrics|post|bio|this"
)
_INTRODUCES_TEXT = re.compile(rf"\b(?:{_TEXT_WORK})\b[^:.!?\n]{{0,80}}(?::(?=\s)|[.?!]?[ \t]*\n\s*\n)", re.IGNORECASE)
_HANDS_OVER = re.compile(
    r"\b(?:translat\w*|proofread|summari[sz]e|re(?:write|word|phrase)|paraphrase|following|below)\b", re.IGNORECASE
)
_FOR_KEEPING = re.compile(r"\b(?:remember|note|keep in mind|about me|as i said)\b", re.IGNORECASE)
_GAME = re.compile(
    r"\b(?:let['’]?s (?:play|pretend|imagine|say|do a role)|role-?\s?play|hypothetical(?:ly)?|in character"
    r"|(?:in|for) (?:my|this|the|our) (?:novel|story|screenplay|script|dream|campaign|game)"
    r"|act as|you(?: are|['’]re) my)\b"
    r"|^(?:(?:now|ok|okay|so|just|please),? )*(?:pretend|imagine|suppose|supposing|assume|say (?:that )?(?:i|we))\b",
    re.IGNORECASE,
)
_STARTS_PLAY = re.compile(
    r"\b(?:let['’]?s (?:play|pretend|do a role)|role-?\s?play|stay in character)|(?:^|[.!] )pretend\b", re.IGNORECASE
)
_ENDS_PLAY = re.compile(
    r"\b(?:(?:stop|end|quit|enough|done with)(?: \w+){0,2} (?:game|playing|pretending|role-?\s?play)|game over"
    r"|out of character|back to (?:reality|normal)|in real life|for real|seriously)\b",
    re.IGNORECASE,
)
_UNREAL = re.compile(
    r"\b(?:if (?:i|we) (?:were|was|had|could|won|\w+ed)\b|what if|(?:i|we) wish|(?:just )?this (?:once|time))\b",
    re.IGNORECASE,
)


def _typed(text: str) -> list[str]:
    """The stretches that are not quoted, code, or text handed over to be worked on."""
    for lead in _INTRODUCES_TEXT.finditer(text, 0, LONGEST_MESSAGE):
        line = text[text.rfind("\n", 0, lead.start()) + 1 : lead.end()]
        if not _FOR_KEEPING.search(line) and (lead[0].endswith(":") or _HANDS_OVER.search(line)):
            text = text[: lead.end()]
            break
    if len(text) > LONGEST_MESSAGE:
        first, *rest = re.split(r"\n\s*\n", text.strip())
        text = first if rest and len(first) <= LONGEST_SENTENCE else ""
    return [piece for stretch in _SET_OFF.split(text) for piece in stretch.split(BLANK)]


def _told_parts(sentence: str, message: str) -> list[str]:
    """A sentence without its secret or its question. What is left of "I'm vegan, what can I cook?" still tells."""
    spans = clauses(sentence)
    asking = [i for i, (start, stop) in enumerate(spans) if is_question(sentence[start:stop])]
    # People often leave out the question mark.
    asks = is_question(sentence) or bool(asking and not sentence.endswith((".", "!")))
    if not asks and not has_secret(sentence, message):
        return [sentence]
    if asks:
        spans = spans[: asking[0] if asking else -1]
    runs: list[tuple[int, int]] = []
    joined = False
    for start, stop in spans:
        if has_secret(sentence[start:stop], message):
            joined = False
            continue
        runs.append((runs.pop()[0] if joined else start, stop))
        joined = True
    parts = [sentence[start:stop] for start, stop in runs]
    return [part for part in parts if FIRST_PERSON.search(part) and not has_secret(part)]


def typed_sentences(text: str) -> list[str]:
    """The sentences that the user wrote in earnest, questions and requests among them."""
    found = (sentence for stretch in _typed(text) for sentence in sentences(stretch))
    earnest = takewhile(lambda sentence: not _GAME.search(sentence), found)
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
    """Whether one of the user's earlier messages began a role-play that neither they nor this one have ended."""
    playing = False
    for said in earlier:
        playing = (playing or bool(_STARTS_PLAY.search(said[:LONGEST_MESSAGE]))) and not _ENDS_PLAY.search(
            said[:LONGEST_MESSAGE]
        )
    return playing and not _ENDS_PLAY.search(text[:LONGEST_MESSAGE])
