"""How soon the window can be used, how long it is ever kept busy, and what it costs while idle.

    python -m tests.benchmarks.speed_window [--processor-time] [--each]

The memory has 100,000 messages in 5,000 conversations, and the models are the scripted ones. `--processor-time`
counts that in place of the clock's, for one core of a busy machine. `--each` prints the longest stall of every step.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication, QPushButton

from desktop_agent import paths, settings
from desktop_agent.background.events import ReplyText
from desktop_agent.store import Store
from desktop_agent.text import MOST_MESSAGE
from desktop_agent.ui import app
from desktop_agent.ui.transfer.importing import import_files
from desktop_agent.ui.widgets import theme
from desktop_agent.ui.window_host import WindowHost
from tests.benchmarks import window_work
from tests.benchmarks.import_memory import write_export
from tests.benchmarks.speed_start import TARGET
from tests.scripted import ScriptedModel, open_scripted
from tests.ui.conftest import NothingMissing
from training.learning_examples import lines, marked

WORDS = [word for fields in lines("reading", "plain.txt") for word in marked(fields).text.split()]
SOURCE = Path(argparse.__file__).read_text(encoding="utf-8")[8000:]
CODE = f"Here it is:\n\n```python\n{SOURCE[:7000]}\n```\n\nThat is all."
STEPS = "".join(f"- Step **{at}**:\n\n```python\n{SOURCE[at : at + 300]}\n```\n\n" for at in range(0, 6000, 300))
STARTS = 15
IDLE_SECONDS = 5
PATIENCE_SECONDS = 120


def fill(data_dir):
    """Returns the messages of a long conversation, a reply full of code, a paste, and a memory to forget."""
    chance, start = random.Random(1), datetime(2024, 1, 1, tzinfo=UTC)

    def text(words):
        return " ".join(chance.choices(WORDS, k=words))

    with Store(paths.database(data_dir)) as store, store.transaction():
        space, _ = store.spaces.open("Personal")
        # As for anyone who has opened the window before.
        settings.change(data_dir, last_space=space)

        def converse(replies, at=start):
            conversation = store.conversations.create(space, text(5), at)
            for reply in replies:
                asked = store.messages.add(conversation, "user", text(8), at)
                last = store.messages.add(conversation, "assistant", reply, at, reply_to=asked.id)
            return last

        for number in range(4900):
            converse([text(16) for _ in range(10)], start + timedelta(hours=number))
        long = store.messages.in_conversation(converse([text(60) for _ in range(1000)]).conversation)
        pasted = store.conversations.create(space, "Pasted", start)
        paste = store.messages.add(pasted, "user", text(250_000)[:MOST_MESSAGE], start)
        return long, converse([CODE, STEPS]), paste, window_work.fill(store, space, start)


def starts(folder, processor_time):
    """Median seconds: until an empty window appears, until ours does, and until ours can be used.

    A first round fills the caches of both, as installing would.
    """
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    variables |= {"DESKTOP_AGENT_DATA_DIR": str(folder / "data"), "DESKTOP_AGENT_MODELS_DIR": str(folder / "models")}
    variables.setdefault("PYTHONPYCACHEPREFIX", str(folder / "bytecode"))

    def start(*arguments):
        began = time.time()
        command = [sys.executable, "-m", "tests.benchmarks.speed_start", *arguments]
        done = subprocess.run(command, env=variables, capture_output=True, timeout=PATIENCE_SECONDS, check=True)
        for clock, processor in (map(float, line.split()) for line in done.stdout.splitlines()):
            yield processor if processor_time else clock - began

    rounds = [(*start("empty"), *start()) for _ in range(1 + STARTS)][1:]
    return map(statistics.median, zip(*rounds, strict=True))


class Stalls:
    """The longest gap between the ticks of a timer that is due every millisecond."""

    def __init__(self, window, clock):
        self._window = window
        self._clock = clock
        self.longest = {}

    def during(self, name, act, done=lambda: True):
        loop, ticks, rounds, asked = QEventLoop(), [self._clock()], [], []
        deadline = time.monotonic() + PATIENCE_SECONDS

        def tick():
            ticks.append(self._clock())
            if time.monotonic() > deadline:
                loop.exit(1)
            elif len(rounds) < len(asked) or not done() or not self._window.chat.transcript.is_drawn:
                return
            elif len(rounds) < 8:
                asked.append(self._window.bridge.call(lambda _: None, rounds.append))
            else:
                loop.quit()

        timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(tick)
        QTimer.singleShot(0, act)
        timer.start()
        assert not loop.exec(), f"{name} did not finish"
        timer.stop()
        gap = max(later - earlier for earlier, later in pairwise(ticks))
        self.longest[name] = max(gap, self.longest.get(name, 0))


def stream(window, model, stalls, reply):
    """At 2,000 characters a second, many times a real model's pace."""
    chat, pieces = window.chat, [reply[at : at + 40] for at in range(0, len(reply), 40)]
    model.writing.clear()
    model.replies.append("Well then")
    chat.message_box.editor.insertPlainText("Show me")
    stalls.during("streaming: send", chat.message_box.submitted.emit, lambda: chat.turns.awaited)
    (turn,) = chat.turns.awaited.values()
    writer = QTimer(interval=20)
    writer.timeout.connect(lambda: pieces and window.bridge.heard.emit(ReplyText(turn.message, pieces.pop(0))))
    stalls.during("streaming: a reply full of code", writer.start, lambda: not pieces)
    stalls.during("streaming: its end", model.writing.set, lambda: not chat.turns.awaited)


