"""A chat of Claude's, with its messages in `chat_messages`, and Claude's memories."""

import re
from collections.abc import Iterator

from desktop_agent.records import Role
from desktop_agent.transfer.chats import memory_lists
from desktop_agent.transfer.parsed import ImportedChat, Line, Skipped, Suggestion
from desktop_agent.transfer.products import fields
from desktop_agent.transfer.products.artifacts import Artifacts, Moment, as_markdown
from desktop_agent.transfer.products.fields import Item, as_id, as_item, as_list, as_text, as_time

NAME = "Claude"
MEMORY_KEYS = ("conversations_memory", "project_memories", "memory_files")

_PARENT = "parent_message_uuid"
_WRITING_TOOLS = ("artifacts", "create_file", "str_replace")
_UNSEEN = ("thinking", "redacted_thinking", "tool_use", "tool_result")
_INLINE_ARTIFACT = re.compile(r"<antArtifact\b([^<>]*)>\n?")
_ATTRIBUTE = re.compile(r'\b(title|type|language)="([^"]*)"')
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
    lines, artifacts = list[Line](), Artifacts(skipped)
    for message in messages:
        lines += filter(None, [_line(message, skipped)])
        moment = Moment(len(lines), message.get("created_at"), message.get("uuid"))
        blocks = [as_item(block) for block in as_list(message.get("content"))]
        for block, result in zip(blocks, [*blocks[1:], {}], strict=False):
            if _writes(block) and result.get("is_error") is not True:
                _write(artifacts, as_item(block.get("input")), moment)
    title, started = fields.as_title(item.get("name")), as_time(item.get("created_at"))
    yield ImportedChat(as_id(item.get("uuid")) or "", artifacts.among(lines), NAME, title, started)


def _in_order(messages: list[Item]) -> list[Item]:
    """By time, with a question before the answer that shares its time. Lacking times, as they are listed."""
    times = [fields.seconds(message.get("created_at")) for message in messages]
    if not all(times):
        return messages
    timed = sorted(zip(times, messages, strict=True), key=lambda pair: (pair[0], pair[1].get("sender") == "assistant"))
    return [message for _, message in timed]


def _writes(block: Item) -> bool:
    return block.get("type") == "tool_use" and block.get("name") in _WRITING_TOOLS


def _write(artifacts: Artifacts, call: Item, moment: Moment) -> None:
    """Make, rewrite or edit an artifact, or a file."""

    def given(*names: str) -> str:
        return next((text for name in names if (text := as_text(call.get(name)))), "")

    key, file = given("id", "path"), given("path").rpartition("/")[2]
    if given("old_str"):
        artifacts.swap(key, moment, given("old_str"), given("new_str"))
    else:
        title, kind = given("title") or file, given("language", "type") or file
        artifacts.write(key, moment, given("content", "file_text"), title, kind)


def _untagged(text: str) -> str:
    """Older replies hold their artifacts, between tags."""
    kept, *blocks = _INLINE_ARTIFACT.split(text)
    for attributes, rest in zip(blocks[::2], blocks[1::2], strict=True):
        about, (inside, _, after) = dict(_ATTRIBUTE.findall(attributes)), rest.partition("</antArtifact>")
        kept += as_markdown(about.get("title", ""), about.get("language") or about.get("type", ""), inside) + after
    return kept


def _line(message: Item, skipped: Skipped) -> Line | None:
    if not (role := _ROLES.get(as_text(message.get("sender")))):
        skipped.count(fields.WORKINGS)
        return None
    blocks = [as_item(block) for block in as_list(message.get("content"))]
    texts = [as_text(block.get("text")) for block in blocks if block.get("type") == "text"]
    skipped.count(fields.WORKINGS, len(blocks) - len(texts) - sum(map(_writes, blocks)))
    skipped.count(fields.ATTACHED, max(len(as_list(message.get(key))) for key in ("attachments", "files")))
    if role == "assistant" and not texts and any(block.get("type") in _UNSEEN for block in blocks):
        # Its `text` would be those same workings.
        return None
    shown = text = "\n\n".join(filter(None, texts)) if texts else as_text(message.get("text"))
    if role == "assistant":
        skipped.count(fields.WORKINGS, "</antThinking>" in text)
        shown = _untagged(text := fields.without_blocks(text, "antThinking"))
    return fields.line(role, shown, message.get("created_at"), message.get("uuid"), skipped, known_as=text)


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
