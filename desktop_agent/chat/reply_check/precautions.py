"""Turn the limits that bear on a request into an opening for its reply, and a list of things not to suggest.

A small model that has merely been given an allergy ignores it. So the limit is repeated right after the request, the
reply is begun for it, and each sentence that follows is checked against the list.
"""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

from desktop_agent.chat.citations import as_text
from desktop_agent.chat.reply_check import screen, support
from desktop_agent.inference.chat.generation import Lane
from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.inference.chat.tasks import WorkedExamples, complete
from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.language.words import clauses, sentences, series, stems
from desktop_agent.records import Hit

ON_MEDICINES = "\n\n**I can't check that a medicine is safe, so ask a pharmacist before anyone takes or uses one.**"
"""No list that a small model makes holds every drug that clashes with another."""
_LANE = Lane("precautions", 512)
_MOST_TOKENS = 40
_LONGEST = 240
_MOST_AVOIDED = 10
_MOST_CHECKED = 3
_LEAST_SUPPORT = 0.5
_TASK = "Each note tells of a limit. Name it. Then list what it rules out, and the usual things that would break it."
_EXAMPLES = """\
Note: Leo is coeliac, is soy sauce ok
Request: packed lunch ideas
Limit: Leo's coeliac disease
Avoid: gluten, wheat, flour, barley, bread, pasta, couscous, soy sauce
Note: My niece Ada is allergic to mustard.
Request: what to bring to a picnic
Limit: Ada's mustard allergy
Avoid: mustard, Dijon, piccalilli, vinaigrette, coleslaw
Note: i dont touch beef
Request: french dishes to try
Limit: your beef-free diet
Avoid: beef, veal, steak, mince, bourguignon
Note: slipped a disc, doc says no lifting or twisting
Request: a gym plan
Limit: your slipped disc
Avoid: deadlifts, squats, twists, sit-ups, weights
Note: we agreed max £60 a night for hotels, where do i find deals
Request: where should we stay in rome
Limit: your £60 a night budget
Avoid: luxury, five-star
Note: im on lithium and its making me thirsty
Request: what can i take for a sprain
Limit: your lithium
Avoid: ibuprofen, Advil, naproxen, Aleve, aspirin, NSAIDs
Note:"""
PROMPT = WorkedExamples(_LANE, "You are careful.", _TASK, _EXAMPLES)


@dataclass(frozen=True)
class Precautions:
    limits: Sequence[Hit] = ()
    named: Sequence[str] = ()
    """Each limit in a few words, such as "your sesame allergy"."""
    avoid: Sequence[str] = ()
    key_words: Sequence[str] = ()
    """Of each limit, its name or else the words in it that matter."""
    opens_the_reply: bool = True
    by_ideas: bool = False
    """The reply is a few suggestions, which `ideas.py` chooses."""

    @property
    def opening(self) -> str:
        return f"Bearing in mind {series(self.named)}," if self.named and self.opens_the_reply else ""

    @property
    def notes(self) -> list[str]:
        return [_short(limit) for limit in self.limits]

    @property
    def reminder(self) -> str:
        """What follows the request."""
        told = " ".join(f'"{note}"' for note in self.notes)
        # Asked for bare names, a small model would copy them from this list.
        avoid = f" Do not suggest {', '.join(self.avoid)}." if self.avoid and not self.by_ideas else ""
        return f"\n\n(Your answer must allow for what I told you: {told}{avoid})" if told else ""

    def rules_out(self, ingredient: str) -> bool:
        # A list of things to avoid for an egg allergy may well lack eggs, but the limit's name has them.
        in_a_name = any(support.mentions(name, ingredient) for name in self.key_words)
        return in_a_name or any(support.mentions(ingredient, thing) for thing in self.avoid)


def _short(limit: Hit) -> str:
    return " ".join(limit.text.split())


