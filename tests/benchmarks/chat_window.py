"""How long the window is kept busy, with 10,000 conversations, one of 2,000 messages and a million-character paste.

Run it with `python -m tests.benchmarks.chat_window`. It uses the scripted models, and background work is held off.
"""

import os
import random
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

from PySide6.QtWidgets import QApplication

from desktop_agent import paths
from desktop_agent.store import Store
from desktop_agent.text import MOST_MESSAGE
from desktop_agent.ui import theme
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.home import Home
from desktop_agent.ui.window import Window
from tests.scripted import open_scripted
from tests.ui.conftest import NothingMissing

WORDS = paths.resource("sentences.txt").read_text(encoding="utf-8").split()


def fill(data_dir):
    """Returns the long conversation's messages, and the paste."""
    chance, start = random.Random(1), datetime(2024, 1, 1, tzinfo=UTC)

    def text(words):
        return " ".join(chance.choices(WORDS, k=words))

    with Store(paths.database(data_dir)) as store, store.transaction():
        space, _ = store.spaces.open("Personal")

        def converse(turns, at):
            conversation = store.conversations.create(space, text(5), at)
            for _ in range(turns):
                asked = store.messages.add(conversation, "user", text(15), at)
                store.messages.add(conversation, "assistant", text(60), at, reply_to=asked.id)
            return conversation

        for number in range(10_000):
            converse(1, start + timedelta(hours=number))
        long = store.messages.in_conversation(converse(1000, start))
        return long, store.messages.add(converse(0, start), "user", text(250_000)[:MOST_MESSAGE], start)


def measure(bridge, name, act, done=lambda: True):
    """The stall is processor time on the window's thread, so other programs hardly change it."""
    began, stalls, rounds = time.perf_counter(), [], []

    def timed(step):
        before = time.thread_time()
        step()
        stalls.append(time.thread_time() - before)

    timed(act)
    while (seen := len(rounds)) < 3 or not done():
        bridge.call(lambda _: None, rounds.append)
        while len(rounds) == seen:
            timed(QApplication.processEvents)
            time.sleep(0.001)
    stall = max(stalls)
    print(f"{name:44} longest stall {stall * 1000:4.0f} ms, done in {(time.perf_counter() - began) * 1000:5.0f} ms")


def main(data_dir):
    long, paste = fill(data_dir)
    theme.follow_system(QApplication.instance())

    def open_assistant(folder=data_dir):
        assistant = open_scripted(folder, models=NothingMissing(data_dir, folder=data_dir / "models"))
        assistant.work = assistant.has_work = lambda **_: False
        assistant.seconds_to_next_work = lambda: None
        return assistant

    bridge = Bridge(open_assistant, locate=lambda: data_dir)
    window = Window(bridge, Home(data_dir, open_assistant, may_create=False))
    window.show()
    chat, search, conversation = window.chat, window.sidebar.search, long[0].conversation
    bar = window.sidebar.list.verticalScrollBar()
    measure(bridge, "List 10,000 conversations", bridge.open)
    measure(bridge, "Scroll the list", lambda: bar.setValue(bar.maximum() // 2))
    measure(bridge, "Rename one", lambda: bridge.call(lambda a: a.rename_conversation(conversation, "Long")))
    measure(bridge, "Search for one letter", lambda: search.field.setText("t"), lambda: search.model.matches)
    search.field.clear()
    measure(bridge, "Search for two words", lambda: search.field.setText("my sist"), lambda: search.model.matches)
    search.field.clear()
    measure(bridge, "Open a conversation of 2,000 messages", lambda: chat.open(conversation))
    measure(bridge, "Go to its 1,000th message", lambda: chat.open_message(conversation, long[1000].id))
    for _ in range(4):
        measure(bridge, "Show earlier messages", chat.transcript.earlier_wanted.emit)
    measure(bridge, "Open a message of 1,000,000 characters", lambda: chat.open(paste.conversation))
    measure(bridge, "Paste as much", lambda: chat.composer.editor.pasted_long.emit(paste.text))
    bridge.close()


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
