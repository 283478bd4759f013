"""How the readers' time and memory grow with a file's size, and what they do at their limits and with damaged files.

python -m tests.benchmarks.readers [growth] [limits] [damage]

It exits with 1 if ten times the size takes over fifteen times the time or memory. It needs Linux.
"""

import collections
import io
import random
import re
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import psutil

from desktop_agent.documents import reader_process
from desktop_agent.documents.contents import UnreadableError
from tests import document_files as files

ROWS = 4000
MOST_GROWTH = 15


def written(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def samples(folder, count):
    """A file of each format, with that many sentences, rows of a table, or both."""
    chance = random.Random(1)
    words = ["".join(chance.choices("etaoinshrdlucmfw", k=chance.randint(2, 9))) for _ in range(5000)]
    prose = [" ".join(chance.choices(words, k=12)) + "." for _ in range(count)]
    rows = [["Item", "Kind", "Count", "Cost"]]
    rows += [[*chance.choices(words, k=2), chance.randrange(99), chance.randrange(9999) / 4] for _ in range(count)]

    def text(form, lines=prose):
        return "".join(map(form.format, lines))

    def table(row, cell):
        return "".join(row.format(text(cell, cells)) for cells in rows)

    html = text("<p>{}</p>") + f"<table>{table('<tr>{}</tr>', '<td>{}</td>')}</table>"
    word = "<w:p><w:r><w:t>{}</w:t></w:r></w:p>"
    sheet = f"<table>{table('<table-row>{}</table-row>', '<table-cell><p>{}</p></table-cell>')}</table>"
    rich = text(r"{}\par ") + table(r"\trowd\cellx1\cellx2\cellx3\cellx4\intbl {}\row ", r"{}\cell ")
    tens = [prose[at : at + 10] for at in range(0, count, 10)]
    csv = written(folder / "a.csv", table("{}\n", "{},"))
    return [
        written(folder / "a.txt", text("{}\n")),
        written(folder / "a.md", text("{}\n\n") + table("|{}\n", "{}|").replace("\n", "\n|-|-|-|-|\n", 1)),
        csv,
        written(folder / "a.html", html),
        written(folder / "a.rtf", rf"{{\rtf1 {rich}}}"),
        files.write_docx(
            folder / "a.docx", f"{text(word)}<w:tbl>{table('<w:tr>{}</w:tr>', f'<w:tc>{word}</w:tc>')}</w:tbl>"
        ),
        files.write_xlsx(folder / "a.xlsx", Sheet1=rows),
        files.write_xls(folder / "a.xls", rows),
        files.write_odf(folder / "a.ods", "spreadsheet", sheet),
        files.write_odf(folder / "a.odt", "text", text("<p>{}</p>") + sheet),
        files.write_pptx(folder / "a.pptx", [text("<sp><p><r><t>{}</t></r></p></sp>", ten) for ten in tens]),
        files.write_epub(folder / "a.epub", [text("<p>{}</p>", ten) for ten in tens]),
        files.write_mail(folder / "a.eml", "Hello", text("<p>{}</p>\n"), [csv]),
    ]


def outcome(data, suffix):
    try:
        reader_process.read(data, suffix, lambda _: None)
    except UnreadableError as error:
        return str(error).partition(". ")[0].rstrip(".")
    return "is read"


def cost(path, warm_up):
    """Processor seconds and peak megabytes in a fresh reader, beyond what it takes to start and to read `warm_up`."""
    reader_process.close_idle()
    outcome(warm_up.read_bytes(), warm_up.suffix)
    (process,) = psutil.Process().children()

    def so_far():
        status = Path(f"/proc/{process.pid}/status").read_text()
        return sum(process.cpu_times()[:2]), int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024

    Path(f"/proc/{process.pid}/clear_refs").write_text("5")
    before = so_far()
    assert (ended := outcome(path.read_bytes(), path.suffix)) == "is read", f"{path.name} {ended}"
    return [after - start for start, after in zip(before, so_far(), strict=True)]


def growth(folder):
    sizes = [samples(Path(tempfile.mkdtemp(dir=folder)), count) for count in (10, ROWS, 10 * ROWS)]
    worst = 0
    for tiny, small, large in zip(*sizes, strict=True):
        (seconds, memory), (more_seconds, more_memory) = cost(small, tiny), cost(large, tiny)
        # About a megabyte fits in what the process already holds, and so is not seen.
        ratios = more_seconds / seconds, (more_memory + 1) / (memory + 1)
        worst = max(worst, *ratios)
        print(f"{small.suffix:6} {more_seconds:5.1f} s ×{ratios[0]:4.1f}  {more_memory:4.0f} MB ×{ratios[1]:4.1f}")
    return worst <= MOST_GROWTH


def workbook(folder, cells):
    """With the XML of its one sheet written by hand, which is quicker and need not make sense."""
    with zipfile.ZipFile(files.write_xlsx(folder / "empty.xlsx", Sheet1=[])) as empty:
        parts = {name: empty.read(name).decode() for name in empty.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    parts[sheet] = re.sub(r"<sheetData ?/>|<sheetData></sheetData>", cells, parts[sheet])
    return files.zipped(folder / "a.xlsx", parts)


def limits(folder):
    chance = random.Random(1)

    def numbers(rows):
        cells = ("".join(f"<c><v>{chance.randrange(9999)}</v></c>" for _ in range(10)) for _ in range(rows))
        return f"<sheetData><row>{'</row><row>'.join(cells)}</row></sheetData>"

    def diagonal():
        cell = '<table-row><table-cell number-columns-repeated="{}"/><table-cell><p>a</p></table-cell></table-row>'
        return f"<table>{''.join(map(cell.format, range(1, 16_000)))}</table>"

    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    padding = chance.randbytes(700_000)
    cases = {
        "A workbook of 990,000 cells": lambda: workbook(folder, numbers(99_000)),
        "A workbook of 1,010,000 cells": lambda: workbook(folder, numbers(101_000)),
        "A whole sheet merged": lambda: workbook(folder, '<mergeCells><mergeCell ref="A1:XFD1048576"/></mergeCells>'),
        "Cells down a diagonal": lambda: files.write_odf(folder / "a.ods", "spreadsheet", diagonal()),
        "Text of 4,900,000 characters": lambda: written(folder / "a.txt", "Some words.\n" * 408_000),
        "A table of 6,000,000 characters": lambda: written(folder / "a.csv", "Some,words.\n" * 500_000),
        "A Word file of 6,000,000 characters": lambda: files.write_docx(
            folder / "a.docx", "".join(f"<w:p><w:t>{chance.randbytes(50).hex()}</w:t></w:p>" for _ in range(60_000))
        ),
        "Entities that multiply": lambda: files.zipped(
            folder / "a.docx", {"word/document.xml": f'<!DOCTYPE a [<!ENTITY e0 "a">{entities}]><p><t>&e12;</t></p>'}
        ),
        "30 million empty tags": lambda: files.zipped(
            folder / "a.docx", {"word/document.xml": f"<a>{'<p/>' * 30_000_000}</a>", "padding": padding}
        ),
        "A page nested 100,000 deep": lambda: written(folder / "a.html", "<div>" * 100_000 + "Hello"),
        "A mail nested 5,000 deep": lambda: written(folder / "a.eml", "Content-Type: message/rfc822\n\n" * 5000),
    }
    for case, write in cases.items():
        path, start = write(), time.perf_counter()
        print(f"{case} {outcome(path.read_bytes(), path.suffix)} ({time.perf_counter() - start:.1f} s)")
    return True


def damaged(data, chance):
    """In a ZIP, one of its files is damaged, since the checksum would find any other harm."""
    if zipfile.is_zipfile(io.BytesIO(data)):
        with zipfile.ZipFile(io.BytesIO(data)) as whole:
            parts = {name: whole.read(name) for name in whole.namelist()}
        name = chance.choice(list(parts))
        return files.zipped(io.BytesIO(), parts | {name: damaged(parts[name], chance)}).getvalue()
    data = bytearray(data)
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(data))
        data[at : at + chance.randint(0, 4)] = chance.choice([chance.randbytes(2), b"", b"9" * 12, b"-", b"<<"])
    return bytes(data)


def damage(folder):
    chance = random.Random(1)
    paths = chance.choices([*samples(folder, 5), files.write_pdf(folder / "a.pdf", ["One.", "Two."])], k=2000)
    outcomes = collections.Counter(outcome(damaged(path.read_bytes(), chance), path.suffix) for path in paths)
    for ended, times in outcomes.most_common():
        print(f"{times:>7,}  {ended}")
    return not any("crashed" in ended for ended in outcomes)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (growth, limits, damage)}
    with tempfile.TemporaryDirectory() as scratch:
        passed = [parts[name](Path(scratch)) for name in sys.argv[1:] or parts]
    sys.exit(not all(passed))
