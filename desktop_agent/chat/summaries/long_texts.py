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
_TASK = "You summarise texts faithfully."
_ORDER = "\n\nSummarise the text above in one or two sentences. Use only what it says."
_BEGINS = "It begins: “"
_LEAD = (
    r"(?:^|[.!?,;]\s+|\b(?:and|then) )(?:(?:please|now|just|briefly|quickly|ok|hi|(?:can|could|would|will) you"
    r"|i(?: would|['’]d) like you to|i (?:want|need) you to|help me),? )*"
)
_ASKS = re.compile(
    rf"{_LEAD}(?:summari[sz]e|tl;?dr|sum (?:\w+ ){{0,3}}up|(?:summary|gist),? please"
    r"|(?:give|write|make|provide|list|i need|i want|can i (?:get|have)|what(?:['’]s| is| are)) (?:\w+ ){0,4}"
    r"(?:summary|gist|overview|(?:key|main) (?:points|takeaways)))\b",
    re.IGNORECASE | re.MULTILINE,
)
_ASKS_VAGUELY = re.compile(
    r"\W*(?:summary|what(?:['’]s| is) (?:this|that|it|(?:the|this) \w+) about)\W*", re.IGNORECASE
)
_FORM = re.compile(r"\b(?:in|as|into|using|with|under|for) (?!(?:the|this|that) ).*", re.IGNORECASE)
""" "…in three bullet points" says how, and not of what."""
_ASKING_WORDS = stems(
    "summarise summarize summary gist overview tl dr tldr sum key main points takeaways give write short brief briefly"
    " quick quickly document doc pdf docx txt md file attachment text article paste pasted added sent whole thanks"
    " following above need want list provide make bullet bullets sentences words plain simple"
    " two three five report paper picture photo image scan say read"
)


@dataclass(frozen=True)
class LongText:
    pieces: Sequence[tuple[int | None, str]]
    """The page and text of each passage, in order."""
    passages: Sequence[Hit] = ()
    """If it is a document."""
    message: Message | None = None
    """If it is a paste."""


def _pasted(message: Message) -> LongText:
    text = message.text
    for line in pastes.request_around(text).splitlines():
        text = text.replace(line, "", 1) if _ASKS.search(line) else text
    return LongText([(None, text[start : start + size]) for start, size in spans(text)], message=message)


def source_for(store: Store, model: ChatModel, message: Message, earlier: Sequence[Message]) -> LongText | None:
    """What a message asks to have summarised, unless the model can simply read it."""
    room = model.load().context_tokens * 2 // 5
    if len(message.text) >= _LEAST_PASTE:
        asks = _ASKS.search(pastes.request_around(message.text))
        return _pasted(message) if asks and pastes.tokens_within(model, message.text, room) is None else None
    attached = store.attachments.documents(message.id)
    vague = _ASKS_VAGUELY.fullmatch(message.text) or (attached and stems(message.text) <= _ASKING_WORDS)
    if not (vague or _ASKS.search(message.text)) or excerpts.PAGE.search(message.text):
        return None
    # Continuing or writing again must not move on to a document that was added since.
    documents = [one for one in store.documents.in_space(message.space_id) if one.id < message.id]
    named = attached or [
        one for one in excerpts.named_documents(store, message.space_id, message.text) if one in documents
    ]
    name = named[0].name if named else ""
    subject = stems(_FORM.sub("", message.text)) - _ASKING_WORDS
    # "Summarise what it says about costs" is a question, and "Summarise Hamlet" is about neither.
    if subject - stems(f"{name} {name.replace('_', ' ')}"):
        return None
    lately = earlier[-(2 if vague else _LOOK_BACK) :][::-1]
    paste = next((one for one in lately if one.role == "user" and len(one.text) >= _LEAST_PASTE), None)
    latest = next(iter(named or documents), None)
    # "This" is whichever came last.
    if latest and (
        attached or subject or (named and not paste) or not earlier or latest.added_at > earlier[-1].said_at
    ):
        passages = [hit for one in attached or [latest] for hit in store.documents.passages(one.id)]
        return LongText([(hit.page, hit.text) for hit in passages], passages)
    if paste and (paste not in earlier[-2:] or pastes.tokens_within(model, paste.text, room) is None):
        return _pasted(paste)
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
