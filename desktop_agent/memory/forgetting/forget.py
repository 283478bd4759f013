"""Erase memories and their traces from one store, in one transaction.

The memory file goes first, and the same transaction enters the erasure in its ledger. Whatever happens next, that
entry is enough to repeat the erasure in each copy.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from desktop_agent.language.titles import title_from
from desktop_agent.language.words import sentences
from desktop_agent.memory import quotations
from desktop_agent.memory.forgetting import traces
from desktop_agent.memory.forgetting.targets import Target, targets
from desktop_agent.memory.forgetting.traces import Traces
from desktop_agent.records import BLANK
from desktop_agent.store import Store
from desktop_agent.store.bulk_deletion import deleting
from desktop_agent.store.history import erasing
from desktop_agent.store.history.erasure_ledger import Cut, ErasurePlan


def blank_out(text: str, spans: list[str]) -> str:
    for span in sorted(spans, key=len, reverse=True):
        # Whole words where it can be: "I'm 34" is not in "I'm 345 km away".
        whole, count = re.subn(rf"(?<![^\W_]){re.escape(span)}(?:(?<=\W)|(?![^\W_]))", BLANK, text)
        text = whole if count else text.replace(span, BLANK)
    return re.sub(rf"{re.escape(BLANK)}(?: *{re.escape(BLANK)})+", BLANK, text)


def in_instructions(instructions: str, wanted: Sequence[Target]) -> list[str]:
    """The sentences of the assistant's instructions that repeat any of these."""
    wordings = [wording for what in wanted if what.stated for wording in what.wordings]
    return [
        one for one in sentences(instructions) if any(w.is_echoed_by(one) or w.is_restated_by(one) for w in wordings)
    ]


def forget(store: Store, wanted: Sequence[Target], conversation: int | None = None) -> ErasurePlan:
    """Call inside a transaction. A conversation that is named is deleted as well."""
    found = traces.find(store, wanted)
    said = store.messages.in_conversation(conversation) if conversation else []
    for reply, spans in quotations.of(store, [message.id for message in said]).items():
        traces.note(found.passages, reply, spans)
    forgotten = sorted({what.memory for what in wanted})
    cuts = [_cut(message.id, message.text, spans, wanted) for message, spans in found.passages.items()]
    cuts += [_cut(passage.id, passage.text, spans, wanted) for passage, spans in found.documents.items() if spans]
    for what in wanted:
        cuts += [cut for cut, _ in erasing.former_sources(store, what.memory, what.quotes) if what.stated]
    _erase(store, wanted, found)
    if conversation:
        store.conversations.delete(conversation)
    return ErasurePlan(forgotten, list(found.derived), cuts, conversations=[conversation] if conversation else [])


def delete_conversation(store: Store, conversation: int) -> None:
    """And its words, where replies elsewhere quote them. What it taught stays."""
    with store.transaction():
        quotations.remove(store, [message.id for message in store.messages.in_conversation(conversation)])
        store.conversations.delete(conversation)


def forget_in_private(private: Store, wanted: Sequence[Target]) -> None:
    with private.transaction():
        _erase(private, wanted, traces.find(private, wanted, private=True))


def repeat(copy: Store, plan: ErasurePlan, known: Sequence[Target]) -> None:
    """Call inside a transaction, with the copy's own ids. Without `known`, the words are found in the copy itself."""
    wanted = [*targets(copy, copy.memories.several(plan.forgotten)), *known]
    cuts = _by_item(plan.cuts)
    messages = copy.messages.several(cuts)
    for message in [] if known else messages:
        if message.role == "user" and len(message.text) == (cut := cuts[message.id]).length and cut.stating:
            said = frozenset(message.text[start:stop] for start, stop in cut.stating)
            wanted.append(Target(0, message.space_id, said, said, True, frozenset([message.id])))
    found = traces.find(copy, wanted)
    for message in messages:
        traces.note(found.passages, message, _spans(cuts[message.id], message.text, guess=not known))
    for passage in erasing.passages(copy, cuts):
        traces.note(found.documents, passage, _spans(cuts[passage.id], passage.text, guess=not known))
    _erase(copy, wanted, found)
    _delete(copy, set(plan.deleted))


def _cut(item: int, text: str, spans: list[str], wanted: Sequence[Target]) -> Cut:
    places = {span: (start := text.index(span), start + len(span)) for span in spans}
    stating = [place for span, place in places.items() if any(_states(what, span) for what in wanted)]
    return Cut(item, len(text), list(places.values()), stating)


def _by_item(cuts: Iterable[Cut]) -> dict[int, Cut]:
    """A deleted message has a cut for each memory that quoted it."""
    joined: dict[int, Cut] = {}
    for cut in cuts:
        first = joined.get(cut.item)
        joined[cut.item] = (
            replace(cut, spans=first.spans + cut.spans, stating=first.stating + cut.stating) if first else cut
        )
    return joined


def _states(what: Target, span: str) -> bool:
    return span in what.quotes or any(wording.is_restated_by(span) for wording in what.wordings)


def _spans(cut: Cut, text: str, *, guess: bool) -> list[str]:
    """Offsets mean nothing in a text that has changed since. With no words to look for either, all of it must go."""
    if len(text) == cut.length:
        return [text[start:stop] for start, stop in cut.spans]
    return [text] if guess and text else []


def _delete(store: Store, items: set[int]) -> None:
    with deleting(store.db, len(items)):
        for memory in store.memories.several(items):
            store.memories.delete(memory.id)


def _erase(store: Store, wanted: Sequence[Target], found: Traces) -> None:
    store.actions.blank_queries(found.queried)
    for what in wanted:
        if what.stated:
            store.imports.keep_marks_of(what.memory)
    going = {*(what.memory for what in wanted), *found.derived}
    with deleting(store.db, len(going) + len(found.passages)):
        for memory in going:
            store.memories.delete(memory)
        _erase_from_messages(store, wanted, found)
    for passage, spans in found.documents.items():
        if spans:
            erasing.rewrite_passage(store, passage.id, blank_out(passage.text, spans))
    for draft, spans in found.drafts.items():
        erasing.rewrite_draft(store, draft, blank_out(draft.text, spans))
    for conversation, lines in found.summaries.items():
        # Any of the model's lines may paraphrase it.
        store.summaries.reduce_to_own(conversation, but=lines)
    for conversation in found.titled:
        messages = store.messages.in_conversation(conversation)
        title = title_from(messages[0].text.replace(BLANK, "") if messages else "")
        store.conversations.rename(conversation, title, by_user=False)


def _erase_from_messages(store: Store, wanted: Sequence[Target], found: Traces) -> None:
    for message, spans in found.passages.items():
        if not spans:
            continue
        text = blank_out(message.text, spans)
        store.messages.redact(message.id, text)
        for other, quote in store.memories.quotes_of([message.id], stated=False)[message.id]:
            if quote not in text:
                left = blank_out(quote, spans)
                erasing.requote(store, other, message.id, quote, left if left in text else BLANK)
    for what in wanted:
        for span in what.quotes if what.stated else ():
            for other, quote in erasing.orphaned_quotes_with(store, what.space_id, span):
                erasing.requote(store, other, None, quote, blank_out(quote, [span]))
