"""Time the built program's llama.cpp against this computer's own build, and run the program on emulated processors.

Run it with `.venv`'s Python, which has that build. It takes some minutes, and needs the computer to itself.
"""

import argparse
import contextlib
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import median

from desktop_agent import paths
from desktop_agent.errors import DesktopAgentError
from desktop_agent.inference.chat.generation import Lane, Request
from desktop_agent.inference.chat.model import LlamaModel
from desktop_agent.inference.encoders.client import LocalEncoders, similarity
from desktop_agent.inference.process import Worker
from desktop_agent.models import catalogue
from desktop_agent.models.catalogue import recommended_sampling
from desktop_agent.models.installation import encoder_folder
from frozen.product import NAME
from launcher import ROOT
from linux import tools
from linux.journey import expect
from setup_output import SetupError, say

_READ, _WRITTEN, _ROUNDS = 256, 48, 5
_LEAST_SHARE = 0.9
_LANE = Lane("chat", 1024)
_EMULATED = {"Haswell": ("no AVX-512", "haswell"), "Nehalem": ("no AVX2, nor AVX", "sse42")}
"""For each of QEMU's processors, what it lacks and the variant that it must get."""


@contextlib.contextmanager
def workers_from(program: Path) -> Iterator[None]:
    python, sys.executable = sys.executable, str(program)
    try:
        yield
    finally:
        sys.executable = python


def describe() -> str:
    with closing(Worker("probe", "llama.cpp")) as worker:
        return str(worker.call("describe"))


def speeds(model: LlamaModel) -> tuple[float, float]:
    """Tokens a second, read and written."""
    story = model.load().task([], model.tokenize("Write a long story."))
    model.clear()
    start = time.perf_counter()
    model.prepare(_LANE, list(range(1000, 1000 + _READ)))
    reading = _READ / (time.perf_counter() - start)
    times: list[float] = []
    model.generate(Request(_LANE, story, _WRITTEN), lambda _: times.append(time.perf_counter()))
    return reading, (len(times) - 1) / (times[-1] - times[0])


def compare_speed(program: Path, path: Path) -> None:
    """The two take turns, so that a change in the computer's load falls on both."""
    expect("native" in (own := describe()), f"this Python has a build for this computer: {own}")
    with (
        closing(LlamaModel(lambda: path, _LANE.size, recommended_sampling)) as native,
        closing(LlamaModel(lambda: path, _LANE.size, recommended_sampling)) as built,
    ):
        native.load()
        with workers_from(program):
            say(f"The built program has {describe()}")
            built.load()
        rounds = [(*speeds(built), *speeds(native)) for _ in range(_ROUNDS)]
    figures = [median(column) for column in zip(*rounds, strict=True)]
    for verb, ours, theirs in zip(("reads", "writes"), figures[:2], figures[2:], strict=True):
        expect(
            ours >= theirs * _LEAST_SHARE,
            f"it {verb} within 10% of the native speed: {ours:.1f} tokens a second against {theirs:.1f}",
        )


def emulated(program: Path, processor: str, scratch: Path) -> Path:
    """A script that runs the program on that processor."""
    internal = program.with_name("_internal")
    # PyInstaller's loader would otherwise set these and execute itself again, on the real processor.
    variables = (f"LD_LIBRARY_PATH={internal}", f"_PYI_ARCHIVE_FILE={program}", "_PYI_PARENT_PROCESS_LEVEL=1")
    command = shlex.join(["env", *variables, "qemu-x86_64", "-cpu", processor, str(program)])
    script = scratch / processor
    script.write_text(f'#!/bin/sh\nexec {command} "$@"\n', encoding="utf-8")
    script.chmod(0o700)
    return script


def try_processor(script: Path, variant: str, small_model: Path) -> None:
    known = catalogue.load()
    encoders_used = (known.embedder, known.reranker, known.checker)
    embedder, reranker, checker = (encoder_folder(paths.models_dir(), one) for one in encoders_used)
    with workers_from(script):
        expect(f"{variant} build" in (found := describe()), f"it chooses {variant}: {found}")
        with closing(LlamaModel(lambda: small_model, _LANE.size, recommended_sampling)) as model:
            prompt = model.load().task([], model.tokenize("What is the capital of France?"))
            text = model.generate(Request(_LANE, prompt, 10)).text
        expect("Paris" in text, f"it writes sense: {text!r}")
        with closing(LocalEncoders(lambda *_: (embedder, reranker), lambda: checker)) as encoders:
            asked, near, far = encoders.embed(["What do cats eat?", "Cats eat fish.", "The invoice is overdue."])
        expect(similarity(asked, near) > similarity(asked, far), "the embedder works, and with it NumPy and PyTorch")
    variables = os.environ | {"QT_QPA_PLATFORM": "offscreen", "DESKTOP_AGENT_DATA_DIR": f"{script}-data"}
    for claim, arguments in (("Qt starts", "-P -m desktop_agent.ui.probe"), ("SQLite stores", "memory add Hello")):
        result = subprocess.run([script, *arguments.split()], env=variables, capture_output=True, check=False)
        expect(result.returncode == 0, claim)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, metavar="FILE", required=True, help="the GGUF to time")
    parser.add_argument("--weights", type=Path, metavar="DIR", required=True, help="SmolLM2-135M-Instruct's files")
    parser.add_argument("--cache", type=Path, metavar="DIR", default=ROOT / "build" / "installer", help="the build's")
    options = parser.parse_args()
    if not (program := options.cache.resolve() / "frozen" / NAME / NAME).is_file():
        parser.error(f"there is no {program}; packaging/build.py makes it")
    try:
        tools.require({"qemu-x86_64": "qemu-user"})
        compare_speed(program, options.model.resolve())
        with tempfile.TemporaryDirectory() as scratch:
            with workers_from(program), closing(Worker("convert", "The converter")) as worker:
                small_model = worker.call("convert", options.weights.resolve(), Path(scratch), "the small model")
            for processor, (lacks, variant) in _EMULATED.items():
                say(f"On {processor}, which has {lacks}:")
                try_processor(emulated(program, processor, Path(scratch)), variant, small_model)
    except (SetupError, DesktopAgentError) as error:
        say(f"FAILED: {error}")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
