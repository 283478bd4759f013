"""What the fault run's children do until they are killed. Each tells its parent of a write once it has returned."""

import itertools
import json
import os
import resource
import signal

from desktop_agent.backups.restore import restore
from desktop_agent.errors import StoreError
from desktop_agent.keys import Key, Keyring
from desktop_agent.local_time import local_now
from tests.disk import write_format_1
from tests.scripted import Clock, ScriptedModel, open_scripted

IMPORTED = 60
SECRETS = 6


def coined(round_number, number):
    """A word that turns up nowhere else."""
    return "qz" + "".join("bcdfgkmnpt"[int(digit)] for digit in f"{round_number:04}{number:03}") + "o"


def opened(folder, facts=()):
    return open_scripted(folder, ScriptedModel(facts={fact: f"other: {fact}" for fact in facts}))


def second_disk(folder):
    return folder.with_name(f"{folder.name}-disk")


def chat(folder, round_number, tell):
    with open_scripted(folder, model := ScriptedModel()) as assistant:
        tell("begun")
        for number in itertools.count():
            message = assistant.send(f"Tell me about {coined(round_number, number)}.")
            tell("message", message.conversation, message.id, message.text)
            model.replies = ["It is a long story. " * 20 + "The end."]
            reply = assistant.answer(message.id)
            tell("message", reply.conversation, reply.id, reply.text)


def learning(folder, round_number, tell):
    facts = [f"I own {coined(round_number, number)}." for number in range(25)]
    with opened(folder, facts) as assistant:
        for fact in facts:
            message = assistant.send(fact)
            tell("message", message.conversation, message.id, fact)
            tell("fact", fact)
        tell("begun")
        assistant.catch_up()


def importing(folder, round_number, tell):
    with opened(folder) as assistant:
        tell("begun")
        for number in itertools.count():
            word = coined(round_number, number)
            lines = [
                {"conversation": f"{word}{line // 10}", "role": "assistant", "text": f"Line {line} of {word}."}
                for line in range(IMPORTED)
            ]
            (file := folder.parent / f"{word}.jsonl").write_text("\n".join(map(json.dumps, lines)))
            tell("importing", str(file), word)
            assistant.import_file(file)
            tell("imported", word)


def forgetting(folder, round_number, tell):
    with open_scripted(folder, model := ScriptedModel()) as assistant:
        secrets = {}
        for number in range(SECRETS):
            word = coined(round_number, number)
            secrets[word] = assistant.remember(f"Vault {word}.").id
            model.replies = [f"Vault {word}. That is all."]
            assistant.ask("And then?")
            tell("memory", secrets[word], f"Vault {word}.")
        assistant.backup()
        tell("begun")
        for word, memory in secrets.items():
            tell("forgetting", memory, word)
            assistant.forget(memory)
            tell("forgotten", memory)


def deleting(folder, round_number, tell):
    with opened(folder) as assistant:
        words = [coined(round_number, number) for number in range(SECRETS)]
        conversations = {assistant.send(f"Who is {word}?").conversation: word for word in words}
        assistant.backup()
        tell("begun")
        for conversation, word in conversations.items():
            tell("deleting", conversation, word)
            assistant.delete_conversation(conversation)
            tell("deleted", conversation)


def backing_up(folder, round_number, tell):
    with opened(folder) as assistant:
        second_disk(folder).mkdir(exist_ok=True)
        assistant.set_backup_folder(second_disk(folder))
        tell("begun")
        for number in itertools.count():
            memory = assistant.remember(f"Crate {coined(round_number, number)}.")
            tell("memory", memory.id, memory.text)
            assistant.backup()
            tell("backed up", memory.id)


def restoring(folder, _round_number, tell):
    with opened(folder) as assistant:
        latest = assistant.backup()
    tell("begun")
    while True:
        restore(folder, latest, local_now())


def changing_key(folder, round_number, tell, *, off_and_on=False):
    """No time goes on passphrases, which write nothing."""
    with opened(folder) as assistant:
        assistant.change_settings(instructions=f"Call me {coined(round_number, 999)}.")
        tell("begun")
        while True:
            tell("locking", key := None if off_and_on and assistant.is_locked else Key(os.urandom(8), os.urandom(20)))
            assistant.locking.use(key)
            tell("locked", key)


def locking_and_unlocking(folder, round_number, tell):
    changing_key(folder, round_number, tell, off_and_on=True)


def migrating(folder, round_number, tell):
    tell("begun")
    for number in itertools.count():
        write_format_1((old := folder.parent / f"old-{round_number}-{number}") / "memory.db")
        tell("old", str(old))
        open_scripted(old, clock=Clock()).close()


def filling(folder, round_number, tell, most_bytes):
    """Write until there is no room. Without `most_bytes`, the disk itself is small."""
    if most_bytes:
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))
    with opened(folder) as assistant:
        refused = 0
        for number in itertools.count():
            try:
                if number % 10 == 9:
                    assistant.backup()
                else:
                    message = assistant.send(f"{coined(round_number, number)} {'and so on ' * 900}")
                    tell("message", message.conversation, message.id, message.text)
            except StoreError as error:
                tell("refused", str(error))
                if (refused := refused + 1) == 30:
                    return


KILLED = (chat, learning, importing, backing_up, forgetting, deleting, migrating, restoring)
KILLED_WITH_A_LOCK = (
    *(chat, learning, importing, backing_up, changing_key, forgetting, deleting, restoring),
    *(locking_and_unlocking, locking_and_unlocking),
)


def run(work, pipe, key, folder, round_number, *more):
    with Keyring(key):
        work(folder, round_number, lambda *news: pipe.send(news), *more)
