"""The preview of an erasure in a terminal, where its candidates are ticked by number or by key."""

import sys
from collections.abc import Sequence

import typer

from desktop_agent.assistant import Assistant
from desktop_agent.cli.options import counted, one_line, print_json, say
from desktop_agent.errors import InvalidInputError
from desktop_agent.memory.forgetting.candidates import Candidate
from desktop_agent.memory.forgetting.preview import Preview, place
from desktop_agent.records import Reply

_QUESTION = "Type numbers to tick or untick them, y to forget it for good, or n to keep it"


def look(assistant: Assistant, memory_id: int) -> Preview:
    if sys.stderr.isatty():
        say("Looking for the words that give it away…", aside=True)
    return assistant.forget_preview(memory_id)


def offer_to_forget(assistant: Assistant, reply: Reply) -> None:
    """Ask about each memory that a message wanted forgotten. With nobody at the keyboard, nothing is erased."""
    for memory in (memory for action in reply.actions if action.tool == "forget" for memory in action.memories):
        if not sys.stdin.isatty():
            say(f"To erase “{one_line(memory.text)}”, run `desktop-agent memory forget {memory.id}`.", aside=True)
        elif memory.id in {one.id for one in assistant.memories(past=True)}:
            choice = Choice(look(assistant, memory.id))
            if choice.confirmed():
                assistant.forget_ticked(choice.preview, choice.ticked)
                say("Forgotten.", aside=True)


def _key(candidate: Candidate) -> str:
    """Unlike its number, this names the same words in the next run."""
    return f"{candidate.where.split()[-1]}:{candidate.id}:{candidate.start}-{candidate.stop}"


class Choice:
    def __init__(self, preview: Preview, tick: Sequence[str] = (), untick: Sequence[str] = ()) -> None:
        self.preview = preview
        keys = set(map(_key, preview.candidates))
        if unknown := [key for key in (*tick, *untick) if key not in keys]:
            raise InvalidInputError(f"There is no candidate {unknown[0]}, so nothing was erased. --preview lists them.")
        self.ticked = {one for one in preview.candidates if (one.sure or _key(one) in tick) and _key(one) not in untick}

    def print_with_keys(self, as_json: bool) -> None:
        if as_json:
            print_json(
                [
                    {"key": _key(one), "ticked": one in self.ticked, "where": one.where, "id": one.id}
                    | {"words": one.words, "sentence": one.sentence}
                    for one in self.preview.candidates
                ]
            )
        else:
            say("\n".join(self._lines(list(map(_key, self.preview.candidates)))))

    def confirmed(self) -> bool:
        numbered = {str(number): one for number, one in enumerate(self.preview.candidates, 1)}
        say("\n".join([*self._lines(list(numbered)), *self._out_of_reach()]), aside=True)
        while (answer := typer.prompt(_QUESTION, "n", err=True).strip().lower()) not in ("y", "yes", "n", "no"):
            numbers = answer.replace(",", " ").split()
            if unknown := [number for number in numbers if number not in numbered]:
                say(f"There is no number {unknown[0]} in the list.", aside=True)
            else:
                self.ticked ^= {numbered[number] for number in numbers}
                say("\n".join(self._lines(list(numbered))), aside=True)
        return answer in ("y", "yes")

    def afterwards(self) -> list[str]:
        preview = self.preview
        lines = [f"The backup {name} could not be cleaned, so it was deleted." for name in preview.unreadable_backups]
        if left := len(preview.candidates) - len(self.ticked):
            lines.append(f"{counted(left, 'unticked candidate')} stayed.")
        return [*lines, *self._unjudged(), *self._out_of_reach()]

    def _lines(self, names: Sequence[str]) -> list[str]:
        preview, width = self.preview, max(map(len, names), default=0)
        lines = [f"This erases “{one_line(preview.memory.text)}”{', and whatever is ticked:' if names else '.'}"]
        for name, one in zip(names, preview.candidates, strict=True):
            context = f" in “{one_line(one.sentence)}”" if one.sentence not in one.words else ""
            tick = "x" if one in self.ticked else " "
            lines.append(f"  {name:>{width}} [{tick}] {place(one)}: “{one_line(one.words)}”{context}")
        if preview.backups:
            lines.append(f"The same goes from {counted(preview.backups, 'backup')}.")
        lines += [f"The whole backup {name} goes, since it cannot be cleaned." for name in preview.unreadable_backups]
        return lines + self._unjudged()

    def _unjudged(self) -> list[str]:
        return [f"Fewer candidates are ticked without the models. {self.preview.unjudged}"] * bool(
            self.preview.unjudged
        )

    def _out_of_reach(self) -> list[str]:
        preview = self.preview
        lines = [f"Your own file {name} is not changed, and may still hold it." for name in preview.documents]
        if preview.away:
            lines.append(f"The backups in {preview.away} cannot be reached now. They will be cleaned when they can.")
        return [*lines, "Exports and backup files saved elsewhere are not changed."]
