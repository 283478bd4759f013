"""Check that everything works, by really using it. What is only not set up yet is a note, not a problem."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from desktop_agent import paths, settings
from desktop_agent.assistant import Assistant
from desktop_agent.backups import catalogue, relocking
from desktop_agent.backups.keeper import OLD_AFTER
from desktop_agent.errors import DesktopAgentError
from desktop_agent.inference.chat.generation import Lane, Request
from desktop_agent.inference.chat.model import LlamaModel
from desktop_agent.inference.encoders.client import LocalEncoders, similarity
from desktop_agent.inference.process import Worker, child_environment
from desktop_agent.models.catalogue import recommended_sampling
from desktop_agent.models.choice import Models
from desktop_agent.paths import has_display
from desktop_agent.store import Store, files
from desktop_agent.store.backup import places, survey, unlocking
from desktop_agent.store.history.erasure_ledger import Ledger
from desktop_agent.store.maintenance import integrity, rebuilding

Verdict = Literal["ok", "note", "problem"]
Check = Callable[[], tuple[Verdict, str]]
_NOT_DOWNLOADED = "not downloaded yet; `desktop-agent models get` does that"


@dataclass(frozen=True)
class Finding:
    subject: str
    verdict: Verdict
    detail: str


def window_problem() -> str | None:
    """Why Qt cannot start, if it cannot. With no display, only its libraries are tried."""
    try:
        result = subprocess.run(
            [sys.executable, "-P", "-m", "desktop_agent.ui.probe"],
            env=child_environment() | ({} if has_display() else {"QT_QPA_PLATFORM": "offscreen"}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=60,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return "the display does not answer"
    if not result.returncode:
        return None
    lines = result.stderr.strip().splitlines() or [f"exit code {result.returncode}"]
    return f"Qt could not start ({lines[-1 if lines[0].startswith('Traceback') else 0].strip()})"


def examine(data_dir: Path, models: Models, *, rebuild: bool = False) -> Iterator[Finding]:
    checks: dict[str, Check] = {
        **({"Rebuilding": lambda: _rebuild(data_dir, models)} if rebuild else {}),
        **_file_checks(data_dir),
        "Chat model": lambda: _chat_model(data_dir, models),
        "Search models": lambda: _encoders(models),
        "Checking model": lambda: _checker(models),
        "llama.cpp": _llama,
        "Window": _window,
    }
    return _findings(checks)


def examine_files(data_dir: Path) -> list[Finding]:
    """The checks that need no model and no screen."""
    return list(_findings(_file_checks(data_dir)))


def _file_checks(data_dir: Path) -> dict[str, Check]:
    return {"Memory file": lambda: _memory(paths.database(data_dir)), "Backups": lambda: _backups(data_dir)}


def _findings(checks: dict[str, Check]) -> Iterator[Finding]:
    for subject, run in checks.items():
        try:
            yield Finding(subject, *run())
        except DesktopAgentError as error:
            yield Finding(subject, "problem", str(error))


def _rebuild(data_dir: Path, models: Models) -> tuple[Verdict, str]:
    if not (path := paths.database(data_dir)).exists():
        return "ok", "there is nothing to rebuild yet"
    detail = f"passages indexed again: {rebuilding.rebuild(path):,}"
    if models.missing(chat=False):
        return "note", f"{detail}; their vectors follow once the search models are downloaded"
    with Assistant.open(data_dir, passphrase=unlocking.code_in_hand(data_dir)) as assistant:
        assistant.catch_up(learn=False)
    return "ok", detail


def _memory(path: Path) -> tuple[Verdict, str]:
    if not os.path.lexists(path):
        if places.has_had_a_memory(path.parent):
            raise files.missing(path)
        with Store.transient() as store:
            return "ok", f"{path} will be made at first use ({integrity.summary(store)})"
    with Store(path) as store:
        if problems := integrity.in_records(store):
            advice = "Try `desktop-agent doctor --rebuild`, or else `desktop-agent restore`."
            return "problem", f"{path} is inconsistent: {'; '.join(problems)}. {advice}"
        if problems := integrity.in_indexes(store):
            advice = "Nothing is lost: `desktop-agent doctor --rebuild` puts this right."
            return "problem", f"{path} is inconsistent: {'; '.join(problems)}. {advice}"
        detail = f"{path} ({'locked; ' if store.db.key else ''}{integrity.summary(store)})"
        if relocking.is_due(store, path.parent, "here"):
            return "note", f"{detail}; a change of its lock has not reached every backup, and is taken up at each start"
        if Ledger(store.db).due("here"):
            return "note", f"{detail}; an erasure has not reached every backup yet, and is taken up at the next start"
        if set_aside := store.jobs.set_aside():
            return "note", f"{detail}; learning set aside: {len(set_aside)}; `desktop-agent learn --retry` tries again"
    if sys.platform != "win32" and path.stat().st_mode & 0o077:
        return "note", f"{detail}; this disk lets other users read it"
    return "ok", detail


def _backups(data_dir: Path) -> tuple[Verdict, str]:
    reached, found = places.within_reach(data_dir), [one for one in catalogue.backups(data_dir) if not one.locked]
    copies = [copy for folder in reached.values() for copy in places.copies(folder)]
    unreadable = [
        copy.path.name
        for copy in copies
        if not (copy.locked or copy.is_set_aside or copy.path.name == places.DRAFT_NAME or survey.may_be_cleaned(copy))
    ]
    if not (found or unreadable):
        return "ok", "none yet; one is made each day that there is something new to keep"
    if not (good := catalogue.latest_good(data_dir)):
        return "problem", "none of them can be read. `desktop-agent backup` makes a new one."
    detail = f"{len(found)}; the latest good one is {good.path}{'' if good.ours else ', which is of another memory'}"
    if unreadable:
        return "note", f"{detail}; {', '.join(unreadable)} cannot be read"
    if (second := places.second_place(data_dir)) and "there" not in reached:
        return "note", f"{detail}; the second place, {second}, is not connected"
    if second and not any(good.made_at - one.made_at < OLD_AFTER for one in places.backups(second).values()):
        return "note", f"{detail}; the second place, {second}, has no recent one"
    return "ok", detail


def _chat_model(data_dir: Path, models: Models) -> tuple[Verdict, str]:
    if not models.chat_path():
        return "note", _NOT_DOWNLOADED
    with closing(
        LlamaModel(models.require_chat, settings.load(data_dir).context_tokens, recommended_sampling)
    ) as model:
        loaded = model.load()
        prompt = loaded.opening + loaded.before_first + model.tokenize("Say hello.") + loaded.before_reply
        if not model.generate(Request(Lane("chat", loaded.context_tokens), prompt, 4)).text.strip():
            return "problem", f"{loaded.path} loads but writes nothing. Choose another model."
    return "ok", f"{loaded.path} (a context of {loaded.context_tokens:,} tokens)"


def _llama() -> tuple[Verdict, str]:
    """It is tried by itself too, because a new installation has no chat model."""
    with closing(Worker("probe", "llama.cpp")) as worker:
        return "ok", worker.call("describe")


def _encoders(models: Models) -> tuple[Verdict, str]:
    if models.missing(chat=False):
        return "note", _NOT_DOWNLOADED
    question, answer, other = "What do cats eat?", "Cats eat fish and meat.", "The invoice is overdue."
    with closing(LocalEncoders(models.require_encoders, models.require_checker)) as encoders:
        asked, near, far = encoders.embed([question, answer, other])
        better, worse = encoders.rerank(question, [answer, other])
    if similarity(asked, near) <= similarity(asked, far) or better <= worse:
        return "problem", "they give meaningless results. `desktop-agent models get` repairs them."
    return "ok", f"in {models.require_encoders()[0].parent}"


def _checker(models: Models) -> tuple[Verdict, str]:
    # It runs in the search models' process, which does not start without them.
    if models.checker_missing() or models.missing(chat=False):
        return "note", _NOT_DOWNLOADED
    text, claims = "My sister lives in Lisbon.", ("Your sister lives in Lisbon.", "Your brother drives a lorry.")
    with closing(LocalEncoders(models.require_encoders, models.require_checker)) as encoders:
        supported, unsupported = encoders.support([(text, claim) for claim in claims])
    if not supported > unsupported:
        return "problem", "it gives meaningless results. `desktop-agent models get` repairs it."
    return "ok", f"in {models.require_checker().parent}"


def _window() -> tuple[Verdict, str]:
    if has_display():
        return ("problem", problem) if (problem := window_problem()) else ("ok", "Qt reaches the display")
    return "note", f"there is no display; {window_problem() or 'Qt itself loads'}"
