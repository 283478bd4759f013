"""Small exports in each product's format. The first text is the user's, and the speakers take turns."""

import json
import zipfile
from datetime import UTC, datetime

START = 1_700_000_000


def _turns(key, texts, start):
    for place, text in enumerate(texts):
        yield f"{key}-{place}", f"{key}-{place - 1}" if place else None, place % 2 == 0, text, start + place


def node(parent, role, text, time=START, **more):
    content = {"content_type": "text", "parts": [text]}
    return {"parent": parent, "message": {"author": {"role": role}, "content": content, "create_time": time} | more}


def chatgpt(key, *texts, start=START, **more):
    mapping = {"root": {"parent": None, "message": None}}
    for one, parent, mine, text, time in _turns(key, texts, start):
        mapping[one] = node(parent or "root", "user" if mine else "assistant", text, time)
    chat = {"id": key, "title": f"About {key}", "create_time": start, "mapping": mapping}
    return chat | {"current_node": list(mapping)[-1]} | more


def claude(key, *texts, start=START):
    messages = [
        {"uuid": one, "parent_message_uuid": parent, "sender": "human" if mine else "assistant", "text": text}
        | {"content": [{"type": "text", "text": text}], "created_at": datetime.fromtimestamp(time, UTC).isoformat()}
        for one, parent, mine, text, time in _turns(key, texts, start)
    ]
    return {"uuid": key, "name": f"About {key}", "chat_messages": messages}


def open_webui(key, *texts, start=START):
    messages = {
        one: {
            "id": one,
            "parentId": parent,
            "role": "user" if mine else "assistant",
            "content": text,
            "timestamp": time,
        }
        for one, parent, mine, text, time in _turns(key, texts, start)
    }
    history = {"messages": messages, "currentId": list(messages)[-1]}
    chat = {"title": f"About {key}", "history": history, "messages": list(messages.values()), "timestamp": start * 1000}
    return {"id": key, "title": f"About {key}", "chat": chat}


PRODUCTS = (chatgpt, claude, open_webui)


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, (str, bytes)) else json.dumps(content))
    return path


def said(assistant):
    """The texts of each conversation, by its title."""
    return {one.title: [message.text for message in assistant.messages(one.id)] for one in assistant.conversations()}


def texts(memories):
    return [memory.text for memory in memories]
