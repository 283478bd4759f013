import os
from contextlib import contextmanager

import pytest

from desktop_agent import restore_backup
from desktop_agent.errors import StoreError
from tests.transfer.exports import texts


@contextmanager
def read_only(folder):
    modes = {path: path.stat().st_mode for path in (folder, *folder.rglob("*"))}
    try:
        for path, mode in modes.items():
            path.chmod(mode & 0o555)
        try:
            os.close(os.open(folder / "probe", os.O_CREAT | os.O_WRONLY))
        except PermissionError:
            yield
        else:
            pytest.skip("this account can write to a read-only folder")
    finally:
        for path, mode in modes.items():
            path.chmod(mode)


def test_a_read_only_folder_is_named_in_a_plain_message_and_nothing_is_lost(reopen, data_dir):
    with reopen() as assistant:
        assistant.remember("I own a kayak.")
        made = assistant.backup()
        assistant.save_draft("Dear landlord,")
        with read_only(data_dir), pytest.raises(StoreError, match=data_dir.name):
            assistant.backup()
    with read_only(data_dir):
        with pytest.raises(StoreError, match="can be written to"), reopen() as assistant:
            assistant.remember("I keep bees.")
        with pytest.raises(StoreError, match=data_dir.name):
            restore_backup(data_dir, made)
    with reopen() as assistant:
        assert (texts(assistant.memories()), assistant.drafts()) == (["I own a kayak."], {None: "Dear landlord,"})
