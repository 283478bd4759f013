"""Ask the model what one sentence says that will last. The prompt sits here beside its parser.

A small model follows examples far better than rules. They are the same on every call, so they are read once.
"""

import re
import threading
from dataclasses import dataclass

from desktop_agent.errors import StoppedError, UnreadableOutputError
from desktop_agent.inference.chat_model import BACKGROUND_TOKENS, ChatModel
from desktop_agent.inference.generation import Lane, Request

NOTHING = "nothing"
_MOST_SENTENCE_TOKENS = 256
_MOST_CONTEXT = 160

_TASK = (
    "For each thing I said, note the lasting facts about me and my life, in my own words."
    " Requests, chit-chat, passing moods and general remarks are nothing."
)
_EXAMPLES = """\
Said: Hi, I'm Marek, I repair lifts.
Noted: name: My name is Marek. | job: I repair lifts.
Said: Give me five names for a bakery.
Noted: nothing
Said: Oh and I can't have gluten, just so you know.
Noted: diet: I can't have gluten.
Said: Great, I'll give that a go.
Noted: nothing
Said: We relocated to Tartu last spring.
Noted: home: We relocated to Tartu last spring.
Said: My aunt Zofia breeds goats but I'm scared of them.
Noted: family: My aunt Zofia breeds goats. | dislikes: I'm scared of goats.
Said: I want you to sort this list for me.
Noted: nothing
Said: From now on keep your answers short.
Noted: instruction: From now on keep your answers short.
Said: Ugh, I'm so tired today.
Noted: nothing
Said: left-handed here, been playing bass since school haha
Noted: about: I'm left-handed. | hobby: I've been playing bass since school.
Said: The Danube flows through ten countries.
Noted: nothing
Said: I'm 58 now and I no longer smoke.
Noted: age: I'm 58. | habit: I no longer smoke.
Said: Oops, I was thinking of the other one.
Noted: nothing
Before: Which car do you have?
Said: A Dacia Duster.
Noted: car: My car is a Dacia Duster.
Said: We went with Svelte for the shop site since it loads faster.
Noted: decision: We went with Svelte for the shop site since it loads faster.
Said: Back in a minute, someone's at the door.
Noted: nothing
Said: J'habite à Nantes depuis 2019.
Noted: home: J'habite à Nantes depuis 2019.
Before: I have a parrot called Kiwi.
Said: She hates the hoover.
Noted: pet: My parrot Kiwi hates the hoover.
Said: I'm looking for a good soup recipe.
Noted: nothing
Said: Honestly I love old westerns, and bee stings give me anaphylaxis.
Noted: likes: I love old westerns. | allergy: Bee stings give me anaphylaxis.
Said: That makes sense, I hadn't thought of it.
Noted: nothing
Said: The printer fault was a bad cable, swapping it solved it.
Noted: solution: The printer fault was a bad cable, swapping it solved it.
Said: Make it more formal and add a title.
Noted: nothing
Said: My driving test is on Thursday, wish me luck!
Noted: plan: My driving test is on Thursday.
"""


@dataclass(frozen=True)
class Proposal:
    """What the model made of a sentence. None of it is trusted yet."""

    topic: str
    text: str


def parse(output: str) -> list[Proposal]:
    line = output.strip().partition("\n")[0]
    if re.match(rf"(?:{NOTHING}|none)\b", line, re.IGNORECASE):
        return []
    proposals = []
    for part in filter(None, map(str.strip, line.split("|"))):
        if match := re.fullmatch(r"([^\W\d][\w' /-]{0,30}):\s+(\S.*)", part):
            proposals.append(Proposal(match[1].strip().lower(), match[2]))
        elif " " in part:
            proposals.append(Proposal("", part))
    if not proposals and not re.fullmatch(r"[\w ]+:?", line):
        raise UnreadableOutputError("The model's notes on it could not be read.")
    return [proposal for proposal in proposals if proposal.text.lower().strip(".") not in (NOTHING, "none")]


def propose(model: ChatModel, sentence: str, before: str, stop: threading.Event | None) -> list[Proposal]:
    """`before` is the sentence or question that this one leans on, if any."""
    loaded = model.load()
    said = model.tokenize(f" {sentence}")[:_MOST_SENTENCE_TOKENS]
    prompt = [
        *loaded.opening,
        *model.tokenize("You take careful notes."),
        *loaded.before_first,
        *model.tokenize(_TASK),
        *loaded.before_reply,
        *model.tokenize(_EXAMPLES),
        *model.tokenize(f"Before: {before[-_MOST_CONTEXT:]}\nSaid:" if before else "Said:"),
        *said,
        *model.tokenize("\nNoted:"),
    ]
    most = min(2 * len(said), len(said) + 40) + 16
    lane = Lane("learning", max(BACKGROUND_TOKENS, -(-(len(prompt) + most) // 256) * 256))
    likely = (*model.tokenize(":"), *said, *model.tokenize("\n"))
    generation = model.generate(Request(lane, prompt, most, until=("\n",), likely=likely), stop=stop)
    if generation.finish == "stopped":
        raise StoppedError("Stopped.")
    # A last note that ran into the limit is only half a note.
    return parse(generation.text.rpartition("|")[0] if generation.finish == "length" else generation.text)
