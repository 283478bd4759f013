"""Answer "Summarise this" for a document or a long paste, by working through it in parts."""

import math
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from desktop_agent.chat import pastes
from desktop_agent.errors import StoppedError
from desktop_agent.inference.chat.generation import Lane, Request
from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.language import secrets
from desktop_agent.language.words import sentences, stems
from desktop_agent.memory.learning.written_lines import is_supported
from desktop_agent.memory.recall import excerpts
from desktop_agent.records import Hit, Message
from desktop_agent.store import Store
from desktop_agent.store.search.terms import spans
from desktop_agent.unspaced import apart

MOST_POINTS = 8
_LANE = Lane("reflecting", 1024)
_PART_TOKENS = 800
_POINT_TOKENS = 80
_LEAST_PASTE = 1500
_LOOK_BACK = 8
_MOST_IN_A_REQUEST = 10
"""Of words with a meaning of their own."""
_TASK = "You summarise texts faithfully."
_ORDER = "\n\nSummarise the text above in one or two sentences. Use only what it says."
_BEGINS = "It begins: “"


@dataclass(frozen=True)
class LongText:
    pieces: Sequence[tuple[int | None, str]]
    """The page and text of each passage, in order."""
    passages: Sequence[Hit] = ()
    """If it is a document."""
    message: Message | None = None
    """If it is a paste."""


def _requests(encoders: Encoders, paste: str) -> list[str]:
    """The lines around it that ask for a summary."""
    lines = pastes.request_around(paste).splitlines()
    return [line for line, cues in zip(lines, encoders.cues(lines), strict=True) if "summary" in cues]


def _pasted(encoders: Encoders, message: Message) -> LongText:
    text = message.text
    for line in _requests(encoders, text):
        text = text.replace(line, "", 1)
    return LongText([(None, text[start : start + size]) for start, size in spans(text)], message=message)


def source_for(
    store: Store, model: ChatModel, encoders: Encoders, message: Message, earlier: Sequence[Message]
) -> LongText | None:
    """What a message asks to have summarised, unless the model can simply read it."""
    room = model.load().context_tokens * 2 // 5
    if len(message.text) >= _LEAST_PASTE:
        too_long = pastes.tokens_within(model, message.text, room) is None
        return _pasted(encoders, message) if too_long and _requests(encoders, message.text) else None
    (cues,) = encoders.cues([message.text])
    if "summary" not in cues or excerpts.PAGE.search(message.text):
        return None
    attached = store.attachments.documents(message.id)
    # Continuing or writing again must not move on to a document that was added since.
    documents = [one for one in store.documents.in_space(message.space_id) if one.id < message.id]
    named = attached or [
        one for one in excerpts.named_documents(store, message.space_id, message.text) if one in documents
    ]
    # "Summarise Hamlet" is about neither a document nor a paste, and nor is a request that brings its own text.
    follows = re.split("[:\n]", message.text, maxsplit=1)[1:]
    brings_text = len(stems(message.text)) > _MOST_IN_A_REQUEST or any(len(stems(one)) > 2 for one in follows)
    if not attached and (brings_text or not (named or "at_hand" in cues)):
        return None
    lately = earlier[-_LOOK_BACK:][::-1]
    paste = next((one for one in lately if one.role == "user" and len(one.text) >= _LEAST_PASTE), None)
    latest = next(iter(named or documents), None)
    # "This" is whichever came last.
    is_meant = attached or "at_hand" not in cues or (named and not paste)
    if latest and (is_meant or not earlier or latest.added_at > earlier[-1].said_at):
        passages = [hit for one in attached or [latest] for hit in store.documents.passages(one.id)]
        return LongText([(hit.page, hit.text) for hit in passages], passages)
    if paste and (paste not in earlier[-2:] or pastes.tokens_within(model, paste.text, room) is None):
        return _pasted(encoders, paste)
    return None


@dataclass(frozen=True)
class _Part:
    text: str
    pages: tuple[int, ...]


def _packed(model: ChatModel, pieces: Sequence[tuple[int | None, str]]) -> list[_Part]:
    groups: list[list[tuple[int | None, str]]] = []
    room = 0
    for page, text in pieces:
        if (room := room - (size := len(model.tokenize(text)))) < 0 or not groups:
            groups.append([])
            room = _PART_TOKENS - size
        groups[-1].append((page, text.strip()))
    return [_Part(" ".join(text for _, text in group), tuple(page for page, _ in group if page)) for group in groups]


def _point(model: ChatModel, text: str, stop: threading.Event) -> str:
    """The sentences of the model's that the text supports or, if there are none, the text's own opening."""
    text = secrets.mask(text)
    tokens = model.tokenize(text)
    prompt = model.load().task(model.tokenize(_TASK), tokens + model.tokenize(_ORDER))
    lane = _LANE.holding(len(prompt) + _POINT_TOKENS)
    generation = model.generate(Request(lane, prompt, _POINT_TOKENS, until=("\n\n",), likely=tuple(tokens)), stop=stop)
    if generation.finish == "stopped":
        raise StoppedError("Stopped before the summary was finished. Your message is saved.")
    written = sentences(generation.text)[: -1 if generation.finish == "length" else None]
    sound = [one for one in written if is_supported(apart(one), apart(text), 0.4)]
    return " ".join(" ".join(sound).split()) or _opening(text)


def _opening(text: str) -> str:
    start = " ".join(text.split()).removeprefix(_BEGINS)[:160].partition("…”")[0]
    return f"{_BEGINS}{start.rpartition(' ')[0] if ' ' in start[120:] else start}…”"


def points(
    model: ChatModel, source: LongText, so_far: str, on_progress: Callable[[int, int], None], stop: threading.Event
) -> Iterator[str]:
    """The summary, a piece at a time. Each point stands for one section, and a section for one or more parts.

    `so_far` is what was written before it was stopped, a line for each section.
    """
    parts = _packed(model, source.pieces)
    size = math.ceil(len(parts) / MOST_POINTS) or 1
    done = size * len(so_far.splitlines())
    for start in range(done, len(parts), size):
        section, notes = parts[start : start + size], []
        for part in section:
            on_progress(done, len(parts))
            notes.append(_point(model, part.text, stop))
            done += 1
        while len(notes) > 1:
            notes = [
                _point(model, " ".join(notes[i : i + MOST_POINTS]), stop) for i in range(0, len(notes), MOST_POINTS)
            ]
        pages = sorted({page for part in section for page in part.pages})
        where = f" (page {pages[0]})" if len(pages) == 1 else f" (pages {pages[0]}–{pages[-1]})" if pages else ""
        yield notes[0] if len(parts) == 1 else "\n" * bool(start) + f"- {notes[0]}{where}"
