"""Read a PowerPoint presentation (PPTX): each slide's text, tables, charts and diagrams, and the speaker's notes."""

from collections.abc import Iterator
from dataclasses import replace

from desktop_agent.documents.blocks import Block, Heading, Paragraph, Place, Table
from desktop_agent.documents.contents import MOST_PAGES, DocumentContents, OnRead, check_count
from desktop_agent.documents.formats import embedded, equations, grid, notation, number_formats
from desktop_agent.documents.formats.package import Element, Package, attribute, child, is_on, name, within

MAIN = "ppt/presentation.xml"
_TITLES = ("title", "ctrTitle")
_FURNITURE = ("sldNum", "dt", "sldImg")
_COUNTED_AS = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}
_WRITTEN_AS = {"ParenBoth": "({})", "ParenR": "{})", "Plain": "{}"}


def read(package: Package, on_read: OnRead) -> DocumentContents:
    paths = package.related(MAIN)
    slides = [paths[_link(slide, "id")] for slide in within(package.xml(MAIN), "sldId")]
    check_count(len(slides), MOST_PAGES, "slides")
    blocks: list[Block] = []
    pictures = embedded.Pictures(package, on_read)
    for number, path in enumerate(slides, 1):
        pictures.on_read(number / len(slides))
        related = package.related(path)
        slide, *notes = map(package.xml, [path, *(part for part in related.values() if "notesSlides/" in part)])
        found = [block for part in (slide, *notes) for block in _blocks(part, package, related)]
        found.sort(key=lambda block: not isinstance(block, Heading))
        shown = (one for one in within(slide, "pic", "Fallback") if name(one) == "pic")
        found += [block for one in shown for block in pictures.of_office(one, related)]
        blocks += [replace(block, place=Place(part=f"slide {number}")) for block in found]
    return DocumentContents(blocks, notes=pictures.notes())


def _link(element: Element, wanted: str) -> str:
    """A slide has an id of its own too, with no namespace."""
    return next((str(value) for key, value in element.items() if key.endswith(f"}}{wanted}")), "")


def _blocks(slide: Element, package: Package, related: dict[str, str]) -> Iterator[Block]:
    for shape in within(slide, "sp", "tbl", "chart", "relIds", "Fallback"):
        match name(shape):
            case "sp":
                role = "" if (holder := child(shape, "nvSpPr/nvPr/ph")) is None else holder.get("type")
                if role in _TITLES:
                    yield Heading(" ".join(one.text for one in _paragraphs(shape)))
                elif role not in _FURNITURE:
                    yield from _paragraphs(shape)
            case "tbl":
                yield from grid.of_boxes([list(_boxes(row)) for row in within(shape, "tr")])
            case "chart":
                yield from _chart(package.xml(related.get(_link(shape, "id"), "")))
            case "relIds":
                yield from _paragraphs(package.xml(related.get(_link(shape, "dm"), "")))


def _boxes(row: Element) -> Iterator[grid.Box]:
    for cell in within(row, "tc"):
        if not (is_on(cell.get("hMerge")) or is_on(cell.get("vMerge"))):
            yield grid.Box(list(_paragraphs(cell)), grid.span(cell.get("gridSpan")), grid.span(cell.get("rowSpan")))


def _paragraphs(shape: Element) -> Iterator[Paragraph]:
    counts: dict[int, int] = {}
    for paragraph in within(shape, "p"):
        if not (text := "".join(map(_text, paragraph)).strip()):
            continue
        depth = 0 if (properties := child(paragraph, "pPr")) is None else int(properties.get("lvl", 0))
        numbered = child(paragraph, "pPr/buAutoNum")
        counts = {at: count for at, count in counts.items() if at < depth + (numbered is not None)}
        if numbered is not None:
            counts[depth] = counts.get(depth, int(numbered.get("startAt", 1)) - 1) + 1
            scheme = numbered.get("type", "")
            form = next((form for ending, form in _WRITTEN_AS.items() if scheme.endswith(ending)), "{}.")
            text = f"{form.format(notation.counted(counts[depth], _COUNTED_AS.get(scheme[:7], '1')))} {text}"
        yield Paragraph(text)


def _text(element: Element) -> str:
    match name(element):
        case "br":
            return "\n"
        case "oMath":
            return equations.of_office(element)
        case "Fallback":
            return ""
        case "r" | "fld":
            text = element.findtext("{*}t") or ""
            if (style := child(element, "rPr")) is None:
                return text
            if style.get("strike", "noStrike") != "noStrike":
                return ""
            if (font := child(style, "latin")) is not None:
                text = notation.in_font(text, attribute(font, "typeface"))
            if (font := child(style, "sym")) is not None:
                face = attribute(font, "typeface")
                text = "".join(notation.in_font(one, face) if one >= "\uf000" else one for one in text)
            height = float(style.get("baseline", "0").rstrip("%"))
            return notation.raised(text) if height > 0 else notation.lowered(text) if height < 0 else text
    return "".join(map(_text, element))


def _chart(chart: Element) -> Iterator[Block]:
    """Its titles, and the figures that it draws."""
    yield from _paragraphs(chart)
    names, rows = [""], dict[int, dict[int, str]]()
    for column, series in enumerate(within(chart, "ser"), 1):
        names.append(" ".join(point.text or "" for title in series.findall("{*}tx") for point in within(title, "v")))
        for values in within(series, "cat", "xVal", "val", "yVal"):
            form = values.findtext(".//{*}formatCode")
            for point in within(values, "pt"):
                text = point.findtext("{*}v") or ""
                cells = rows.setdefault(int(point.get("idx")), {})
                cells.setdefault(
                    0 if name(values) in ("cat", "xVal") else column,
                    number_formats.shown_serial(float(text), form) if form and text[-1:].isdigit() else text,
                )
    figures = [[cells.get(at, "") for at in range(len(names))] for _, cells in sorted(rows.items())]
    yield Table([names, *figures], header_rows=1) if any(names) else Table(figures)