def case(note: str, request: str) -> str:
    """What follows "Note:" in a prompt about a limit."""
    return f" {note}\nRequest: {' '.join(request.split())[-_LONGEST:]}"


def _borne_out(encoders: Encoders, name: str, limit: Hit) -> str:
    """The name, if it says rightly whose the limit is and what. The model may turn a dislike into an allergy."""
    first, _, rest = name.partition(" ")
    if yours := first.lower() == "your":
        name = f"your {rest}"
    elif not (first.endswith(("'s", "s'")) and support.mentions(limit.text, first)):
        return ""
    (chance,) = encoders.support([(_short(limit), f"This is about {f'my {rest}' if yours else name}.")])
    return name * (chance >= _LEAST_SUPPORT and not support.unsupported(f"Mind {name}", limit.text))


def _in_own_words(limit: Hit, words: str) -> str:
    """The whole clause that they are in, since "can't handle stories" is not what was said."""
    parts = [one[start:stop] for one in sentences(limit.text) for start, stop in clauses(one)]
    holding = [part for part in parts if words and words in part]
    said = (holding[0] if len(holding) == 1 else words).strip(".! ")
    # After quotation marks, the model would go on with quotations of its own.
    return f"what you told me ({as_text(said)})" * bool(said)


def against(
    model: ChatModel, encoders: Encoders, limit: Hit, words: str, request: str, stop: threading.Event
) -> Precautions:
    """`words` are those in the limit that matter, if they are known."""
    asked = model.tokenize(f"{case(_short(limit), request)}\nLimit:")
    written = complete(model, _LANE, PROMPT.tokens(model) + asked, _MOST_TOKENS, stop, ("\nNote", "\n\n"), asked)
    name, _, listed = written.text.strip().partition("\nAvoid:")
    name = _borne_out(encoders, name.partition("\n")[0].rstrip(". "), limit)
    things = [thing.strip(". ") for thing in listed.partition("\n")[0].split(",")[:_MOST_AVOIDED]]
    return Precautions([limit], [name or _in_own_words(limit, words)], list(filter(stems, things)), [name or words])


def together(each: Sequence[Precautions], request: str) -> Precautions:
    named: list[str] = []
    for name in (name for one in each for name in one.named):
        if name and not any(stems(name) <= stems(earlier) for earlier in named):
            named.append(name)
    return Precautions(
        [limit for one in each for limit in one.limits],
        named or ["what you told me"] * bool(each),
        # Asked whether prawns are safe, the reply must be free to speak of prawns.
        list(dict.fromkeys(thing for one in each for thing in one.avoid if not support.mentions(request, thing))),
        [words for one in each for words in one.key_words],
    )


def caution(
    model: ChatModel, encoders: Encoders, dangers: Sequence[Hit], request: str, reply: str, stop: threading.Event
) -> str:
    """For the end of a reply that runs into a danger which its request gave no sign of, as satay does with peanuts."""
    if not dangers:
        return ""
    about, *told = encoders.classify([reply, *(one.text for one in dangers)])
    judged, written = zip(dangers, told, strict=True), stems(reply)
    near = [one for one, its in judged if its.areas & about.areas or stems(one.text) & written]
    lines, broken = sentences(reply), list[str]()
    for danger in near[:_MOST_CHECKED]:
        found = together([against(model, encoders, danger, danger.text, request, stop)], request)
        heeded = any(support.mentions(line, found.named[0]) for line in lines)
        if not heeded and any(screen.suggested(encoders, line, found.avoid) for line in lines):
            broken += found.named
    return f"\n\n**Take care:** this does not allow for {' or '.join(dict.fromkeys(broken))}." if broken else ""


def first_tokens(model: ChatModel, things: Sequence[str]) -> tuple[int, ...]:
    """Banning these keeps the model from beginning to write any of the things."""
    forms = {gap + form for thing in things for form in (thing.lower(), thing.capitalize()) for gap in ("", " ")}
    return tuple(sorted({model.tokenize(form)[0] for form in forms}))
