"""The two things that the model is asked for a question: what an answer might sound like, and then the answer.

A small model follows examples far better than rules. They are the same on every call, so they are read once. None
shows how to refuse: the model always tries, and whether the record bears it out is decided elsewhere.
"""

import threading
from collections.abc import Sequence
from datetime import datetime

from desktop_agent.chat import citing
from desktop_agent.chat.prompt import aside_tokens
from desktop_agent.chat.tasks import complete, line_after
from desktop_agent.chat.wording import Aside
from desktop_agent.inference.chat_model import ChatModel
from desktop_agent.inference.generation import Lane
from desktop_agent.memory import dates
from desktop_agent.records import Hit

_GUESSING, _READING = Lane("guessing", 256), Lane("reading", 1024)
_GUESS_TOKENS, _ANSWER_TOKENS, _ITEM_TOKENS = 14, 64, 10
_GUESS_TASK = "For each question about my life, make up a plain sentence of mine that would answer it."
_GUESSES = """\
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
_TASK = (
    "You answer questions about the user's life in one short sentence, using only their notes."
    " When something has changed, the latest note holds."
)
_HOW = {"list": " (List every one.)", "sum": " (List every amount.)"}
_NOTES = "My notes, oldest first:"
_EXAMPLES: list[Aside] = [
    (
        f"""{_NOTES}
2 Mar: my boss Ines wants a rota, make me one
9 Mar: spent £12 on wool for a scarf, how do i stop it curling
20 Mar: im with Northbank and their app is awful
4 Apr: Ines is from Porto, how do i say thanks
18 Apr: finished the mittens!! another £30 of wool
2 May: done with that lot, moved my account to Keel

who do i bank with""",
        "You bank with Keel.",
    ),
    ("wheres my manager from", "Your manager, Ines, is from Porto."),
    (f"what have i made{_HOW['list']}", "You have made: a scarf, mittens."),
    (f"what has knitting cost me{_HOW['sum']}", "Knitting has cost you: £12, £30."),
    ("who was my bank before this one", "You were with Northbank before."),
    (
        f"""{_NOTES}
From hire.pdf: The van must be back by 6 pm. Smoking is not permitted.

can i light up in it""",
        "No, smoking is not permitted in the van.",
    ),
]


def as_it_reads_now(note: Hit) -> str:
    """On one line, and with "tomorrow" as the day that it meant."""
    text = " ".join(note.text.split())
    return dates.anchored(text, note.said_at) if note.kind == "message" else text


def in_order(notes: Sequence[Hit]) -> list[Hit]:
    return sorted(notes, key=lambda note: (bool(note.file), note.said_at, note.id))


def _line(note: Hit, now: datetime) -> str:
    if note.file:
        return f"From {citing.place(note)}: {as_it_reads_now(note)}"
    day, month, year = dates.spelled(note.said_at.date()).split()
    speaker = f", from {note.name or 'an assistant'}" if note.name or note.role == "assistant" else ""
    when = f"{day} {month[:3]}{f' {year}' * (note.said_at.year != now.year)}"
    return f"{when}{speaker}: {as_it_reads_now(note)}{' (no longer true)' * note.past}"


class Reader:
    def __init__(self, model: ChatModel, stop: threading.Event | None) -> None:
        self._model = model
        self._stop = stop
        self._written: list[int] = []

    def warm_up(self) -> None:
        for lane, prompt in ((_GUESSING, self._before_guess()), (_READING, self._before_notes())):
            self._model.prepare(lane.holding(len(prompt)), prompt, self._stop)

    def guess(self, question: str) -> str:
        """A made-up answer resembles the true one far more than the question does. It is only ever searched for."""
        prompt = self._before_guess() + self._model.tokenize(f" {question}\nAnswer:")
        return line_after(self._model, _GUESSING, prompt, _GUESS_TOKENS, self._stop, until=(".",))

    def answer(self, notes: Sequence[Hit], question: str, kind: str, before: Aside | None, now: datetime) -> str:
        """`before` is the exchange that the question follows on from."""
        model, loaded = self._model, self._model.load()
        lines = model.tokenize("\n".join([_NOTES, *(_line(note, now) for note in in_order(notes)), "", ""]))
        prompt = [
            *self._before_notes(),
            *lines,
            *aside_tokens(model, loaded, [before] if before else []),
            *model.tokenize(question + _HOW.get(kind, "")),
            *loaded.before_reply,
        ]
        written = complete(model, _READING, prompt, _ANSWER_TOKENS, self._stop, until=("\n",), likely=lines)
        self._written = prompt + model.tokenize(answer := written.partition("\n")[0].strip().rstrip("."))
        return f"{answer}."

    def another(self) -> str:
        """One more item for the list that was just written. A small model stops too soon."""
        prompt = self._written + self._model.tokenize(",")
        item = line_after(self._model, _READING, prompt, _ITEM_TOKENS, self._stop, until=(", ", "."))
        self._written = prompt + self._model.tokenize(f" {item}")
        return item

    def _before_guess(self) -> list[int]:
        tokenize = self._model.tokenize
        return self._model.load().task(tokenize("You make up examples."), tokenize(_GUESS_TASK)) + tokenize(_GUESSES)

    def _before_notes(self) -> list[int]:
        model, loaded = self._model, self._model.load()
        return loaded.opening + model.tokenize(_TASK) + loaded.before_first + aside_tokens(model, loaded, _EXAMPLES)
