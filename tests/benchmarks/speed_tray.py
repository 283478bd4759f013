"""The RAM that the program holds in the tray, once it has been used and has let its models go.

    python -m tests.benchmarks.speed_tray LONGMEMEVAL [--keep FOLDER]

The memory has 100,000 messages and is locked, which is when most is cached. The encoders and the document reader are
the real ones. The chat model is scripted: the real one is a process of its own, which ends when the encoders' does.
"""

import argparse
import multiprocessing
import os
import shutil
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import timedelta
from pathlib import Path

import psutil
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from desktop_agent import Assistant, paths
from desktop_agent.inference.encoders.client import LocalEncoders
from desktop_agent.keys import Keyring
from desktop_agent.local_time import local_now
from desktop_agent.models.choice import Models
from desktop_agent.store.backup import unlocking
from desktop_agent.ui import app
from desktop_agent.ui.documents.adding import add_documents
from desktop_agent.ui.widgets import theme
from desktop_agent.ui.window_host import WindowHost
from tests.benchmarks import recall_data
from tests.benchmarks.window_work import PASSPHRASE, dialog_with
from tests.scripted import ScriptedModel

MESSAGES = 100_000
PATIENCE_SECONDS = 600
SAID = (
    "I moved to Ghent last spring, and I am allergic to sesame.",
    "What did I say about my car?",
    "What should I cook for dinner tonight?",
    "How many metres are there in 3 miles?",
    "Write a Python function that reverses a list.",
)
REPLY = "Here it is:\n\n```python\ndef backwards(items):\n    return items[::-1]\n```\n\nIt takes $O(n)$ steps."


def wait(until):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not until():
        assert time.monotonic() < deadline
        loop = QEventLoop()
        QTimer.singleShot(200, loop.quit)
        loop.exec()


def megabytes(kind="rss"):
    own = psutil.Process()
    return sum(getattr(one.memory_info(), kind, 0) for one in (own, *own.children(recursive=True))) / 1e6


def use(window, document):
    def call(work):
        results = []
        window.bridge.call(work, results.append)
        wait(lambda: results)

    wait(lambda: window.shows_chat)
    for text in SAID:
        window.chat.message_box.editor.insertPlainText(text)
        window.chat.message_box.submitted.emit()
        call(lambda _: None)
        wait(lambda: not window.chat.turns.awaited)
    assert len(window.chat.transcript.views()) == 2 * len(SAID)
    add_documents(window, window.bridge, [document])
    wait(lambda: not dialog_with("Add documents").bar.isVisible())
    dialog_with("Add documents").reject()
    for page in window.memory.pages:
        window.show_memory(page)
        call(lambda _: None)
    for page in window.settings.pages:
        window.show_settings(page)
        call(lambda _: None)
    window.settings.reject()


def measure(folder, document):
    """Run in a fresh process, which holds nothing but the program."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    # The reminder then rings in the program's own pop-up, and not on the desktop.
    os.environ.pop("DBUS_SESSION_BUS_ADDRESS", None)
    models = Models(folder)
    encoders = LocalEncoders(models.require_encoders, models.require_checker)
    theme.follow_system(application := QApplication([]))
    application.setQuitOnLastWindowClosed(False)
    host = WindowHost(lambda _: Assistant(models, folder, ScriptedModel([REPLY] * len(SAID)), encoders), folder)
    with Keyring(unlocking.key_for(folder, PASSPHRASE)):
        try:
            host.start()
            app.keep_responsive()
            use(host.window, document)
            in_use, closed_at = megabytes(), time.monotonic()
            host.window.close()
            wait(lambda: not psutil.Process().children())
            let_go, due = time.monotonic() - closed_at, local_now().replace(microsecond=0) + timedelta(seconds=5)
            host.window.bridge.call(lambda one: one.planner.reminders.set(one.space_id, "Tea", due))
            wait(lambda: host.ringer.popup.isVisible())
            return in_use, let_go, megabytes(), megabytes("shared"), (local_now() - due).total_seconds()
        finally:
            host.close()


def rows(longmemeval, keep=None):
    from tests.benchmarks import large_memory

    histories = list(recall_data.longmemeval(longmemeval))
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name, "data")).mkdir()
        large = large_memory.folder_with(MESSAGES, histories, keep or Path(name))
        shutil.copy(paths.database(large), paths.database(folder))
        with Assistant.open(folder) as assistant:
            # The models would stay until every imported message had been learned from.
            assistant._store.db.write("DELETE FROM jobs")
            assistant.lock(PASSPHRASE)
        document = Path(name, "Notes.md")
        document.write_text("\n\n".join(line["text"] for line in histories[0].lines[:30]), encoding="utf-8")
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            in_use, let_go, idle, files, late = fresh.submit(measure, folder, document).result()
    yield "RAM while idle in the tray", f"{idle:.0f} MB", f"in use: {in_use:.0f} MB", "under 200 MB"
    if files:
        yield "  of which pages of libraries and other files", f"{files:.0f} MB", "", ""
    yield "  from closing the window until the models go", f"{let_go:.0f} s", "", ""
    yield "  how late a reminder then rings", f"{late:.1f} s", "", ""


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("longmemeval", type=Path)
    parser.add_argument("--keep", type=Path)
    for measured in rows(**vars(parser.parse_args())):
        print("{:50}{:12}{:20}{}".format(*measured), flush=True)
