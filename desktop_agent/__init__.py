"""An offline desktop assistant that remembers. The names exported here are the public API."""

from desktop_agent.assistant import Assistant
from desktop_agent.backups.catalogue import Backup
from desktop_agent.backups.keeper import Safety
from desktop_agent.backups.restore import Restored, restore_backup
from desktop_agent.documents.adding import DocumentReport
from desktop_agent.errors import (
    DamagedStoreError,
    DesktopAgentError,
    FileInTheWayError,
    LockedError,
    OutdatedPreviewError,
    UnfinishedErasureError,
    WrongPassphraseError,
)
from desktop_agent.memory.editing.proposals import Proposal, TidyPreview
from desktop_agent.memory.forgetting.candidates import Candidate
from desktop_agent.memory.forgetting.preview import Preview
from desktop_agent.records import (
    AgendaEntry,
    ContextUse,
    Hit,
    ImportReport,
    Memory,
    Progress,
    Reason,
    Reminder,
    Reply,
    Summary,
    Trial,
)
from desktop_agent.store.tables.documents import Document
from desktop_agent.store.tables.imports import PastImport
from desktop_agent.store.tables.memory_listings import Filter

__all__ = [
    "AgendaEntry",
    "Assistant",
    "Backup",
    "Candidate",
    "ContextUse",
    "DamagedStoreError",
    "DesktopAgentError",
    "Document",
    "DocumentReport",
    "FileInTheWayError",
    "Filter",
    "Hit",
    "ImportReport",
    "LockedError",
    "Memory",
    "OutdatedPreviewError",
    "PastImport",
    "Preview",
    "Progress",
    "Proposal",
    "Reason",
    "Reminder",
    "Reply",
    "Restored",
    "Safety",
    "Summary",
    "TidyPreview",
    "Trial",
    "UnfinishedErasureError",
    "WrongPassphraseError",
    "restore_backup",
]
