import pytest


@pytest.fixture
def tell(assistant, model):
    """Say something in a new conversation, learn from it, and return the current memories' texts."""

    def tell(text, topic="other"):
        model.facts[text] = f"{topic}: {text}"
        assistant.send(text)
        assistant.catch_up()
        return [memory.text for memory in assistant.memories()]

    return tell
