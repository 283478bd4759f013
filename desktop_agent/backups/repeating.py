"""Repeat an erasure in a copy of the memory that it was made in."""

from collections.abc import Sequence
from dataclasses import replace

from desktop_agent.language.titles import UNTITLED
from desktop_agent.local_time import local_now
from desktop_agent.memory.forgetting import forget
from desktop_agent.memory.forgetting.targets import Target
from desktop_agent.memory.learning import retraction
from desktop_agent.store import Store
from desktop_agent.store.history import erasing
from desktop_agent.store.history.erasure_ledger import Erasure, Ledger
from desktop_agent.store.transfer.identities import Identities
from desktop_agent.transfer import undo


def repeat(copy: Store, erasure: Erasure, known: Sequence[Target] = ()) -> None:
    """Call inside a transaction. Without `known`, the words are found in the copy itself."""
    ledger = Ledger(copy.db)
    if ledger.has(erasure):
        return
    items, spaces = ledger.locate(erasure)
    plan = erasure.plan.renumbered(items, spaces)
    known = [
        replace(what, memory=items.get(what.memory, 0), space_id=spaces[what.space_id])
        for what in known
        if what.space_id in spaces
    ]
    # Format 2 named a conversation by its first messages.
    named = {message.conversation for message in copy.messages.several(plan.deleted)}
    forget.repeat(copy, plan, known)
    for conversation in named.union(plan.conversations):
        forget.delete_conversation(copy, conversation)
    _discard(copy, set(plan.discarded))
    for import_id, identity in Identities(copy.db).imports().items():
        if identity == plan.undone_import:
            undo.undo(copy, copy.imports.space_of(import_id), import_id, local_now())
    copy.documents.erase_known_by(plan.documents)
    if plan.space_id:
        (erasing.empty_space if plan.space_stays else erasing.drop_space)(copy, plan.space_id)
    ledger.add(erasure)


def _discard(copy: Store, named: set[int]) -> None:
    """With any earlier replies to them. A later message that only the copy has was never shown, so it stays."""
    if not named or not (first := copy.messages.get(min(named))):
        return
    if first.reply_to:
        copy.messages.discard_accounts(copy.messages.several([first.reply_to])[0], first.id)
        copy.messages.delete(named)
        return
    later = copy.messages.several(copy.messages.ids_from(first))
    retraction.discard(copy, first, named | {one.id for one in later if one.reply_to in named}, local_now())
    if not (opening := copy.messages.first_in(first.conversation)):
        copy.conversations.suggest_title(first.conversation, UNTITLED)
    elif opening.id > first.id:
        retraction.retitle(copy, first.conversation)
