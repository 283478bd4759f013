"""Have the model title a conversation and tell what happened in it, then check that against the transcript.

A field that names anything the transcript does not is replaced by the transcript's own words, or left out.
"""

import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass

from desktop_agent.errors import StoppedError, UnreadableOutputError
from desktop_agent.inference.chat.generation import Lane, Request
from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.language import secrets, titles
from desktop_agent.language.words import is_negative, sentences, stems
from desktop_agent.records import Message

_LANE = Lane("reflecting", 1024)
_MOST_TRANSCRIPT = 1600
_MOST_LINE = {"user": 240, "assistant": 200}
_TASK = (
    "Write five short lines about the chat, using only its own words. Title: three to five words."
    " Goal: what the user wanted. Observation: what the user reported. Action: what the assistant suggested."
    " Outcome: what the user said at the end."
)
_FIELDS = {
    "Title": "",
    "Goal": " The user wanted",
    "Observation": " The user said",
    "Action": " The assistant suggested",
    "Outcome": " The user",
}
_NARRATION = stems(
    "user assistant wanted said suggested asked know help reported mentioned confirmed thanked agreed decided using"
    " find learn understand information advice recommended explained provided tips guide issue problem question"
)


@dataclass(frozen=True)
class Episode:
    title: str
    fields: dict[str, str]

    @property
    def text(self) -> str:
        return " ".join(f"{name}: {value}" for name, value in self.fields.items())


def _transcript(messages: Sequence[Message]) -> str:
    """The start and the end of a conversation, where its goal and its outcome are."""
    lines = []
    for message in messages:
        text = " ".join(secrets.mask(message.text[:2000]).split())
        lines.append(f"{message.role.title()}: {text[: _MOST_LINE[message.role]]}")
    while sum(map(len, lines)) > _MOST_TRANSCRIPT:
        del lines[len(lines) // 2]
    return "\n".join(lines)


def is_supported(line: str, source: str, share: float = 0.75) -> bool:
    """Every name and number is in the source, and so are this share of the other words and any "not"."""
    said, own = stems(source), stems(line) - _NARRATION
    exact = stems(" ".join(re.findall(r"(?<=[a-z,] )[A-ZÀ-Þ]\w+|\w*\d\w*", line)))
    return (
        bool(own) and exact <= said and len(own & said) >= share * len(own) and is_negative(line) <= is_negative(source)
    )


def checked(written: dict[str, str], messages: Sequence[Message], request: str) -> Episode:
    """Each field is held to the words of whoever it speaks of."""
    asked = [message.text for message in messages if message.role == "user"]
    replied = " ".join(message.text for message in messages if message.role == "assistant")
    sources = {"Goal": " ".join(asked), "Observation": " ".join(asked), "Action": replied, "Outcome": asked[-1]}
    fields = {
        name: line if line[-1] in '.!?"' else f"{line}."
        for name, source in sources.items()
        if is_supported(line := written.get(name, ""), source) and not secrets.has_secret(line)
    }
    ending = "Outcome" in fields and asked[1:] and is_negative(fields["Outcome"]) == is_negative(asked[-1])
    if not ending:
        last = " ".join(secrets.mask(asked[-1][:2000]).split())
        fields["Outcome"] = f"The user's last words were “{last}”" if asked[1:] and len(last) <= 120 else "Not stated."
    if "Action" not in fields and (told := sentences(secrets.mask(replied[:1000]))) and len(told[0]) <= 200:
        fields["Action"] = f"The assistant said “{told[0]}”"
    fields = {"Goal": f"The user said “{request}”"} | fields
    title = written.get("Title", "").strip(" \"'*.")
    fitting = len(title) <= titles.LENGTH and is_supported(title.capitalize(), f"{' '.join(asked)} {replied}", 0.5)
    in_order = {name: fields[name] for name in sources if name in fields}
    return Episode(title if fitting and not secrets.has_secret(title) else "", in_order)


def write(
    model: ChatModel, messages: Sequence[Message], stop: threading.Event | None, *, title_only: bool
) -> dict[str, str]:
    fields = dict(list(_FIELDS.items())[: 1 if title_only else None])
    written = complete_lines(model, _TASK, _transcript(messages), fields, stop)
    if not written and not title_only:
        raise UnreadableOutputError("The model's account of the conversation could not be read.")
    return written


def complete_lines(
    model: ChatModel, task: str, text: str, beginnings: dict[str, str], stop: threading.Event | None
) -> dict[str, str]:
    """Named lines about a text. Each is asked for already begun, so that the model cannot stray from the form."""
    transcript = model.tokenize(text)[:700]
    prompt = model.load().task(model.tokenize(task), transcript)
    written = {}
    for name, start in beginnings.items():
        prompt += model.tokenize(f"{name}:{start}")
        most = 12 if name == "Title" else 36
        request = Request(_LANE.holding(len(prompt) + most), prompt, most, until=("\n", ". "), likely=tuple(transcript))
        generation = model.generate(request, stop=stop)
        if generation.finish == "stopped":
            raise StoppedError("Stopped.")
        line = re.split(r"\n|(?<=\.) ", generation.text)[0].rstrip()
        # Of a line that ran into the limit, only the whole clauses are kept.
        if line := line.rpartition(",")[0] if generation.finish == "length" else line:
            written[name] = f"{start}{line}".strip()
        prompt += model.tokenize(f"{line}\n")
    return written
