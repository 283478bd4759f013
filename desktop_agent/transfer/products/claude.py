"""A chat of Claude's, with its messages in `chat_messages`, and Claude's memories."""

from collections.abc import Iterator

from desktop_agent.records import Role
from desktop_agent.transfer.chats import memory_lists
from desktop_agent.transfer.parsed import ImportedChat, Line, Skipped, Suggestion
from desktop_agent.transfer.products import fields
from desktop_agent.transfer.products.fields import Item, as_id, as_item, as_list, as_text, as_time

NAME = "Claude"
MEMORY_KEYS = ("conversations_memory", "project_memories", "memory_files")

_PARENT = "parent_message_uuid"
_ROLES: dict[str, Role] = {"human": "user", "user": "user", "assistant": "assistant"}


def read(item: Item, skipped: Skipped) -> Iterator[ImportedChat]:
    if not isinstance(listed := item.get("chat_messages") or [], list):
        raise fields.BadChatError('its "chat_messages" is not a list')
    messages = [as_item(message) for message in listed]
    nodes = {as_id(message.get("uuid")) or f"#{place}": message for place, message in enumerate(messages)}
    if any(as_id(message.get(_PARENT)) in nodes for message in messages):
        leaf = item.get("current_leaf_message_uuid")
        branch = fields.seen_branch(nodes, _PARENT, leaf, lambda message: message.get("created_at"), skipped)
        messages = [nodes[key] for key in branch]
    else:
        messages = _in_order(messages)
    lines = [line for message in messages if (line := _line(message, skipped))]
    title, started = fields.as_title(item.get("name")), as_time(item.get("created_at"))
    yield ImportedChat(as_id(item.get("uuid")) or "", lines, NAME, title, started)


def _in_order(messages: list[Item]) -> list[Item]:
    """By time, with a question before the answer that shares its time. Lacking times, as they are listed."""
    times = [fields.seconds(message.get("created_at")) for message in messages]
    if not all(times):
        return messages
    timed = sorted(zip(times, messages, strict=True), key=lambda pair: (pair[0], pair[1].get("sender") == "assistant"))
    return [message for _, message in timed]


def _line(message: Item, skipped: Skipped) -> Line | None:
    if not (role := _ROLES.get(as_text(message.get("sender")))):
        skipped.count(fields.WORKINGS)
        return None
    blocks = [as_item(block) for block in as_list(message.get("content"))]
    texts = [as_text(block.get("text")) for block in blocks if block.get("type") == "text"]
    skipped.count(fields.WORKINGS, len(blocks) - len(texts))
    skipped.count(fields.ATTACHED, max(len(as_list(message.get(key))) for key in ("attachments", "files")))
    text = "\n\n".join(filter(None, texts)) if texts else as_text(message.get("text"))
    if role == "assistant":
        skipped.count(fields.WORKINGS, "</antThinking>" in text)
        text = fields.without_blocks(text, "antThinking")
    return fields.line(role, text, message.get("created_at"), message.get("uuid"), skipped)


def memories(item: Item) -> Iterator[Suggestion]:
    projects = item.get("project_memories")
    for entry in (
        item.get("conversations_memory"),
        *(projects.values() if isinstance(projects, dict) else as_list(projects) or [projects]),
        *as_list(item.get("memory_files")),
    ):
        prose = as_text(entry) or as_text(as_item(entry).get("content"))
        time = as_time(as_item(entry).get("updated_at"))
        yield from (Suggestion(point, NAME, time) for point in memory_lists.points(prose))
