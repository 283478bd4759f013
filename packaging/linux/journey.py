"""What must hold of an installed Desktop Agent, in the order that a user meets it."""

import hashlib
import json
import os
import shutil
import socket
import subprocess
from pathlib import Path

from frozen.product import APP_ID, NAME, SAMPLES, TITLE
from linux.debian_root import DebianRoot, User
from linux.screen import VirtualScreen
from linux.visit import Visit, visit
from setup_output import SetupError, say

_AWKWARD = "Zoë Müller 李明 #1 100%20"
_MODEL_NAME = "modèle 模型 #2 50%.gguf"
_DOG = "Biscuit"
_PASSPHRASE = "four quiet herons"
_DEB = "/var/tmp/downloaded.deb"
_INSTALLED = (
    f"/usr/bin/{NAME}",
    f"/usr/lib/{NAME}",
    f"/usr/share/applications/{NAME}.desktop",
    f"/usr/share/icons/hicolor/256x256/apps/{NAME}.png",
    f"/usr/share/metainfo/{APP_ID}.metainfo.xml",
    f"/usr/share/doc/{NAME}/copyright",
)


def expect(holds: object, claim: str) -> None:
    if not holds:
        raise SetupError(f"It is not so that {claim}")
    say(f"ok  {claim}")


def run(root: DebianRoot, deb: Path, model: Path, screenshots: Path) -> None:
    screen = VirtualScreen(screenshots)
    _install(root, deb)
    ann = root.add_user("ann", Path("/home", _AWKWARD), "C", screen.display)
    bo = root.add_user("bo", Path("/home", f"{_AWKWARD} b"), "C.UTF-8", screen.display)
    _doctor(ann, NAME)
    if any(root.outside(f"/usr/lib/{NAME}").rglob("*.gguf")):
        with visit(ann, screen) as window:
            _tell(window, screen, "with the included model")
    else:
        _start_from_file(ann, screen, model)
        _start_from_stick(bo, screen, model)
    _remembers(ann, screen, "after a restart")
    _reinstall(root)
    _remembers(ann, screen, "after a reinstall")
    _serves_mcp(ann)
    _imports(ann)
    _rings(ann, screen)
    _reads(ann)
    _locks(ann, screen)
    root.apt("purge", NAME)
    _portable(bo, deb.with_suffix(".tar.xz"))


def _install(root: DebianRoot, deb: Path) -> None:
    expect([name for _, name in socket.if_nameindex()] == ["lo"], "there is no network")
    shutil.copyfile(deb, root.outside(_DEB))
    root.apt("install", _DEB)
    expect(all(root.outside(path).exists() for path in _INSTALLED), "it installs its command, menu entry and licences")
    expect(not list(root.outside("/usr").glob("*bin/python*")), "there is no Python")


def _doctor(user: User, program: str) -> None:
    findings = {finding["subject"]: finding for finding in json.loads(user.run(program, "doctor", "--json"))["checks"]}
    for subject in ("Memory file", "Search models", "Checking model", "llama.cpp", "Window"):
        expect(findings[subject]["verdict"] == "ok", f"doctor passes {subject}: {findings[subject]['detail']}")


def _place(model: Path, folder: Path) -> None:
    folder.mkdir()
    shutil.copyfile(model, folder / _MODEL_NAME)
    folder.chmod(0o755)
    (folder / _MODEL_NAME).chmod(0o644)


def _start_from_file(user: User, screen: VirtualScreen, model: Path) -> None:
    folder = user.home / "Téléchargements 下载"
    _place(model, user.root.outside(folder))
    with visit(user, screen) as window:
        screen.photograph("first start")
        window.pick_model(folder / _MODEL_NAME)
        expect(window.await_model() == folder / _MODEL_NAME, f"under LANG=C it takes {folder / _MODEL_NAME}")
        _tell(window, screen, "with that model")


def _start_from_stick(user: User, screen: VirtualScreen, model: Path) -> None:
    _place(model, user.root.outside("/srv/stick"))
    stick = Path("/media", user.name, "CLÉ 优盘 #3 %")
    user.root.plug_in(Path("/srv/stick"), stick)
    with visit(user, screen) as window:
        screen.photograph("first start with a stick")
        screen.press("space")
        copy = window.await_model()
        expect(copy.is_relative_to(user.home), f"one press takes the model from {stick}, to {copy}")
        user.root.unplug(stick)
        expect(reply := window.say("Say hello."), f"with the stick unplugged, it answers: {reply!r}")


def _tell(window: Visit, screen: VirtualScreen, how: str) -> None:
    expect(reply := window.say(f"My dog is called {_DOG}."), f"it answers {how}: {reply!r}")
    say(f"ok  it learns {window.await_fact(_DOG)!r}")
    screen.photograph("first chat")


def _remembers(user: User, screen: VirtualScreen, when: str) -> None:
    with visit(user, screen) as window:
        reply = window.say("What is my dog called?")
        screen.photograph(when)
    expect(_DOG in reply, f"it remembers {when}: {reply!r}")


def _reinstall(root: DebianRoot) -> None:
    before = _fingerprints(root.outside("/home"))
    root.apt("install", "--reinstall", _DEB)
    expect(_fingerprints(root.outside("/home")) == before, "installing over it changes nothing in /home")
    root.apt("purge", NAME)
    expect(not any(os.path.lexists(root.outside(path)) for path in _INSTALLED), "uninstalling removes the program")
    expect(_fingerprints(root.outside("/home")) == before, "uninstalling changes nothing in /home")
    root.apt("install", _DEB)


