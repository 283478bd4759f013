"""Write everything as JSON: an object with a list for each table, a row to a line."""

import json
from collections.abc import Generator
from datetime import datetime

from desktop_agent.store import Store
from desktop_agent.store.transfer.export_rows import Dumps
from desktop_agent.store.transfer.export_tables import TABLES
from desktop_agent.transfer.full_export import FORMAT, VERSION
from desktop_agent.transfer.progress import Watch
from desktop_agent.transfer.saving import SEAL


def everything(store: Store, now: datetime, watch: Watch) -> Generator[str]:
    """It is read as of one moment, through a connection of its own, so that nothing else has to wait."""
    with Store(store.db.path) as reader, reader.db.snapshot():
        dumps = Dumps(reader.db)
        watch.begin("Writing", sum(map(dumps.count, TABLES)))
        about = {"format": FORMAT, "version": VERSION, "exported_at": now.isoformat(), "seal": SEAL}
        yield json.dumps(about).removesuffix("}")
        for name in TABLES:
            yield f',\n"{name}": ['
            for place, row in enumerate(dumps.rows(name)):
                watch.advance(1)
                yield (",\n" if place else "\n") + json.dumps(row, ensure_ascii=False, default=bytes.hex)
            yield "\n]"
        yield "}\n"
