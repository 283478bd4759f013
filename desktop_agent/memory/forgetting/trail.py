"""Follow one memory through a space: to the texts that resemble it, and on to those that were written from them."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from desktop_agent.language.words import FIRST_PERSON, fold, is_question, stems
from desktop_agent.memory import quotations
from desktop_agent.memory.forgetting.haystack import Haystack
from desktop_agent.memory.forgetting.lead import Lead, leads_in
from desktop_agent.memory.forgetting.likeness import SECOND_PERSON, Sentence, Span, keywords
from desktop_agent.memory.forgetting.targets import Target, is_summary
from desktop_agent.records import Memory
from desktop_agent.store import Store
from desktop_agent.store.history import erasing
from desktop_agent.store.history.stored_texts import MESSAGES, StoredText

_NEAREST = 12
_OWNED = re.compile(r"\b(?:my|our|his|her|their) (\w+)", re.IGNORECASE)


class Trail:
    def __init__(
        self,
        store: Store,
        haystack: Haystack,
        what: Target,
        going: Collection[int],
        width: int,
        keeps_sense: Callable[[Lead], bool],
    ) -> None:
        """`going` is every memory that is being forgotten, and `width` the most texts to read for one word."""
        self._store = store
        self._haystack = haystack
        self.what = what
        self._going = going
        self._width = width
        self._keeps_sense = keeps_sense
        self._leads: dict[StoredText, list[Lead]] = {}
        self._memories: dict[int, Memory] = {}
        self._ordered = set(store.actions.messages_touching(what.memory))
        """The messages that asked for it to be remembered or forgotten."""
        self._recalled_in: set[int] = set()
        self._in_profile_of: set[int] = set()

    def leads(self) -> list[Lead]:
        return [lead for leads in self._leads.values() for lead in leads]

    def worth_listing(self) -> list[Lead]:
        """A faint lead is worth reading only if few are more alike."""
        listed = [lead for lead in self.leads() if lead.is_listed]
        by_meaning = sorted(
            (one for one in listed if not (one.sure or one.hints or one.nearby)), key=lambda one: -one.rank
        )
        return [one for one in listed if not one.is_faint] + [one for one in by_meaning[:_NEAREST] if one.is_faint]

    def search(self, nearest: Sequence[tuple[int, int, int]] | None) -> None:
        """`nearest` has the item, start and stop of the passages that are most like it in meaning.

        It is None when only the sure candidates are wanted, and most messages can then be passed over.
        """
        haystack, keys = self._haystack, set[int]()
        for wording in self.what.wordings:
            keys |= haystack.with_all(wording.keywords.values())
            for identifier in wording.identifiers:
                keys |= haystack.with_all(keywords(identifier)) | haystack.with_all(["".join(keywords(identifier))])
            for word in wording.telling.values():
                keys.update(haystack.postings(word).in_order[: self._width])
        if nearest is None:
            keys -= {one.item for one in haystack.texts(keys) if one.where in MESSAGES and not self._is_stated_in(one)}
        keys |= {*self._ordered, *(one.message for one in self.what.sources if one.message)}
        alike: dict[int, Span] = {}
        for item, start, stop in nearest or ():
            first, last = alike.get(item, (start, stop))
            alike[item] = min(first, start), max(last, stop)
        self._read(keys | alike.keys(), alike)
        self._tick_beside()

    def _is_stated_in(self, text: StoredText) -> bool:
        folded = fold(text.text)
        return any(
            wording.stated_in(sentence) or wording.identified_in(sentence)
            for wording in self.what.wordings
            if wording.identifiers or all(word in folded for word in wording.keywords.values())
            for _, sentence in self._haystack.sentences(text)
        )

    def follow(self) -> None:
        """Read the replies to the messages that state it, and the other texts of conversations that knew of it."""
        self._tick_beside()
        store, haystack, stating = self._store, self._haystack, self._stating()
        given, stated_in = [self.what.memory, *stating], set(stating.values())
        self._recalled_in = {
            *store.messages.conversations_given(given, profile=False),
            *erasing.conversations_exposed_to(store, self.what.memory),
        }
        if not store.db.path:
            # A private chat keeps no record of what its replies were given.
            self._recalled_in = {one.id for one in store.conversations.latest_first(self.what.space_id)}
        self._in_profile_of = set(store.messages.conversations_given(given, profile=True))
        after = (one.after for one in store.lookup.neighbours(stating).values() if one.after)
        nearby = {one.item for one in haystack.texts(set(after)) if one.where == "assistant"}
        for conversation in stated_in:
            nearby.update(haystack.unindexed_in.get(conversation, ()), haystack.accounts_of(conversation))
        self._read(nearby, {}, nearby=True)
        informed = stated_in | self._recalled_in | self._in_profile_of
        for word in {word for wording in self.what.wordings for word in wording.telling.values()}:
            holding = haystack.postings(word).by_conversation
            self._read({key for one in holding.keys() & informed for key in holding[one][: self._width]}, {})
        self._tick_echoes(stating)
        self._tick_titles()
        self._tick_parts()

    def _read(self, keys: Collection[int], alike: Mapping[int, Span], *, nearby: bool = False) -> None:
        texts = [
            one
            for one in self._haystack.texts(keys)
            if (nearby or one not in self._leads) and one.item not in self._going
        ]
        memories = (one.item for one in texts if one.where == "memory")
        self._memories |= {one.id: one for one in self._store.memories.several(memories)} if texts else {}
        for text in texts:
            span = (
                (0, len(text.text))
                if nearby
                else alike.get(text.item if text.where not in ("quote", "part") else 0, (0, 0))
            )
            self._leads[text] = leads = leads_in(text, self._haystack.sentences(text), self.what, span)
            for lead in leads:
                lead.nearby = nearby
                if self._is_users_own(lead):
                    lead.sure, lead.protected = False, True
                if lead.qualified and not self._keeps_sense(lead):
                    lead.sure, lead.mentions = False, True

    def _is_users_own(self, lead: Lead) -> bool:
        """A memory goes whole, so one in which the user has written more is theirs to tick."""
        memory = self._memories.get(lead.stored.item) if lead.stored.where == "memory" else None
        if not memory or _is_account(memory) or not (memory.by_user and memory.status == "current"):
            return False
        return not (lead.sure and stems(memory.text) <= stems(lead.wording.text))

    def _stating(self) -> dict[int, int]:
        """The user's messages that surely reveal it, with their conversations."""
        sure = (one.stored for one in self.leads() if one.sure and one.stored.where == "user")
        return {one.item: one.conversation or 0 for one in sure}

    def _tick_beside(self) -> None:
        """Tick a question about it in a message that states it, and the order to forget it."""
        messages = self._stating().keys() | self._ordered
        leads = [one for one in self.leads() if one.stored.item in messages]
        leads = [one for one in leads if not (one.sure or one.protected or one.mentions)]
        quotes = self._store.memories.quotes_of(one.stored.item for one in leads) if leads else {}
        for lead in leads:
            said, message = lead.said.text, lead.stored.item
            others = (quote for owner, quote in quotes.get(message, ()) if owner not in self._going)
            # "Does my brother have it?"
            elsewhere = stems(" ".join(_OWNED.findall(said))) - lead.wording.keywords.keys()
            anothers = elsewhere or any(quote in said or said in quote for quote in others)
            lead.sure = lead.hints and not anothers and (message in self._ordered or is_question(lead.context))

    def _tick_echoes(self, stating: Mapping[int, int]) -> None:
        """Tick what has a telling word of it, and can only have that word from the memory."""
        hinting = [one for one in self.leads() if not one.sure and one.hints]
        # What the user said of other things accounts for a word just as well, and so does another memory.
        talked_of = {one.stored.item: one.stored.conversation for one in hinting if one.stored.where == "user"}
        rivals = (self._memories[one.stored.item] for one in hinting if one.stored.where == "memory")
        given_to = self._recalled_in | self._in_profile_of if all(map(_is_account, rivals)) else set()
        given_to = given_to.difference(talked_of.values())
        knowing = set(stating.values()).difference(talked_of.values()) | (given_to & self._recalled_in)
        requests = self._requests(one.stored.item for one in hinting if one.stored.where == "assistant")
        for lead in hinting:
            request = requests.get(lead.stored.item)
            if lead.protected or lead.stored.where in ("user", "draft"):
                continue
            if request and request.item in stating:
                lead.sure = request.item not in talked_of
                continue
            about = self._conversations_of(lead)
            personal = not request or bool(FIRST_PERSON.search(request.text) or SECOND_PERSON.search(lead.said.text))
            lead.sure = (personal and not knowing.isdisjoint(about)) or (
                (personal or lead.wording.is_essential)
                and not given_to.isdisjoint(about)
                and lead.wording.is_echoed_by(lead.said)
            )

    def _requests(self, replies: Iterable[int]) -> dict[int, StoredText]:
        before = {reply: one.before for reply, one in self._store.lookup.neighbours(replies).items() if one.before}
        texts = {one.item: one for one in self._haystack.texts(set(before.values()))}
        return {reply: texts[request] for reply, request in before.items()}

    def _conversations_of(self, lead: Lead) -> set[int | None]:
        if lead.stored.where != "memory":
            return {lead.stored.conversation} - {None}
        memory = self._memories[lead.stored.item]
        return {source.conversation for source in memory.sources} if _is_account(memory) else set()

    def _tick_titles(self) -> None:
        """A title can be the first few words of a message, cut off anywhere."""
        titles = {text.item: text for text in self._leads if text.where == "title"}
        for lead in self.leads():
            title = titles.get(lead.stored.conversation or 0)
            if title and lead.sure and lead.stored.where == "user" and lead.start < len(title.text):
                opening = " ".join(lead.stored.text[: 2 * len(title.text)].split())
                copied = title.text.rstrip("…")
                if opening.startswith(copied) and keywords(copied[lead.start :]):
                    self._tick(title, 0, len(title.text), lead)

    def _tick_parts(self) -> None:
        """A document that states it may be named after it, and so may its sheets and chapters."""
        leads = self.leads()
        stating = {one.stored.within for one in leads if one.sure and one.stored.where == "document"}
        for lead in leads:
            lead.sure |= lead.stored.where in ("part", "file") and lead.hints and lead.stored.within in stating

    def list_citations(self) -> None:
        """A reply's source line has the name of the file, and so is as sure as that is."""
        for lead in [one for one in self.worth_listing() if one.stored.where == "file"]:
            name = lead.stored.text
            for reply in self._haystack.texts(self._haystack.with_all(keywords(name))):
                cited = reply.text.find("\n\nSource") if reply.where == "assistant" else -1
                for found in re.compile(re.escape(name)).finditer(reply.text, cited) if cited >= 0 else ():
                    citation = replace(lead, stored=reply, start=found.start(), stop=found.end(), context=name)
                    self._leads.setdefault(reply, []).append(replace(citation, states=False, nearby=True))

    def tick_answers(self) -> None:
        """An answer from the record says what its source does, though perhaps in other words."""
        for reply, leads in self._leads.items():
            sure = [lead for lead in leads if lead.sure and reply.where == "assistant"]
            quotes = [reply.text[lead.start : lead.stop] for lead in sure]
            for answer in quotations.answer_resting_on(reply.text, quotes) if sure else ():
                self._tick(reply, 0, len(answer), sure[0])

    def _tick(self, text: StoredText, start: int, stop: int, cause: Lead) -> None:
        words = text.text[start:stop]
        self._leads.setdefault(text, []).append(
            Lead(text, start, stop, Sentence(words), words, cause.wording, sure=True)
        )


def _is_account(memory: Memory) -> bool:
    """Whether the assistant wrote it, from a conversation."""
    return is_summary(memory) or bool(memory.cue)
