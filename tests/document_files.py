"""Write small, real documents."""

import textwrap

import docx
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

SCAN = b"q 612 0 0 792 0 0 cm BI /W 2 /H 2 /BPC 8 /CS /G ID abcd EI Q\n"
"""The drawing of a page that is one picture."""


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


def write_docx(path, body):
    """`body` is WordprocessingML, with the prefix `w`."""
    document = docx.Document()
    wrapped = docx.oxml.parse_xml(f"<w:body {docx.oxml.ns.nsdecls('w')}>{body}</w:body>")
    document.element.body[:0] = list(wrapped)
    document.save(path)
    return path
