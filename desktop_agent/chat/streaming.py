"""Have the model write an ordinary reply, through the screen, and again from any sentence that was unsafe."""

import threading
from collections.abc import Callable
from dataclasses import replace

from desktop_agent.chat.reply_check import precautions
from desktop_agent.chat.reply_check.screen import Screen, SentenceCheck
from desktop_agent.chat.reply_in_progress import ReplyInProgress
from desktop_agent.errors import StoppedError
from desktop_agent.inference.chat.generation import Generation, Request
from desktop_agent.inference.chat.model import ChatModel

_ATTEMPTS = 4
_PAUSES = (". ", "! ", "\n")


class _Interruption(threading.Event):
    """Ends one attempt, without ending the turn as the user's Stop does."""

    def __init__(self, stop: threading.Event) -> None:
        super().__init__()
        self._stop = stop

    def is_set(self) -> bool:
        return super().is_set() or self._stop.is_set()


def stream(model: ChatModel, request: Request, check: SentenceCheck, out: ReplyInProgress) -> Generation:
    """The result's tokens are those of what was shown."""
    start, attempt, evaluated = len(out.draft.text), request, 0
    banned: set[int] = set()
    for left in reversed(range(_ATTEMPTS)):
        screen = Screen(check, may_retry=bool(left))
        try:
            generation = _attempt(model, attempt, screen, out, pausing=bool(check.unlisted))
        except StoppedError:
            # The sentence that was being judged is not shown.
            generation, screen.left_out = Generation("", [], 0, "stopped"), True
        evaluated += generation.evaluated
        if not screen.left_out and attempt is request and (generation.text.strip() or not check.under_limits):
            return generation
        shown = model.tokenize(out.draft.text[start:].rstrip())
        if generation.finish == "stopped":
            break
        if screen.ended == "unsafe":
            banned.update(precautions.first_tokens(model, [*check.avoid, *check.caught]))
            shown = model.tokenize(out.draft.text[start:].rstrip(" "))
        elif shown or left < _ATTEMPTS - 1:
            break
        else:
            # Nothing of it could be shown, so it has one more try, from another first word.
            banned.update(generation.tokens[:1])
        if (room := request.max_tokens - len(shown)) <= 0:
            break
        attempt = replace(request, prompt=request.prompt + shown, max_tokens=room, banned=tuple(sorted(banned)))
        # If nothing new is banned, the same seed would write the same sentence again.
        attempt = replace(attempt, seed=request.seed + _ATTEMPTS - left)
    if not shown and generation.finish != "stopped":
        out.show(" " * (not out.draft.text[-1:].isspace()) + check.in_place_of_nothing)
    text = out.draft.text[start:]
    return Generation(text, model.tokenize(text), evaluated, generation.finish)


def _with_pauses(model: ChatModel, request: Request, hear: Callable[[str], None], stop: threading.Event) -> Generation:
    """A sentence at a time, so that the model is free for other work whenever one is heard."""
    whole = Generation("", [], 0, "length")
    while room := request.max_tokens - len(whole.tokens):
        rest = replace(request, prompt=request.prompt + whole.tokens, max_tokens=room, until=_PAUSES)
        part = model.generate(rest, stop=stop)
        hear(part.text)
        tokens, evaluated = whole.tokens + part.tokens, whole.evaluated + part.evaluated
        whole = Generation(whole.text + part.text, tokens, evaluated, "stopped" if stop.is_set() else part.finish)
        if whole.finish != "end" or not any(pause in part.text for pause in _PAUSES):
            return whole
    return replace(whole, finish="length")


def _attempt(model: ChatModel, request: Request, screen: Screen, out: ReplyInProgress, *, pausing: bool) -> Generation:
    interruption = _Interruption(out.asking.stop)
    spaced = out.draft.text.endswith(" ")

    def show(text: str) -> None:
        # A sentence that is left out takes with it the space that followed the reply's opening.
        out.show(" " * (screen.left_out and out.draft.text.endswith(",") and text[:1].isalpha()) + text)

    def hear(piece: str) -> None:
        nonlocal spaced
        show(screen.add(piece.removeprefix(" ") if spaced else piece))
        spaced = False
        if screen.ended:
            interruption.set()

    if pausing:
        generation = _with_pauses(model, request, hear, interruption)
    else:
        generation = model.generate(request, hear, interruption)
    show(screen.rest())
    return replace(generation, finish="end") if screen.ended and not out.asking.stop.is_set() else generation
