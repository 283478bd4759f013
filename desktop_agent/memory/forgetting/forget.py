"""Erase memories and the ticked candidates from one store, in one transaction.

The memory file goes first, and the same transaction enters the erasure in its ledger. Whatever happens next, that
entry is enough to repeat the erasure in each copy.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from desktop_agent.language.titles import UNTITLED, title_from
from desktop_agent.language.words import stems
from desktop_agent.memory import quotations
from desktop_agent.memory.forgetting import candidates, document_marks, relearning
from desktop_agent.memory.forgetting.candidates import Candidate
from desktop_agent.memory.forgetting.likeness import Span
from desktop_agent.memory.forgetting.targets import Target, targets
from desktop_agent.records import BLANK, Message, Summary
from desktop_agent.store import Store
from desktop_agent.store.bulk_deletion import deleting
from desktop_agent.store.history import erasing, stored_texts
from desktop_agent.store.history.erasure_ledger import Cut, ErasurePlan
from desktop_agent.store.history.stored_texts import AGENDA, IN_DOCUMENTS, MESSAGES, StoredText

_DELETED = ("memory", *AGENDA)
_CUT = (*MESSAGES, *IN_DOCUMENTS, "quote", "summary")
_BLANKS = re.compile(rf"{re.escape(BLANK)}(?: *{re.escape(BLANK)})*")


def forget(
    store: Store, wanted: Sequence[Target], taken: Sequence[Candidate], left: Sequence[Candidate]
) -> ErasurePlan:
    """Call inside a transaction. `left` is what the user did not tick. Candidates in another store are passed over."""
    taken, left = ([one for one in group if one.is_private == (not store.db.path)] for group in (taken, left))
    cuts = [
        Cut(text.item, len(text.text), _spans(group), _spans(one for one in group if one.states))
        for text, group in candidates.by_text(taken).items()
        if text.where in _CUT
    ]
    for what in wanted:
        stating = {len(text) for text in what.statements}
        for item, length, start, stop in erasing.former_sources(store, what.memory, what.sources):
            cuts.append(Cut(item, length, [(start, stop)], [(start, stop)] if stop - start in stating else []))
    plan = ErasurePlan(
        forgotten=sorted({what.memory for what in wanted}),
        deleted=_ids(one for one in taken if one.where in _DELETED),
        cuts=cuts,
        spared=_ids(left),
        retitled=_ids(one for one in taken if one.where == "title"),
        documents=[
            *store.documents.fingerprints(_files(taken), "name forgotten "),
            *store.documents.fingerprints(_files(left), "name spared "),
        ],
    )
    _erase(store, wanted, taken, plan, kept_lines=[one for one in left if one.where == "summary"])
    return plan


def repeat(copy: Store, plan: ErasurePlan, known: Sequence[Target]) -> None:
    """Call inside a transaction, with the copy's own ids. Without `known`, the words are found in the copy itself.

    What the preview listed is treated as it was in the memory file. A copy can hold more, such as a message that has
    since been reworded, and there the words that surely state a memory go too.
    """
    held = defaultdict(list)
    for text in stored_texts.every_text_of(copy, {cut.item for cut in plan.cuts}) if plan.cuts else ():
        if text.where in _CUT:
            held[text.item].append(text)
    taken = [one for cut in plan.cuts for text in held.get(cut.item, ()) for one in _cut_from(text, cut)]
    changed = held.keys() - {one.id for one in taken}
    wanted = [*targets(copy, copy.memories.several(plan.forgotten)), *(replace(one, sources=()) for one in known)]
    if not known:
        wanted += {Target(0, one.stored.space_id, (one.words,)) for one in taken if one.states}
        # Offsets mean nothing in a message that has changed. With no words to look for either, all of it must go.
        whole = (text for item in changed for text in held[item] if text.where in (*MESSAGES, "document"))
        taken += [Candidate(text, 0, len(text.text)) for text in whole if text.text]
    spared = {*plan.spared, *copy.documents.known_by(plan.documents, "name spared ")} - changed
    taken += [one for one in candidates.find(copy, wanted, indexed=False, doubted=spared) if one.id not in spared]
    taken += [Candidate(text, 0, 0) for item in changed for text in held[item] if text.where == "summary"]
    deleted = [*plan.deleted, *_ids(one for one in taken if one.where in _DELETED)]
    retitled = [*plan.retitled, *_ids(one for one in taken if one.where == "title")]
    _erase(copy, wanted, taken, replace(plan, deleted=deleted, retitled=retitled))
    for document in copy.documents.known_by(plan.documents, "name forgotten "):
        copy.documents.forget_name(document)


def _cut_from(text: StoredText, cut: Cut) -> list[Candidate]:
    stating = set(map(tuple, cut.stating))
    spans = cut.spans if len(text.text) == cut.length else []
    return [Candidate(text, start, stop, states=(start, stop) in stating) for start, stop in spans]


def delete_conversation(store: Store, conversation: int) -> list[Message]:
    """And its words, where replies elsewhere quote them. What it taught stays. Returns its messages."""
    with store.transaction():
        quotations.remove(store, said := store.messages.in_conversation(conversation))
        store.conversations.delete(conversation)
    return said


def instructions_without(instructions: str, taken: Iterable[Candidate]) -> str:
    for one in taken:
        if one.where == "instructions":
            instructions = instructions.replace(f"{one.words} ", "").replace(one.words, "").strip()
    return instructions


def _without(text: str, taken: Iterable[Candidate]) -> str:
    pieces, start = [], 0
    for first, last in sorted(_spans(taken)):
        pieces += [text[start:first], BLANK]
        start = max(start, last)
    return _BLANKS.sub(BLANK, "".join([*pieces, text[start:]]))


def _spans(group: Iterable[Candidate]) -> list[Span]:
    return [(one.start, one.stop) for one in group]


def _ids(group: Iterable[Candidate]) -> list[int]:
    return sorted({one.id for one in group if one.id})


def _files(group: Iterable[Candidate]) -> list[int]:
    return _ids(one for one in group if one.where == "file")


def _erase(
    store: Store,
    wanted: Sequence[Target],
    taken: Sequence[Candidate],
    plan: ErasurePlan,
    kept_lines: Sequence[Candidate] = (),
) -> None:
    groups = candidates.by_text(taken)
    _blank_queries(store, wanted)
    for what in wanted:
        if what.statements:
            store.imports.keep_marks_of(what.memory)
    going = {*(what.memory for what in wanted), *plan.deleted}
    for passage in store.memories.several(going):
        document_marks.note(store, passage.id, passage.text, "")
    for text, group in groups.items():
        if text.where in IN_DOCUMENTS:
            document_marks.note(store, text.item, text.text, _without(text.text, group))
        if text.where == "part":
            # The passage that it is known by may be about to go.
            stored_texts.rewrite(store, text, _without(text.text, group))
    with deleting(store.db, len(going) + len(groups)):
        for memory in going:
            store.memories.delete(memory)
        store.agenda.erase(plan.deleted)
        for text, group in groups.items():
            if text.where in MESSAGES:
                _redact(store, text, group)
            elif text.where in ("document", "draft", "quote") and text.item not in going - {0}:
                stored_texts.rewrite(store, text, _without(text.text, group))
    for document in _files(taken):
        store.documents.forget_name(document)
    relearning.prevent(store, wanted, plan.spared)
    _reduce_summaries(store, taken, kept_lines)
    spared = set(plan.spared)
    for conversation in plan.retitled:
        first = store.messages.first_in(conversation)
        # The words that the user left in the first message must not come back as its title.
        opening = _BLANKS.sub("…", first.text).lstrip("…,;.: ") if first and first.id not in spared else ""
        store.conversations.rename(conversation, title_from(opening) if opening else UNTITLED, by_user=False)


def _redact(store: Store, message: StoredText, taken: Sequence[Candidate]) -> None:
    store.messages.redact(message.item, _without(message.text, taken))
    for memory, quote in store.memories.quotes_of([message.item], stated=False)[message.item]:
        at = message.text.find(quote)
        inside = [
            replace(one, start=max(0, one.start - at), stop=one.stop - at)
            for one in taken
            if one.start < at + len(quote) and at < one.stop
        ]
        if inside:
            stored_texts.requote(store, memory, message.item, quote, _without(quote, inside))


def _reduce_summaries(store: Store, taken: Sequence[Candidate], kept_lines: Sequence[Candidate]) -> None:
    """Any of the model's lines may put the erased words another way, so they are written again from what is left."""
    gone: dict[int, set[str]] = defaultdict(set)
    kept: dict[int, set[str]] = defaultdict(set)
    for one in taken:
        if one.where in (*MESSAGES, "summary"):
            gone[one.stored.conversation or 0].update([one.words] if one.where == "summary" else [])
    for one in kept_lines:
        kept[one.id].update([one.words] if one.sure else [])
    for conversation, lines in gone.items():
        if summary := store.summaries.get(conversation):
            _reduce(store, summary, lines, kept[conversation])


def _reduce(store: Store, summary: Summary, gone: Collection[str], kept: Collection[str]) -> None:
    own = [line for line in summary.corrected.splitlines() if line not in gone]
    if lines := [*(line for line in summary.text.splitlines() if line in kept and line not in own), *own]:
        store.summaries.put(Summary(summary.conversation, 0, "\n".join(lines), "\n".join(own)))
    else:
        store.summaries.delete(summary.conversation)


def _blank_queries(store: Store, wanted: Sequence[Target]) -> None:
    """Earlier releases kept what the model had searched its memory for."""
    words = {one for what in wanted for wording in what.wordings for one in wording.telling}
    for space_id in {what.space_id for what in wanted}:
        store.actions.blank_queries(one for one, query in erasing.queries(store, space_id) if words & stems(query))
