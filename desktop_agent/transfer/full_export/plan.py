"""Decide which of a full export's items are here already, which are new, and which must stay out. Nothing is written.

Items are matched by uid. Failing that, a message is matched by its import mark, and a memory by its exact wording.
Ids here are the file's, but for the values of `here`.
"""

from collections import defaultdict

from desktop_agent.store import Store
from desktop_agent.store.tables.agenda import AGENDA_TABLES
from desktop_agent.store.tables.watched import forgotten_path
from desktop_agent.store.transfer.export_rows import Dumps, Row, wording
from desktop_agent.store.transfer.identities import Identities
from desktop_agent.transfer.full_export import reading
from desktop_agent.transfer.progress import Watch
from desktop_agent.transfer.sources import SourceFile

ITEMS = ("conversations", "messages", "memories", *AGENDA_TABLES)


class MergePlan:
    def __init__(self, store: Store, source: SourceFile, watch: Watch) -> None:
        self._store, self._source = store, source
        self._dumps, self._identities = Dumps(store.db), Identities(store.db)
        self.here: defaultdict[str, dict[int, int]] = defaultdict(dict)
        self.new: defaultdict[str, set[int]] = defaultdict(set)
        self.space_names: list[str] = []
        self.withheld: set[int] = set()
        self.passages: set[int] = set()
        self.touched: set[int] = set()
        """Conversations with words that were forgotten here, which their titles and summaries may repeat."""
        self.advanced: dict[int, int] = {}
        """Memories whose history goes further in the file than here, and how many steps of it are here."""
        self.redacted = self._dumps.redacted_messages()
        self._wordings = self._dumps.memories_by_wording()
        self._uids: set[str] = set()
        self._conversation_of: dict[int, int] = {}
        self._replies: defaultdict[int | None, list[int]] = defaultdict(list)
        self._deleted: set[int] = set()
        self._forgotten: set[int] = set()
        self._quoted: list[tuple[int, int]] = []
        self._steps: defaultdict[int, list[int]] = defaultdict(list)
        deciders = {
            "spaces": self._space,
            "documents": self._document,
            "conversations": self._conversation,
            "messages": self._message,
            "import_marks": self._mark,
            "memories": self._memory,
            "sources": self._quote,
            "history": self._step,
            "given": self._given,
            "exposures": self._given,
            "reminders": self._reminder,
            "lists": self._list,
            "list_items": self._list_item,
        }
        for table, row in reading.rows(source, "Checking", watch):
            if table in deciders:
                self._check(table, row)
                deciders[table](row)
        self._conclude()

    def _check(self, table: str, row: Row) -> None:
        if "id" not in row:
            return
        if any(self._has(other, row["id"]) for other in (ITEMS if table in ITEMS else [table])):
            raise reading.damaged(self._source, f'the id {row["id"]} in "{table}" is used twice')
        if row.get("uid") in self._uids:
            raise reading.damaged(self._source, f'the uid {row["uid"]} in "{table}" is used twice')
        if table in ITEMS:
            self._uids.add(row["uid"])
        for parent in ("space", "conversation", "document", "list"):
            if (target := row.get(f"{parent}_id")) and not self._has(f"{parent}s", target):
                raise reading.damaged(self._source, f'id {row["id"]} in "{table}" is in a {parent} that is missing')

    def _has(self, table: str, item: int) -> bool:
        kept_out = table in ITEMS and table != "conversations" and item in self.withheld
        return kept_out or item in self.here[table] or item in self.new[table]

    def _place(self, table: str, item: int, local: int | None) -> None:
        if local:
            self.here[table][item] = local
            self.new[table].discard(item)
        else:
            self.new[table].add(item)

    def _withhold(self, table: str, item: int) -> None:
        self.new[table].discard(item)
        self.withheld.add(item)

    def _space(self, row: Row) -> None:
        self.space_names.append(row["name"])
        self._place("spaces", row["id"], self._store.spaces.named(" ".join(row["name"].split())))

    def _document(self, row: Row) -> None:
        """One that is here, even in another version, is left as it is."""
        space_id = self.here["spaces"].get(row["space_id"])
        local = self._dumps.find("documents", space_id=space_id, digest=row["digest"], writer=None)
        for path in (row["path"], forgotten_path(row["path"])):
            local = local or self._dumps.find("documents", space_id=space_id, path=path, writer=None)
        self._place("documents", row["id"], local)

    def _conversation(self, row: Row) -> None:
        known = self._identities.find("conversations", row["uid"])
        self._place("conversations", row["id"], known.item if known else None)
        if known and not known.item:
            self._deleted.add(row["id"])
        elif known and row["space_id"] in self.new["spaces"]:
            # The space has been renamed since.
            self._place("spaces", row["space_id"], known.space_id)

    def _message(self, row: Row) -> None:
        """A deleted conversation can come back. A message that was taken out of one that stayed does not."""
        self._conversation_of[row["id"]] = conversation = row["conversation_id"]
        self._replies[row["reply_to"]].append(row["id"])
        known = self._identities.find("messages", row["uid"])
        if known and not known.item and (known.redacted or conversation not in self._deleted):
            self._withhold("messages", row["id"])
            self.touched.add(conversation)
        else:
            self._place("messages", row["id"], known.item if known else None)

    def _mark(self, row: Row) -> None:
        message, space_id = row["message_id"], self.here["spaces"].get(row["space_id"])
        if (
            message in self.new["messages"]
            and space_id
            and (mark := self._dumps.marked_message(space_id, row["digest"]))
        ):
            conversation = self._conversation_of[message]
            if conversation in self.new["conversations"] and self._store.conversations.get(mark[1]):
                self._place("conversations", conversation, mark[1])
            if mark[0]:
                self._place("messages", message, mark[0])
            else:
                self._keep_out(message)

    def _keep_out(self, message: int) -> None:
        """With any new reply to it, which forgetting has not been through."""
        for one in (message, *self.new["messages"].intersection(self._replies[message])):
            self._withhold("messages", one)
        self.touched.add(self._conversation_of[message])

    def _memory(self, row: Row) -> None:
        memory, conversation, document = row["id"], row["conversation_id"], row["document_id"]
        known = self._identities.find("memories", row["uid"])
        if document:
            self.passages.add(memory)
        if conversation:
            self._conversation_of[memory] = conversation
        if known and known.item:
            self._place("memories", memory, known.item)
        elif document in self.new["documents"] or conversation in self._deleted:
            self._place("memories", memory, None)
        elif known or document:
            self._withhold("memories", memory)
            if not (conversation or document):
                self._forgotten.add(memory)
        elif conversation:
            local = self.here["conversations"].get(conversation)
            self._place("memories", memory, local and self._dumps.find("memories", conversation_id=local))
        else:
            said = wording(self.here["spaces"].get(row["space_id"]), row["kind"], row["status"], row["text"])
            self._place("memories", memory, self._wordings.pop(said, None))

    def _quote(self, row: Row) -> None:
        memory, message = row["memory_id"], row["message_id"]
        if memory in self._forgotten and message in self.new["messages"]:
            self._keep_out(message)
        elif memory in self.new["memories"] and message:
            self._quoted.append((memory, message))
            if not self.still_says(self.here["messages"].get(message), row["quote"]):
                self._withhold("memories", memory)

    def still_says(self, message: int | None, words: str) -> bool:
        """False if these words have been forgotten from a message that is here."""
        stored = self._store.messages.get(message) if message in self.redacted else None
        return not stored or words in stored.text

    def _step(self, row: Row) -> None:
        if row["memory_id"] in self.here["memories"]:
            self._steps[row["memory_id"]].append(wording(float(row["at"]), row["action"], row["text"]))

    def _given(self, row: Row) -> None:
        if row["memory_id"] not in self._forgotten:
            return
        if self._conversation_of.get(reply := row["reply_id"]) in self._deleted:
            self.touched.add(self._conversation_of[reply])
        elif reply in self.new["messages"] and not row.get("in_profile"):
            self._keep_out(reply)

    def _reminder(self, row: Row) -> None:
        same = {name: row[name] for name in ("text", "starts", "rule")}
        twin = self._dumps.find("reminders", space_id=self.here["spaces"].get(row["space_id"]), **same)
        self._on_agenda("reminders", row, twin)

    def _list(self, row: Row) -> None:
        lists = self._store.agenda.lists(self.here["spaces"].get(row["space_id"], 0))
        self._on_agenda(
            "lists", row, next((one.id for one in lists if one.name.casefold() == row["name"].casefold()), None)
        )

    def _list_item(self, row: Row) -> None:
        if row["list_id"] in self.withheld:
            self._withhold("list_items", row["id"])
        else:
            twin = self._dumps.find("list_items", list_id=self.here["lists"].get(row["list_id"]), text=row["text"])
            self._on_agenda("list_items", row, twin)

    def _on_agenda(self, table: str, row: Row, twin: int | None) -> None:
        """One that was done, cancelled or forgotten here stays out, as does one whose message does."""
        known, message = self._identities.find(table, row["uid"]), row.get("message_id")
        local = known.item if known and known.item else twin
        forgotten = message in self.withheld or not self.still_says(
            self.here["messages"].get(message or 0), row.get("text", "")
        )
        if not local and (known or forgotten):
            self._withhold(table, row["id"])
        else:
            self._place(table, row["id"], local)

    def _conclude(self) -> None:
        redacted = set(self.redacted.values())
        self.touched |= {one for one, local in self.here["conversations"].items() if local in redacted}
        barred = self.touched & self._deleted
        for message in [one for one in self.new["messages"] if self._conversation_of[one] in barred]:
            self._withhold("messages", message)
        peopled = {self._conversation_of[message] for message in self.new["messages"]}
        for conversation in (self.new["conversations"] & self.touched) - peopled:
            self._withhold("conversations", conversation)
        for memory in [one for one in self.new["memories"] if self._conversation_of.get(one) in self.touched]:
            self._withhold("memories", memory)
        for memory, message in self._quoted:
            if message in self.withheld:
                self._withhold("memories", memory)
        for memory, steps in self._steps.items():
            local = self._dumps.steps(self.here["memories"][memory])
            if 0 < len(local) < len(steps) and steps[: len(local)] == local:
                self.advanced[memory] = len(local)
