"""Have the model make up an answer. It resembles the true one far more than the question does, so it is searched for.

It is never shown, and never given to the model again.
"""

import threading

from desktop_agent.inference.chat.generation import Lane
from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.inference.chat.tasks import WorkedExamples, line_after

_LANE = Lane("guessing", 256)
_MOST_TOKENS = 14
_TASK = "For each question about my life, make up a plain sentence of mine that would answer it."
_EXAMPLES = """\
Question: who do i bank with
Answer: My bank account is with Barclays.
Question: whats the old banger im getting around in
Answer: My car is a Ford.
Question: where does my other half hail from
Answer: My partner is from Spain.
Question: what have i made out of wool
Answer: I knitted a scarf and socks.
Question: how do i earn my crust
Answer: I work as a nurse.
Question:"""
PROMPT = WorkedExamples(_LANE, "You make up examples.", _TASK, _EXAMPLES)


def guess(model: ChatModel, question: str, stop: threading.Event) -> str:
    prompt = PROMPT.tokens(model) + model.tokenize(f" {' '.join(question.split())}\nAnswer:")
    return line_after(model, _LANE, prompt, _MOST_TOKENS, stop, (".",))
