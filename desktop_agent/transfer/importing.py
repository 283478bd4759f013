"""Bring in a file of any kind."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from desktop_agent.documents import adding
from desktop_agent.errors import InvalidInputError, StoppedError
from desktop_agent.language import secrets
from desktop_agent.records import ImportReport
from desktop_agent.transfer import file_kinds, products, sources
from desktop_agent.transfer.chats import memory_lists, transcript
from desktop_agent.transfer.chats.importer import Importer
from desktop_agent.transfer.file_kinds import Kind
from desktop_agent.transfer.full_export import merging, reading
from desktop_agent.transfer.import_run import Run
from desktop_agent.transfer.markdown import memory_edits
from desktop_agent.transfer.parsed import Cause, ImportedChat, Suggestion
from desktop_agent.transfer.report import DOCUMENT
from desktop_agent.transfer.sources import SourceFile

_OTHER_FILES = Cause(
    "file that holds no conversations, such as a picture or account details.",
    "files that hold no conversations, such as pictures or account details.",
)


def from_path(run: Run, path: Path) -> ImportReport:
    if (kind := file_kinds.of(path)) is Kind.DOCUMENT:
        return ImportReport(source=DOCUMENT) if run.trial else _documents(run, path)
    if kind is Kind.ARCHIVE:
        with sources.members(path) as members:
            return _from_archive(run, members)
    source = sources.of_file(path)
    if kind is Kind.MEMORY_FILE:
        return _all_or_nothing(lambda: memory_edits.apply(run, _whole(source)))
    if kind is Kind.CALENDAR:
        from desktop_agent.transfer import calendar_file

        return _all_or_nothing(lambda: calendar_file.read(run, source))
    if kind is Kind.MEMORY_LIST:
        return from_list(run, _whole(source), memory_lists.ORIGIN)
    sources.check_size(run.name, [source])
    if kind is Kind.EVERYTHING:
        return _all_or_nothing(lambda: merging.merge(run, source))
    if kind is Kind.TRANSCRIPT:
        run.source = "a transcript"
        return _add(run, transcript.read(source, run.skipped, run.watch))
    return _chats(run, [source])


def from_list(run: Run, text: str, origin: str) -> ImportReport:
    text, framing = memory_lists.without_framing(text)
    for line in framing:
        run.skipped.note(f"“{secrets.mask(line)}” stands outside the list, so it was not taken for a memory.")
    if not any(memory_lists.read(text, origin)):
        raise InvalidInputError(f"No memories were found in {run.name or 'that text'}. Put one on each line.")
    return _add(run, memory_lists.read(text, origin))


def _documents(run: Run, path: Path) -> ImportReport:
    report = adding.add(run.store, run.space_id, [path], run.now, run.watch.on_progress, run.watch.stop)
    if not (report.documents or report.stopped):
        raise InvalidInputError(" ".join(report.skipped[:3]))
    return ImportReport(
        skipped=[*report.skipped, *report.notes],
        documents=len(report.added) + len(report.refreshed),
        known=len(report.unchanged),
        source=DOCUMENT,
        stopped=report.stopped,
    )


def _whole(source: SourceFile) -> str:
    with source.text() as file:
        text = file.read(memory_lists.MOST_LIST + 1)
    if len(text) > memory_lists.MOST_LIST:
        raise InvalidInputError(
            f"{source.name} is longer than the limit of {memory_lists.MOST_LIST:,} characters. Split it up."
        )
    return text


def _from_archive(run: Run, members: Sequence[SourceFile]) -> ImportReport:
    exports = file_kinds.exports_among(members)
    sources.check_size(run.name, exports)
    packed = [one for one in members if one.name.lower().endswith((".zip", ".jsonl"))]
    ours = [one for one in exports if reading.is_dump(one.head())]
    if ours and len(exports) == 1:
        return _all_or_nothing(lambda: merging.merge(run, ours[0]))
    for member in (*packed, *ours):
        run.skipped.note(f"{member.name} has to be imported by itself. Take it out of {run.name} first.")
    if not (chats := [one for one in exports if one not in ours]):
        cause = next(iter(run.skipped.reasons()), "It should hold a file such as conversations.json.")
        raise InvalidInputError(f"No conversations or memories were found in {run.name}. {cause}")
    run.skipped.count(_OTHER_FILES, len(members) - len(exports) - len(packed))
    return _chats(run, chats)


def _chats(run: Run, exports: Sequence[SourceFile]) -> ImportReport:
    run.watch.begin("Going through the conversations", sum(source.size for source in exports))
    return _add(run, products.read(run.name, exports, run.skipped, run.watch))


def _add(run: Run, found: Iterable[ImportedChat | Suggestion]) -> ImportReport:
    try:
        Importer(run).add(found)
    except StoppedError:
        return run.report(stopped=True)
    return run.report()


def _all_or_nothing(work: Callable[[], ImportReport]) -> ImportReport:
    try:
        return work()
    except StoppedError:
        return ImportReport(stopped=True)
