"""How backups, and anything amiss with them, are put to the user."""

from datetime import datetime

from desktop_agent.backups.catalogue import Backup
from desktop_agent.backups.keeper import Safety
from desktop_agent.ui.widgets.phrases import day, today

_OCCASIONS = {"": "", "before-upgrade": ", before an update", "before-restore": ", before a restore"}


def when(made_at: datetime) -> str:
    """Such as "today at 09:30", to follow a verb."""
    return f"{day(made_at, today())} at {made_at:%H:%M}"


def described(backup: Backup) -> str:
    words = when(backup.made_at).removeprefix("on ")
    remark = " (empty)" if not backup.items else "" if backup.ours else " (another memory)"
    return f"{words[0].upper()}{words[1:]}{_OCCASIONS[backup.occasion]}{' (locked)' if backup.locked else remark}"


def lock_concerns(safety: Safety) -> list[str]:
    found = []
    if safety.locking_here:
        found.append("The change to your lock has not reached every backup. It will as soon as nothing is in the way.")
    if safety.locking_there:
        until = "as soon as nothing is in the way" if safety.within_reach else "when you next connect it"
        found.append(
            f"The change to your lock has not reached the backups in your second place. It will {until}."
            " Until then, keep any earlier recovery code."
        )
    return found


def concerns(safety: Safety) -> list[str]:
    found = lock_concerns(safety)
    if safety.erasing_here:
        found.append(
            "Something you erased is gone from your memory, but an old copy is still on the disk."
            " It will be erased as soon as nothing is in the way."
        )
    if safety.erasing_there:
        until = "as soon as nothing is in the way" if safety.within_reach else "when you next connect it"
        found.append(f"Something you erased may still be in your second place for backups. It will go {until}.")
    if safety.trouble:
        found.append(f"The last automatic backup failed. {safety.trouble}")
    if safety.old_there:
        advice = "" if safety.within_reach else " Connect that disk, and a new one will be made."
        if safety.last_there:
            found.append(f"The last backup in your second place was made {day(safety.last_there, today())}.{advice}")
        else:
            found.append(f"No backup has reached your second place yet.{advice}")
    return found