def use(window, model, stalls, folder, long, code, paste, secret):
    chat, search = window.chat, window.sidebar.search
    for reply in (CODE, STEPS):
        stream(window, model, stalls, reply)
    for words in ("t", "the t"):
        stalls.during(f"searching: {words}", lambda w=words: search.field.setText(w), lambda: search.model.matches)
        stalls.during("searching: clear", search.field.clear)
    stalls.during("opening: 2,000 messages", lambda: chat.open(long[0].conversation))
    stalls.during("opening: the 1,000th", lambda: chat.open_message(long[0].conversation, long[1000].id))
    for _ in range(4):
        stalls.during("opening: earlier messages", chat.transcript.earlier_wanted.emit)
    stalls.during("opening: code", lambda: chat.open(code.conversation))
    stalls.during("opening: 1,000,000 characters", lambda: chat.open(paste.conversation))
    write_export(export := folder / "conversations.json", 3_000_000, 0)

    def rests():
        return (dialog := QApplication.activeModalWidget()) and not dialog.bar.isVisible()

    stalls.during("importing: preview", lambda: import_files(window, window.bridge, [export]), rests)
    dialog, before = QApplication.activeModalWidget(), len(window.sidebar.model.entries)
    (confirm,) = [one for one in dialog.findChildren(QPushButton) if one.accessibleName().startswith("Import")]
    stalls.during("importing: import", confirm.click, rests)
    assert len(window.sidebar.model.entries) > before
    stalls.during("importing: close", dialog.accept)
    stalls.during("opening: 2,000 messages", lambda: chat.open(long[0].conversation))
    window_work.use(window, stalls, folder, secret, paste.text[:20_000])


def idle_share():
    loop, before = QEventLoop(), time.process_time()
    QTimer.singleShot(IDLE_SECONDS * 1000, loop.quit)
    loop.exec()
    return (time.process_time() - before) / IDLE_SECONDS


def rows(processor_time=False, each=False):
    """Yields the measure, our figure, the baseline's and the target."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as name:
        folder, model = Path(name), ScriptedModel()
        made = fill(folder / "data")
        empty, shown, usable = starts(folder, processor_time)
        measure = "Start until the window appears, with 100,000 messages"
        yield measure, f"{shown:.2f} s ({shown / empty:.1f}×)", f"{empty:.2f} s", f"within {TARGET}×"
        yield "  until it can be used", f"{usable:.2f} s ({usable / empty:.1f}×)", "", ""

        def open_folder(data_dir):
            assistant = open_scripted(data_dir, model, models=NothingMissing(data_dir, folder=folder / "models"))
            # The scripted models would index in this process, which the real ones do not.
            assistant.work.step = assistant.work.is_waiting = lambda *_, **__: False
            assistant.work.seconds_to_next = lambda: None
            return assistant

        theme.follow_system(QApplication.instance() or QApplication([]))
        host = WindowHost(open_folder, folder / "data")
        try:
            host.start()
            stalls = Stalls(host.window, time.process_time if processor_time else time.perf_counter)
            stalls.during("starting", lambda: None, lambda: host.window.bridge.is_open)
            app.keep_responsive()
            use(host.window, model, stalls, folder, *made)
            for doing in dict.fromkeys(step.partition(":")[0] for step in stalls.longest if ":" in step):
                longest = max(gap for step, gap in stalls.longest.items() if step.startswith(doing))
                what = "opening a long conversation" if doing == "opening" else doing
                yield f"Longest UI stall while {what}", f"{longest * 1000:.0f} ms", "", "under 50 ms"
            for step, gap in stalls.longest.items() if each else ():
                yield f"  {step}", f"{gap * 1000:.0f} ms", "", ""
            yield "Processor use of the idle window", f"{idle_share():.1%} of a core", "", "next to none"
        finally:
            host.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--processor-time", action="store_true")
    parser.add_argument("--each", action="store_true")
    for measured in rows(**vars(parser.parse_args())):
        print("{:66}{:20}{:10}{}".format(*measured), flush=True)
