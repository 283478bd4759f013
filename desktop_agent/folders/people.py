"""The people who share this computer. Each has a data folder, and no folder is inside another.

Programs that name no folder reach the first person's, whoever used the window last.
"""

from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from desktop_agent import paths, settings
from desktop_agent.errors import InvalidInputError
from desktop_agent.store import Store
from desktop_agent.text import checked_name


@dataclass(frozen=True)
class Person:
    name: str
    """Empty until the computer is shared."""
    folder: Path


def everyone(here: Path) -> list[Person]:
    """The first person first. The folder in use is among them, even if it was only named for this run."""
    names = _names()
    first = paths.first_data_dir()
    in_use = first in names or first != paths.default_data_dir() or paths.database(first).exists()
    return [Person(names.get(folder, ""), folder) for folder in dict.fromkeys([*[first] * in_use, *names, here])]


def add(name: str, here: Path) -> Person:
    """Give someone an empty memory, with the model and context size of the folder in use."""
    person = Person(_unused(name), _empty_folder())
    chosen = settings.load(here)
    model = str(here / Path(chosen.model).expanduser()) if chosen.model else ""
    settings.change(person.folder, model=model, context_tokens=chosen.context_tokens)
    _save(names=_names() | {person.folder: person.name})
    return person


def rename(folder: Path, name: str) -> None:
    _save(names=_names() | {folder: _unused(name, folder)})


def remove(folder: Path) -> None:
    """Take someone off the list. Their folder stays as it is."""
    _save(names={each: name for each, name in _names().items() if each != folder})


def last_folder() -> Path:
    """Of whoever used the window last."""
    last = Path(paths.read_people().get("last", ""))
    return last if last in _names() else paths.first_data_dir()


def note_last(folder: Path) -> None:
    _save(last=str(folder))


def follow(old: Path, new: Path) -> None:
    """Whoever had the one folder now has the other."""
    stored, names = paths.read_people(), _names()
    changes: dict[str, Any] = {"first": str(new)} if old == paths.first_data_dir() else {}
    if stored.get("last") == str(old):
        changes["last"] = str(new)
    if changes or old in names:
        _save(names={new if folder == old else folder: name for folder, name in names.items()}, **changes)


def find(lost: Path, found: Path) -> None:
    """Take this folder for one that is missing."""
    if not (paths.database(found).is_file() or paths.has_backups(found)):
        raise InvalidInputError(f"There is no memory in {found}. Look for the folder that has memory.db in it.")
    keep_apart(found, lost)
    follow(lost, found)


def start_afresh(lost: Path) -> Path:
    """An empty memory instead of one that is missing. It goes elsewhere, since the old one may come back."""
    follow(lost, folder := _empty_folder())
    return folder


def keep_apart(folder: Path, own: Path) -> None:
    """Refuse a folder that is, holds or lies inside another person's."""
    for person in everyone(own):
        if person.folder != own and nested(folder, person.folder):
            whose = f"{person.name}'s" if person.name else "another"
            raise InvalidInputError(f"That overlaps {whose} data folder, {person.folder}. Choose a folder outside it.")


def nested(one: Path, other: Path) -> bool:
    one, other = one.resolve(), other.resolve()
    return one.is_relative_to(other) or other.is_relative_to(one)


def _empty_folder() -> Path:
    # Numbered, because a name may hold anything. A listed folder is never reused, even when it is missing.
    listed = {paths.first_data_dir(), *_names()}
    folders = (paths.people_file().with_name(f"person-{number}") for number in count(2))
    folder = next(folder for folder in folders if folder not in listed and not folder.exists())
    Store(paths.database(folder)).close()
    return folder


def _names() -> dict[Path, str]:
    return {paths.checked(folder): name for folder, name in paths.read_people().get("names", {}).items()}


def _unused(name: str, but_for: Path | None = None) -> str:
    name = checked_name(name, "A person's name")
    if any(known.casefold() == name.casefold() and folder != but_for for folder, known in _names().items()):
        raise InvalidInputError(f"There is already someone called {name}. Choose another name.")
    return name


def _save(names: dict[Path, str] | None = None, **changes: str) -> None:
    listed = {} if names is None else {"names": {str(folder): name for folder, name in names.items()}}
    settings.write_object(paths.people_file(), paths.read_people() | changes | listed)
