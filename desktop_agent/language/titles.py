"""A conversation's first title: the opening words of its first message."""

import re

from desktop_agent.language import secrets

LENGTH = 48
UNTITLED = "Conversation"


def title_from(text: str) -> str:
    line = " ".join(secrets.mask(text.lstrip()[: 8 * LENGTH]).split()).lstrip(",;.: ")
    if len(line) > LENGTH:
        cut = line[: LENGTH + 1]
        line = (cut.rpartition(" ")[0] if " " in cut[LENGTH // 2 :] else cut[:LENGTH]).rstrip(",;.: ") + "…"
    return line if re.search(r"[^\s.…!?]", line) else UNTITLED
