import subprocess
import sys
import threading

import pytest

from desktop_agent.errors import ModelCrashedError, ModelError
from desktop_agent.store import Store
from desktop_agent.store.tables.jobs import MOST_ATTEMPTS

OPEN = "import os, sys, pathlib\nfrom desktop_agent.store import Store\nstore = Store(pathlib.Path(sys.argv[1]))\n"


def program(data_dir, code):
    command = [sys.executable, "-c", OPEN + code, str(data_dir / "memory.db")]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stdin=subprocess.PIPE, text=True)


def test_each_job_is_claimed_once_among_several_programs(assistant, data_dir):
    sent = [assistant.send(f"message {number}").id for number in range(60)]
    code = (
        "while job := store.jobs.claim():\n print(job.kind == 'learn' and job.message or '')\n store.jobs.finish(job)"
    )
    programs = [program(data_dir, code) for _ in range(3)]
    assert sorted(int(line) for one in programs for line in one.communicate()[0].split()) == sent


def test_a_job_stays_with_a_living_program_and_returns_when_it_dies(assistant, data_dir):
    assistant.send("I keep bees.")
    holder = program(data_dir, "print(store.jobs.claim().id, flush=True)\ninput()")
    job = int(holder.stdout.readline())
    with Store(data_dir / "memory.db") as store:
        assert store.jobs.claim().id != job
        holder.kill()
        holder.communicate()
        assert store.jobs.claim().id == job


def test_a_job_that_keeps_ending_the_program_is_set_aside(assistant, data_dir):
    assistant.send("I keep bees.")
    for _ in range(MOST_ATTEMPTS):
        program(data_dir, "assert store.jobs.claim()\nos._exit(0)").communicate()
    backlog = assistant.work.backlog()
    assert (backlog.to_learn, len(backlog.set_aside)) == (0, 1)


@pytest.mark.parametrize("failure", [ModelCrashedError("It stopped."), ModelError("Its software failed.")])
def test_a_job_that_keeps_failing_is_set_aside_and_the_rest_go_on(assistant, model, failure):
    model.facts = {"I keep wasps.": failure, "I keep bees.": "other: I keep bees."}
    assistant.send("I keep wasps.")
    assistant.send("I keep bees.")
    assert len(assistant.catch_up().set_aside) == 1
    assert [memory.text for memory in assistant.memories()] == ["I keep bees."]

    model.facts["I keep wasps."] = "other: I keep wasps."
    assistant.work.retry_set_aside()
    assert assistant.catch_up().set_aside == []
    assert len(assistant.memories()) == 2


def test_neither_a_missing_model_nor_an_interruption_uses_up_attempts(assistant, model):
    model.facts = {"I keep bees.": "other: I keep bees."}
    assistant.send("I keep bees.")
    (stop := threading.Event()).set()
    for _ in range(MOST_ATTEMPTS):
        model.load_error = ModelError("No model.")
        with pytest.raises(ModelError):
            assistant.catch_up()
        model.load_error = None
        assistant.work.step(stop=stop)
    assert assistant.catch_up().set_aside == []
    assert len(assistant.memories()) == 1
