"""The ways into dialogs that need much of the program. Each loads when it is taken, so the window starts without."""

from collections.abc import Iterable, Sequence

from PySide6.QtWidgets import QWidget

from desktop_agent.paths import PathLike
from desktop_agent.ui.bridge import Bridge


def add_documents(parent: QWidget, bridge: Bridge, paths: Sequence[PathLike] | None = None) -> None:
    from desktop_agent.ui.documents import adding

    adding.add_documents(parent, bridge, paths)


def import_files(parent: QWidget, bridge: Bridge, paths: Iterable[PathLike] | None = None) -> None:
    from desktop_agent.ui.transfer import importing

    importing.import_files(parent, bridge, paths)


def paste_memories(parent: QWidget, bridge: Bridge) -> None:
    from desktop_agent.ui.transfer import importing

    importing.paste_memories(parent, bridge)


def show_imports(parent: QWidget, bridge: Bridge) -> None:
    from desktop_agent.ui.transfer import history

    history.show_imports(parent, bridge)


def export_conversation(parent: QWidget, bridge: Bridge, conversation: int) -> None:
    from desktop_agent.ui.transfer import exporting

    exporting.export_conversation(parent, bridge, conversation)


def export_memory(parent: QWidget, bridge: Bridge) -> None:
    from desktop_agent.ui.transfer import exporting

    exporting.export_memory(parent, bridge)


def export_everything(parent: QWidget, bridge: Bridge) -> None:
    from desktop_agent.ui.transfer import exporting

    exporting.export_everything(parent, bridge)


def restore_backup(parent: QWidget, bridge: Bridge) -> None:
    from desktop_agent.ui.backups import flow

    flow.restore_backup(parent, bridge)


def offer_recovery(parent: QWidget, bridge: Bridge) -> None:
    from desktop_agent.ui.backups import flow

    flow.offer_recovery(parent, bridge)
