"""The markup that a model expects around what is said, read off its chat template.

The template is rendered once, around placeholders. Real text never passes through it: that keeps control tokens
out of messages, and keeps old turns from being rendered differently as a conversation grows.
"""

import json
import re
from dataclasses import dataclass
from typing import NoReturn

from jinja2 import TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from desktop_agent.errors import ModelError
from desktop_agent.inference.chat.generation import Vocabulary

_SYSTEM, _FIRST, _REPLY, _SECOND, _DATE = (
    f"Placeholder{name}" for name in ("System", "First", "Reply", "Second", "Date")
)
_DATE_LINE = re.compile(rf"[^\n>\]]*{_DATE}[^\n<\[]*\n?")
"""It stops short of any markup on the same line."""


@dataclass(frozen=True)
class ChatFormat:
    """A prompt is: opening, instructions, before_first, message, before_reply, reply, before_next, message, …"""

    opening: str
    before_first: str
    before_reply: str
    before_next: str


def _refuse(message: str) -> NoReturn:
    raise TemplateError(message)


def _render(template: str, vocabulary: Vocabulary, *turns: tuple[str, str]) -> str:
    environment = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
    )
    environment.filters["tojson"] = lambda value, **_: json.dumps(value, ensure_ascii=False)
    # These tags mark text for training, and are not Jinja's.
    for tag in ("generation", "endgeneration"):
        for left, right in (("{%", "%}"), ("{%-", "%}"), ("{%", "-%}"), ("{%-", "-%}")):
            template = template.replace(f"{left} {tag} {right}", f"{left} if true %}}{{% endif {right}")
    return environment.from_string(template).render(
        messages=[{"role": role, "content": text} for role, text in turns],
        add_generation_prompt=True,
        enable_thinking=False,
        bos_token=vocabulary.bos,
        eos_token=vocabulary.eos,
        raise_exception=_refuse,
        strftime_now=lambda _shape: _DATE,
        date_string=_DATE,
    )


def _start(template: str, vocabulary: Vocabulary) -> tuple[str, str, str]:
    try:
        opening, rest = _render(template, vocabulary, ("system", _SYSTEM), ("user", _FIRST)).split(_SYSTEM)
        before_first, before_reply = rest.split(_FIRST)
    except (TemplateError, ValueError):
        # It has no system role, so the instructions lead the first message.
        opening, before_reply = _render(template, vocabulary, ("user", _FIRST)).split(_FIRST)
        before_first = "\n\n"
    # Our own instructions give the date, by the assistant's clock. The template's would be a second, and go stale.
    return _DATE_LINE.sub("", opening), _DATE_LINE.sub("", before_first), before_reply


def read_format(template: str, vocabulary: Vocabulary, model_name: str) -> ChatFormat:
    try:
        opening, before_first, before_reply = _start(template, vocabulary)
        longer = _render(template, vocabulary, ("user", _FIRST), ("assistant", _REPLY), ("user", _SECOND))
        before_past_reply = longer[longer.index(_FIRST) + len(_FIRST) : longer.index(_REPLY)].rstrip(" ")
        before_next = longer[longer.index(_REPLY) + len(_REPLY) : longer.index(_SECOND)]
    except (TemplateError, ValueError, TypeError, LookupError) as error:
        raise ModelError(
            f"{model_name} has a chat template that cannot hold a conversation ({error}). Choose another model."
        ) from error
    if vocabulary.starts_with_bos and not opening.startswith(vocabulary.bos):
        opening = vocabulary.bos + opening
    # gpt-oss is left to choose between its reasoning and its answer. A finished reply shows how the answer is marked.
    if before_past_reply.startswith(before_reply):
        before_reply = before_past_reply
    if before_reply.rstrip().endswith("<think>"):
        before_reply = before_reply.rstrip() + "\n\n</think>\n\n"
    return ChatFormat(opening, before_first, before_reply, before_next)
