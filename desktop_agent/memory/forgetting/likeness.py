"""Three tests of whether a text repeats a memory, from the loosest to the strictest: hint, echo and restatement."""

import re

from desktop_agent.language.words import content_words, fold, stem, stems
from desktop_agent.memory.learning.grounding import subject_of
from desktop_agent.memory.profile import Essential, essential

_EVERYDAY = stems(
    "work home time day week month year morning evening night weekend people thing life way school office house job"
    " family friend food water car place good bad best well lot long short old new small big first last every often"
    " sometimes always never use make go like love need want help know think answer question code list problem fix"
    " fixed try start stop run read write play back right left away together alone please anymore"
)
"""Words that turn up anywhere, and so give nothing away by themselves."""
_ALLERGY = stem("allergy")


class Wording:
    """One way in which a memory was put."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._folded = fold(text).strip(" .!")
        self._stems = stems(text)
        self._subject = subject_of(text)
        self._rank = essential(text)
        self._names = set(re.findall(r"(?<=\s)[A-ZÀ-Þ]\w+", text)) | {
            w for w in re.findall(r"\w{3,}", text) if re.search(r"\d", w)
        }
        # The last word is usually the point: "I breed quetzals".
        self._last = {stem(word) for word in content_words(text)[-1:]} - _EVERYDAY
        conditions = {stem(word) for word in content_words(text) if essential(word) == Essential.SAFETY}
        # Of an allergy, it is the allergen that gives it away.
        self._conditions = (conditions - {_ALLERGY}) | (self._last if _ALLERGY in self._stems else set())
        self.runs = set(re.findall(r"(?=([\u3040-\u9fff]{3}))", text))

    def _named_in(self, text: str) -> bool:
        return bool(self._names & set(re.findall(r"\w+", text)))

    def is_echoed_by(self, text: str) -> bool:
        """For a reply that only had it in the profile, as every reply does."""
        shared = self._stems & stems(text)
        if self._rank == Essential.NAME and self._named_in(text):
            return True
        if shared & self._conditions:
            return True
        # Chinese and Japanese have no words to compare, so any three characters in a row count.
        return (len(shared) > 1 and 2 * len(shared) > len(self._stems)) or any(run in text for run in self.runs)

    def is_hinted_by(self, text: str) -> bool:
        """For text that was written with it in mind."""
        return self._named_in(text) or bool(self._last & stems(text)) or self.is_echoed_by(text)

    def is_restated_by(self, statement: str) -> bool:
        """For text from anywhere."""
        said = stems(statement)
        if fold(statement).strip(" .!") == self._folded:
            return bool(self._stems)
        alike = bool(self._stems) and self._stems <= said and len(said - self._stems) <= len(self._stems) // 2
        as_told = re.sub(r"(?i)\byour\b", "my", re.sub(r"(?i)\byou\b", "I", statement))
        return alike and subject_of(as_told) == self._subject
