"""Apply a MEMORY.md to a space. Each change in it is applied once, so importing it again undoes nothing done since."""

from contextlib import nullcontext
from datetime import datetime, time

from desktop_agent.language import secrets
from desktop_agent.memory.editing import edits
from desktop_agent.records import ImportReport, Memory
from desktop_agent.store.transfer import import_changes
from desktop_agent.store.transfer.identities import Identities
from desktop_agent.text import MOST_MEMORY
from desktop_agent.transfer.chats import suggestions
from desktop_agent.transfer.import_run import Run, digest
from desktop_agent.transfer.markdown import memory_file
from desktop_agent.transfer.markdown.memory_file import MemoryFileEntry, check_of
from desktop_agent.transfer.parsed import Cause

_GONE = Cause("memory that has been forgotten or removed here.", "memories that have been forgotten or removed here.")
_HIDDEN = f"{secrets.MASK} stands for a secret that is not in the file. Write it out, or leave that part out."


def apply(run: Run, text: str) -> ImportReport:
    run.source = memory_file.NAME
    entries, strays = memory_file.read(text)
    title = memory_file.title_of(run.store.spaces.names().get(run.space_id, ""))
    from_here = title in map(str.strip, text.splitlines())
    for number in strays:
        run.skipped.note(f"Line {number}: it is not a list item. Start it with “- ” to make it a memory.")
    with nullcontext() if run.trial else run.store.transaction():
        held = suggestions.held_by_mark(run, "current")
        if any(secrets.MASK in entry.text for entry in entries):
            current = run.store.memories.in_space(run.space_id, ["current"])
            held |= {suggestions.mark_of(secrets.mask(one.text)): one.id for one in current}
        run.watch.begin("Going through the memories", len(entries))
        for entry in entries:
            run.watch.advance(1)
            _apply(run, entry, held, from_here)
    return run.report()


def holds_nothing_new(trial: Run, text: str) -> bool:
    """Whether all that the file says is in the space, or was once."""
    report = apply(trial, text)
    return report.is_empty and trial.skipped.is_only(_GONE) and not memory_file.has_additions(text)


def _apply(run: Run, entry: MemoryFileEntry, held: dict[bytes, int], from_here: bool) -> None:
    if len(entry.text) > MOST_MEMORY:
        run.skipped.count(suggestions.TOO_LONG)
    elif not entry.text:
        run.skipped.note(f"Line {entry.line}: it has no text. To retire a memory, ~~strike its text through~~.")
    elif (found := _find(run, entry, from_here)) is None:
        _add(run, entry, held)
    elif not (memory := run.store.memories.get(found)):
        run.skipped.count(_GONE)
    elif entry.struck or (entry.uid and check_of(entry.text) != entry.check):
        _change(run, entry, memory)
    else:
        run.counts["known"] += 1


def _mark(entry: MemoryFileEntry) -> bytes:
    return digest(f"line {entry.uid}") if entry.uid else suggestions.mark_of(entry.text)


def _change_mark(entry: MemoryFileEntry) -> bytes:
    return digest(f"change {entry.uid} {entry.check} {entry.struck} {' '.join(entry.text.split())}")


def _find(run: Run, entry: MemoryFileEntry, from_here: bool) -> int | None:
    """The memory that a line stands for: 0 if it is gone, and None if this space has never had it.

    In a file that was exported from this space, a memory that is now in another has been moved out.
    """
    known = Identities(run.store.db).find("memories", entry.uid)
    if known and known.item and known.space_id == run.space_id:
        return known.item
    marked = run.store.imports.marked_memory(run.space_id, _mark(entry))
    if marked and (memory := run.store.memories.get(marked)) and memory.space_id != run.space_id:
        return 0
    return 0 if marked is None and known and (from_here or not known.item) else marked


def _add(run: Run, entry: MemoryFileEntry, held: dict[bytes, int]) -> None:
    if entry.struck:
        run.skipped.note(f"Line {entry.line}: it is struck through, and is not a memory of this space.")
        return
    if (wording := suggestions.mark_of(entry.text)) in held:
        suggestions.note_known(run, held[wording], _mark(entry), _change_mark(entry))
        return
    if secrets.MASK in entry.text:
        run.skipped.note(f"Line {entry.line}: {_HIDDEN}")
        return
    held[wording] = 0
    run.counts["memories"] += 1
    if run.trial:
        return
    text, said_at = entry.text, run.now
    if entry.day and entry.day > run.now.date():
        # It cannot be when it was said, so it is part of what was said.
        text = f"{entry.day}: {text}"
    elif entry.day and entry.day.year >= 1970 and entry.day < run.now.date():
        said_at = datetime.combine(entry.day, time(12), run.now.tzinfo)
    memory = edits.remember(run.store, run.space_id, text, said_at, entry.kind, memory_file.NAME)
    for mark in (_mark(entry), _change_mark(entry)):
        run.store.imports.mark_memory(run.space_id, mark, run.record(), memory, added=True)


def _with_its_secret(edited: str, memory: str) -> str:
    """An edited line with the memory's secret put back. Empty if there is no telling what its masks stand for."""
    hidden = [memory[start:stop] for start, stop in secrets.spans(memory)]
    if edited.split() == secrets.mask(memory).split():
        return memory
    if secrets.MASK not in edited or (secrets.MASK in memory and not hidden):
        return edited
    one_for_one = len(hidden) == edited.count(secrets.MASK) == 1 and secrets.MASK not in memory
    return edited.replace(secrets.MASK, hidden[0]) if one_for_one else ""


def _change(run: Run, entry: MemoryFileEntry, memory: Memory) -> None:
    store, mark = run.store, _change_mark(entry)
    text = _with_its_secret(entry.text, memory.text)
    so_already = memory.status == "past" if entry.struck else memory.text.split() == text.split()
    if so_already or store.imports.marked_memory(run.space_id, mark) is not None:
        run.counts["known"] += 1
        return
    if memory.status == "past":
        run.skipped.note(f"Line {entry.line}: its memory is no longer true here. Remove the line's tag to add it anew.")
        return
    if not (text or entry.struck):
        run.skipped.note(f"Line {entry.line}: {_HIDDEN}")
        return
    run.counts["changed"] += 1
    if run.trial:
        return
    with import_changes.noting(store, run.record(), memory.id):
        if entry.struck:
            store.memories.retire(memory.id, run.now)
        else:
            edits.edit(store, memory, text, run.now)
    store.imports.mark_memory(run.space_id, mark, run.record(), memory.id, added=False)
