"""`desktop-agent models`, and getting the models that another command needs."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from desktop_agent.cli.model_progress import show_progress
from desktop_agent.cli.options import JsonFlag, one_line, print_json, say
from desktop_agent.errors import DownloadError
from desktop_agent.language.words import series
from desktop_agent.models.choice import Models, describe_size
from desktop_agent.records import FoundModel, ModelChoice

app = typer.Typer(help="List, download and choose models.")
_FOUND = "Other programs on this computer already have these chat models."


def ensure(models: Models, *, chat: bool) -> None:
    """Announce and download whatever is missing. With nothing missing this is silent, and offline."""
    if chat and not models.chat_path() and (found := models.in_other_programs()):
        _offer(models, found)
    if models.missing(chat):
        _fetch(models, None, chat=chat)


@app.callback(invoke_without_command=True)
def show(context: typer.Context, as_json: JsonFlag = False) -> None:
    if context.invoked_subcommand is None:
        list_models(context, as_json)


@app.command("list")
def list_models(context: typer.Context, as_json: JsonFlag = False) -> None:
    """Show the chat models on offer, and which one is in use."""
    models: Models = context.obj.models()
    in_use, choices, has_encoders = models.chat_path(), models.choices(), not models.missing(chat=False)
    found = models.in_other_programs()
    if as_json:
        print_json(
            {
                "folder": str(models.folder),
                "in_use": str(in_use) if in_use else None,
                "encoders_installed": has_encoders,
                "checker_installed": not models.checker_missing(),
                "models": choices,
                "found": found,
            }
        )
        return
    width = max(len(choice.id) for choice in choices)
    for choice in choices:
        typer.echo(f"{choice.id:{width}}  {choice.name}, {describe_size(choice.size_bytes)}{_state(choice, in_use)}")
        typer.echo(f"{'':{width}}  {choice.description}")
    if found:
        say(f"\n{_FOUND} Choose one with `desktop-agent models use NAME`.")
    for one in found:
        say(f"  {_described(one)}\n    {one_line(one.path)}")
    if in_use:
        typer.echo(f"\nChat model: {in_use}{'' if in_use.exists() else ' (missing)'}")
    else:
        typer.echo("\nChat model: none yet. `desktop-agent models get` downloads the recommended one.")
    typer.echo(f"Search models: {'installed' if has_encoders else 'not downloaded yet'}")
    typer.echo(f"Checking model: {'not downloaded yet' if models.checker_missing() else 'installed'}")
    typer.echo(f"Folder: {models.folder}")


@app.command()
def get(
    context: typer.Context,
    model_id: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="By default, the model in use or else the recommended one.")
    ] = None,
) -> None:
    """Download a chat model and the small models, or check and repair them. Your choice of model stays as it is."""
    models: Models = context.obj.models()
    _fetch(models, model_id, chat=True, verify=True)
    path = models.require_chat() if model_id is None else _installed(models, model_id)
    typer.echo(f"Ready: {path}")
    if model_id and path != models.chat_path():
        typer.echo(f"To chat with it, run `desktop-agent models use {model_id}`.", err=True)


@app.command()
def use(
    context: typer.Context,
    model: Annotated[str, typer.Argument(metavar="FILE|ID", help="A GGUF chat model, or an ID or name from the list.")],
) -> None:
    """Chat with this model from now on. One from the list is downloaded if it is missing."""
    models: Models = context.obj.models()
    path = Path(model)
    looks_like_a_file = path.name != model or path.suffix.lower() == ".gguf" or path.is_file()
    if not looks_like_a_file and (found := _found_by_name(models, model)):
        path = found
    elif not looks_like_a_file:
        if not models.choice(model).path:
            _fetch(models, model, chat=True)
        path = _installed(models, model)
    models.use(path)
    typer.echo(f"Now using {models.chat_path()}")


def _found_by_name(models: Models, name: str) -> Path | None:
    """The catalogue's IDs keep their meaning, whatever other programs call their models."""
    if any(choice.id == name.lower() for choice in models.choices()):
        return None
    return next((Path(one.path) for one in models.in_other_programs() if one.name == name), None)


def _described(found: FoundModel) -> str:
    return f"{one_line(found.name)}  {describe_size(found.size_bytes)}, from {found.program}"


def _offer(models: Models, found: list[FoundModel]) -> None:
    """With nobody at the terminal, they are only named."""
    say(_FOUND, aside=True)
    for number, one in enumerate(found, 1):
        say(f"  {number}. {_described(one)}", aside=True)
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        say("To use one instead of a download, run `desktop-agent models use NAME`.", aside=True)
        return
    question = "Type a model's number to use it, or 0 to download one"
    while (number := typer.prompt(question, int(found[0].suits), err=True)) not in range(len(found) + 1):
        say(f"There is no number {number}.", aside=True)
    if number:
        models.use(found[number - 1].path)


def _state(choice: ModelChoice, in_use: Path | None) -> str:
    states = []
    if choice.path:
        states.append("in use" if Path(choice.path) == in_use else "installed")
    if choice.recommended:
        states.append("recommended for this computer")
    elif not choice.fits:
        states.append("meant for more RAM than this computer has")
    return f" ({', '.join(states)})" if states else ""


def _installed(models: Models, model_id: str) -> Path:
    """A model asked for by name is a failure if only a fallback arrived."""
    choice = models.choice(model_id)
    if not choice.path:
        raise DownloadError(f"{choice.name} could not be downloaded. You can chat with {models.chat_path()} meanwhile.")
    return Path(choice.path)


def _fetch(models: Models, model_id: str | None, *, chat: bool, verify: bool = False) -> None:
    if size := models.download_bytes(model_id, chat):
        wanted = []
        if size > models.download_bytes(chat=False, checker=chat):
            recommended = next(choice for choice in models.choices() if choice.recommended)
            wanted.append(f"the chat model {(models.choice(model_id) if model_id else recommended).name}")
        if chat and models.checker_missing():
            wanted.append("the checking model")
        if models.missing(chat=False):
            wanted.append("the models that search your memories")
        typer.echo(
            f"Downloading {series(wanted)}: {describe_size(size)}, into {models.folder}.\n"
            "This happens once. Ctrl-C stops it, and it carries on next time.",
            err=True,
        )
    with show_progress() as on_progress:
        models.fetch(model_id, chat=chat, on_progress=on_progress, verify=verify)
