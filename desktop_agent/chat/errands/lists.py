"""Add to, tick off, remove from and show named lists from the chat.

Each method returns the reply, or None if the words turn out not to be about a list.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from desktop_agent.agenda.lists import Lists
from desktop_agent.chat.citations import as_text
from desktop_agent.chat.errands import matching
from desktop_agent.chat.errands.replies import PRIVATE, bulleted, quoted
from desktop_agent.chat.errands.requests import Request
from desktop_agent.chat.errands.setting import Setting
from desktop_agent.inference.encoders.client import similarity
from desktop_agent.language import secrets
from desktop_agent.language.words import series, stem, words
from desktop_agent.records import ListItem, NamedList

ASKS_ITEMS = "What should go on it? Say the items, with commas between them."
ASKS_NAME = "What should the list be called? Say its name."
_FIRST_LIST = "to-do"
_MOST_SHOWN = 200
_ONLY_TICKED = ("Clear the ticked items from my {} list", "Remove the done, completed things from my {} list")
_ALL_OF_IT = ("Clear my {} list", "Clear all the items from my {} list", "Remove everything from my {} list")
"""A request to clear a list means whichever of these it is most like."""
_ALIKE = 0.6
"""For reading a list by another name, such as "groceries" for "shopping"."""


def _key(name: str) -> str:
    """The same for "to do", "To-Do" and "todos", and for "grocery" and "groceries"."""
    return stem("".join(words(re.sub(r"(?i)^(?:the|my|our|things(?= to)) ", "", name))).removesuffix("s"))


def _called(one: NamedList) -> str:
    return f"your {as_text(one.name)} list"


def _series(texts: Sequence[str]) -> str:
    return series(list(map(quoted, texts)))


@dataclass
class ListErrands:
    _in: Setting

    @property
    def _lists(self) -> Lists:
        return self._in.planner.lists

    @property
    def _all(self) -> list[NamedList]:
        return self._lists.all(self._in.space_id)

    def _named(self, request: Request, *, roughly: bool = True) -> NamedList | None:
        name, every = " ".join(request.errand.name), self._all
        found = next((one for one in every if _key(one.name) == _key(name)), None)
        if found or not (roughly and every):
            return found
        asked, *vectors = self._in.encoders.embed([name, *(one.name for one in every)])
        likeness, place = max((similarity(asked, vector), n) for n, vector in enumerate(vectors))
        return every[place] if likeness >= _ALIKE else None

    def _in_hand(self, replies: int = 1) -> NamedList | None:
        """The list that the latest replies were about."""
        every, said = self._all, [one.text.lower() for one in reversed(self._in.history) if one.role == "assistant"]
        return next((one for text in said[:replies] for one in every if _called(one).lower() in text), None)

    def _unnamed(self) -> NamedList | None:
        """What "the list" is: the one last spoken of, or else last added to."""
        latest = max(self._all, key=lambda one: max([one.id, *(item.id for item in one.items)]), default=None)
        return self._in_hand(len(self._in.history)) or latest

    def _missing(self, request: Request) -> str:
        if not (every := self._all):
            return "You have no lists yet. To start one, say “add milk to my shopping list”."
        names = _series([one.name for one in every])
        return f"You have no list called {quoted(' '.join(request.errand.name))}. You have {names}."

    def add(self, request: Request) -> str | None:
        scene, name = self._in, " ".join(request.errand.name)
        if not (request.names_a_list or self._in_hand() or (self._all and not scene.history)):
            return None
        if name and not (request.says_list or self._named(request, roughly=False)) and scene.is_news(request.sentence):
            return None
        if scene.private:
            return PRIVATE
        items = [secrets.mask(secrets.mask(one, scene.message.text)).strip(" .,!?") for one in request.errand.what]
        if not (name or (items := list(filter(None, items)))):
            return ASKS_NAME
        found = self._named(request, roughly=False) if name else self._unnamed()
        name = (
            found.name
            if found
            else _FIRST_LIST
            if _key(name) in ("", "todo")
            else re.sub(r"(?i)^(?:the|my) ", "", name)
        )
        added = self._lists.add(scene.space_id, name, filter(None, items), message=scene.message.id)
        new = {item.text.casefold() for item in added}
        there = [one for one in items if one.casefold() not in new]
        called = _called(self._lists.named(scene.space_id, name))
        if not items:
            return f"{'You already have' if found else 'I’ve started'} {called}. {ASKS_ITEMS}"
        opening = f"Added {_series([item.text for item in added])} to {called}{'' if found else ', which is new'}."
        already = f"{_series(there)} {'were' if there[1:] else 'was'} already on {'it' if added else called}."
        return " ".join([opening] * bool(added) + [already] * bool(there))

    def _items(self, request: Request, *, only_open: bool) -> tuple[list[tuple[NamedList, ListItem]], list[str]]:
        """The items that are meant, and a sentence for each that is not there or is in doubt."""
        named = self._named(request) if request.errand.name else None
        lists = [named] if named else [] if request.errand.name else self._all
        found, problems, in_hand = [], [], self._in_hand()
        owners = {item: one for one in lists for item in one.items if not (only_open and item.done)}
        for what in request.errand.what:
            fitting = matching.closest(what, matching.meant(self._in.encoders, what, list(owners)))
            fitting = [item for item in fitting if owners[item] == in_hand] or fitting
            if len(fitting) == 1:
                found.append((owners[fitting[0]], fitting[0]))
            elif fitting:
                options = " or ".join(f"{quoted(item.text)} on {_called(owners[item])}" for item in fitting[:4])
                problems.append(f"{quoted(what)} could be {options}, so I left it. Say which.")
            else:
                problems.append(f"{quoted(what)} isn't on {_called(named) if named else 'any of your lists'}.")
        if not request.errand.what:
            last = self._in.touched_by(self._in.said_before[:1])
            found = [(one, item) for item, one in owners.items() if item.id in last]
        return list(dict.fromkeys(found)), problems

    def has(self, request: Request) -> bool:
        """Whether any item might be meant."""
        items = [item for one in self._all for item in one.items]
        if not request.errand.what:
            return bool(self._in.touched_by(self._in.said_before[:1]) & {item.id for item in items})
        return any(matching.meant(self._in.encoders, what, items) for what in request.errand.what)

    def change(self, request: Request, *, ticking: bool) -> str:
        scene = self._in
        if scene.private:
            return PRIVATE
        if not self._all or (request.errand.name and not self._named(request)):
            return self._missing(request)
        found, problems = self._items(request, only_open=ticking)
        ids = [item.id for _, item in found]
        if ticking:
            self._lists.tick(scene.space_id, ids, message=scene.message.id)
        else:
            self._lists.remove(scene.space_id, ids, message=scene.message.id)
        done = []
        for one in self._all:
            if texts := [item.text for owner, item in found if owner.id == one.id]:
                left = f"{len(one.open)} left" if one.open else "nothing left"
                verb = f"Ticked {_series(texts)} off" if ticking else f"Removed {_series(texts)} from"
                done.append(f"{verb} {_called(one)}, which has {left}.")
        return " ".join(done + problems) or "Say which item, such as “take milk off my shopping list”."

    def clear(self, request: Request) -> str | None:
        if not (request.names_a_list or self._in_hand()):
            return None
        if self._in.private:
            return PRIVATE
        every = self._all
        only = every[0] if len(every) == 1 else None
        if not (found := self._named(request, roughly=False) if request.errand.name else self._in_hand() or only):
            names = _series([one.name for one in every])
            return self._missing(request) if request.errand.name or not every else f"Say which list. You have {names}."
        ticked = [item for item in found.items if item.done]
        if found.open and self._means_the_ticked(request):
            self._lists.remove(self._in.space_id, [item.id for item in ticked], message=self._in.message.id)
            return f"Nothing that is ticked is left on {_called(found)}, which still has {len(found.open)} to do."
        self._lists.delete(self._in.space_id, found.id, message=self._in.message.id)
        return f"Deleted {_called(found)}" + (f", with {_series(found.open[:_MOST_SHOWN])}." if found.open else ".")

    def _means_the_ticked(self, request: Request) -> bool:
        name = " ".join(request.errand.name)
        texts = [request.sentence, *(form.format(name) for form in (*_ONLY_TICKED, *_ALL_OF_IT))]
        asked, *forms = self._in.encoders.embed(texts)
        return max(range(len(forms)), key=lambda n: similarity(asked, forms[n])) < len(_ONLY_TICKED)

    def show(self, request: Request) -> str | None:
        if not request.names_a_list:
            return None
        found = self._named(request) if request.errand.name else None
        if not self._all or (request.errand.name and not found):
            return None if self._in.is_on_a_document else self._missing(request)
        in_hand = None if re.search(r"(?i)\blists\b", request.sentence) else self._in_hand()
        lists = [one] if (one := found or in_hand) else self._all
        items, verdicts = [item for one in lists for item in one.items if not item.done], []
        for what in request.errand.what:
            there = matching.meant(self._in.encoders, what, items)
            verdicts.append(
                f"Yes, {_series([item.text for item in there])} is there."
                if there
                else f"No, {quoted(what)} isn't there."
            )
        return "\n\n".join([*verdicts, *map(_shown, lists)])


def _shown(one: NamedList) -> str:
    if not one.open:
        return f"There is nothing left on {_called(one)}."
    return f"On {_called(one)}:\n\n{bulleted(list(map(as_text, one.open)), most=_MOST_SHOWN)}"
