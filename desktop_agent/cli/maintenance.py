"""Commands that look after the memory file: `backup`, `restore`, `erase` and `doctor`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from desktop_agent import paths
from desktop_agent.backups.catalogue import Backup, backups, require_latest_good
from desktop_agent.backups.restore import folder_to_restore, start_afresh
from desktop_agent.backups.restore import restore as restore_file
from desktop_agent.cli import doctor as checks
from desktop_agent.cli import passphrases
from desktop_agent.cli.options import JsonFlag, ReplaceFlag, counted, print_json, replacing, say
from desktop_agent.errors import DesktopAgentError, InvalidInputError
from desktop_agent.keys import Keyring
from desktop_agent.local_time import local_now
from desktop_agent.store.backup import unlocking

YesFlag = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]


def backup(
    context: typer.Context,
    path: Annotated[Path | None, typer.Argument(help="Write one file here, to restore on another computer.")] = None,
    second_place: Annotated[
        Path | None, typer.Option(metavar="DIR", help="From now on, copy automatic backups to this disk too.")
    ] = None,
    replace: ReplaceFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Make a backup now: in the backups folder, or as one file that holds everything."""
    with context.obj.open() as assistant:
        if second_place:
            assistant.set_backup_folder(second_place)
        earlier = {one.path for one in assistant.safety().backups}
        made = replacing(lambda allowed: assistant.backup(path, replace=allowed), replace)
        safety = assistant.safety()
    if as_json:
        print_json({"path": made})
    else:
        say(str(made))
    if made in earlier and not path:
        say("Nothing has changed since that backup, so no new one was needed.", aside=True)
    if second_place and any(one.items and not one.ours for one in safety.backups):
        say("There are backups of another memory too. They stay, and `restore --list` shows them.", aside=True)
    if safety.second_place and not path and (safety.trouble or not safety.within_reach):
        say(f"It was not copied to {safety.second_place}. {safety.trouble or 'That is not connected.'}", aside=True)


def restore(
    context: typer.Context,
    file: Annotated[Path | None, typer.Argument(help="The backup to use; by default, the latest good one.")] = None,
    listing: Annotated[bool, typer.Option("--list", help="Only list the automatic backups.")] = False,
    empty: Annotated[bool, typer.Option("--empty", help="Start a new, empty memory. The backups stay.")] = False,
    yes: YesFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Return to a backup. What you have now is backed up first or, if it is damaged, set aside."""
    data_dir = paths.data_dir(context.obj.data_dir)
    ring = context.with_resource(Keyring(passphrases.key_for(data_dir)))
    ring.add(*unlocking.formerly(data_dir))
    if listing:
        found = backups(data_dir)
        if as_json:
            print_json(found)
        else:
            say("\n".join(map(_listed, found)) or "There are no backups yet.")
        return
    if empty and file:
        raise InvalidInputError("Name a backup or give --empty, but not both.")
    file = None if empty else file or require_latest_good(data_dir).path
    if not yes and sys.stdin.isatty():
        question = f"Return every space to how it was in {file}?" if file else "Start again with an empty memory?"
        typer.confirm(question, abort=True, err=True)
    folder = folder_to_restore(context.obj.data_dir)
    if file:
        ring.add(passphrases.key_for_backup(file := paths.checked(file)))
    restored = restore_file(folder, file, local_now()) if file else start_afresh(folder, local_now())
    if as_json:
        print_json(restored)
        return
    memories = counted(restored.memories, "memory", "memories")
    restored_what = f"Restored {counted(restored.conversations, 'conversation')} and {memories} from {restored.source}."
    say(restored_what if file else "Your memory is now empty.")
    if restored.previous:
        what = "The damaged file is kept as" if restored.previous_damaged else "What you had before is in"
        say(f"{what} {restored.previous}.")


def _listed(backup: Backup) -> str:
    remark = "  (empty)" if not backup.items else "" if backup.ours else "  (another memory)"
    return f"{backup.made_at:%Y-%m-%d %H:%M}  {backup.path}{'  (locked)' if backup.locked else remark}"


def erase(
    context: typer.Context,
    everything: Annotated[bool, typer.Option("--everything", help="Every space, and the backups themselves.")] = False,
    yes: YesFlag = False,
) -> None:
    """Erase all of one space, in the automatic backups too. This cannot be undone."""
    with context.obj.open() as assistant:
        contents = assistant.erase_preview(everything)
        what = (
            f"{counted(contents.conversations, 'conversation')}, {counted(contents.memories, 'memory', 'memories')}"
            + (f", {counted(contents.reminders, 'reminder')}" if contents.reminders else "")
            + (f", {counted(contents.lists, 'list')}" if contents.lists else "")
            + f" and {counted(contents.documents, 'document')} in {', '.join(contents.spaces)}"
        )
        if not (yes or sys.stdin.isatty()):
            raise InvalidInputError(f"This would erase {what}, for good. Add --yes to go ahead.")
        for name in contents.copies.deleted:
            say(f"The backup {name} cannot be cleaned, so erasing deletes it.", aside=True)
        for other in contents.copies.others:
            say(f"{other} is a backup of another memory, so it stays.", aside=True)
        if not yes:
            typer.confirm(f"Erase {what}, for good?", abort=True, err=True)
        if everything:
            assistant.erase_everything()
        else:
            assistant.erase_space()
    say(f"Erased {what}. Exports and backup files that you saved elsewhere are not changed.")
    if contents.copies.away:
        say(f"{contents.copies.away} is not connected. The backups there are dealt with once it is.", aside=True)


def doctor(
    context: typer.Context,
    rebuild: Annotated[bool, typer.Option("--rebuild", help="First make the search indexes again.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Check the memory file, its indexes and backups, the models and the window. Nothing is downloaded."""
    findings = []
    context.with_resource(Keyring(context.obj.key()))
    for finding in checks.examine(paths.present_data_dir(context.obj.data_dir), context.obj.models(), rebuild=rebuild):
        findings.append(finding)
        if not as_json:
            say(f"{finding.verdict:<8}{finding.subject}: {finding.detail}")
    problems = [finding for finding in findings if finding.verdict == "problem"]
    if as_json:
        print_json({"ok": not problems, "checks": findings})
    if problems:
        raise DesktopAgentError("\n".join(f"{problem.subject}: {problem.detail}" for problem in problems))


def register(app: typer.Typer) -> None:
    for command in (backup, restore, erase, doctor):
        app.command()(command)
