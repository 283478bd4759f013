"""What an import did, or would do, in numbers and in words."""

from desktop_agent.records import ImportReport
from desktop_agent.store.tables.imports import PastImport

DOCUMENT = "a document"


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
    return " and ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:])))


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
    if report.changed:
        sentences.append(f"{'Will change' if trial else 'Changed'} {amounts(memories=report.changed)}.")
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
    changes = f"changes to {amounts(memories=past.changed)}" if past.changed else ""
    brought = amounts(
        past.conversations, past.messages, past.memories, reminders=past.reminders, list_items=past.list_items
    )
    return "; ".join(filter(None, (brought, changes)))
