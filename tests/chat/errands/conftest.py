import re
from collections import defaultdict

import pytest

from desktop_agent.inference.encoders.errand import Errand

PART = re.compile(r"\[(\w+) ([^\]]*)\]")


class Talk:
    """One conversation. `talk("remind", "Remind me [when Friday]")` scripts how that is classified, and says it."""

    def __init__(self, assistant, model):
        self.assistant, self.model = assistant, model
        self.conversation, self.private, self.reply = None, False, None

    def script(self, kind, marked):
        parts = defaultdict(tuple)
        for name, words in PART.findall(marked):
            parts[name] += (words,)
        self.model.errands[text := PART.sub(r"\2", marked)] = Errand(kind, **parts)
        return text

    def say(self, text):
        self.reply = self.assistant.ask(text, self.conversation, private=self.private)
        self.conversation = self.reply.conversation
        return self.reply.text

    def __call__(self, kind, marked):
        return self.say(self.script(kind, marked))

    def remind(self, what, when):
        return self("remind", f"Remind me [when {when}] to [what {what}]")

    @property
    def due(self):
        return {one.text: one.due and f"{one.due:%a %d %H:%M}" for one in self.assistant.reminders()}


@pytest.fixture
def talk(assistant, model):
    """It is 9:30 on Monday 2 March 2026."""
    return Talk(assistant, model)
