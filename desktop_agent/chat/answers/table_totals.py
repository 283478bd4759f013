"""Add up the columns of a document's tables, as notes that a reader can choose among."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from desktop_agent.language.words import content_words, series, stem, stems
from desktop_agent.memory import table_columns
from desktop_agent.memory.table_columns import Column, Entry
from desktop_agent.records import Hit
from desktop_agent.store import Store


def totals(store: Store, document: int, question: str) -> Iterator[Hit]:
    """Each says exactly what was added, and has the place of its first row."""
    for column in table_columns.columns(store, document):
        entries, which = _asked_about(column, question)
        added = sum(entry.value is not None for entry in entries)
        if column.is_whole and 2 * added > max(2, len(entries)) and (total := table_columns.total(entries)):
            text = f"The total {column.name or 'amount'}{which} is {total}, from {added:,} rows."
            if left_out := len(entries) - added:
                text += f" That leaves out {left_out:,} with no plain number."
            yield replace(entries[0].passage, text=text, lead_in=column.table)


def _asked_about(column: Column, question: str) -> tuple[Sequence[Entry], str]:
    """The rows that hold the question's words, if some do and others do not, and how to say which they are."""
    own = stems(f"{column.table} {column.name}")
    wanted = {stem(word): word for word in content_words(question) if stem(word) not in own}
    held = [wanted.keys() & stems(" ".join(entry.row.values())) for entry in column.entries]
    if not (telling := {one for one in wanted if 0 < sum(one in some for some in held) < len(held)}):
        return column.entries, ""
    # "Fuel in March" means the rows with both words. No row has both of "gas and water".
    least = max(len(some & telling) for some in held)
    chosen = [(entry, some) for entry, some in zip(column.entries, held, strict=True) if len(some & telling) == least]
    words = [word for one, word in wanted.items() if one in telling and any(one in some for _, some in chosen)]
    return [entry for entry, _ in chosen], f" for {series(words)}"
