"""Time backups, forgetting and restoring on a large made-up memory.

python -m tests.benchmarks.forgetting [--messages 20000] [--backups 3]
"""

import argparse
import random
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from desktop_agent.backups.restore import restore_backup
from desktop_agent.local_time import local_now
from desktop_agent.store import Store
from desktop_agent.store.tables.memories import NewMemory
from tests.scripted import open_scripted


@contextmanager
def timed(what):
    """Processor time is steadier on a busy machine, but leaves out waiting for the disk."""
    wall, processor = time.perf_counter(), time.process_time()
    yield
    print(f"{what}: {time.perf_counter() - wall:.2f} s ({time.process_time() - processor:.2f} s of processor time)")


def fill(path, messages):
    """Conversations of 20 messages. Every tenth message teaches a fact."""
    chance, now = random.Random(0), local_now()
    words = ["".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=7)) for _ in range(20_000)]
    with Store(path) as store, store.transaction():
        space_id, _ = store.spaces.open("Personal")
        for number in range(messages):
            fact = f"I own {' '.join(chance.sample(words, 2))}."
            if number % 20 == 0:
                conversation = store.conversations.create(space_id, fact, now)
            text = f"{fact} {' '.join(chance.sample(words, 30)).capitalize()}."
            message = store.messages.add(conversation, ("user", "assistant")[number % 2], text, now)
            if number % 10 == 0:
                store.memories.add_source(
                    store.memories.add(space_id, NewMemory("fact", fact, now), now), message.id, fact, now
                )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--messages", type=int, default=20_000)
    parser.add_argument("--backups", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        fill(live := Path(scratch) / "data" / "memory.db", options.messages)
        print(f"{options.messages:,} messages: {live.stat().st_size / 1e6:.1f} MB before they have vectors")
        with open_scripted(live.parent) as assistant:
            with timed("a backup"):
                made = assistant.backup()
            print(f"a backup: {made.stat().st_size / 1e6:.1f} MB")
            with timed("finding that nothing has changed"):
                assert assistant.backup() == made
            for number in range(1, options.backups):
                made.with_name(f"memory-copy-{number}.db").write_bytes(made.read_bytes())
            with timed("100 idle checks"):
                for _ in range(100):
                    assistant.keep_safe()
            with timed(f"deleting a conversation, with {options.backups} backups"):
                assistant.delete_conversation(assistant.conversations()[0].id)
            ids = [memory.id for memory in assistant.memories()]
            for chosen in (ids[:1], ids[1:101]):
                with timed(f"previewing {len(chosen)}"):
                    assistant.forget_many_preview(chosen)
                with timed(f"forgetting {len(chosen)}, with {options.backups} backups"):
                    assistant.forget_many(chosen)
        with timed("a restore"):
            restore_backup(live.parent)
        with open_scripted(live.parent) as assistant, timed("erasing the space, with its backups"):
            assistant.erase_space()


if __name__ == "__main__":
    main()