def _fingerprints(folder: Path) -> dict[Path, object]:
    """A model is too large to be worth reading each time."""
    return {
        file: (file.stat().st_size, file.stat().st_mtime_ns)
        if file.suffix == ".gguf"
        else hashlib.sha256(file.read_bytes()).digest()
        for file in folder.rglob("*")
        if file.is_file()
    }


def _serves_mcp(user: User) -> None:
    greeting = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "check", "version": "1"}}
    messages = (
        {"id": 1, "method": "initialize", "params": greeting},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "search", "arguments": {"query": "my pet"}}},
    )
    answer = ""
    with subprocess.Popen(user.command(NAME, "mcp"), stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdin and server.stdout
        for message in messages:
            server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            server.stdin.flush()
            if "id" in message:
                answer = server.stdout.readline().decode()
    expect(_DOG in answer, "another program finds the fact over MCP")


def _imports(user: User) -> None:
    """Enough messages to be indexed in bulk, which takes another way through PyTorch."""
    texts = ["The boiler was mended in May.", *(f"Shelf {number} holds novels." for number in range(40))]
    lines = (json.dumps({"conversation": text, "role": "user", "text": text}) for text in texts)
    user.root.outside(file := "/var/tmp/chats.jsonl").write_text("\n".join(lines), encoding="utf-8")
    user.run(NAME, "import", file)
    user.run(NAME, "learn", "--index-only")
    found = user.run(NAME, "memory", "search", "--limit", "1", "heating repair")
    expect(texts[0] in found, "it imports old chats, and finds one by its meaning")


def _reads(user: User) -> None:
    for sample, (word, wanted) in SAMPLES.items():
        shutil.copyfile(sample, user.root.outside(file := f"/var/tmp/{sample.name}"))
        user.run(NAME, "documents", "add", file)
        expect(wanted in user.run(NAME, "memory", "search", word), f"it reads {sample.name}")


def _rings(user: User, screen: VirtualScreen) -> None:
    """This system has no notification service, so it is the small window that must appear."""
    user.run(NAME, "reminders", "add", "Water the plants", "--at", "2020-01-01T09:00Z")
    user.run(NAME, "export", calendar := "/var/tmp/agenda.ics")
    expect("Water the plants" in user.root.outside(calendar).read_text("utf-8"), "it writes a reminder as a calendar")
    with visit(user, screen):
        screen.focus(f"Reminder .* {TITLE}")
        screen.photograph("a missed reminder")
        screen.press("Escape")
        screen.focus(TITLE)
    (reminder,) = json.loads(user.run(NAME, "reminders", "--json"))
    expect(reminder["rang_at"], "a reminder that was missed rings at the next start")


def _locks(user: User, screen: VirtualScreen) -> None:
    def readable() -> list[Path]:
        data = user.root.outside(user.home / ".local" / "share" / NAME)
        return [file for file in data.rglob("*") if file.is_file() and _DOG.encode() in file.read_bytes()]

    def with_passphrase(passphrase: str, *arguments: str) -> list[str]:
        return ["env", f"DESKTOP_AGENT_PASSPHRASE={passphrase}", NAME, *arguments]

    user.run(NAME, "backup")
    user.run(NAME, "reminders", "add", "Feed the cat", "--at", "2020-01-02T09:00Z")
    locked = user.run("env", f"DESKTOP_AGENT_NEW_PASSPHRASE={_PASSPHRASE}", NAME, "lock", "--json")
    expect(not readable(), "locking leaves the fact in no file of the data folder")
    wrong = user.command(*with_passphrase("three loud herons", "memory", "list"))
    refusal = subprocess.run(wrong, stdin=subprocess.DEVNULL, capture_output=True, check=False).stderr
    expect(b"not the right passphrase" in refusal, "a wrong passphrase is refused")
    with visit(user, screen):
        screen.focus(f"Reminder .* {TITLE}")
        screen.photograph("locked, with a reminder")
        screen.press("Escape")
        screen.focus(TITLE)
        screen.enter(_PASSPHRASE)
        screen.focus(f"Reminder .* {TITLE}")
        screen.press("Escape")
        screen.focus(TITLE)
    reminders = json.loads(user.run(*with_passphrase(_PASSPHRASE, "reminders", "--json")))
    expect(all(one["rang_at"] for one in reminders), "a reminder rings while it is locked, and the window unlocks it")
    user.run(*with_passphrase(json.loads(locked)["recovery_code"], "lock", "--remove"))
    expect(len(readable()) > 1, "the recovery code takes the lock off the memory and its backups")


def _portable(user: User, archive: Path) -> None:
    shutil.copyfile(archive, user.root.outside("/var/tmp/portable.tar.xz"))
    user.run("tar", "--extract", "--file", "/var/tmp/portable.tar.xz")
    say("The portable archive, unpacked in a home folder:")
    _doctor(user, f"./{NAME}/{NAME}")
    user.run(f"./{NAME}/add-to-menu.sh")
    entry = user.root.outside(user.home / ".local" / "share" / "applications" / f"{NAME}.desktop")
    expect(subprocess.call(["desktop-file-validate", entry]) == 0, "it adds a valid entry to the user's menu")
