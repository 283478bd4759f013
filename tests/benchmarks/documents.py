"""Time adding, refreshing and removing a long document, and fuzz the readers.

python -m tests.benchmarks.documents [DAMAGED_FILES]
"""

import collections
import contextlib
import random
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from desktop_agent.documents import reading
from desktop_agent.documents.contents import UnreadableError
from tests.document_files import SCAN, write_docx, write_pdf
from tests.scripted import open_scripted

PAGES = 1000


def measure(folder, chance):
    words = ["".join(chance.choices("etaoinshrdlucmfw", k=chance.randint(2, 9))) for _ in range(20_000)]
    weights = [1 / rank for rank in range(1, len(words) + 1)]
    pages = [" ".join(chance.choices(words, weights, k=450)) for _ in range(PAGES)]
    path = write_pdf(folder / "long.pdf", pages)
    with open_scripted(folder / "data") as assistant:
        database, held = assistant._store.db, []
        transaction = database.transaction

        @contextlib.contextmanager
        def timed():
            start = time.perf_counter()
            with transaction():
                yield
            held.append(time.perf_counter() - start)

        def report(what, work):
            held.clear()
            start = time.perf_counter()
            work()
            print(f"{what}: {time.perf_counter() - start:.1f} s, longest write {max(held) * 1000:.0f} ms")

        database.transaction = timed
        report(f"Add {PAGES:,} pages", lambda: assistant.add_documents(path))
        assistant.catch_up(learn=False)
        write_pdf(path, ["A new cover.", *pages])
        report("Refresh", lambda: assistant.add_documents(path))
        (document,) = assistant.documents()
        print(f"  {document.to_index:,} of {document.passages:,} passages to index again")
        report("Remove", lambda: assistant.remove_document(document.id))


def damaged(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 6)):
        at = chance.randrange(len(data))
        data[at : at + chance.randint(0, 4)] = chance.choice([chance.randbytes(2), b"", b"9" * 12, b"-", b"<<"])
    return bytes(data)


def fuzz(folder, chance, count):
    """Anything but an `UnreadableError` ends the run."""
    body = '<w:tbl><w:tr><w:tc><w:p><w:r><w:t>Rent</w:t><w:br w:type="page"/></w:r></w:p></w:tc></w:tr></w:tbl>'
    with zipfile.ZipFile(write_docx(folder / "whole.docx", body)) as whole:
        xml = whole.read("word/document.xml")
    with zipfile.ZipFile(folder / "a.docx", "w", zipfile.ZIP_DEFLATED) as small:
        small.writestr("word/document.xml", xml)
    (folder / "a.txt").write_text("Café £4, 明日の会議", encoding="utf-16")
    pdfs = [write_pdf(folder / f"{name}.pdf", ["One.", SCAN], password) for name, password in (("a", None), ("b", ""))]
    outcomes = collections.Counter()
    for path in chance.choices([*pdfs, folder / "a.docx", folder / "a.txt"], k=count):
        try:
            list(reading.read(damaged(path.read_bytes(), chance), path.suffix, lambda _: None).passages())
            outcomes["read"] += 1
        except UnreadableError as error:
            outcomes[str(error).partition(".")[0]] += 1
    for outcome, times in outcomes.most_common():
        print(f"{times:>7,}  {outcome}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        measure(Path(scratch), random.Random(1))
        fuzz(Path(scratch), random.Random(1), int(sys.argv[1]) if sys.argv[1:] else 4000)
