"""Keep a text document in step with Markdown that grows, by writing only its last block again."""

import re
from dataclasses import dataclass, field
from itertools import accumulate

from PySide6.QtGui import QTextDocument

from desktop_agent.ui.chat.text import syntax
from desktop_agent.ui.chat.text.markdown import BlockBoundary, Decorations, Writer

STEP = 1500
"""Characters written at a time. Many more would hold the window up."""
_LINK_DEFINITION = re.compile(r"^[ >]*\[[^\]\n]+\]:", re.MULTILINE)


@dataclass(frozen=True)
class _Settled:
    """The start of the text, which nothing that follows can change."""

    length: int = 0
    place: BlockBoundary = field(default_factory=BlockBoundary)


class StreamingMarkdown:
    def __init__(self, document: QTextDocument) -> None:
        self._document = document
        self._written = ""
        self._settled = _Settled()
        self.decorations = Decorations()

    def start_again(self) -> None:
        """For a change of colours or font."""
        self._written, self._settled = "", _Settled()

    def advance(self, markdown: str) -> bool:
        """Write one more step of this text. True once all of it is there."""
        markdown = re.sub("\r\n?", "\n", markdown)
        if not markdown.startswith(self._written):
            self.start_again()
        self._written = text = markdown[: len(self._written) + STEP]
        # A definition gives a meaning to links anywhere in the text.
        settled = _Settled() if _LINK_DEFINITION.search(text) else self._settled
        rest = text[settled.length :]
        starts = [*accumulate((len(line) + 1 for line in rest.split("\n")), initial=settled.length)]
        with Writer(self._document, settled.place) as writer:
            for block in syntax.blocks(rest):
                # Until two of its lines are whole, a block may yet turn out to belong to the one before.
                if block.map and block.map[0] + 3 < len(starts) and (place := writer.place()):
                    settled = _Settled(starts[block.map[0]], place)
                writer.write(block)
        self._settled, self.decorations = settled, writer.decorations
        return len(text) == len(markdown)
