"""A reply quotes the messages that it rests on. When those are deleted, the quotes must go too."""

import re
from collections.abc import Collection
from functools import reduce

from desktop_agent.language import secrets
from desktop_agent.records import BLANK, Message
from desktop_agent.store import Store

_QUOTATION = re.compile(r": “`?(.+?)…?`?”$", re.MULTILINE)


def of(store: Store, said: Collection[Message]) -> dict[Message, list[str]]:
    """The other replies that quote any of these messages, each with the words of it that must go."""
    spaces = {message.space_id for message in said}
    citing, going = (
        (one for space_id in spaces for one in store.messages.replies_citing(space_id)),
        {one.id for one in said},
    )
    replies = [one for one in citing if one.id not in going and not one.imported]
    whole = "\n".join(" ".join(one.text.replace("`", "’").split()) for one in said) if replies else ""

    def is_theirs(words: str) -> bool:
        return all(piece in whole for piece in words.split(secrets.MASK))

    quoted = {reply: list(filter(is_theirs, _QUOTATION.findall(reply.text))) for reply in replies}
    return {reply: [*answer_resting_on(reply.text, spans), *spans] for reply, spans in quoted.items() if spans}


def answer_resting_on(reply: str, quotes: Collection[str]) -> list[str]:
    """An answer from the record is one line above its sources. It says what they do, though perhaps in other words."""
    answer, _, sources = reply.partition("\n\nSource: ")
    return [answer] if "\n" not in answer and any(one in f"Source: {sources}" for one in quotes) and sources else []


def remove(store: Store, said: Collection[Message]) -> None:
    """Call inside the transaction that deletes the messages, and for a private chat's store as well."""
    for reply, spans in of(store, said).items():
        store.messages.redact(reply.id, reduce(lambda text, words: text.replace(words, BLANK), spans, reply.text))
