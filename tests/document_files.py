"""Write small, real documents."""

import re
import struct
import textwrap
import zipfile
from email.message import EmailMessage

import openpyxl
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from desktop_agent.documents import reading
from desktop_agent.documents.passages import passages as cut

SCAN = b"q 612 0 0 792 0 0 cm BI /W 2 /H 2 /BPC 8 /CS /G ID abcd EI Q\n"
"""The drawing of a page that is one picture, with no words in it."""


def printed(text):
    """The drawing of a page of text."""
    lines = [part for line in text.split("\n") for part in textwrap.wrap(line, 90, break_on_hyphens=False)]
    shown = "".join(f"<{line.encode('cp1252').hex()}> Tj T*\n" for line in lines)
    return f"BT /F1 10 Tf 12 TL 60 740 Td\n{shown}ET\n".encode()


def _names(**entries):
    return DictionaryObject(
        {
            NameObject(f"/{key}"): NameObject(value) if isinstance(value, str) else value
            for key, value in entries.items()
        }
    )


def write_pdf(path, pages, password=None):
    """Each page is its text, or the bytes of its drawing."""
    writer = PdfWriter()
    font = _names(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica", Encoding="/WinAnsiEncoding")
    for content in pages:
        page = writer.add_blank_page(612, 792)
        page[NameObject("/Resources")] = _names(Font=_names(F1=font))
        drawing = DecodedStreamObject()
        drawing.set_data(printed(content) if isinstance(content, str) else content)
        page.replace_contents(drawing.flate_encode())
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-128")
    writer.write(path)
    return path


def read(path):
    return reading.read(reading.load(path), path.suffix, lambda _: None)


def stored_passages(path):
    return cut(read(path).blocks, lambda _: None)


def passages(path):
    return [(passage.page, passage.text) for passage in stored_passages(path)]


def lines(path):
    return [line for passage in stored_passages(path) for line in passage.text.splitlines()]


def zipped(path, parts):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return path


def xml(root, inner):
    """With every prefix declared, which is enough for readers that ignore namespaces."""
    prefixes = sorted(set(re.findall(r"[< ](\w+):[\w-]+[ =/>]", f"<{root}>{inner}")))
    declared = " ".join(f'xmlns:{one}="urn:{one}"' for one in prefixes)
    return f"<{root} {declared}>{inner}</{root}>"


def write_docx(path, body, **parts):
    """`body` and the other parts, such as `styles`, are WordprocessingML with the prefix `w`."""
    parts["document"] = f"<w:body>{body}</w:body>"
    return zipped(path, {f"word/{name}.xml": xml(f"w:{name}", inner) for name, inner in parts.items()})


def write_xlsx(path, change=None, **sheets):
    """Each sheet is its rows. `change` is called with the workbook before it is saved."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if change:
        change(book)
    book.save(path)
    return path


def write_xls(path, rows, styles=()):
    """One sheet, "Loan", whose days count from 1904. A column's style is 1 for dates and 2 for percentages."""

    def record(kind, data=b""):
        return struct.pack("<HH", kind, len(data)) + data

    def start(kind):
        return record(0x809, struct.pack("<HHHHII", 0x600, kind, 0, 1997, 0, 0))

    def cell(row, column, value):
        if isinstance(value, str):
            return record(0x204, struct.pack("<HHHHB", row, column, 0, len(value), 0) + value.encode())
        return record(0x203, struct.pack("<HHHd", row, column, styles[column] if styles else 0, value))

    font = record(0x31, struct.pack("<HHHHHBBBBBB", 200, 0, 0x7FFF, 400, 0, 0, 0, 0, 0, 5, 0) + b"Arial")
    forms = b"".join(record(0xE0, struct.pack("<HHH14x", 0, form, 0xFFF5)) for form in (0, 14, 9))
    head = start(5) + record(0x22, b"\1\0") + font + forms
    listing = record(0x85, struct.pack("<IHBB", len(head) + 20, 0, 4, 0) + b"Loan") + record(0xA)
    cells = b"".join(cell(row, *one) for row, values in enumerate(rows) for one in enumerate(values))
    path.write_bytes(head + listing + start(0x10) + cells + record(0xA))
    return path


def write_odf(path, kind, body, styles=""):
    return zipped(path, {"content.xml": xml("document", f"{styles}<body><{kind}>{body}</{kind}></body>")})


def write_pptx(path, slides, **parts):
    """Each slide is its shapes. The other parts are under `ppt/`, and every slide refers to each by its name."""

    def links(targets):
        return xml("links", "".join(f'<link Id="{key}" Target="{target}"/>' for key, target in targets.items()))

    # Files are numbered as they were made, not as they are shown.
    files = {f"s{at}": f"slides/slide{len(slides) - at}.xml" for at in range(len(slides))}
    package = {
        "ppt/presentation.xml": xml("presentation", "".join(f'<sldId id="1" r:id="{key}"/>' for key in files)),
        "ppt/_rels/presentation.xml.rels": links(files),
    }
    for file, shapes in zip(files.values(), slides, strict=True):
        package[f"ppt/{file}"] = xml("sld", shapes)
        package[f"ppt/{file.replace('/', '/_rels/')}.rels"] = links({name: f"../{name}/1.xml" for name in parts})
    return zipped(path, package | {f"ppt/{name}/1.xml": xml("part", inner) for name, inner in parts.items()})


def write_epub(path, chapters, **parts):
    files = [f"part {len(chapters) - at}.xhtml" for at in range(len(chapters))]
    items = "".join(f'<item id="{file}" href="{file.replace(" ", "%20")}"/><itemref idref="{file}"/>' for file in files)
    package = {
        "META-INF/container.xml": xml("container", '<rootfile full-path="book/list.opf"/>'),
        "book/list.opf": xml("package", items),
    }
    package |= {
        f"book/{file}": f"<html><head><title/></head><body>{body}</body></html>"
        for file, body in zip(files, chapters, strict=True)
    }
    return zipped(path, package | {f"META-INF/{name}.xml": xml(name, inner) for name, inner in parts.items()})


def write_mail(path, text, html=None, attachments=()):
    """Each attachment is a file."""
    message = EmailMessage()
    message["Subject"], message["From"] = "Déjà vu", "Zoë <zoe@example.org>"
    message["Date"] = "Mon, 2 Feb 2026 08:05:00 +0100"
    message.set_content(text, cte="quoted-printable")
    if html:
        message.add_alternative(html, subtype="html", cte="base64")
    for file in attachments:
        message.add_attachment(file.read_bytes(), "application", "octet-stream", filename=file.name)
    path.write_bytes(bytes(message))
    return path
