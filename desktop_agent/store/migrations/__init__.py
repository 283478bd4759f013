"""The file format. New and old files pass through the same steps, and a released step never changes.

Times are seconds since 1970 in UTC; `utc_offset` is the speaker's offset in seconds.
"""

from desktop_agent.store.migrations import (
    m001_conversations_and_memories,
    m002_documents_erasures_and_imports,
    m003_reminders_and_lists,
    m004_korean_and_thai_words,
    m005_attachments_and_watched_folders,
    m006_identities_for_backups,
    m007_sheets_slides_and_tables,
    m008_forgotten_sentences,
    m009_withheld_messages,
    m010_filing_and_tidying,
)
from desktop_agent.store.migrations.m001_conversations_and_memories import VECTOR_SIZE

__all__ = ["APPLICATION_ID", "MIGRATIONS", "VECTOR_SIZE"]

APPLICATION_ID = int.from_bytes(b"DAgt", "big")

MIGRATIONS: tuple[str, ...] = (
    m001_conversations_and_memories.STEP,
    m002_documents_erasures_and_imports.STEP,
    m003_reminders_and_lists.STEP,
    m004_korean_and_thai_words.STEP,
    m005_attachments_and_watched_folders.STEP,
    m006_identities_for_backups.STEP,
    m007_sheets_slides_and_tables.STEP,
    m008_forgotten_sentences.STEP,
    m009_withheld_messages.STEP,
    m010_filing_and_tidying.STEP,
)
"""Step n takes a file from format n to format n + 1."""
