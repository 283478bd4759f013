"""Have the model answer a question from a few notes.

A small model follows examples far better than rules. They are the same on every call, so they are read once. None
shows how to refuse: the model always tries, and whether the notes bear it out is decided elsewhere.
"""

import re
import threading
from collections.abc import Iterator, Sequence
from datetime import datetime

from desktop_agent.chat import citations
from desktop_agent.chat.answers import amounts
from desktop_agent.chat.model_tasks import complete, line_after
from desktop_agent.chat.prompt.tokens import aside_tokens
from desktop_agent.chat.prompt.wording import Aside, dated
from desktop_agent.inference.chat.generation import Lane
from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.language import dates
from desktop_agent.records import Hit

_LANE = Lane("reading", 1024)
_ANSWER_TOKENS, _LEAD_TOKENS, _ITEM_TOKENS = 56, 24, 12
_TASK = (
    "You answer questions about the user's life in one short sentence, using only the words of their notes."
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
        "You are with Keel now.",
    ),
    ("wheres my manager from", "Your boss, Ines, is from Porto."),
    (f"what have i made{_HOW['list']}", "You have made: a scarf, mittens."),
    (f"what has knitting cost me{_HOW['sum']}", "You have spent: £12, £30."),
    ("who was my bank before this one", "You were with Northbank before."),
    (
        f"""{_NOTES}
From hire.pdf: The van must be back by 6 pm. Smoking is not permitted.

can i light up in it""",
        "No, smoking is not permitted in the van.",
    ),
]


def _examples(model: ChatModel) -> list[int]:
    loaded = model.load()
    return loaded.opening + model.tokenize(_TASK) + loaded.before_first + aside_tokens(model, loaded, _EXAMPLES)


def warm_up(model: ChatModel, stop: threading.Event | None) -> None:
    prompt = _examples(model)
    model.prepare(_LANE.holding(len(prompt)), prompt, stop)


def as_it_reads_now(note: Hit) -> str:
    return " ".join(dated(note).split())


def _line(note: Hit, now: datetime) -> str:
    if note.file:
        return f"From {citations.place(note)}: {as_it_reads_now(note)}"
    day, month, year = dates.spelled(note.said_at).split()
    speaker = f", from {note.name or 'an assistant'}" if note.name or note.role == "assistant" else ""
    when = f"{day} {month[:3]}{f' {year}' * (note.said_at.year != now.year)}"
    return f"{when}{speaker}: {as_it_reads_now(note)}{' (no longer true)' * note.past}"


class Reader:
    def __init__(self, model: ChatModel, now: datetime, stop: threading.Event, before: Aside | None) -> None:
        """`before` is the exchange that the question follows on from."""
        self._model = model
        self._now = now
        self._stop = stop
        self._before = [before] if before else []

    def sentence(self, notes: Sequence[Hit], question: str) -> str:
        prompt, likely = self._prompt(notes, question)
        return line_after(self._model, _LANE, prompt, _ANSWER_TOKENS, self._stop, likely=likely)

    def listing(self, notes: Sequence[Hit], question: str, kind: str) -> tuple[str, Iterator[tuple[str, bool]]]:
        """The words that lead up to a list, and its items, each with whether the model had to be pressed for it.

        They go on until the caller has had enough, because a small model left to itself stops too soon.
        """
        model = self._model
        prompt, likely = self._prompt(notes, question + _HOW[kind])
        lead = line_after(model, _LANE, prompt, _LEAD_TOKENS, self._stop, (":",))
        # The model may start on the arithmetic itself.
        lead = amounts.before_the_first(lead) if kind == "sum" else lead
        gap = model.tokenize(" ")[0]

        def items() -> Iterator[tuple[str, bool]]:
            written, pressed = f"{lead}:", False
            banned = {model.tokenize(end)[0] for end in ("\n", "\n\n", " \n")}
            while True:
                so_far, bans = prompt + model.tokenize(written), tuple(sorted(banned - {gap}))
                text = complete(model, _LANE, so_far, _ITEM_TOKENS, self._stop, (", ", ". ", "\n"), likely, bans)
                item = re.split(r", |\. |\n", text)[0].strip(" .,").removeprefix("and ")
                yield item, pressed
                written, pressed = f"{written} {item},", pressed or ", " not in text
                # Otherwise it would only say the same again. Amounts begin alike, so they must stay free to.
                banned.update(model.tokenize(f" {item}")[:1] if pressed and kind == "list" else ())

        return lead, items()

    def _prompt(self, notes: Sequence[Hit], question: str) -> tuple[list[int], list[int]]:
        """And the notes alone, which the answer will probably copy from."""
        model = self._model
        ordered = [
            *sorted((note for note in notes if not note.file), key=lambda note: (note.said_at, note.id)),
            *(note for note in notes if note.file),
        ]
        lines = model.tokenize("\n".join([_NOTES, *(_line(note, self._now) for note in ordered), "", ""]))
        asked = model.tokenize(dates.anchored(question, self._now))
        return [
            *_examples(model),
            *lines,
            *aside_tokens(model, model.load(), self._before),
            *asked,
            *model.load().before_reply,
        ], lines
