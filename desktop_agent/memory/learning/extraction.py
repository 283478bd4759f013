"""Ask the model what one sentence says that will last. The prompt sits here beside its parser.

A small model follows examples far better than rules. They are the same on every call, so they are read once.
"""

import re
import threading

from desktop_agent.errors import StoppedError, UnreadableOutputError
from desktop_agent.inference.chat.generation import Lane, Request
from desktop_agent.inference.chat.model import ChatModel

NOTHING = "nothing"
_LANE = Lane("learning", 768)
_MOST_SENTENCE_TOKENS = 256
_MOST_CONTEXT = 160

_TASK = (
    "For each thing I said, note the lasting fact about me or my life as a full sentence, in my own words."
    " Requests, chit-chat, passing moods and general remarks are nothing."
)
_EXAMPLES = """\
Said: left-handed here
Noted: I'm left-handed.
Said: Give me five names for my bakery.
Noted: nothing
Said: The attic key is behind the clock.
Noted: The attic key is behind the clock.
Said: I hadn't thought of that.
Noted: nothing
Said: got my licence back in May
Noted: I got my licence back in May.
Said: The Danube flows through ten countries.
Noted: nothing
Said: J'habite à Nantes depuis 2019.
Noted: J'habite à Nantes depuis 2019.
Said: I want you to sort this list.
Noted: nothing
Before: I have a parrot called Kiwi.
Said: She hates the hoover.
Noted: My parrot Kiwi hates the hoover.
Said: I'm just making some toast.
Noted: nothing
Said: From now on keep your answers short.
Noted: From now on keep your answers short.
Said: present ideas for my uncle
Noted: nothing
Said: been playing bass since school haha
Noted: I've been playing bass since school.
Said: Escribe un cuento sobre un gato.
Noted: nothing
"""


def parse(output: str) -> str | None:
    """The model's note, not trusted yet; None if it found nothing to note."""
    line = output.strip().partition("\n")[0].strip()
    if not re.search(r"\w", line):
        raise UnreadableOutputError("The model's notes on it could not be read.")
    return None if re.fullmatch(rf"(?:{NOTHING}|none)\W*", line, re.IGNORECASE) else line


def propose(model: ChatModel, sentence: str, before: str, stop: threading.Event | None) -> str | None:
    """`before` is the sentence that this one leans on, if any."""
    loaded = model.load()
    said = model.tokenize(f" {sentence}")[:_MOST_SENTENCE_TOKENS]
    prompt = [
        *loaded.task(model.tokenize("You take careful notes."), model.tokenize(_TASK)),
        *model.tokenize(_EXAMPLES),
        *model.tokenize(f"Before: {before[-_MOST_CONTEXT:]}\nSaid:" if before else "Said:"),
        *said,
        *model.tokenize("\nNoted:"),
    ]
    most = len(said) + 24
    lane = _LANE.holding(len(prompt) + most)
    likely = (*said, *model.tokenize("\n"))
    generation = model.generate(Request(lane, prompt, most, until=("\n",), likely=likely), stop=stop)
    if generation.finish == "stopped":
        raise StoppedError("Stopped.")
    # A note that runs on is no longer a rewording, though the model did find something to note.
    return sentence if generation.finish == "length" and generation.text.strip() else parse(generation.text)
