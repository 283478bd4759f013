"""Read the exports of ChatGPT, Claude and Open WebUI. Each item is told by its keys, and a bad one fails alone."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from desktop_agent.errors import InvalidInputError
from desktop_agent.transfer.chats import memory_lists
from desktop_agent.transfer.json_stream import MOST_ITEM, TOO_LONG, BrokenJsonError, JsonStream, Unreadable
from desktop_agent.transfer.parsed import MOST_REASONS, Cause, ImportedChat, Line, Skipped, Suggestion
from desktop_agent.transfer.products import chatgpt, claude, fields, open_webui
from desktop_agent.transfer.products.fields import Item
from desktop_agent.transfer.progress import Watch
from desktop_agent.transfer.sources import SourceFile

TELLING_KEY = re.compile(
    rf'(?<!\\)"(?:mapping|chat_messages|history|conversations|data_files|{"|".join(claude.MEMORY_KEYS)})"\s*:'
)

_MOST_KEYS = 200
_MOST_STRANGERS = 100 * MOST_REASONS
_EMPTY = Cause("conversation was empty.", "conversations were empty.")
_MANIFEST = (
    "it only lists the files of a Claude export. Open it in a text editor, download each export_url in your browser,"
    " and import the ZIP files that hold your conversations and memories"
)


def read(
    name: str, sources: Sequence[SourceFile], skipped: Skipped, watch: Watch
) -> Iterator[ImportedChat | Suggestion]:
    """What can be read before a file breaks off is kept. If nothing at all is recognised, that is an error."""
    recognised = False
    for source in sources:
        where, number, strangers = f"{source.name}, item" if len(sources) > 1 else "Item", 0, 0
        try:
            for number, item in enumerate(_items(source, watch), start=1):
                try:
                    found = list(_read_item(item, source, skipped))
                except fields.BadChatError as error:
                    title = fields.as_title(fields.as_item(item).get("title") or fields.as_item(item).get("name"))
                    skipped.note(f"{where} {number}{f' (“{title}”)' if title else ''}: {error}.")
                    if not recognised and (strangers := strangers + 1) > _MOST_STRANGERS:
                        break
                    continue
                recognised = True
                yield from _with_text(found, skipped)
        except BrokenJsonError as error:
            file = source.name if source.name != name else "The file"
            skipped.note(f"{file} cannot be read{f' past item {number}' if number else ''}: {error}.")
        except InvalidInputError as error:
            skipped.note(str(error))
    if not recognised:
        cause = next(iter(skipped.reasons()), "It is empty.")
        raise InvalidInputError(f"No conversations or memories were found in {name}. {cause}")


def _items(source: SourceFile, watch: Watch) -> Iterator[Any]:
    """The top level is a list, an object that wraps one, a bare chat, or several of those in a row."""
    with source.text() as text:
        stream = JsonStream(text, watch)
        while opening := stream.peek():
            if opening == "[":
                yield from stream.items()
            elif opening == "{":
                yield from _unwrapped(stream)
            else:
                raise BrokenJsonError("it is not valid JSON (a list or an object is needed)")


def _unwrapped(stream: JsonStream) -> Iterator[Any]:
    bare: Item = {}
    wraps, start = False, stream.position
    for key in stream.names():
        if key == "conversations" and stream.peek() == "[":
            yield from stream.items()
            wraps, start = True, stream.position
        elif stream.position - start > MOST_ITEM:
            raise BrokenJsonError(TOO_LONG)
        elif len(bare) < _MOST_KEYS:
            bare[key] = stream.value()
        else:
            raise BrokenJsonError(f"it has more than the limit of {_MOST_KEYS} names at its top level")
    if not wraps or any(key in bare for key in claude.MEMORY_KEYS):
        yield next((value for value in bare.values() if isinstance(value, Unreadable)), bare)


def _read_item(value: Any, source: SourceFile, skipped: Skipped) -> Iterator[ImportedChat | Suggestion]:
    item = fields.as_item(value)
    if isinstance(value, Unreadable):
        raise fields.BadChatError(value.reason)
    if "mapping" in item:
        return chatgpt.read(item, skipped)
    if "chat_messages" in item:
        return claude.read(item, skipped)
    if open_webui.is_chat(item):
        return open_webui.read(item, skipped)
    if any(key in item for key in claude.MEMORY_KEYS):
        return claude.memories(item)
    if "data_files" in item:
        raise fields.BadChatError(_MANIFEST)
    if "conversation" in item and "role" in item:
        raise fields.BadChatError("it is a line of a transcript, but the file is one JSON list, not one message a line")
    if memory_lists.is_named_as_list(source.name) and (text := fields.as_text(item.get("content", value))):
        return iter([Suggestion(text, memory_lists.ORIGIN, fields.as_time(item.get("created_at")))])
    raise fields.BadChatError("it is not a conversation from ChatGPT, Claude or Open WebUI")


def _with_text(found: list[ImportedChat | Suggestion], skipped: Skipped) -> Iterator[ImportedChat | Suggestion]:
    for one in found:
        if isinstance(one, Suggestion):
            yield one
        elif first := next(iter(one.lines), None):
            yield replace(one, key=json.dumps([one.product, one.key or _stand_in_key(one, first)]))
        else:
            skipped.count(_EMPTY)


def _stand_in_key(chat: ImportedChat, first: Line) -> list[object]:
    """For a chat with no id: what does not change when it is continued."""
    began = first.time or chat.started
    return [first.id, first.text[:200], began.timestamp() if began else chat.title]
