"""The wait for the first word, and the memory used, in the real window with the real models."""

import json
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from desktop_agent import Assistant
from desktop_agent.background.events import Activity, ReplyText, TurnEnded
from desktop_agent.chat import turn
from desktop_agent.chat.prompt import wording
from desktop_agent.ui.widgets import theme
from desktop_agent.ui.window_host import WindowHost

CONTEXT, REPLY_TOKENS = 4096, 48
KEYSTROKE, BEFORE_SENDING = 0.2, 0.4
"""In seconds: sixty words a minute."""
READING = 2.0
"""Seconds from the end of a reply until the next message is begun, or pasted."""
PAIRS = [line.split(" | ") for line in Path(__file__).with_name("speed-turns.txt").read_text().splitlines()]
"""A memory, and a message that it bears on."""


def pause(seconds):
    """Unlike QTest.qWait, this lets the program's other threads run."""
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()


class User:
    def __init__(self, window):
        self.chat, self.bridge, self.editor = window.chat, window.bridge, window.chat.message_box.editor
        self.unsent, self.turns, self.doing = [text for _, text in PAIRS], [], "loading"
        self._first, self._ended = None, None
        self.bridge.heard.connect(self._hear)

    def _hear(self, event):
        if isinstance(event, ReplyText):
            self._first = self._first or time.perf_counter()
        elif isinstance(event, TurnEnded):
            self._ended = event
        elif isinstance(event, Activity):
            self.doing = event.doing

    def until(self, condition):
        while not condition():
            pause(0.05)

    def open(self, conversation):
        """The seconds until it has been read."""
        start, done = time.perf_counter(), []
        self.chat.open(conversation)
        for _ in range(2):
            pause(0.2)
            self.bridge.call(
                lambda assistant: assistant.messaging.warm_up(assistant.switcher.current, conversation), done.append
            )
        self.until(lambda: len(done) == 2)
        return time.perf_counter() - start

    def send(self, typed=False):
        """The seconds from Enter to the first word."""
        text, self._first, self._ended = self.unsent.pop(0), None, None
        for key in text if typed else ():
            QTest.keyClick(self.editor, key)
            pause(KEYSTROKE)
        if typed:
            pause(BEFORE_SENDING - KEYSTROKE)
        else:
            self.editor.setPlainText(text)
        start = time.perf_counter()
        QTest.keyClick(self.editor, Qt.Key.Key_Return)
        self.until(lambda: self._ended)
        self.turns.append((text, self._ended.reply))
        pause(READING)
        return self._first - start


def everyone():
    return [psutil.Process(), *psutil.Process().children(recursive=True)]


def share_of_a_core(seconds):
    """What the window and its workers use while nobody does anything."""
    before = sum(sum(process.cpu_times()[:2]) for process in everyone())
    pause(seconds)
    return (sum(sum(process.cpu_times()[:2]) for process in everyone()) - before) / seconds


class PeakMemory(threading.Thread):
    def __init__(self):
        super().__init__(daemon=True)
        self.peak, self.done = 0, threading.Event()

    def run(self):
        while not self.done.wait(0.5):
            with suppress(psutil.Error):
                self.peak = max(self.peak, sum(process.memory_info().rss for process in everyone()))


def as_messages(turns):
    return [
        {"role": role, "content": content}
        for text, reply in turns
        for role, content in (("user", text), ("assistant", reply.text))
    ]


def usual_call(turns):
    """The last turn as most programs would put it, with its memories in the system prompt."""
    memories = " ".join(hit.text for hit in turns[-1][1].recalled)
    return [{"role": "system", "content": f"{wording.INSTRUCTIONS} Memories: {memories}"}, *as_messages(turns)[:-1]]


def backlog_file(folder):
    lines = [
        {"conversation": f"c{n // 4}", "role": ("user", "assistant")[n % 2], "text": f"Is {n} a prime number? " * 12}
        for n in range(400)
    ]
    (file := folder / "backlog.jsonl").write_text("\n".join(map(json.dumps, lines)))
    return file


