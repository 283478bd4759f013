"""Group a conversation's messages into what the user said and what was replied. Nothing here reads or writes."""

from collections.abc import Sequence

from desktop_agent.chat import citations
from desktop_agent.records import Message


def joined(messages: Sequence[Message], role: str) -> str:
    text = "\n\n".join(message.text for message in messages if message.role == role)
    # A model that has seen source lines starts to write its own.
    return citations.without_source(text) if role == "assistant" else text


def exchanges(messages: Sequence[Message]) -> list[list[Message]]:
    """Group messages into what the user said and what was replied, since models expect the two to alternate."""
    grouped: list[list[Message]] = []
    for message in messages:
        if message.role == "user" and (not grouped or grouped[-1][-1].role == "assistant"):
            grouped.append([])
        if grouped:
            grouped[-1].append(message)
    return grouped


def answered(messages: Sequence[Message]) -> list[list[Message]]:
    return [exchange for exchange in exchanges(messages) if exchange[-1].role == "assistant"]
