"""Time adding, refreshing and removing a long document.

python -m tests.benchmarks.documents
"""

import contextlib
import random
import tempfile
import time
from pathlib import Path

from tests.document_files import write_pdf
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


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        measure(Path(scratch), random.Random(1))
