"""Delete the older backups of one memory. Which are older is told by their numbers, and never by the clock."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from pathlib import Path

from desktop_agent.backups import catalogue
from desktop_agent.store import files
from desktop_agent.store.backup import labels
from desktop_agent.store.backup.labels import Label, Lineage

KEPT_LATEST = 3
KEPT_BY_PERIOD = {"%Y-%m-%d": 7, "%G-%V": 4, "%Y-%m": 12}
"""The last backup of each of so many days, weeks and months stays. Periods with no backup do not count."""
KEPT_OCCASION = timedelta(days=30)
KEPT_OCCASION_BACKUPS = 10
"""One made before an upgrade or a restore also outlasts so many later ones, in case the clock has jumped."""


def thin(folder: Path, own: Lineage, now: datetime) -> None:
    """One that the user has renamed or moved stays."""
    found = catalogue.own_backups(folder, own).items()
    untouched = {path: one for path, one in found if path.parent == folder and labels.GIVEN_NAME.fullmatch(path.name)}
    with files.plain_os_errors(f"Old backups could not be deleted from {folder}"):
        for path in surplus(untouched, now):
            files.remove(path)


def surplus(backups: Mapping[Path, Label], now: datetime) -> list[Path]:
    """Those that can be done without, of backups that are given latest first. An empty one displaces no other."""
    kept = _kept(backups, now) | _kept({path: one for path, one in backups.items() if one.items}, now)
    return [path for path in backups if path not in kept]


def _kept(backups: Mapping[Path, Label], now: datetime) -> set[Path]:
    kept = set(list(backups)[:KEPT_LATEST])
    for period, most in KEPT_BY_PERIOD.items():
        lasts: dict[str, Path] = {}
        for path, one in backups.items():
            lasts.setdefault(f"{one.made_at:{period}}", path)
        kept.update(list(lasts.values())[:most])
    last = max((one.number for one in backups.values()), default=0)
    for path, one in backups.items():
        recent = abs(now.replace(tzinfo=None) - one.made_at) < KEPT_OCCASION
        if one.occasion and (recent or last - one.number < KEPT_OCCASION_BACKUPS):
            kept.add(path)
    return kept
