"""What an import did, or would do, in numbers and in words."""

from desktop_agent.language.words import series
from desktop_agent.records import ImportReport
from desktop_agent.store.tables.imports import PastImport

DOCUMENT = "a document"
_MOST_NAMED = 20


def amounts(
    conversations: int = 0,
    messages: int = 0,
    memories: int = 0,
    suggestions: int = 0,
    documents: int = 0,
    reminders: int = 0,
    list_items: int = 0,
) -> str:
    """Such as "2 conversations, 9 messages and 1 memory". Empty if all are 0."""
    parts = [
        f"{number:,} {one if number == 1 else many}"
        for number, one, many in (
            (conversations, "conversation", "conversations"),
            (messages, "message", "messages"),
            (memories, "memory", "memories"),
            (suggestions, "suggested memory", "suggested memories"),
            (documents, "document", "documents"),
            (reminders, "reminder", "reminders"),
            (list_items, "list item", "list items"),
        )
        if number
    ]
    return series(parts)


def added(report: ImportReport) -> str:
    return amounts(
        report.conversations,
        report.messages,
        report.memories,
        report.suggestions,
        report.documents,
        report.reminders,
        report.list_items,
    )


def outcome(report: ImportReport, *, trial: bool) -> str:
    sentences = ["Stopped."] if report.stopped else []
    if new := added(report):
        sentences.append(f"{'Will add' if trial else 'Added'} {new}.")
    if changed := amounts(memories=report.changed, reminders=report.reminders_changed):
        sentences.append(f"{'Will change' if trial else 'Changed'} {changed}.")
    if gone := report.reminders_removed:
        names = ", ".join(f"“{text[:60]}”" for text in gone[:_MOST_NAMED]) + " and others" * (len(gone) > _MOST_NAMED)
        sentences.append(
            f"{'Will remove' if trial else 'Removed'} {amounts(reminders=len(gone))} that the calendar no longer has:"
            f" {names}."
        )
    if report.spaces and not report.is_empty:
        sentences.append(f"Everything keeps to its own space: {', '.join(report.spaces)}.")
    if report.is_empty:
        sentences.append("There is nothing new to add." if trial else "Nothing was added.")
    if report.known:
        sentences.append(f"{report.known:,} {'item was' if report.known == 1 else 'items were'} here already.")
    return " ".join(sentences)


def title(past: PastImport) -> str:
    return past.name or (f"Memories pasted from {past.source}" if past.source else "A transcript")


def contents(past: PastImport) -> str:
    changed = amounts(memories=past.changed, reminders=past.reminders_changed)
    brought = amounts(
        past.conversations, past.messages, past.memories, reminders=past.reminders, list_items=past.list_items
    )
    return "; ".join(filter(None, (brought, changed and f"changes to {changed}")))
