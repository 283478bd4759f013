"""Have the chat model put an answer into a sentence, which is shown only if it keeps to the notes.

A small model follows examples far better than rules. They are the same on every call, so they are read once.
"""

import re
import threading
from collections.abc import Sequence

from desktop_agent.chat.reply_check import support
from desktop_agent.inference.chat.generation import Lane
from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.inference.chat.tasks import WorkedExamples, line_after
from desktop_agent.language.words import sentences, series, stems, without_added_currency

_LANE = Lane("phrasing", 512)
_MOST_TOKENS = 28
_YES_OR_NO = re.compile(r"^(?:Yes|No), (\w)")
_TASK = "Reply to each question of mine in one short sentence. Use the key words, and add nothing to the note."
_EXAMPLES = """\
Note: done with that lot, moved my account to keel
Question: who do i bank with
Key words: keel
Reply: You bank with Keel.
Note: my boss Ines wants a rota | Ines is from Porto, how do i say thanks
Question: wheres my manager from
Key words: Porto
Reply: Your manager, Ines, is from Porto.
Note: gp put me up to 20, will i be drowsy
Question: chemist wants the dose of my sertraline
Key words: 20
Reply: Your sertraline dose is 20.
Note: how do i stop a scarf curling | finished the mittens!!
Question: what have i made
Key words: scarf and mittens
Reply: You have made a scarf and mittens.
Note: im with Northbank and their app is awful
Question: Who was my bank before this one?
Key words: Northbank
Reply: You were with Northbank before.
Note: my wife is a vegan, what do i cook
Question: is anyone at home off meat
Key words: my wife is a vegan
Reply: Your wife is a vegan.
Note:"""
PROMPT = WorkedExamples(_LANE, "You are exact.", _TASK, _EXAMPLES)


def sentence(
    model: ChatModel, notes: Sequence[str], question: str, answer: Sequence[str], stop: threading.Event
) -> str:
    """Empty if the model leaves out some of the `answer`, or adds a name, number, unit or day of its own."""
    record, key = " | ".join(notes), series(answer)
    case = model.tokenize(f" {record}\nQuestion: {' '.join(question.split())}\nKey words: {key}\nReply:")
    most = _MOST_TOKENS + len(model.tokenize(key))
    written = next(iter(sentences(line_after(model, _LANE, PROMPT.tokens(model) + case, most, stop, likely=case))), "")
    # Nothing checks that the notes settle a yes or a no, and the rest of the sentence says as much.
    written = _YES_OR_NO.sub(lambda opening: opening[1].upper(), written)
    written = without_added_currency(written, known := f"{record} {question}")
    # "Sorrento, Italy" may be so, but the user said only "Sorrento".
    while (invents := support.unsupported(written, known) | support.strange_units(written, known)) and ", " in written:
        written = f"{written.rpartition(', ')[0]}."
    keeps = all(3 * len(stems(one) & stems(written)) >= 2 * len(stems(one)) for one in answer)
    return written if keeps and not invents and support.numbers(key) <= support.numbers(written) else ""