def converse(user, folder):
    times = {"turns": [user.send() for _ in range(20)], "new": [], "busy": []}
    long_one = user.turns[-1][1].conversation
    for _ in range(3):
        user.open(None)
        times["new"].append(user.send())
    times["warming"], times["reopened"] = user.open(long_one), user.send()
    times["typed"] = [user.send(typed=True) for _ in range(5)]
    user.open(None)
    times["idle"] = [user.send() for _ in range(5)]
    user.open(None)
    user.bridge.call(lambda assistant: assistant.import_file(backlog_file(folder)))
    for delay in (9, 1.3, 2.1, 7.7, 3.4):
        user.until(lambda: user.doing == "learning")
        pause(delay)
        assert user.doing == "learning"
        times["busy"].append(user.send())
    return times


def rows(model):
    application, memory = QApplication([]), PeakMemory()
    theme.follow_system(application)
    turn.MOST_REPLY_TOKENS = REPLY_TOKENS
    with tempfile.TemporaryDirectory() as folder:
        with Assistant.open(folder, model) as assistant:
            for text in ("My name is Odile.", "I'm allergic to peanuts.", *(text for text, _ in PAIRS)):
                assistant.remember(text)
            assistant.catch_up(learn=False)
        host = WindowHost(lambda data: Assistant.open(data, model), Path(folder))
        host.start()
        user = User(host.window)
        user.until(lambda: user.doing != "loading")
        user.open(None)
        pause(READING)
        resting = share_of_a_core(10)
        memory.start()
        times = converse(user, Path(folder))
        memory.done.set()
        host.close()
    job = {
        "model": str(model),
        "context": CONTEXT,
        "usual": [usual_call(user.turns[:count]) for count in (1, 16, 18, 20)],
        "floor": [(as_messages(user.turns[:20] + user.turns[23:n]), user.turns[n][0]) for n in range(24, 29)],
    }
    command = [sys.executable, "-m", "tests.benchmarks.speed_bare"]
    bare = json.loads(
        subprocess.run(command, input=json.dumps(job), text=True, stdout=subprocess.PIPE, check=True).stdout
    )
    early, late, usual = median(times["turns"][1:6]), median(times["turns"][15:]), median(bare["usual"])

    def within(label, ours, name, baseline, target):
        return label, f"{ours:.2f} s ({ours / baseline:.2f}×)", f"{name}: {baseline:.2f} s", f"{target}×"

    yield "First word, turns 16–20", f"{late:.2f} s ({usual / late:.1f}× faster)", f"usual loop: {usual:.1f} s", "15×"
    yield within("The same", late, "our turns 2–6", early, 1.5)
    yield within(
        "First word, typed, turns 22–26", median(times["typed"]), "the message alone", median(bare["floor"]), 1.5
    )
    yield within("First word, new conversation", median(times["new"]), "turns 16–20", late, 1.5)
    yield within(f"Reopened, after {times['warming']:.0f} s of warming up", times["reopened"], "turns 16–20", late, 1.5)
    yield within("Sending during background work", median(times["busy"]), "idle", median(times["idle"]), 1.3)
    yield "Longest wait in turns 1–20; typed", f"{max(times['turns']):.2f} s; {max(times['typed']):.2f} s", "", ""
    recalling = sum(bool(reply.recalled) for _, reply in user.turns)
    yield "Of those messages, how many recalled a memory", f"{recalling} of {len(user.turns)}", "", ""
    yield "Processor use at rest, models loaded", f"{resting:.1%} of a core", "", ""
    extra = f"{memory.peak / 1e6:,.0f} MB (+{(memory.peak - bare['ram']) / 1e6:,.0f})"
    yield "Peak RAM, all processes", extra, f"bare model: {bare['ram'] / 1e6:,.0f} MB", "+1,000 MB"
