"""Have the model write an ordinary reply, through the screen, and again from any sentence that was unsafe."""

import threading
from dataclasses import replace

from desktop_agent.chat import precautions
from desktop_agent.chat.screen import Judge, Screen
from desktop_agent.chat.writing import Writing
from desktop_agent.inference.chat_model import ChatModel
from desktop_agent.inference.generation import Generation, Request

_ATTEMPTS = 3


class _Interruption(threading.Event):
    """Ends one attempt, without ending the turn as the user's Stop does."""

    def __init__(self, stop: threading.Event) -> None:
        super().__init__()
        self._stop = stop

    def is_set(self) -> bool:
        return super().is_set() or self._stop.is_set()


def stream(model: ChatModel, request: Request, judge: Judge, out: Writing, *, whole_sentences: bool) -> Generation:
    """The result's tokens are those of what was shown."""
    start, attempt, evaluated = len(out.draft.text), request, 0
    for left in reversed(range(_ATTEMPTS)):
        screen = Screen(judge, whole_sentences=whole_sentences, may_retry=bool(left))
        generation = _attempt(model, attempt, screen, out)
        evaluated += generation.evaluated
        if not screen.left_out and attempt is request:
            return generation
        if not out.draft.text and screen.ended != "unsafe" and generation.finish != "stopped":
            out.show(judge.in_place_of_nothing)
        shown = model.tokenize(out.draft.text[start:].rstrip(" "))
        room = request.max_tokens - len(shown)
        if screen.ended != "unsafe" or generation.finish == "stopped" or room <= 0:
            break
        banned = precautions.first_tokens(model, judge.avoid)
        attempt = replace(
            request, prompt=request.prompt + shown, max_tokens=room, banned=banned, seed=request.seed + left
        )
    return Generation(out.draft.text[start:], shown, evaluated, generation.finish)


def _attempt(model: ChatModel, request: Request, screen: Screen, out: Writing) -> Generation:
    interruption = _Interruption(out.asking.stop)
    spaced = out.draft.text.endswith(" ")

    def hear(piece: str) -> None:
        nonlocal spaced
        out.show(screen.add(piece.removeprefix(" ") if spaced else piece))
        spaced = False
        if screen.ended:
            interruption.set()

    generation = model.generate(request, hear, interruption)
    out.show(screen.rest())
    return replace(generation, finish="end") if screen.ended and not out.asking.stop.is_set() else generation
