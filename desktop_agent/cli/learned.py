"""Tell of what the terminal's messages taught and changed, and let the user answer."""

from desktop_agent.assistant import Assistant
from desktop_agent.cli.options import say
from desktop_agent.errors import InvalidInputError, NotFoundError
from desktop_agent.store.history.learned import Learned


class LearningReport:
    def __init__(self, assistant: Assistant, how_to_answer: str) -> None:
        self._assistant = assistant
        self._how_to_answer = how_to_answer
        self._known: dict[int, set[int]] = {}
        """For each conversation that is followed, the memories that are no news."""
        self._told: list[int] = []

    def follow(self, conversation: int) -> None:
        """Call this before the message is answered."""
        if conversation not in self._known:
            self._known[conversation] = {one.memory for one in self._assistant.learned_by_message(conversation)}

    def tell(self) -> None:
        for conversation, known in self._known.items():
            for learned in self._taught_in(conversation):
                if learned.memory not in known:
                    known.add(learned.memory)
                    self._told.append(learned.memory)
                    say(self._lines(learned), aside=True)

    def undo(self) -> None:
        """Take back the last thing that was told."""
        if not (standing := self._standing()):
            raise NotFoundError("Nothing that was learned in this chat is left to undo.")
        self._assistant.undo_learning(standing[-1].memory)
        say(f"No longer remembered: {standing[-1].text}", aside=True)

    def keep(self, which: str) -> None:
        """Answer the last question that is still open."""
        if not (asked := [(one, doubt) for one in self._standing() for doubt in one.doubts]):
            raise NotFoundError("This chat has no question to answer.")
        learned, doubt = asked[-1]
        answers = {
            "new": (learned.memory, learned.text),
            "old": (doubt.memory, doubt.text),
            "both": (None, f"{doubt.text} {learned.text}"),
        }
        if which not in answers:
            raise InvalidInputError(self._how_to_answer)
        self._assistant.settle(doubt.question, answers[which][0])
        say(f"Kept: {answers[which][1]}", aside=True)

    def _standing(self) -> list[Learned]:
        current = {one.memory: one for conversation in self._known for one in self._taught_in(conversation)}
        return [current[memory] for memory in self._told if memory in current]

    def _taught_in(self, conversation: int) -> list[Learned]:
        try:
            return self._assistant.learned_by_message(conversation)
        except NotFoundError:
            return []

    def _lines(self, learned: Learned) -> str:
        lines = [f"Remembered: {learned.text}"]
        lines += [f"In place of: {learned.replaced}"] if learned.replaced else []
        lines += [f"I also have: {doubt.text} Which is true? {self._how_to_answer}" for doubt in learned.doubts]
        return "\n".join(lines)
