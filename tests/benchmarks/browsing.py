"""Time the memory window over many memories: python -m tests.benchmarks.browsing [COUNT] [--processor-time]

For each thing a user does, it prints how long the result took to appear, and the longest that the window was
unable to respond meanwhile. No model is used.
"""

import argparse
import os
import random
import tempfile
import time
from datetime import timedelta
from itertools import pairwise
from pathlib import Path

import psutil
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from desktop_agent import paths
from desktop_agent.local_time import local_now
from desktop_agent.store import Store
from desktop_agent.store.tables.memories import NewMemory
from desktop_agent.ui import app
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.memory_window.window import MemoryWindow
from desktop_agent.ui.widgets import theme
from tests.scripted import open_scripted
from training.learning_examples import lines, marked

clock = time.perf_counter


def fill(folder, count):
    """Sentences from the tagger's examples, over five years. Every tenth replaces the one before."""
    sentences = [marked(fields).text for fields in lines("reading", "plain.txt")]
    chance, now, last = random.Random(1), local_now(), None
    with Store(paths.database(folder)) as store, store.transaction():
        space, _ = store.spaces.open("Personal")
        store.spaces.open("Work")
        for number in range(count):
            said = now - timedelta(days=1826 * (1 - number / count))
            kind = chance.choice(("fact", "fact", "preference", "decision", "lesson"))
            memory = store.memories.add(space, NewMemory(kind, f"{chance.choice(sentences)} {number}", said), said)
            if number % 10 == 9:
                store.memories.close(last, said, memory, said)
            last = memory


def measure(name, act, done):
    loop, timer = QEventLoop(), QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    ticks = [clock()]

    def tick():
        ticks.append(clock())
        if done():
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    act()
    loop.exec()
    timer.stop()
    pause = max(later - earlier for earlier, later in pairwise(ticks))
    print(f"{name:<44}{1000 * (ticks[-1] - ticks[0]):>8,.0f} ms{1000 * pause:>8,.0f} ms", flush=True)


def drawn(page):
    model, top = page.list.rows, max(page.list.rowAt(0), 0)
    return any(model.entry(row) for row in range(top, min(top + 3, len(model.lines))))


def relisting(name, page, act):
    before = page.list.rows.lines
    measure(name, act, lambda: page.list.rows.lines is not before and drawn(page))


def writing(name, bridge, work):
    results = []
    measure(name, lambda: bridge.call(work, results.append), lambda: results)


def run(folder):
    bridge = Bridge(lambda: open_scripted(folder), idle_seconds=3600)
    window = MemoryWindow(bridge)
    window.resize(1920, 1080)
    page, bar = window.everything, window.everything.list.verticalScrollBar()
    print(f"{'':<44}{'shown after':>11}{'longest pause':>15}")
    measure("Open the data folder", bridge.open, lambda: bridge.is_open)
    app.keep_responsive()
    relisting("Open the window", page, window.present)
    measure("Count what is to review", lambda: None, lambda: window.review.stale.views())
    measure("Jump to the middle", lambda: bar.setValue(bar.maximum() // 2), lambda: drawn(page))
    frames = iter(range(300))
    measure("Scroll for 300 frames", lambda: None, lambda: bar.setValue(bar.value() + 120) or next(frames, 0) == 299)
    for letter in "working":
        relisting(f"Type “{page.search.text()}{letter}”", page, lambda key=letter: QTest.keyClick(page.search, key))
    relisting("Clear the search", page, page.search.clear)
    for order in ("alphabet", "used", "newest"):
        relisting(f"Sort: {order}", page, lambda order=order: page.order.choose(order))
    measure("Select all", page.list.selectAll, lambda: True)
    writing("  and read what can be done with them", bridge, lambda _: None)
    some = page.list.rows.lines[:1000]
    page.list.clearSelection()
    writing("Mark 1,000 as no longer true", bridge, lambda assistant: assistant.retire_all(some))
    writing("  undo", bridge, lambda assistant: assistant.undo())
    writing("Move 1,000", bridge, lambda assistant: assistant.move(some, "Work"))
    writing("  undo", bridge, lambda assistant: assistant.undo())
    for name in ("about", "timeline"):
        for time_shown in ("first", "again"):
            window.present("try")
            window.pages[name].clear()
            relisting(f"Page {name}, {time_shown}", window.pages[name], lambda name=name: window.present(name))
    print(f"Memory in use: {psutil.Process().memory_info().rss / 2**20:.0f} MB")
    window.close()
    bridge.close()


def main():
    global clock
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", nargs="?", type=int, default=100_000)
    parser.add_argument("--processor-time", action="store_true", help="for one core of a busy machine")
    options = parser.parse_args()
    clock = time.process_time if options.processor_time else clock
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    theme.follow_system(QApplication([]))
    with tempfile.TemporaryDirectory() as temporary:
        fill(folder := Path(temporary) / "data", options.count)
        run(folder)


if __name__ == "__main__":
    main()
