import threading

import psutil
import pytest

from desktop_agent.errors import ModelCrashedError, ModelError
from desktop_agent.inference.chat import model
from desktop_agent.inference.chat.generation import Lane, Request
from desktop_agent.inference.chat.model import LlamaModel
from desktop_agent.inference.process import Worker
from desktop_agent.models.catalogue import recommended_sampling

pytestmark = pytest.mark.real
LANE = Lane("chat", 1024)


@pytest.fixture
def llama(real_model):
    model = LlamaModel(lambda: real_model, LANE.size, recommended_sampling)
    yield model
    model.close()


def complete(model, **more):
    prompt = model.load().task([], model.tokenize("What is the capital of France?"))
    return model.generate(Request(LANE, prompt, 10), **more).text


@pytest.mark.parametrize("failure", [None, ModelError("Out of video memory."), ModelCrashedError("The driver died.")])
def test_a_gpu_is_used_if_it_works_and_the_cpu_if_it_does_not(llama, monkeypatch, failure):
    loads = []

    class WithGpu(Worker):
        def call(self, method, *arguments, **more):
            loads.extend(arguments[1:2] if method == "load" else [])
            if method == "prepare" and loads[-1] and failure:
                raise failure
            return True if method == "has_gpu" else super().call(method, *arguments, **more)

    monkeypatch.setattr(model, "Worker", WithGpu)
    assert "Paris" in complete(llama)
    assert loads == ([True, False] if failure else [True])


def test_a_worker_that_was_suspended_is_not_taken_for_dead(llama):
    others = set(psutil.Process().children())
    llama.load()
    (worker,) = set(psutil.Process().children()) - others
    worker.suspend()
    threading.Timer(2, worker.resume).start()
    assert "Paris" in complete(llama)
    assert worker.is_running()


def test_a_reading_that_is_cancelled_midway_leaves_the_cache_sound(llama):
    expected, stop = complete(llama), threading.Event()
    long_one = llama.load().task([], llama.tokenize("What is the capital of France? " + "Think hard. " * 200))
    threading.Timer(0.3, stop.set).start()
    generation = llama.generate(Request(LANE, long_one, 5), stop=stop)
    assert (generation.finish, generation.tokens) == ("stopped", [])
    assert complete(llama) == expected


def test_a_prompt_that_was_read_ahead_is_answered_without_evaluating_it_again(llama):
    prompt = llama.load().task([], llama.tokenize("What is the capital of France?"))
    llama.prepare(LANE, prompt)
    first = llama.generate(Request(LANE, prompt, 10))
    assert (first.evaluated, "Paris" in first.text) == (0, True)
    # Once it has read on, what it would have said next is no longer at hand.
    llama.prepare(LANE, prompt)
    again = llama.generate(Request(LANE, prompt, 10))
    assert (again.evaluated, "Paris" in again.text) == (1, True)
