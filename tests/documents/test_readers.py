import os
import random

import pytest

from desktop_agent.documents import contents
from desktop_agent.documents.contents import UnreadableError
from tests.document_files import SCAN, passages, read, write_docx, write_odf, write_pdf, write_xlsx, zipped


def test_a_passage_is_short_ends_with_its_sentence_and_stays_on_its_page(tmp_path):
    long = " ".join(f"The tenant of flat {number} pays for the water." for number in range(40))
    found = passages(write_pdf(tmp_path / "a.pdf", [long, "", "The end."]))
    assert found[-1] == (3, "The end.")
    assert " ".join(text for page, text in found if page == 1).split() == long.split()
    assert all(len(text) <= 700 and text.endswith(".") for _, text in found)


def test_ligatures_and_invisible_marks_read_as_typed():
    assert contents.cleaned("o\ufb03ce\xa0\ufb02oor cafe\u0301 co\xadop \x1b[32mm²\r\n") == "office floor café coop m²"


@pytest.mark.parametrize(
    ("text", "encodings"),
    [
        ("Café at 9, £4.", "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252"),
        ("Take ½ tablet at 20°C", "cp1252"),
        ("Meet José at the café. It’s £4 – “cheap”.", "cp1252"),
        ("Yarın saat onda toplantı var, lütfen geç kalmayın.", "cp1254"),
        ("שלום, הפגישה מחר בשעה עשר.", "cp1255"),
        ("Une crème brûlée à Noël. C’était très bon.", "cp1252 utf-8"),
        ("São João não é uma cidade pequena.", "cp1252"),
        ("Zażółć gęślą jaźń, proszę się nie spóźnić na pociąg.", "cp1250"),
        ("Привет, как дела? Завтра встреча в десять часов.", "cp1251 koi8-r utf-16-le"),
        ("明日の会議は十時からです。", "shift-jis euc-jp iso2022-jp utf-16-le utf-8"),
        ("房租每月三千元。", "gbk utf-8"),
        ("明天上午十點開會，請準時參加。我們在台北見面。", "big5"),
        ("내일 회의는 열 시에 시작합니다.", "euc-kr"),
    ],
)
def test_text_reads_the_same_in_any_common_encoding(tmp_path, text, encodings):
    for encoding in encodings.split():
        (path := tmp_path / "a.txt").write_bytes(f"{text}\r\n".encode(encoding))
        assert passages(path) == [(None, text)], encoding


def test_a_heading_stays_with_its_text(tmp_path):
    (path := tmp_path / "a.md").write_text(f"# Flat\n\n## Rent\n\n{'It is due. ' * 30}\n\n## Pets\n\nNone.")
    assert [text.split("\n")[0] for _, text in passages(path)] == ["# Flat", "## Pets"]


def written(data):
    return lambda path: path.write_bytes(data)


def cut_short(write):
    return lambda path: path.write_bytes(write(path).read_bytes()[:150])


def enormous(path):
    path.touch()
    os.truncate(path, contents.MOST_BYTES + 1)


OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)
LOCKED_PART = "<manifest><file-entry><encryption-data/></file-entry></manifest>"
A_BILLION_CELLS = (
    '<table><table-row number-rows-repeated="1000000"><table-cell number-columns-repeated="1000">'
    "<p>a</p></table-cell></table-row></table>"
)
REFUSALS = [
    ("scan.pdf", lambda path: write_pdf(path, [SCAN, SCAN]), "has no words"),
    ("blank.pdf", lambda path: write_pdf(path, [""]), "no text"),
    ("locked.pdf", lambda path: write_pdf(path, ["Hello"], password="sesame"), "password"),
    ("cut.pdf", cut_short(lambda path: write_pdf(path, ["Hello"])), "damaged"),
    ("page.pdf", written(b"<html>Please sign in</html>"), "not really a PDF"),
    ("locked.docx", written(OLD_OFFICE + "EncryptedPackage".encode("utf-16-le")), "password"),
    ("old.doc", written(OLD_OFFICE), "old format"),
    ("renamed.docx", written(OLD_OFFICE + "WordDocument".encode("utf-16-le")), "old format"),
    ("cut.docx", cut_short(lambda path: write_docx(path, "")), "damaged"),
    ("garbled.docx", lambda path: zipped(path, {"word/document.xml": "<a><b>"}), "damaged"),
    ("sheet.docx", lambda path: zipped(path, {"other.xml": "<a/>"}), "not really a Word document"),
    ("bomb.docx", lambda path: zipped(path, {"word/document.xml": "<p/>" * 5_000_000}), "too large"),
    ("deep.docx", lambda path: write_docx(path, "<w:sdt>" * 300 + "</w:sdt>" * 300), "nested"),
    ("deep.html", written(b"<div>" * 3000 + b"Hello"), "nested"),
    ("deep.rtf", written(rb"{\rtf1" + b"{" * 2000), "nested"),
    ("cut.xlsx", cut_short(lambda path: write_xlsx(path, Bills=[["Water"]])), "damaged"),
    ("locked.xlsx", written(OLD_OFFICE + "EncryptedPackage".encode("utf-16-le")), "password"),
    ("cut.xls", written(OLD_OFFICE), "damaged"),
    ("locked.odt", lambda path: zipped(path, {"content.xml": "?", "META-INF/manifest.xml": LOCKED_PART}), "password"),
    ("repeated.ods", lambda path: write_odf(path, "spreadsheet", A_BILLION_CELLS), "1,000,000 cells"),
    ("spans.html", written(b"<table>" + b"<tr><td colspan=999 rowspan=999>a<td>b" * 999), "1,000,000 cells"),
    ("sealed.eml", written(b"Content-Type: multipart/encrypted; boundary=a\n\n"), "encrypted"),
    ("mail.msg", written(OLD_OFFICE), "Outlook"),
    ("papers.zip", lambda path: zipped(path, {"a.txt": "Hello"}), "archive"),
    ("empty.txt", written(b""), "is empty"),
    ("noise.txt", written(random.Random(1).randbytes(5000)), "not text"),
    ("program", written(b"\x7fELF\x02\x01\x01" + bytes(500)), "not text"),
    ("rich.txt", written(rb"{\rtf1 Cut short"), "damaged"),
    ("photo.JPG", written(b"\xff\xd8"), "picture"),
    ("long.txt", lambda path: path.write_bytes(b"word " * 1_000_001), "too long"),
    ("huge.pdf", enormous, "limit is 100 MB"),
    ("absent.md", lambda _: None, "not found"),
]


@pytest.mark.parametrize(("name", "write", "cause"), REFUSALS, ids=[name for name, *_ in REFUSALS])
def test_a_file_that_cannot_be_read_names_the_cause(tmp_path, name, write, cause):
    write(tmp_path / name)
    with pytest.raises(UnreadableError, match=cause):
        read(tmp_path / name)
