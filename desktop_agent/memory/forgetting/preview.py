"""What forgetting would take, and what it would not."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from desktop_agent import settings
from desktop_agent.memory.forgetting import forget, traces
from desktop_agent.memory.forgetting.targets import targets
from desktop_agent.records import Memory, Role
from desktop_agent.store import Store
from desktop_agent.store.backup.survey import Copies, survey
from desktop_agent.store.history import erasing


@dataclass(frozen=True)
class Preview:
    """What goes with a memory when it is forgotten."""

    memory: Memory
    passages: list[tuple[Role, str]]
    """The words that will be blanked out of conversations, and who wrote them."""
    derived: list[Memory]
    """Episodes, lessons and suggestions that contain it."""
    titles: list[str]
    backups: int
    unreadable_backups: list[str]
    """Files in the backups folder that cannot be cleaned, and so will be deleted."""
    memories: list[Memory]
    """All that were asked for; `memory` is the first."""
    other_words: list[tuple[str, str]]
    """Where else words will be erased, such as "A summary", and which."""
    similar: list[Memory]
    """Memories that stay, though they have much of its words."""
    documents: list[str]
    """The user's files that hold it, or something like it. The files themselves are never changed."""
    away: Path | None
    """The second place, if it cannot be reached now. Its backups are cleaned once it can."""


@dataclass(frozen=True)
class SpaceContents:
    """What erasing a whole space, or everything, would take."""

    spaces: list[str]
    conversations: int
    memories: int
    documents: int
    copies: Copies


def preview(store: Store, private: Store | None, memories: Sequence[Memory], data_dir: Path) -> Preview:
    wanted = targets(store, memories)
    found = traces.find(store, wanted)
    said = sorted(found.passages.items(), key=lambda pair: pair[0].id)
    if private:
        said += traces.find(private, wanted, private=True).passages.items()
    instructions = forget.in_instructions(settings.load(data_dir).instructions, wanted)
    other_words = [
        *(("A summary", line) for lines in found.summaries.values() for line in lines),
        *(("An unsent message", span) for spans in found.drafts.values() for span in spans),
        *((f"What was read from {one.file}", span) for one, spans in found.documents.items() for span in spans),
        *(("The assistant’s instructions", sentence) for sentence in instructions),
    ]
    passages = [*erasing.passages(store, (memory.id for memory in memories)), *found.documents]
    backups = survey(data_dir)
    return Preview(
        memory=memories[0],
        passages=[(message.role, span) for message, spans in said for span in spans],
        derived=list(found.derived.values()),
        titles=[conversation.title for conversation in found.titled.values()],
        backups=backups.cleaned,
        unreadable_backups=backups.deleted,
        memories=list(memories),
        other_words=other_words,
        similar=list(found.similar.values()),
        documents=list(dict.fromkeys(passage.file for passage in passages)),
        away=backups.away,
    )
