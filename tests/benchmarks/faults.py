"""Kill the program in the middle of its work, over and over, then fill its disk, and see that nothing is lost.

python -m tests.benchmarks.faults [--kills 1000] [--seed 0] [--seconds 0.4] [--small-disk DIR] [--locked]
"""

import argparse
import itertools
import multiprocessing
import random
import re
import shutil
import signal
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from desktop_agent.backups import catalogue
from desktop_agent.cli.doctor import examine_files
from desktop_agent.keys import Keyring
from desktop_agent.store import Store, files
from desktop_agent.store.backup import places
from tests.benchmarks import faults_work as work
from tests.disk import decrypted

_processes = multiprocessing.get_context("forkserver")


class Promises:
    """All that one data folder has acknowledged."""

    def __init__(self, folder, locked):
        self.folder = folder
        self.keys = [None]
        """Those that the memory may have: two while it is being changed."""
        if locked:
            with work.opened(folder) as assistant:
                assistant.lock("a passphrase for the fault run")
                self.keys = [assistant.locking.key]
        self.messages, self.memories, self.facts = {}, {}, []
        self.erasing, self.erased = {}, set()
        self.importing, self.imported = {}, set()
        self.backed_up, self.old, self.refusals = [], [], []
        self.count = 0

    def hear(self, news):
        self.count += news[0] in ("message", "memory", "imported", "forgotten", "deleted", "backed up", "locked")
        match news:
            case "message", conversation, message, text:
                self.messages[message] = conversation, text
            case "memory", memory, text:
                self.memories[memory] = text
            case "fact", fact:
                self.facts.append(fact)
            case "forgetting" | "deleting", item, word:
                self.erasing[item] = word
            case "forgotten" | "deleted", item:
                self.erased.add(item)
            case "importing", file, word:
                self.importing[word] = file
            case "imported", word:
                self.imported.add(word)
            case "backed up", memory:
                self.backed_up.append(memory)
            case "locking", key:
                self.keys.append(key)
            case "locked", key:
                self.keys = [key]
            case "old", folder:
                self.old.append(Path(folder))
            case "refused", message:
                self.refusals.append(message)

    def check(self):
        with Keyring(*self.keys):
            self._check_memory()
            self._check_lock()
            self._check_backups()
            self._check_migrations()
            _pass_doctor(self.folder)

    def _check_memory(self):
        with work.opened(self.folder, self.facts) as assistant, Store(self.folder / "memory.db") as store:
            self._check_erasures(store)
            self._check_imports(assistant, store)
            stored = {one.id: (one.conversation, one.text) for one in store.messages.several(self.messages)}
            assert stored == self.messages, "a message was lost"
            assert not store.messages.being_written(), "a reply was left open"
            assert {one.id: one.text for one in store.memories.several(self.memories)} == self.memories
            assistant.catch_up()
            learned = Counter(memory.text for memory in assistant.memories(past=True))
            assert all(learned[fact] == 1 for fact in self.facts), "a fact was not learned exactly once"

    def _check_lock(self):
        """The memory has one key or the other, every backup has the same, and nothing locked can be read."""
        key = files.key_of(self.folder / "memory.db")
        assert key in self.keys, "the memory has a key that it had given up"
        self.keys = [key]
        for folder in places.within_reach(self.folder).values():
            assert all(files.key_of(path) == key for path in folder.glob("*.db")), "a backup has another key"
        assert not (key and self._words_on_disk(Path.read_bytes)), "a locked memory left words in the clear"

    def _words_on_disk(self, read):
        folders = (self.folder, work.second_disk(self.folder))
        contents = b"".join(read(path).lower() for folder in folders for path in folder.rglob("*") if path.is_file())
        return set(re.findall(r"qz[a-z]{7}o", contents.decode("latin-1")))

    def _check_erasures(self, store):
        """One that was under way either happened everywhere, or not at all."""
        left = self._words_on_disk(decrypted)
        for item, word in self.erasing.items():
            if store.memories.get(item) or store.conversations.get(item):
                assert item not in self.erased, "something that was erased came back"
            else:
                self.memories.pop(item, None)
                assert word not in left, f"{word} is still on a disk"

    def _check_imports(self, assistant, store):
        while self.importing:
            word, file = self.importing.popitem()
            added = assistant.import_file(file).messages
            assert not (added and word in self.imported), "an import was lost"
            assert len(store.index.messages_with(assistant.space_id, [word])) == work.IMPORTED

    def _check_backups(self):
        backups = catalogue.backups(self.folder)
        assert all(files.is_sound(one.path, thorough=True) for one in backups), "a backup is unreadable"
        if self.backed_up:
            with Store(backups[0].path, shared=False) as latest:
                assert latest.memories.get(self.backed_up[-1]), "a backup was lost"

    def _check_migrations(self):
        while self.old:
            with work.opened(folder := self.old.pop()) as assistant:
                assert [len(assistant.memories(past=True)), len(assistant.conversations())] == [3, 3]
            assert "before-upgrade" in {one.occasion for one in catalogue.backups(folder)}
            _pass_doctor(folder)
            shutil.rmtree(folder)


