"""An offline desktop assistant that remembers. The names exported here are the public API."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from desktop_agent.assistant import Assistant
    from desktop_agent.assistant.safekeeping import Safety, restore_backup
    from desktop_agent.backups.restore import Restored
    from desktop_agent.documents.adding import DocumentReport
    from desktop_agent.errors import DamagedStoreError, DesktopAgentError, UnfinishedErasureError
    from desktop_agent.records import ContextUse, Hit, ImportReport, Memory, Progress, Reason, Reply, Summary, Trial
    from desktop_agent.store.backup import Backup
    from desktop_agent.store.tables.documents import Document
    from desktop_agent.store.tables.imports import PastImport
    from desktop_agent.store.tables.memory_listings import Filter

__all__ = [
    "Assistant",
    "Backup",
    "ContextUse",
    "DamagedStoreError",
    "DesktopAgentError",
    "Document",
    "DocumentReport",
    "Filter",
    "Hit",
    "ImportReport",
    "Memory",
    "PastImport",
    "Progress",
    "Reason",
    "Reply",
    "Restored",
    "Safety",
    "Summary",
    "Trial",
    "UnfinishedErasureError",
    "restore_backup",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """They load on first use, so that the window and the workers can start without them."""
        if name not in __all__:
            from importlib import import_module, util

            if name.isidentifier() and not name.startswith("_") and util.find_spec(f"{__name__}.{name}"):
                return import_module(f"{__name__}.{name}")
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from desktop_agent import assistant, errors, records
        from desktop_agent.assistant import safekeeping
        from desktop_agent.backups import restore
        from desktop_agent.documents import adding
        from desktop_agent.store import backup
        from desktop_agent.store.tables import documents, imports, memory_listings

        homes = (records, errors, assistant, backup, memory_listings, documents, imports, adding, restore, safekeeping)
        return next(getattr(home, name) for home in homes if hasattr(home, name))

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
