"""Bring a full export in, all or nothing. What is here stays as it is, unless a memory has a longer history there."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial

from desktop_agent.language.titles import UNTITLED
from desktop_agent.records import ImportReport
from desktop_agent.store.tables.agenda import AGENDA_TABLES
from desktop_agent.store.transfer import import_changes
from desktop_agent.store.transfer.export_rows import Dumps, Row
from desktop_agent.store.transfer.export_tables import TABLES
from desktop_agent.store.transfer.identities import Identities
from desktop_agent.transfer.full_export import SOURCE, reading
from desktop_agent.transfer.full_export.plan import ITEMS, MergePlan
from desktop_agent.transfer.import_run import Run
from desktop_agent.transfer.parsed import Cause, Skipped
from desktop_agent.transfer.sources import SourceFile

_WITHHELD = Cause(
    "item that was forgotten or removed here, or that repeats something that was.",
    "items that were forgotten or removed here, or that repeat something that was.",
)


def merge(run: Run, source: SourceFile) -> ImportReport:
    run.source = SOURCE
    if run.trial:
        return _report(run, MergePlan(run.store, source, run.watch))
    with Dumps(run.store.db).loading():
        plan = MergePlan(run.store, source, run.watch)
        _Merge(run, plan).take(source)
    return _report(run, plan)


def _report(run: Run, plan: MergePlan) -> ImportReport:
    only_here = not plan.new["spaces"] and list(plan.here["spaces"].values()) == [run.space_id]
    skipped = Skipped()
    skipped.count(_WITHHELD, len(plan.withheld - plan.passages))
    return ImportReport(
        *(len(plan.new["conversations"]), len(plan.new["messages"]), skipped.reasons()),
        memories=len(plan.new["memories"] - plan.passages),
        changed=len(plan.advanced),
        documents=len(plan.new["documents"]),
        known=sum(len(plan.here[table]) for table in ("messages", "reminders", "list_items"))
        + len(plan.here["memories"].keys() - plan.passages),
        source=SOURCE,
        spaces=() if only_here else tuple(plan.space_names),
        id=run.id,
        reminders=len(plan.new["reminders"]),
        list_items=len(plan.new["list_items"]),
    )


class _Merge:
    def __init__(self, run: Run, plan: MergePlan) -> None:
        self._run, self._plan, self._store = run, plan, run.store
        self._dumps, self._identities = Dumps(run.store.db), Identities(run.store.db)
        self._ids = defaultdict(dict, {table: dict(ids) for table, ids in plan.here.items()})
        """For each table, the id here of each id in the file."""
        self._spaces: dict[int, int] = {}
        self._steps: Counter[int] = Counter()
        # Ids keep their order, which is the order of messages. They keep their values too if those are free.
        self._old = sorted(item for table in ITEMS for item in plan.new[table])
        self._base = self._dumps.last_id()
        self._renumbered = bool(self._old) and self._old[0] <= self._base
        for table in ITEMS:
            self._ids[table] |= {item: self._number(item) for item in plan.new[table]}
        self._dumps.reserve_ids(self._number(self._old[-1]) if self._old else 0)

    def _number(self, item: int) -> int:
        return self._base + bisect_right(self._old, item) if self._renumbered else item

    def take(self, source: SourceFile) -> None:
        takers: dict[str, Callable[[Row, Row], object]] = {
            "spaces": self._space,
            "imports": self._import,
            "documents": self._document,
            "conversations": self._conversation,
            "messages": self._message,
            "memories": self._memory,
            "history": self._step,
            "drafts": self._draft,
            **{table: partial(self._item, table) for table in AGENDA_TABLES},
        }
        for table, row in reading.rows(source, "Adding", self._run.watch):
            if (local := self._translated(table, row)) is None:
                continue
            if table in takers:
                takers[table](row, local)
            elif any(
                row[name] in self._plan.new[TABLES[table].columns[name].refers_to] for name in TABLES[table].owners
            ):
                self._detail(table, row, local)
            elif not TABLES[table].owners:
                self._marker(table, row, local)
        for memory in self._plan.advanced:
            import_changes.note_after(self._store, self._run.record(), self._ids["memories"][memory])

    def _translated(self, table: str, row: Row) -> Row | None:
        """With the ids that things have here. None if it needs something that is not brought in."""
        local = {name: value for name, value in row.items() if name != "uid"}
        for name, column in TABLES[table].columns.items():
            if column.refers_to and row[name] is not None:
                local[name] = self._ids[column.refers_to].get(row[name])
                if local[name] is None and not column.loose:
                    return None
        return local

    def _space(self, row: Row, local: Row) -> None:
        if row["id"] in self._plan.new["spaces"]:
            spaces, name = self._store.spaces, " ".join(row["name"].split())
            self._ids["spaces"][row["id"]] = spaces.named(name) or spaces.create(name)

    def _import(self, row: Row, local: Row) -> None:
        same = self._dumps.find("imports", **{name: value for name, value in local.items() if name != "id"})
        self._ids["imports"][row["id"]] = same or self._dumps.insert_numbered("imports", local)

    def _document(self, row: Row, local: Row) -> None:
        if row["id"] in self._plan.new["documents"]:
            self._ids["documents"][row["id"]] = document = self._store.db.next_id()
            self._dumps.insert("documents", local | {"id": document})

    def _item(self, table: str, row: Row, local: Row) -> int | None:
        """Its id, if it is new."""
        item = self._ids[table].get(row["id"])
        if item and row["id"] in self._plan.new[table]:
            self._dumps.insert(table, local | {"id": item})
            self._identities.adopt(item, row["uid"], self._run.record())
            return item
        if item:
            self._identities.alias(item, row["uid"])
        return None

    def _conversation(self, row: Row, local: Row) -> None:
        if row["id"] in self._plan.touched:
            local |= {"title": UNTITLED, "title_by_user": 0}
        self._item("conversations", row, local)
        stored = self._store.conversations.get(self._ids["conversations"].get(row["id"], 0))
        self._spaces[row["id"]] = stored.space_id if stored else 0

    def _message(self, row: Row, local: Row) -> None:
        if row["status"] == "writing":
            local["status"] = "interrupted"
        if message := self._item("messages", row, local):
            self._store.index.put_message(message, self._spaces[row["conversation_id"]], row["text"], row["name"])
            if row["conversation_id"] in self._plan.here["conversations"]:
                self._dumps.touch_conversation(local["conversation_id"], row["said_at"])

    def _memory(self, row: Row, local: Row) -> None:
        local["settled"] = row["settled"] and self._number(row["settled"])
        if memory := self._item("memories", row, local):
            self._dumps.reserve_ids(local["settled"])
            self._store.index.put_memory(memory, local["space_id"], row["text"], row["cue"])
        elif row["id"] in self._plan.advanced:
            memory = self._ids["memories"][row["id"]]
            import_changes.note_before(self._store, self._run.record(), memory)
            space_id = self._dumps.update_memory(
                memory, {name: local[name] for name in ("text", "filing", *import_changes.STATE)}
            )
            self._store.index.put_memory(memory, space_id, row["text"], row["cue"])

    def _step(self, row: Row, local: Row) -> None:
        memory = row["memory_id"]
        if memory in self._plan.advanced:
            self._steps[memory] += 1
        if memory in self._plan.new["memories"] or self._steps[memory] > self._plan.advanced.get(memory, 0):
            self._dumps.insert("history", local)

    def _draft(self, row: Row, local: Row) -> None:
        """One that belongs to no new conversation may long since have been sent, or had words forgotten."""
        plan = self._plan
        unseen = not any(plan.here[table] for table in ITEMS)
        if not plan.withheld and (unseen or row["conversation_id"] in plan.new["conversations"]):
            self._dumps.insert("drafts", local)

    def _detail(self, table: str, row: Row, local: Row) -> None:
        """A row that belongs to something new."""
        if table == "actions":
            self._ids[table][row["id"]] = self._dumps.insert_numbered(table, local)
            self._plan.new[table].add(row["id"])
            return
        if table == "sources" and row["memory_id"] not in self._plan.new["memories"]:
            self._dumps.drop_orphaned_source(local["memory_id"], row["quote"])
        if table == "given" and local["message_id"]:
            if not (row["excerpt"] and self._plan.still_says(local["message_id"], row["excerpt"])):
                return
        elif table == "summaries":
            if row["conversation_id"] in self._plan.touched:
                return
            local["through"] = local["through"] or 0
        self._dumps.insert(table, local)

    def _marker(self, table: str, row: Row, local: Row) -> None:
        """What keeps things from being imported twice, or after they were forgotten. It holds no text."""
        if table == "identities":
            self._identities.note_gone(row["uid"], local["space_id"], row["redacted"])
        elif table == "import_marks":
            self._dumps.insert(table, local | {"conversation_id": local["conversation_id"] or -1})
        elif table == "kept_out":
            self._dumps.insert(table, local)
        else:
            self._dumps.insert(
                table, local | {"added": row["added"] and row["memory_id"] not in self._plan.here["memories"]}
            )
