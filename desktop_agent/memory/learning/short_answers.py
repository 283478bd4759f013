"""Turn the assistant's question and the user's short answer into a statement. Nothing here reads or writes."""

import re
from collections.abc import Sequence

from desktop_agent.language.statements import trimmed
from desktop_agent.language.words import FIRST_PERSON, content_words, words
from desktop_agent.memory.learning.grounding import OTHERS, tidy

_LONGEST = 7
_OFFER = re.compile(
    r"\b(?:would|shall|should|can|could|may|will) (?:i|you|we)\b|\b(?:want|need|mean|help|assist|else|prefer me)\b"
    r"|\blooking for\b|\b(?:this|that|it|these|those|today|tonight|right now|feel\w*|error|format|version)\b"
    r"|^how are you|^how['’]?s",
    re.IGNORECASE,
)
_PERSONAL = re.compile(r"\b(?:you|your|he|she|his|her|they|their)\b|^any\b", re.IGNORECASE)
_YES_OR_NO = re.compile(
    r"(?:(?P<yes>y(?:es|eah|ep|up|a)|sure|correct)|no(?:pe)?|nah|never|not really)\b[\s,.!-]*", re.IGNORECASE
)
_NO_ANSWER = re.compile(
    r"\b(?:know|idk|dunno|sure|idea|rather not|mind|matter|whatever|any(?:thing)?|thanks?|why|skip)\b", re.IGNORECASE
)
_ASKS_IF = re.compile(r"(?P<verb>do|are|have|can) you (?:still |ever )?(?P<rest>(?:(?! or ).)+)\?", re.IGNORECASE)
_AFFIRMED = {
    "do": ("I", "I don't"),
    "are": ("I'm", "I'm not"),
    "have": ("I have", "I haven't"),
    "can": ("I can", "I can't"),
}
_TEMPLATES = [
    (re.compile(pattern, re.IGNORECASE), template)
    for pattern, template in (
        (
            r"(?:where|(?:which|what) (?:city|town|country)) do you live(?: in)?\?|where are you based\?",
            "I live in {answer}",
        ),
        (r"(?:what|when|who|where)(?:['’]s| is) your (?P<what>[\w'’ ]+)\?", "My {what} is {answer}"),
        (r"how old are you\?", "I'm {answer}"),
        (r"what do you do(?: for (?:a living|work))?\?", "My job is {answer}"),
        (r"what(?: kind of \w+| \w+)? do you (?P<what>(?!do\b)\w+)\?", "I {what} {answer}"),
    )
]
_PRONOUNS = {"are you": "am I", "you": "I", "your": "my"}


def is_answer(said: str, question: str) -> bool:
    """Whether these words need the question to mean anything."""
    return (
        bool(question)
        and len(words(said)) <= _LONGEST
        and (not FIRST_PERSON.search(said) or bool(_YES_OR_NO.match(said)))
    )


def _about_me(question: str, earlier: Sequence[str]) -> str:
    """The question as the user would put it. Empty if it is about a "she" whom nobody has named."""
    question = re.sub(r"(?i)\b(?:are you|your|you)\b", lambda match: _PRONOUNS[match[0].lower()], question)
    if not re.search(r"(?i)\b(?:he|she|they|his|her|their)\b", question):
        return question
    named = [found for text in earlier for found in re.findall(r"(?i)\b(?:my|our) (\w+)", text[:500])]
    if not (who := next((one for one in reversed(named) if one.lower() in OTHERS), named[-1] if named else "")):
        return ""
    return re.sub(
        r"(?i)\b(?:his|her|their)\b", f"my {who}'s", re.sub(r"(?i)\b(?:he|she|they)\b", f"my {who}", question)
    )


def statements_from(question: str, said: str, earlier: Sequence[str]) -> list[str]:
    """Nothing, unless the question was about the user's life. `earlier` holds their messages before it."""
    question = re.sub(r"(?i)^(?:(?:and|so|also|first|sure|okay|ok),? )+", "", question)
    question = re.sub(r"(?i)^still ", "Are you still ", question)
    if _OFFER.search(question) or not _PERSONAL.search(question):
        return []
    verdict = _YES_OR_NO.match(said)
    answer = trimmed(said[verdict.end() if verdict else 0 :]).strip(" .!")
    if _NO_ANSWER.search(answer):
        return []
    has_more = bool(set(content_words(answer)) - {"never", "always", "course", "sadly", "really", "yet", "anymore"})
    if verdict and (asked := _ASKS_IF.fullmatch(question)) and not (verdict["yes"] and has_more):
        lead = _AFFIRMED[asked["verb"].lower()][not verdict["yes"]]
        found = [f"{lead} {_about_me(asked['rest'], earlier)}"]
        if has_more and not FIRST_PERSON.search(answer):
            found.append(f"I'm {answer}" if asked["verb"].lower() == "are" else f"{found.pop()}, {answer}")
        elif has_more:
            # "No, my daughter is" borrows the rest from the question.
            borrows = answer.split()[-1] in ("is", "are") and asked["verb"].lower() == "are"
            found.append(f"{answer} {asked['rest']}" if borrows else answer)
        return [tidy(one) for one in found]
    if not has_more:
        return []
    if FIRST_PERSON.search(answer):
        return [tidy(answer)]
    for pattern, template in _TEMPLATES:
        if match := pattern.fullmatch(question):
            return [tidy(template.format(answer=re.sub(r"(?i)^in ", "", answer), **match.groupdict()))]
    return [f"{tidy(mine)} {tidy(answer)}"] if (mine := _about_me(question, earlier)) else []
