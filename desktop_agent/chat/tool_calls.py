"""Let the model call the memory tools before it replies. The prompt sits here beside its parser.

The model picks a tool by weighing the names, so it cannot pick anything else, and then writes each argument on one
line. It sees only what the user typed and how many results each call had: recalled and pasted text never reach it,
so they cannot make it write.
"""

import threading
from collections.abc import Sequence

from desktop_agent.chat.tools import KINDS, TOOLS, Result, Toolbox
from desktop_agent.errors import StoppedError
from desktop_agent.inference.chat_model import ChatModel
from desktop_agent.inference.generation import Lane, Request
from desktop_agent.memory.own_words import typed_sentences
from desktop_agent.memory.secrets import mask

MOST_ROUNDS = 3
_LANE = Lane("tools", 768)
_NONE = "none"
_MOST_MESSAGE_TOKENS = 120
_MOST_ARGUMENT_TOKENS = 32
_TASK = "Choose a memory tool for each message, or none.\n" + "\n".join(
    f"{tool.name}({', '.join(tool.parameters)}): {tool.description}" for tool in TOOLS.values()
)
_EXAMPLES = """\
Message: Why is the sky blue?
Tool: none
Message: Look up what I told you about the boiler.
Tool: recall
query: boiler
Found: 2
Tool: none
Message: Jot down that the taxi comes at six.
Tool: write_note
key: taxi
value: the taxi comes at six
Found: 1
Tool: none
Message: Write a poem about rain.
Tool: none
Message: What did I jot down about the taxi?
Tool: read_note
key: taxi
Found: 1
Tool: none
Message: It matters that I only fly direct, so hold on to it.
Tool: remember
kind: preference
text: I only fly direct
Found: 1
Tool: none
Message: Show me all you have on me.
Tool: list_facts
Found: 9
Tool: none
Message: I'd rather you didn't keep my address.
Tool: forget
description: my address
Found: 1
Tool: none
Message: Thanks, that's great.
Tool: none
"""


class _Dialogue:
    def __init__(self, model: ChatModel, said: str, stop: threading.Event) -> None:
        self._model = model
        self._stop = stop
        self._said = model.tokenize(f" {said}")[:_MOST_MESSAGE_TOKENS]
        self._tokens = model.load().task(model.tokenize("You route messages to tools."), model.tokenize(_TASK))
        self._tokens += model.tokenize(f"{_EXAMPLES}Message:") + self._said

    def add(self, text: str) -> None:
        self._tokens += self._model.tokenize(text)

    def choose(self, label: str, options: Sequence[str]) -> str:
        """Options that start with the same token are told apart by their next."""
        self.add(f"\n{label}:")
        left = {option: self._model.tokenize(f" {option}") for option in options}
        while len(left) > 1:
            firsts = list(dict.fromkeys(tokens[0] for tokens in left.values()))
            lane = _LANE.holding(len(self._tokens))
            weights = self._model.weigh(lane, self._tokens, firsts, self._stop) if len(firsts) > 1 else [1.0]
            self._tokens.append(best := firsts[weights.index(max(weights))])
            left = {option: tokens[1:] for option, tokens in left.items() if tokens[0] == best}
        option, rest = left.popitem()
        self._tokens += rest
        return option

    def write(self, label: str) -> str:
        self.add(f"\n{label}:")
        lane = _LANE.holding(len(self._tokens) + _MOST_ARGUMENT_TOKENS)
        request = Request(lane, list(self._tokens), _MOST_ARGUMENT_TOKENS, until=("\n",), likely=tuple(self._said))
        generation = self._model.generate(request, stop=self._stop)
        if generation.finish == "stopped":
            raise StoppedError("Stopped before the reply began. Your message is saved.")
        self.add(line := generation.text.partition("\n")[0])
        return line.strip()


def call_tools(model: ChatModel, toolbox: Toolbox, text: str, stop: threading.Event) -> list[Result]:
    if not (said := mask(" ".join(typed_sentences(text)))):
        return []
    dialogue = _Dialogue(model, said, stop)
    results: dict[tuple[str, ...], Result] = {}
    for _ in range(MOST_ROUNDS):
        if (name := dialogue.choose("Tool", [_NONE, *TOOLS])) == _NONE:
            break
        tool = TOOLS[name]
        arguments = [dialogue.choose(one, KINDS) if one == "kind" else dialogue.write(one) for one in tool.parameters]
        if (name, *arguments) in results or not all(arguments):
            break
        results[name, *arguments] = result = toolbox.call(tool, *arguments)
        dialogue.add(f"\nFound: {len(result.hits or (result.action.memories if result.action else ()))}")
    return list(results.values())
