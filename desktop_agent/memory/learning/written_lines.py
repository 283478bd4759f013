"""Have the model write a few lines about a conversation, and check each against its words."""

import re
import threading

from desktop_agent.inference.chat.generation import Lane
from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.inference.chat.tasks import complete
from desktop_agent.language.words import is_negative, stems

_LANE = Lane("reflecting", 1024)
_NARRATION = stems(
    "user assistant wanted said suggested asked know help reported mentioned confirmed thanked agreed decided using"
    " find learn understand information advice recommended explained provided tips guide issue problem question talked"
)


def is_supported(line: str, source: str, share: float = 0.75) -> bool:
    """Every name and number is in the source, and so are this share of the other words and any "not"."""
    said, own = stems(source), stems(line) - _NARRATION
    exact = stems(" ".join(re.findall(r"(?<=[a-z,] )[A-ZÀ-Þ]\w+|\w*\d\w*", line)))
    return (
        bool(own) and exact <= said and len(own & said) >= share * len(own) and is_negative(line) <= is_negative(source)
    )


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
        generation = complete(model, _LANE, prompt, most, stop, ("\n", ". "), transcript)
        line = re.split(r"\n|(?<=\.) ", generation.text)[0].rstrip()
        # Of a line that ran into the limit, only the whole clauses are kept.
        if line := line.rpartition(",")[0] if generation.finish == "length" else line:
            written[name] = f"{start}{line}".strip()
        prompt += model.tokenize(f"{line}\n")
    return written
