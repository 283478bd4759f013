"""Fold a long conversation's older turns into its rolling summary, a few at a time, while nothing else is wanted."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace

from desktop_agent.chat import pastes
from desktop_agent.chat.exchanges import answered, joined
from desktop_agent.chat.summaries import summary_lines
from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.language import secrets
from desktop_agent.language.reading import read
from desktop_agent.language.words import stems
from desktop_agent.memory.learning.written_lines import complete_lines
from desktop_agent.memory.recall.excerpts import spoken_for
from desktop_agent.records import Change, Message, Summary
from desktop_agent.store import Store
from desktop_agent.store.tables.jobs import Job

SUMMARY_SHARE = 0.15
KEPT_SHARE = 0.2
"""Of the context. Whatever is kept has to be read again, so little is."""
_STEP = 1800
"""In characters of transcript."""
_SHOWN = {"user": 300, "assistant": 160}
_TASK = "Sum up this part of a chat in two short lines, using only its own words."
_BEGINNINGS = {"Topics": " We talked about", "Advice": " The assistant suggested"}


def _transcript(turns: Sequence[Sequence[Message]]) -> str:
    return "\n".join(
        f"{role.title()}: {' '.join(secrets.mask(joined(turn, role)[:2000]).split())[:most]}"
        for turn in turns
        for role, most in _SHOWN.items()
    )


class Compactor:
    def __init__(
        self,
        store: Store,
        model: ChatModel,
        encoders: Encoders,
        announce: Callable[[Change], None],
        on_done: Callable[[Message, threading.Event | None], None],
    ) -> None:
        """`on_done` is given a message of the conversation, once its summary has caught up."""
        self._store = store
        self._model = model
        self._encoders = encoders
        self._announce = announce
        self._on_done = on_done

    def compact(self, job: Job, stop: threading.Event | None) -> bool:
        """Do one step of a claimed job, which goes back in the queue if there are more. No memory changes."""
        store = self._store
        if not (last := store.messages.get(job.message)):
            return False
        before = store.summaries.get(last.conversation)
        summary = before or Summary(last.conversation, 0, "")
        old = self._to_fold(store.messages.in_conversation(last.conversation), summary.through)
        count = next((n for n in range(1, len(old)) if len(_transcript(old[: n + 1])) > _STEP), len(old))
        folded = self._folded(summary, old[:count], stop) if old else None
        with job.guard.transaction():
            if store.summaries.get(last.conversation) != before:
                store.jobs.put_back(job)
                return False
            if folded:
                store.summaries.put(folded)
            if count < len(old):
                store.jobs.put_back(job)
                return False
            store.jobs.finish(job)
        if folded:
            self._on_done(last, stop)
            self._announce(Change("messages", last.conversation))
        return False

    def _to_fold(self, messages: Sequence[Message], through: int) -> list[list[Message]]:
        """The turns that are neither in the summary nor among the latest. The last answered one always stays."""
        turns = [turn for turn in answered(messages) if turn[0].id > through]
        room, kept = int(self._model.load().context_tokens * KEPT_SHARE), 0
        for turn in reversed(turns):
            tokens = pastes.tokens_within(self._model, "\n".join(message.text for message in turn), room)
            if tokens is None:
                break
            room, kept = room - len(tokens) - 8, kept + 1
        return turns[: -max(kept, 1)]

    def _folded(self, summary: Summary, turns: Sequence[Sequence[Message]], stop: threading.Event | None) -> Summary:
        messages = [message for turn in turns for message in turn]
        written = complete_lines(self._model, _TASK, transcript := _transcript(turns), _BEGINNINGS, stop)
        sources = {"Topics": transcript, "Advice": joined(messages, "assistant")}
        told = [
            line.replace("The assistant", "I").rstrip(".") + "."
            for name, line in written.items()
            if summary_lines.is_sound(line, sources[name])
        ]
        readings = (read(self._encoders, one, messages[:n]) for n, one in enumerate(messages) if one.role == "user")
        lines = summary_lines.merged(
            self._encoders,
            standing_lines(self._store, summary),
            [*summary_lines.quotes(self._encoders, readings), *told],
            summary.corrected.splitlines(),
            int(self._model.load().context_tokens * SUMMARY_SHARE),
            lambda line: len(self._model.tokenize(line)),
        )
        through = max(message.id for message in messages if message.role == "user")
        return replace(summary, through=through, text="\n".join(lines))


def standing_lines(store: Store, summary: Summary) -> list[str]:
    """Without those that repeat words whose memory has since been edited, ended, undone or moved away."""
    said = {one.id: one for one in store.messages.in_conversation(summary.conversation) if one.role == "user"}
    gone = [quote for quotes in spoken_for(store, said).values() for quote in quotes]
    for memory in store.memories.learned_in(summary.conversation):
        unchanged = memory.status == "current" and len(store.memories.wordings(memory.id)) == 1
        if unchanged and all(memory.space_id == one.space_id for one in said.values()):
            gone = [quote for quote in gone if all(quote != source.quote for source in memory.sources)]
    own = summary.corrected.splitlines()
    return [
        line
        for line in summary.text.splitlines()
        if line in own or not any(stems(quote) and stems(quote) <= stems(line) for quote in gone)
    ]


def corrected(summary: Summary, text: str) -> Summary:
    """With the user's text. The lines that they added or changed are theirs from now on."""
    lines = [line for written in text.splitlines() if (line := " ".join(written.split()))]
    machine_made = set(summary.text.splitlines()) - set(summary.corrected.splitlines())
    own = [line for line in lines if line not in machine_made]
    return replace(summary, text="\n".join(lines), corrected="\n".join(own))
