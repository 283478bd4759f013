"""A chat of Open WebUI's: a tree of messages in `history`, which the flat list `messages` repeats."""

from collections.abc import Iterator

from desktop_agent.transfer.parsed import ImportedChat, Line, Skipped
from desktop_agent.transfer.products import fields
from desktop_agent.transfer.products.fields import Item, as_id, as_item, as_list, as_text, as_time

NAME = "Open WebUI"


def is_chat(item: Item) -> bool:
    chat = as_item(item.get("chat"))
    return "history" in chat or "messages" in chat or isinstance(item.get("history"), dict)


def read(item: Item, skipped: Skipped) -> Iterator[ImportedChat]:
    chat = as_item(item.get("chat")) or item
    history = as_item(chat.get("history"))
    if nodes := {key: as_item(node) for key, node in as_item(history.get("messages")).items()}:
        _adopt_orphans(nodes)
        branch = fields.seen_branch(nodes, "parentId", history.get("currentId"), lambda n: n.get("timestamp"), skipped)
        messages = [{"id": key} | nodes[key] for key in branch]
    else:
        messages = [as_item(message) for message in as_list(chat.get("messages") or history.get("messages"))]
    lines = [line for message in messages if (line := _line(message, skipped))]
    title = fields.as_title(item.get("title") or chat.get("title"))
    started = as_time(chat.get("timestamp") or item.get("created_at"))
    yield ImportedChat(as_id(item.get("id")) or "", lines, NAME, title, started)


def _adopt_orphans(nodes: dict[str, Item]) -> None:
    """A message may have lost its `parentId`, while its parent still names it as a child."""
    for key, node in nodes.items():
        for child in map(as_id, as_list(node.get("childrenIds"))):
            if child in nodes and child != key and as_id(nodes[child].get("parentId")) not in nodes:
                nodes[child]["parentId"] = key


def _text(content: object) -> str:
    parts = (as_text(as_item(part).get("text")) for part in as_list(content))
    return as_text(content) or "\n".join(filter(None, parts))


def _line(message: Item, skipped: Skipped) -> Line | None:
    if (role := message.get("role")) not in ("user", "assistant"):
        skipped.count(fields.WORKINGS)
        return None
    text, output = _text(message.get("content")), ""
    skipped.count(fields.ATTACHED, len(as_list(message.get("files"))))
    if role == "assistant":
        # From version 0.10 a reply is a list of steps, of which the user saw the messages.
        steps = [as_item(step) for step in as_list(message.get("output"))]
        shown = [_text(step.get("content")) for step in steps if step.get("type") == "message"]
        output = fields.without_blocks("\n\n".join(filter(None, shown)), "details")
        skipped.count(fields.WORKINGS, len(steps) - len(shown) or text.count("</details>"))
        text = fields.without_blocks(text, "details")
    return fields.line(role, output or text, message.get("timestamp"), message.get("id"), skipped, known_as=text)
