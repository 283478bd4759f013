"""What the last few exchanges tell about a question that may follow on from them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from desktop_agent.chat import citations
from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.inference.encoders.meaning import QUESTIONS, Cue, Meaning
from desktop_agent.language.words import stems, words
from desktop_agent.records import Hit, Message

LONGEST_QUESTION = 400
_LOOK_BACK = 6
_THIRD_PERSON = {"he", "hes", "he's", "him", "his", "she", "shes", "she's", "her"}


@dataclass(frozen=True)
class Thread:
    subject: str = ""
    """The question that this one would follow on from."""
    was_lookup: bool = False
    replies: Sequence[str] = ()
    """Those since then that came from the record."""

    def may_concern(self, question: str, note: str) -> bool:
        """After a question on the dog, "how old is she" is not answered by a note that names only somebody else."""
        if not self.subject or _THIRD_PERSON.isdisjoint(words(question)) or _THIRD_PERSON & set(words(note)):
            return True
        # The date in a source line is no part of the subject.
        return bool(stems(note) & stems(" ".join([self.subject, *map(citations.without_source, self.replies)])))

    def has_quoted(self, clause: Hit) -> bool:
        return any(" ".join(words(clause.text)) in " ".join(words(reply)) for reply in self.replies)

    def has_given(self, clause: Hit, answer: Sequence[str]) -> bool:
        """Whether those words of a clause have already been stressed as an answer."""
        given = (stems(one) for reply in self.replies for one in re.findall(r"\*\*(.+?)\*\*", reply))
        return self.has_quoted(clause) and any(set() < stems(" ".join(answer)) <= one for one in given)


def leans(meaning: Meaning, cues: frozenset[Cue]) -> bool:
    return meaning.kind == "followup" or "leans" in cues


def thread(encoders: Encoders, history: Sequence[Message], *, on_documents: bool) -> Thread:
    """It starts at the last question that stood by itself. One that a document did not answer was only an aside."""
    recent = history[-_LOOK_BACK:]
    sourced = {one.reply_to: one.text for one in recent if one.text != citations.without_source(one.text)}
    asked = [one for one in reversed(recent) if one.role == "user"]
    texts = [one.text[:LONGEST_QUESTION] for one in asked]
    judged = zip(asked, encoders.classify(texts), encoders.cues(texts), strict=True)
    standing = [(one, meaning) for one, meaning, cues in judged if not leans(meaning, cues)]
    if not standing:
        return Thread(replies=[text for to, text in sourced.items() if to])
    first, meaning = next((pair for pair in standing if on_documents and pair[0].id in sourced), standing[0])
    replies = [text for to, text in sourced.items() if to and to >= first.id]
    return Thread(first.text[:LONGEST_QUESTION], meaning.kind in QUESTIONS, replies)
