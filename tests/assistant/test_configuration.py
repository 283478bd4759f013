import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from desktop_agent.assistant import Assistant
from desktop_agent.errors import DesktopAgentError, InvalidInputError, ModelError
from tests.tiny_models import gguf_bytes


@pytest.fixture
def files(tmp_path):
    for name in ("old", "new"):
        (tmp_path / f"{name}.gguf").write_bytes(gguf_bytes())
    return tmp_path / "old.gguf", tmp_path / "new.gguf"


def test_a_change_waits_for_the_reply_and_the_conversation_is_then_read_again(assistant, model, files):
    model.replies = ["One two three."]
    model.writing.clear()
    begun = threading.Event()
    with ThreadPoolExecutor(2) as pool:
        reply = pool.submit(assistant.ask, "My bicycle is green.", on_text=lambda _: begun.set())
        assert begun.wait(20)
        change = pool.submit(assistant.change_model, files[1], 2048)
        with pytest.raises(TimeoutError):
            change.result(0.2)
        model.writing.set()
    assert (reply.result().text, change.result()) == ("One two three.", 2048)
    assert (assistant.models.chat_path(), assistant.settings.context_tokens) == (files[1], 2048)
    model.tokenize = lambda text: [ord(character) for character in text.upper()]
    assistant.ask("And now?", reply.result().conversation)
    assert "MY BICYCLE IS GREEN." in model.prompts[-1]


def test_a_model_that_does_not_load_is_not_saved(assistant, model, files):
    assistant.change_model(files[0])
    before = assistant.settings
    model.adopt_error = ModelError("It is too large.")
    with pytest.raises(ModelError, match=r"It is too large\. The model and context size that you had are still in use"):
        assistant.change_model(files[1], 8192)
    assert (assistant.settings, assistant.models.chat_path()) == (before, files[0])


def test_a_bad_size_or_file_is_refused_before_the_model_is_touched(assistant, model, files):
    model.adopt_error = AssertionError()
    files[1].write_text("Not a model")
    for arguments in ((files[0], 100), (files[1], 2048)):
        with pytest.raises(DesktopAgentError):
            assistant.change_model(*arguments)
    with pytest.raises(InvalidInputError, match="change_model"):
        assistant.change_settings(context_tokens=2048)


@pytest.mark.real
def test_the_real_model_changes_size_mid_chat_and_comes_back_after_one_that_cannot_run(real_model, data_dir, files):
    with Assistant.open(data_dir, real_model) as assistant:
        first = assistant.ask("My bicycle is green.", max_tokens=12)
        assert assistant.change_model(context_tokens=1024) == 1024
        with pytest.raises(ModelError, match="still in use"):
            assistant.change_model(files[1], 2048)
        assert (assistant.models.chat_path(), assistant.settings.context_tokens) == (real_model, 1024)
        reply = assistant.ask("Thank you.", first.conversation, max_tokens=4)
        assert reply.evaluated_tokens == reply.prompt_tokens > first.prompt_tokens
        assert "green" in assistant.ask("What colour is my bicycle?", first.conversation, max_tokens=20).text
