import pytest

from desktop_agent.errors import StoppedError
from desktop_agent.store import Store
from desktop_agent.store.erasure_guard import ErasureGuard


def test_an_erasure_through_another_connection_stops_only_the_work_begun_before_it(tmp_path):
    with Store(tmp_path / "memory.db") as store, Store(tmp_path / "memory.db") as other:
        guard = ErasureGuard(store.db)
        other.spaces.open("Work")
        assert not guard.tripped()
        other.db.note_erasure()
        assert guard.tripped()
        with pytest.raises(StoppedError), guard.transaction():
            pytest.fail("The work was let through.")
        with ErasureGuard(store.db).transaction():
            store.spaces.open("Home")
