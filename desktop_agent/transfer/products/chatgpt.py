"""A chat of ChatGPT's: a tree of messages in `mapping`."""

import re
from collections.abc import Iterator

from desktop_agent.transfer.chats import memory_lists
from desktop_agent.transfer.parsed import ImportedChat, Line, Skipped, Suggestion
from desktop_agent.transfer.products import fields
from desktop_agent.transfer.products.artifacts import Artifacts, Moment
from desktop_agent.transfer.products.fields import Item, as_id, as_item, as_list, as_packed_item, as_text, as_time

NAME = "ChatGPT"

_CITATION = re.compile("( ?)\ue200([^\ue200\ue201]*)\ue201")
_ENTITY = re.compile('entity\ue202\\["[^"]*", ?"([^"]*)"')
_STRAY_MARKS = re.compile("[\ue200-\ue206]")
_WRITING = re.compile(r"^:::writing\b(?:\{(.*)\})?[ \t]*$\n?", re.MULTILINE)
_WRITING_END = re.compile(r"\n?^:::[ \t]*$", re.MULTILINE)
_SUBJECT = re.compile(r'\bsubject="([^"]+)"')
_CREATE, _UPDATE = "canmore.create_textdoc", "canmore.update_textdoc"
_FENCED = re.compile(r"```(.*?)```", re.DOTALL)
_ABOUT_THE_MEMORY = re.compile(r"\s*(?:forget|delete|remove)\b", re.IGNORECASE)


def read(item: Item, skipped: Skipped) -> Iterator[ImportedChat | Suggestion]:
    if not isinstance(mapping := item.get("mapping") or {}, dict):
        raise fields.BadChatError('its "mapping" is not a set of messages')
    nodes = {key: as_item(node) for key, node in mapping.items()}
    off_record = item.get("is_do_not_remember") is True
    lines, suggestions, canvases, canvas = list[Line](), list[Suggestion](), Artifacts(skipped), ""
    branch = fields.seen_branch(
        nodes, "parent", item.get("current_node"), lambda node: as_item(node.get("message")).get("create_time"), skipped
    )
    messages = [as_item(nodes[key].get("message")) for key in branch]
    for key, message, following in zip(branch, messages, [*messages[1:], {}], strict=False):
        if message.get("recipient") in (_CREATE, _UPDATE):
            # The tool's answer says which canvas it was. Failing that, an edit is to the last one used.
            named = as_id(as_item(as_item(following.get("metadata")).get("canvas")).get("textdoc_id"))
            canvas = named or (key if message["recipient"] == _CREATE else canvas)
            _use_canvas(canvases, canvas, message, Moment(len(lines), message.get("create_time"), key))
        elif offered := _memories(message):
            suggestions += (Suggestion(text, NAME, as_time(message.get("create_time"))) for text in offered)
        elif message and (line := _line(key, _report(message) or message, skipped)):
            lines.append(line)
    key = as_id(item.get("conversation_id")) or as_id(item.get("id")) or ""
    yield ImportedChat(
        key,
        canvases.among(lines),
        NAME,
        fields.as_title(item.get("title")),
        as_time(item.get("create_time")),
        off_record,
    )
    if not off_record:
        yield from suggestions


def _use_canvas(canvases: Artifacts, canvas: str, message: Item, moment: Moment) -> None:
    content = as_item(message.get("content"))
    call = as_packed_item(content.get("text") or _text(content))
    if message["recipient"] == _CREATE:
        canvases.write(canvas, moment, *(as_text(call.get(name)) for name in ("content", "name", "type")))
    for update in map(as_item, as_list(call.get("updates"))):
        pattern, new = as_text(update.get("pattern")), as_text(update.get("replacement"))
        canvases.substitute(canvas, moment, pattern, new, everywhere=update.get("multiple") is True)


def _report(message: Item) -> Item:
    """The Deep Research report that a tool's message holds, if it does, as a message."""
    state = as_packed_item(as_item(as_item(message.get("metadata")).get("chatgpt_sdk")).get("widget_state"))
    report = as_item(state.get("report_message"))
    return report and report | {
        "author": {"role": "assistant"},
        "create_time": report.get("create_time") or message.get("create_time"),
    }


def _line(key: str, message: Item, skipped: Skipped) -> Line | None:
    role, content = as_item(message.get("author")).get("role"), as_item(message.get("content"))
    metadata, text = as_item(message.get("metadata")), _text(content)
    if (
        role not in ("user", "assistant")
        or metadata.get("is_visually_hidden_from_conversation") is True
        or message.get("recipient") not in ("all", None)
        or content.get("content_type") not in ("text", "multimodal_text", None)
    ):
        # Every chat opens with a blank system message, which is not worth a mention.
        skipped.count(fields.WORKINGS, role != "system" or bool(text))
        return None
    media = sum(isinstance(part, dict) and not part.get("text") for part in as_list(content.get("parts")))
    skipped.count(fields.ATTACHED, max(media, len(as_list(metadata.get("attachments")))))
    shown = text
    if role == "assistant":
        shown = _unfenced(text := _STRAY_MARKS.sub("", _CITATION.sub(_named, text)))
    return fields.line(role, shown, message.get("create_time"), message.get("id") or key, skipped, known_as=text)


def _unfenced(text: str) -> str:
    """A letter or note is set between `:::writing{…}` and `:::`. Of what is in the braces, the user saw the subject."""
    kept, *blocks = _WRITING.split(text)
    for attributes, rest in zip(blocks[::2], blocks[1::2], strict=True):
        subject = _SUBJECT.search(attributes or "")
        kept += (f"Subject: {subject[1]}\n\n" if subject else "") + _WRITING_END.sub("", rest, count=1)
    return kept


def _named(citation: re.Match[str]) -> str:
    """The same marks also wrap the names of people and places, which are part of the sentence."""
    return citation[1] + entity[1] if (entity := _ENTITY.match(citation[2])) else ""


def _text(content: Item) -> str:
    parts = (as_text(part) or as_text(as_item(part).get("text")) for part in as_list(content.get("parts")))
    return "\n".join(filter(None, parts))


def _memories(message: Item) -> list[str]:
    """What a message wrote to ChatGPT's memory, or the custom instructions that it holds."""
    content = as_item(message.get("content"))
    if message.get("recipient") == "bio":
        text = _text(content) or as_text(content.get("text"))
        return [] if _ABOUT_THE_MEMORY.match(text) else memory_lists.points(text)
    if content.get("content_type") != "user_editable_context":
        return []
    own = as_item(as_item(message.get("metadata")).get("user_context_message_data"))
    texts = [as_text(own.get(key)) for key in ("about_user_message", "about_model_message")]
    if not any(texts):
        # Here the user's words are fenced, inside a preamble that is addressed to the model.
        wrapped = (as_text(content.get(key)) for key in ("user_profile", "user_instructions"))
        texts = ["\n".join(_FENCED.findall(text)) or text for text in wrapped]
    return [point for text in texts for point in memory_lists.points(text)]
