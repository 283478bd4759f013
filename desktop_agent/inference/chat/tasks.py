"""Have the model do one small task, outside any conversation's prompt."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

from desktop_agent.errors import StoppedError
from desktop_agent.inference.chat.generation import Generation, Lane, Request
from desktop_agent.inference.chat.model import ChatModel

STOPPED = "Stopped before the reply began. Your message is saved."
_TRANSLATING = Lane("translating", 256)


@dataclass(frozen=True)
class WorkedExamples:
    """The fixed opening of a task's prompt. It has a lane of its own, so it is read only once."""

    lane: Lane
    role: str
    task: str
    examples: str

    def tokens(self, model: ChatModel) -> list[int]:
        return model.load().task(model.tokenize(self.role), model.tokenize(self.task)) + model.tokenize(self.examples)

    def warm_up(self, model: ChatModel, stop: threading.Event | None) -> None:
        prompt = self.tokens(model)
        model.prepare(self.lane.holding(len(prompt)), prompt, stop)


_TRANSLATOR = "You translate exactly."
_INTO_ENGLISH = WorkedExamples(
    _TRANSLATING,
    _TRANSLATOR,
    "Translate each line into English.",
    """\
Italian: dove ho parcheggiato
English: where did I park
Italian: ricordami di pagare la luce alle 6
English: remind me to pay the electricity at 6
Italian: di che cosa sono stanca?
English: what am I tired of?
""",
)
"""Without examples, a small model turns "where do I live?" into "where do you live?"."""


def complete(
    model: ChatModel,
    lane: Lane,
    prompt: list[int],
    most: int,
    stop: threading.Event | None,
    until: tuple[str, ...],
    likely: Sequence[int] = (),
) -> Generation:
    request = Request(lane.holding(len(prompt) + most), prompt, most, until=until, likely=tuple(likely))
    if (generation := model.generate(request, stop=stop)).finish == "stopped":
        raise StoppedError(STOPPED)
    return generation


def line_after(
    model: ChatModel,
    lane: Lane,
    prompt: list[int],
    most: int,
    stop: threading.Event | None,
    until: tuple[str, ...] = (),
    likely: Sequence[int] = (),
) -> str:
    """What the model writes up to the end of the line, or to one of those marks."""
    text = complete(model, lane, prompt, most, stop, ("\n", *until), likely).text
    for mark in ("\n", *until):
        text = text.partition(mark)[0]
    return text.strip()


def translate(model: ChatModel, text: str, source: str, target: str, stop: threading.Event | None) -> str:
    """The languages are given by their English names."""
    if source == target:
        return text
    said = model.tokenize(f"{source}: {' '.join(text.split())}")
    if target == "English":
        prompt = _INTO_ENGLISH.tokens(model) + said + model.tokenize("\nEnglish:")
    else:
        task = model.tokenize(f"Translate from {source} into {target}.\n")
        prompt = model.load().task(model.tokenize(_TRANSLATOR), task + said) + model.tokenize(f"{target}:")
    return line_after(model, _TRANSLATING, prompt, 3 * len(said) + 16, stop) or text