def _pass_doctor(folder):
    findings = examine_files(folder)
    assert all(finding.verdict == "ok" for finding in findings), findings


def _run(promises, doing, round_number, *more, seconds=None):
    """Whether the child was killed, that many seconds after it began, rather than finishing first."""
    ours, theirs = _processes.Pipe(duplex=False)
    child = _processes.Process(
        target=work.run, args=(doing, theirs, promises.keys[0], promises.folder, round_number, *more)
    )
    child.start()
    theirs.close()
    # The kill may cut the last piece of news short, which then counts as not told.
    with suppress(EOFError, OSError):
        while True:
            if (news := ours.recv()) == ("begun",):
                time.sleep(seconds)
                child.kill()
            promises.hear(news)
    child.join()
    assert child.exitcode in (0, -signal.SIGKILL), f"{doing.__name__} failed by itself"
    return bool(child.exitcode)


def kill_often(scratch, kills, chance, longest, locked):
    killed = work.KILLED_WITH_A_LOCK if locked else work.KILLED
    landed, writes, rounds = Counter(), 0, itertools.count()
    for number, doing in zip(range(kills), itertools.cycle(killed)):
        if number % len(killed) == 0:
            shutil.rmtree(scratch / "killed", ignore_errors=True)
            promises = Promises(scratch / "killed" / "data", locked)
        before, seconds = promises.count, chance.uniform(0, longest)
        while not _run(promises, doing, next(rounds), seconds=seconds):
            seconds /= 2
        promises.check()
        landed[doing.__name__] += 1
        writes += promises.count - before
        if number % 40 == 39:
            print(f"{number + 1} kills so far, and {writes:,} acknowledged writes: nothing lost", flush=True)
    print(", ".join(f"{name}: {count}" for name, count in landed.items()) + f"; acknowledged writes: {writes:,}")


def fill_the_disk(scratch, small_disk, locked):
    with tempfile.TemporaryDirectory(dir=small_disk or scratch) as name:
        promises = Promises(Path(name) / "data", locked)
        _run(promises, work.filling, 0, None if small_disk else 2**20)
        promises.folder = Path(shutil.copytree(promises.folder, scratch / "with room"))
    assert promises.messages
    assert all("What was saved before is safe" in message for message in promises.refusals), promises.refusals
    promises.check()
    print(f"full disk: {promises.count} writes acknowledged, {len(promises.refusals)} refused in plain words")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=float, default=0.4, help="the longest wait before a kill")
    parser.add_argument("--small-disk", help="a folder on a disk of a few MB; without it, files get a size limit")
    parser.add_argument("--locked", action="store_true", help="lock the memory, and kill it while its lock changes too")
    options = parser.parse_args()
    # Each child would otherwise import all of this again.
    _processes.set_forkserver_preload([work.__name__, examine_files.__module__])
    with tempfile.TemporaryDirectory() as scratch:
        kill_often(Path(scratch), options.kills, random.Random(options.seed), options.seconds, options.locked)
        fill_the_disk(Path(scratch), options.small_disk, options.locked)
    print(f"{options.kills} kills and a full disk: nothing lost")


if __name__ == "__main__":
    main()
