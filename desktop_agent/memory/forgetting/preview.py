"""What forgetting would take, and what it would not."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from desktop_agent import settings
from desktop_agent.errors import BusyStoreError, StoreError
from desktop_agent.memory.forgetting import forget, traces
from desktop_agent.memory.forgetting.targets import targets
from desktop_agent.records import Memory, Role
from desktop_agent.store import Store, backup, files
from desktop_agent.store.history import erasing
from desktop_agent.store.maintenance import backup_places


@dataclass(frozen=True)
class Copies:
    """The automatic backups, as an erasure would find them."""

    cleaned: int
    deleted: list[str]
    """The names of the files that cannot be cleaned."""
    away: Path | None
    """The second place, if it cannot be reached now."""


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


def survey(data_dir: Path) -> Copies:
    try:
        with backup.turn(data_dir, wait=False):
            found = backup_places.existing(data_dir)
    except BusyStoreError:
        # The backup that is being written will be finished, and cleaned like the others.
        found = [path for path in backup_places.existing(data_dir) if path.suffix == ".db"]
    deleted = [path.name for path in found if not _may_be_cleaned(path)]
    away = None if "there" in backup_places.places(data_dir) else backup_places.second_place(data_dir)
    return Copies(len(found) - len(deleted), deleted, away)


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


def _may_be_cleaned(path: Path) -> bool:
    try:
        return backup.is_whole(path) and _is_sound(path, (status := path.stat()).st_mtime_ns, status.st_size)
    except (StoreError, OSError):
        # It is only busy, or has just been thinned away.
        return True


@lru_cache(maxsize=128)
def _is_sound(path: Path, _changed_at: int, _size: int) -> bool:
    """Reading every backup through for each preview would keep the user waiting."""
    return files.is_sound(path)
