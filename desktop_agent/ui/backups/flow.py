"""The ways into restoring a backup. Both work while the memory cannot be opened."""

from functools import partial

from PySide6.QtWidgets import QWidget

from desktop_agent.backups import catalogue
from desktop_agent.backups.catalogue import Backup
from desktop_agent.ui.backups.restoring import RecoveryDialog, RestoreDialog
from desktop_agent.ui.bridge import Bridge


def restore_backup(parent: QWidget, bridge: Bridge, lead: str = "") -> None:
    window = parent.window()
    bridge.call_without(
        partial(catalogue.backups, bridge.data_dir),
        lambda backups: RestoreDialog(window, bridge, backups, lead).open(),
        bridge.failed.emit,
    )


def offer_recovery(parent: QWidget, bridge: Bridge, *, missing: bool) -> None:
    """After a `DamagedStoreError`. One fault can raise many, so an offer that is showing is not made again."""
    window = parent.window()

    def offer(good: Backup | None) -> None:
        if not any(
            dialog.isVisible() for kind in (RecoveryDialog, RestoreDialog) for dialog in window.findChildren(kind)
        ):
            RecoveryDialog(window, bridge, good, partial(restore_backup, window, bridge), missing=missing).open()

    bridge.call_without(partial(catalogue.latest_good, bridge.data_dir), offer, bridge.failed.emit)
