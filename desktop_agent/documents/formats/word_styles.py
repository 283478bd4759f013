"""What a Word paragraph or run takes from its style, and the number that Word shows before an item of a list."""

import re
from collections import defaultdict

from desktop_agent.documents.formats import notation
from desktop_agent.documents.formats.package import Element, attribute, child, is_on, name, setting, within

_HEADING = re.compile(r"heading ?([1-9])|title", re.IGNORECASE)
_BODY_LEVEL = "9"
_COUNTED_AS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I", "decimalZero": "01"}

Properties = dict[str, Element]


def value(properties: Properties, wanted: str) -> str | None:
    return attribute(properties[wanted]) if wanted in properties else None


def _properties(element: Element, group: str) -> Properties:
    found = {name(one): one for inner in element.iterchildren(f"{{*}}{group}") for one in inner}
    return found | {name(one): one for one in found.get("numPr", ())}


class Styles:
    def __init__(self, root: Element) -> None:
        self._styles = {attribute(style, "styleId"): style for style in within(root, "style")}
        self._known: dict[tuple[str, str], Properties] = {}

    def of_paragraph(self, paragraph: Element) -> Properties:
        own = _properties(paragraph, "pPr")
        return self._inherited(value(own, "pStyle") or "", "pPr") | own

    def of_run(self, run: Element, paragraph_style: str) -> Properties:
        own = _properties(run, "rPr")
        return self._inherited(paragraph_style, "rPr") | self._inherited(value(own, "rStyle") or "", "rPr") | own

    def heading_level(self, paragraph: Properties) -> int:
        """0 for any other paragraph."""
        style = value(paragraph, "pStyle") or ""
        called = setting(self._styles[style], "name") if style in self._styles else style
        if heading := _HEADING.fullmatch(called or ""):
            return int(heading[1] or 1)
        return 0 if (outline := value(paragraph, "outlineLvl") or _BODY_LEVEL) == _BODY_LEVEL else int(outline) + 1

    def _inherited(self, style: str, group: str) -> Properties:
        if (style, group) not in self._known:
            # A style can be based on itself, by way of others.
            self._known[style, group] = {}
            if (found := self._styles.get(style)) is not None:
                above = self._inherited(setting(found, "basedOn") or "", group)
                self._known[style, group] = above | _properties(found, group)
        return self._known[style, group]


class Numbering:
    """Lists that share a definition count on from one another, unless one is told to start again."""

    def __init__(self, root: Element) -> None:
        definitions = {attribute(one, "abstractNumId"): one for one in within(root, "abstractNum")}
        by_style = {setting(one, "styleLink"): key for key, one in definitions.items()}
        self._lists: dict[str, tuple[str, dict[int, Element]]] = {}
        self._restarts: dict[tuple[str, int], int] = {}
        self._counts: defaultdict[str, dict[int, int]] = defaultdict(dict)
        for one in within(root, "num"):
            if (key := setting(one, "abstractNumId")) not in definitions:
                continue
            if style := setting(definitions[key], "numStyleLink"):
                key = by_style.get(style, key)
            levels = [*within(definitions[key], "lvl"), *within(one, "lvl")]
            self._lists[attribute(one, "numId")] = key, {int(attribute(level, "ilvl")): level for level in levels}
            for override in within(one, "lvlOverride"):
                if start := setting(override, "startOverride"):
                    self._restarts[attribute(one, "numId"), int(attribute(override, "ilvl"))] = int(start)

    def next_label(self, paragraph: Properties) -> str:
        """Counts the paragraph. "" if it is in no list."""
        if "numPr" not in paragraph or (number := value(paragraph, "numId") or "") == "0":
            return ""
        key, levels = self._lists.get(number, ("", {}))
        style = value(paragraph, "pStyle") or ""
        styled = (at for at, level in levels.items() if setting(level, "pStyle") == style)
        if (depth := int(value(paragraph, "ilvl") or next(styled, 0))) not in levels:
            return "-"
        counts = self._counts[key]
        for at in levels:
            if at > depth and setting(levels[at], "lvlRestart") != "0":
                counts.pop(at, None)
            elif at <= depth:
                counts.setdefault(at, int(setting(levels[at], "start") or 0) - (at == depth))
        counts[depth] = self._restarts.pop((number, depth), counts[depth] + 1)
        return _label(levels, depth, counts)


def _label(levels: dict[int, Element], depth: int, counts: dict[int, int]) -> str:
    level = levels[depth]
    pattern = setting(level, "lvlText") or ""
    if setting(level, "numFmt") == "bullet":
        font = child(level, "rPr/rFonts")
        return notation.bullet(notation.in_font(pattern, "" if font is None else attribute(font, "ascii")))

    def counted(mark: re.Match[str]) -> str:
        if (at := int(mark[1]) - 1) not in counts or (form := setting(levels.get(at, level), "numFmt")) == "none":
            return ""
        return notation.counted(counts[at], "1" if is_on(setting(level, "isLgl")) else _COUNTED_AS.get(form or "", "1"))

    return re.sub(r"%(\d)", counted, pattern)
