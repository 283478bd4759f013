"""Have the chat model read a few notes, when the checking model is in doubt about them.

It knows far more of the world, such as that the person one reports to is one's boss, but takes seconds to read what
the checking model reads at once. Saying first what is wanted keeps it from taking a near miss for the answer.
"""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

from desktop_agent.errors import StoppedError
from desktop_agent.inference.chat.generation import Lane, Request
from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.inference.chat.tasks import STOPPED, WorkedExamples, line_after

_LANE = Lane("reading", 768)
_MOST_WANTED, _MOST_FOR_ONE, _MOST_FOR_SEVERAL = 16, 12, 40
_TASK = (
    "Answer each question from my notes, which are oldest first. Say what is wanted. Then copy the answer from a note,"
    ' or write "not said" if no note gives that very thing.'
)
_EXAMPLES = """\
Notes:
- im with Northbank and their app is awful
- my sister banks with Keel, is it any good
- done with that lot, opened an account at Orbis
Question: who do i bank with
Wanted: my bank now
Answer: Orbis

Notes:
- my neighbour Ines is moving away, what do i write in the card
- we moved to Hull last year
Question: where is Ines moving to
Wanted: the town that Ines is moving to
Answer: not said

Notes:
- paid the plumber £80 to look at the tap
- my laptop cost £400 and its slow
- he came back to fit it, another £35
Question: what has the plumber cost me in all
Wanted: each amount that I paid the plumber
Answer: £80; £35

Notes:
- Lockers: A locker costs £4 a month.
- Guests: Members may bring one guest, who pays £9.
Before: what does a guest pay
Question: how old do they have to be
Wanted: the least age of a guest
Answer: not said

Notes:
- Parking: Cars park free for two hours. Vans pay £3.
Before: is parking free
Question: and for a van
Wanted: the price of parking a van
Answer: £3

Notes:"""
PROMPT = WorkedExamples(_LANE, "You read carefully.", _TASK, _EXAMPLES)


@dataclass(frozen=True)
class Opinion:
    odds: float
    """That the notes hold the answer, as a logarithm."""
    items: Sequence[str]
    """The answer if so. These are the model's words, and may be in no note."""


def ask(
    model: ChatModel, notes: Sequence[str], before: str, question: str, stop: threading.Event, *, several: bool
) -> Opinion:
    """`before` is the question that this one follows on from, if any."""
    lines = [*(f"- {note}" for note in notes), *[f"Before: {before}"] * bool(before), f"Question: {question}"]
    case = model.tokenize("".join(f"\n{' '.join(line.split())}" for line in lines) + "\nWanted:")
    prompt, most = PROMPT.tokens(model) + case, _MOST_FOR_SEVERAL if several else _MOST_FOR_ONE
    lane = _LANE.holding(len(prompt) + 2 * _MOST_WANTED + most)
    prompt += model.tokenize(f" {line_after(model, lane, prompt, _MOST_WANTED, stop, likely=case)}\nAnswer:")
    # It has to answer, and how much it would rather have declined is measured afterwards.
    declining = tuple(model.tokenize(word)[-1] for word in (" not", " Not"))
    lane = lane.holding(len(prompt) + most)
    answer = model.generate(Request(lane, prompt, most, until=("\n",), likely=tuple(case), banned=declining), stop=stop)
    logits = model.logits(lane, prompt, [*answer.tokens[:1], *declining], stop)
    if stop.is_set():
        raise StoppedError(STOPPED)
    items = [item.strip(" .") for item in answer.text.partition("\n")[0].split(";")]
    return Opinion(logits[0] - max(logits[-len(declining) :]), items)
