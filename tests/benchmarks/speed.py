"""Measure speed and memory, each beside its baseline in the same run. docs/reference/speed.md has the method.

python -m tests.benchmarks.speed [PART ...] [--model FILE] [--longmemeval FILE] [--keep FOLDER]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from rich.console import Console
from rich.table import Table

from desktop_agent.models.choice import Models

PARTS = ("replies", "chat", "search", "indexing", "window", "tray")


def rows(part, args):
    """Each part imports only what it needs, so that none is charged for another's memory."""
    with tempfile.TemporaryDirectory() as folder:
        model = Models(Path(folder), args.model).require_chat()
    if part == "chat":
        from tests.benchmarks import speed_chat

        return speed_chat.rows(model)
    if part == "replies":
        from tests.benchmarks import speed_replies

        return speed_replies.rows(model)
    if part == "search":
        from tests.benchmarks import speed_search

        return speed_search.rows(args.longmemeval, args.keep)
    if part == "indexing":
        from tests.benchmarks import speed_indexing

        return speed_indexing.rows(args.longmemeval)
    if part == "tray":
        from tests.benchmarks import speed_tray

        return speed_tray.rows(args.longmemeval, args.keep)
    from tests.benchmarks import speed_window

    return speed_window.rows()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--model", help="a GGUF; by default the best one installed")
    parser.add_argument("--longmemeval", type=Path, help="LongMemEval-S, as a source of real messages")
    parser.add_argument("--keep", type=Path, help="a folder for the large memory files, so that they are built once")
    parser.add_argument("--child", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"there is no part called {unknown.pop()}")
    if args.child:
        for row in rows(args.child, args):
            print(json.dumps(row), flush=True)
        return
    if {"search", "indexing", "tray"} & {*(args.parts or PARTS)} and not args.longmemeval:
        parser.error("the parts search, indexing and tray need --longmemeval")
    table, console = Table("Measure", "Desktop Agent", "Baseline", "Target"), Console(width=170)
    for part in args.parts or PARTS:
        command = [sys.executable, "-m", __spec__.name, *sys.argv[1:], "--child", part]
        variables = {"QT_QPA_PLATFORM": "offscreen"} | os.environ
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=variables) as child:
            for row in map(json.loads, child.stdout):
                console.log(" | ".join(row), markup=False)
                table.add_row(*row)
        if child.returncode:
            sys.exit(f"The {part} part failed.")
    console.print(table)


if __name__ == "__main__":
    main()
