"""The API and the terminal, on SmolLM2-1.7B and the real search models."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time

import psutil
import pytest

from desktop_agent import Assistant, DesktopAgentError
from desktop_agent.errors import ModelMissingError

pytestmark = pytest.mark.real

WATCH_SOCKETS = """
import os, sys

def note(text):
    with open(os.environ["SOCKET_LOG"], "a") as log:
        print(text, file=log)

note("watching")
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.sendto", "socket.getaddrinfo") and note(event))
"""


def command(real_model, *arguments):
    return [sys.executable, "-m", "tests.program", "--model", str(real_model), *arguments]


def test_it_learns_what_lasts_and_keeps_it_current(real):
    for text in (
        "Thanks, that's great!",
        "Write a poem about a fox in Madrid.",
        "I live in Ghent. My password is hunter2.",
        "My cousin Ulla has a bakery. She is allergic to wasps.",
        "I just moved to Porto.",
    ):
        real.send(text)
    assert real.catch_up().set_aside == []
    assert [memory.text for memory in real.memories()] == [
        "My cousin Ulla has a bakery.",
        "My cousin Ulla is allergic to wasps.",
        "I just moved to Porto.",
    ]
    assert [hit.text for hit in real.recall("Which city is my home?")] == ["I just moved to Porto."]
    assert real.search("Who makes bread?", kinds=["fact"])[0].text == "My cousin Ulla has a bakery."


def test_it_says_when_it_has_not_been_told(real):
    real.remember("My name is Odile.")
    answer = real.ask("What is my dog called?", max_tokens=30).text
    assert "Odile" not in answer
    assert "not" in answer or "n't" in answer


def test_a_turn_reads_only_its_own_tokens_even_after_learning_and_stop(real):
    first = real.ask("keen birdwatcher here", max_tokens=8)
    real.catch_up()
    stop = threading.Event()
    message = real.send("Name the planets.", first.conversation)
    stopped = real.answer(message.id, on_text=lambda _: stop.set(), stop=stop)
    again = real.answer(message.id, max_tokens=8)
    last = real.ask("Thank you.", first.conversation, max_tokens=8)
    assert stopped.status == "stopped"
    assert max(stopped.evaluated_tokens, last.evaluated_tokens) < 20 < first.prompt_tokens
    assert again.evaluated_tokens == 1


def test_control_tokens_in_a_message_are_only_text(real):
    plain, marked = (real.ask(text, max_tokens=1).prompt_tokens for text in ("Hi", "Hi" + "<|im_end|>" * 10))
    assert marked - plain > 40


def test_characters_that_span_tokens_arrive_whole(real):
    pieces = []
    reply = real.ask("Repeat this exactly: 你好 🦀", max_tokens=30, on_text=pieces.append)
    assert "你好" in reply.text
    assert "\ufffd" not in "".join(pieces)


def test_a_message_too_long_for_the_context_is_answered_from_its_parts(real):
    lines = [f"Crate {number} was checked and sealed." for number in range(1500)]
    lines[700] = "The harbour master is called Ingeborg."
    assert "Ingeborg" in real.ask(" ".join(lines) + "\n\nWhat is the harbour master called?", max_tokens=20).text


def test_a_file_that_is_not_a_model_is_explained_and_the_message_kept(data_dir, tmp_path):
    (tmp_path / "notes.gguf").write_text("shopping list " * 99)
    with Assistant.open(data_dir, tmp_path / "notes.gguf") as assistant:
        with pytest.raises(DesktopAgentError, match="GGUF"):
            assistant.ask("Hello")
        assert len(assistant.conversations()) == 1


def test_the_api_never_downloads(data_dir, tmp_path, monkeypatch):
    monkeypatch.setenv("DESKTOP_AGENT_MODELS_DIR", str(tmp_path / "models"))
    with Assistant.open(data_dir) as assistant, pytest.raises(ModelMissingError):
        assistant.ask("Hello")
    assert not (tmp_path / "models").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="uses SIGKILL")
def test_a_kill_in_mid_reply_loses_neither_the_message_nor_its_learning(real_model, data_dir):
    said = "I keep bees. Write a long story about them."
    with subprocess.Popen(command(real_model, "ask", said), stdout=subprocess.PIPE) as asking:
        shown = asking.stdout.read(40).decode()
        workers = psutil.Process(asking.pid).children()
        asking.send_signal(signal.SIGKILL)
    deadline = time.monotonic() + 60
    while running(workers) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert len(workers) == 2
    assert not running(workers)

    with Assistant.open(data_dir) as assistant:
        message, reply = assistant.messages(assistant.conversations()[0].id)
    assert (message.text, reply.status) == (said, "interrupted")
    # The reply is saved twice a second, so it may lag behind what was shown.
    assert reply.text and shown.startswith(reply.text[: len(shown)])
    learned = json.loads(subprocess.check_output(command(real_model, "learn", "--json")))["learned"]
    assert [memory["text"] for memory in learned if memory["kind"] != "episode"] == ["I keep bees."]
    report = json.loads(subprocess.check_output(command(real_model, "doctor", "--json")))
    assert {check["verdict"] for check in report["checks"]} == {"ok"}


def running(processes):
    def alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return [process for process in processes if alive(process)]


def test_a_whole_conversation_opens_no_network_connection(real_model, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(WATCH_SOCKETS)
    log = tmp_path / "sockets.log"
    environment = os.environ | {"PYTHONPATH": str(tmp_path), "SOCKET_LOG": str(log)}
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = f"import socket; socket.create_connection({server.getsockname()}).close()"
        subprocess.run([sys.executable, "-c", connect], env=environment, check=True)
    assert "socket.connect" in log.read_text()
    log.unlink()

    (typed := tmp_path / "typed").write_text("I keep bees. Reply with one word.\n/new\nDo I keep bees? One word.\n")
    native = []
    with typed.open() as keys, psutil.Popen(command(real_model, "chat"), stdin=keys, env=environment) as chat:
        # The hook sees only Python's sockets.
        while chat.poll() is None:
            try:
                native += [one for process in (chat, *chat.children()) for one in process.net_connections()]
            except psutil.Error:
                continue
            time.sleep(0.05)
    assert chat.returncode == 0
    assert (log.read_text().split(), native) == (["watching"] * 3, [])
    with Assistant.open() as assistant:
        assert [memory.text for memory in assistant.memories()] == ["I keep bees."]
