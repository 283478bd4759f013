"""Have the chat model make a hurried fact into a clean sentence. It is used only if the user's words support it.

A small model follows examples far better than rules. They are the same on every call, so they are read once.
"""

import threading
from dataclasses import dataclass, replace

from desktop_agent.inference.chat.generation import Lane
from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.inference.chat.tasks import WorkedExamples, complete
from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.language.words import FIRST_PERSON, without_added_currency
from desktop_agent.memory.learning import grounding
from desktop_agent.memory.learning.claims import Claim, tidy

_LANE = Lane("learning", 768)
_MOST_TOKENS = 128
_SUPPORTED = 0.5
_TASK = (
    "Write what I said as one short, clear sentence. Keep my words, every detail and my language."
    " Use Before only to name who or what I mean."
)
_EXAMPLES = """\
Said: left-handed here
Noted: I'm left-handed.
Said: im a roofer in derby now
Noted: I'm a roofer in Derby now.
Said: 2 dogs (bo n pip)
Noted: I have 2 dogs, Bo and Pip.
Before: I have a parrot called Kiwi and
Said: she hates the hoover
Noted: My parrot Kiwi hates the hoover.
Said: my niece ola
Noted: I have a niece called Ola.
Said: wohne seit mai in ulm
Noted: Ich wohne seit Mai in Ulm.
Before: My rent is 700.
Said: its 750 not 700
Noted: My rent is 750.
Before: I ride a Vespa to work.
Said: its a lambretta
Noted: I ride a Lambretta to work.
Said: dont use bullet points ever
Noted: Don't use bullet points, ever.
Before: Do you own a car?
Said: nope
Noted: I don't own a car.
Said: my uncle tam doesnt eat pork
Noted: My uncle Tam doesn't eat pork.
Before: gift for my gran,
Said: shes got glaucoma
Noted: My gran has glaucoma.
Before: I take 10mg citalopram daily.
Said: hes upped it to 20
Noted: I take 20mg citalopram daily.
Before: Any intolerances?
Said: yep lactose
Noted: I have a lactose intolerance.
Said: been playing bass since school
Noted: I've been playing bass since school.
"""
_PROMPT = WorkedExamples(_LANE, "You take careful notes.", _TASK, _EXAMPLES)


@dataclass
class Reworder:
    _model: ChatModel
    _encoders: Encoders

    def standing_alone(self, claim: Claim, stop: threading.Event | None) -> Claim:
        clear = claim.text != tidy(claim.quote) or (claim.form == "whole" and not claim.quote[0].islower())
        if clear or claim.attribute == "solution":
            return claim
        before = claim.lead_in if claim.form in ("leaning", "answer") else ""
        plainly = f"{tidy(before)} {claim.text}" if claim.form == "answer" else tidy(f"{before} {claim.quote}")
        note = self._proposed(claim, before, stop)
        sound = grounding.keeps_to(note, claim, before)
        # The "I" that a fragment lacks may be somebody else, who was named in the words before it.
        adds_me = claim.lead_in and FIRST_PERSON.search(note) and not FIRST_PERSON.search(claim.quote)
        if sound and (before or adds_me or grounding.added_words(note, claim.quote)):
            sound = self._encoders.support([(tidy(f"{claim.lead_in} {claim.quote}"), note)])[0] >= _SUPPORTED
        return replace(claim, text=tidy(note) if sound else plainly)

    def in_place_of(self, claim: Claim, old: str, stop: threading.Event | None) -> Claim:
        """For words such as "sorry, I meant 9", which only the fact that they correct explains."""
        note = self._proposed(claim, old, stop)
        # It must say what was corrected, in no words but those of the two, and no longer be the old fact.
        merges = grounding.added_words(note, claim.quote) and not grounding.added_words(note, f"{old} {claim.quote}")
        sound = (
            merges
            and grounding.keeps_to(note, claim, old)
            and self._encoders.compare([(old, note)])[0].outdates >= _SUPPORTED
        )
        return replace(claim, text=tidy(note) if sound else f"{tidy(claim.quote)} (Earlier: {old})")

    def _proposed(self, claim: Claim, before: str, stop: threading.Event | None) -> str:
        model, quote = self._model, " ".join(claim.quote.split())
        lead = model.tokenize(f"Before: {before}\nSaid:" if before else "Said:")
        said = model.tokenize(f" {quote}")[:_MOST_TOKENS]
        prompt = [*_PROMPT.tokens(model), *lead, *said, *model.tokenize("\nNoted:")]
        most = len(lead) + len(said) + 12
        likely = (*model.tokenize(f" {tidy(quote)}\n"), *lead)
        generation = complete(model, _LANE, prompt, most, stop, ("\n",), likely)
        note = "" if generation.finish == "length" else generation.text.strip().partition("\n")[0]
        return without_added_currency(note, before + quote)
