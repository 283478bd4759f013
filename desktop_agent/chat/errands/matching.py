"""Find which reminders or list items some words mean."""

from collections.abc import Sequence
from typing import TypeVar

from desktop_agent.inference.encoders.client import Encoders, similarity
from desktop_agent.language.words import stems, words
from desktop_agent.records import AgendaEntry, ListItem, Reminder

Named = TypeVar("Named", Reminder, ListItem, AgendaEntry)
_ALIKE = 0.8
"""High, because "call mum" must never be taken for "call dad"."""


def meant(encoders: Encoders, description: str, among: Sequence[Named]) -> list[Named]:
    """Those with all of its words, or else those that it has all the words of, or else those that say the same."""
    wanted = stems(description)
    if not wanted or not among:
        return [one for one in among if words(one.text) == words(description)]
    if found := [one for one in among if wanted <= stems(one.text)]:
        return found
    if found := [one for one in among if set() < stems(one.text) <= wanted]:
        return found
    asked, *vectors = encoders.embed([description, *(one.text for one in among)])
    return [one for one, vector in zip(among, vectors, strict=True) if similarity(asked, vector) >= _ALIKE]


def closest(description: str, found: Sequence[Named]) -> list[Named]:
    """With both "milk" and "oat milk" on a list, "milk" is the first."""
    return [one for one in found if stems(one.text) == stems(description)] or list(found)
