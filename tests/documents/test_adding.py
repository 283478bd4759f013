import json
import os
import subprocess
import sys
import threading

import pytest
from typer.testing import CliRunner

from desktop_agent.cli import app
from desktop_agent.documents import folders
from desktop_agent.errors import InvalidInputError, NotFoundError
from desktop_agent.store.tables import documents
from tests.document_files import SCAN, write_pdf
from tests.scripted import open_scripted

PAGES = ["The rent is due monthly.", "Zebras are not allowed.", "The boiler is in the attic."]


@pytest.fixture(autouse=True)
def _small_batches(monkeypatch):
    monkeypatch.setattr(documents, "BATCH", 2)


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "papers").mkdir()
    return folder


@pytest.fixture
def lease(folder):
    return write_pdf(folder / "lease.pdf", PAGES)


def texts(assistant):
    return [hit.text for one in assistant.documents() for hit in assistant._store.documents.passages(one.id)]


def stored(assistant):
    """Even what is out of sight."""
    return sorted(assistant._store.db.column("SELECT text FROM memories"))


def on_disk(data_dir):
    return b"".join(file.read_bytes() for file in data_dir.glob("memory.db*")).lower()


def names(found):
    return [document.name for document in found]


def test_a_document_is_found_with_its_file_and_page_and_is_not_a_memory(assistant, lease):
    changes = []
    assistant.changes.subscribe(lambda change: changes.append(change.topic))
    (added,) = assistant.add_documents([lease]).added
    assert (added.pages, added.passages, added.to_index) == (3, 3, 3)
    assert {"documents", "backlog"} <= set(changes)
    assistant.catch_up(learn=False)
    assert assistant.documents()[0].to_index == 0
    best = assistant.search("Are zebras allowed?")[0]
    assert (best.kind, best.file, best.page) == ("document", "lease.pdf", 2)
    assert assistant.memories() == assistant.suggestions() == []


def test_adding_again_adds_nothing_but_makes_it_the_latest(assistant, lease, folder):
    assistant.add_documents(lease)
    assistant.add_documents(write_pdf(folder / "other.pdf", ["Other."]))
    report = assistant.add_documents(str(lease))
    assert (report.added, names(report.unchanged)) == ([], ["lease.pdf"])
    assert texts(assistant) == [*PAGES, "Other."]


def test_a_refresh_erases_old_text_and_keeps_the_vectors_of_the_rest(assistant, lease, data_dir):
    (first,) = assistant.add_documents(lease).added
    assistant.catch_up(learn=False)
    write_pdf(lease, pages := ["A new cover.", PAGES[0], "Cats are welcome.", PAGES[2]])
    (second,) = assistant.add_documents(lease).refreshed
    assert (second.id, second.pages, second.to_index) == (first.id, 4, 2)
    assert texts(assistant) == pages
    assert assistant.search("boiler attic")[0].page == 4
    assert b"zebra" not in on_disk(data_dir)


def test_a_reply_still_cites_a_passage_that_a_refresh_left_alone(assistant, lease):
    assistant.add_documents(lease)
    assistant.catch_up(learn=False)
    reply = assistant.ask("Is the boiler in the attic?")
    assistant.add_documents(write_pdf(lease, ["A new cover.", *PAGES]))
    assert ("lease.pdf", 4) in [(hit.file, hit.page) for hit in assistant.given_to(reply.id).recalled]


def test_a_refresh_that_fails_keeps_the_old_version(assistant, lease):
    assistant.add_documents(lease)
    (reason,) = assistant.add_documents(write_pdf(lease, [SCAN])).skipped
    assert reason.startswith("lease.pdf has no words") and reason.endswith("added earlier is kept.")
    assert texts(assistant) == PAGES


def test_at_any_moment_only_the_old_version_shows_and_stopping_leaves_it(assistant, lease):
    assistant.add_documents(lease)
    write_pdf(lease, [f"Zebras, page {number}." for number in range(7)])
    stop, seen = threading.Event(), []

    def watch(_):
        seen.append((texts(assistant), {hit.text for hit in assistant.search("zebras")} - set(PAGES)))
        if len(stored(assistant)) > 6:
            stop.set()

    assert assistant.add_documents(lease, watch, stop).stopped
    assert seen == [(PAGES, set())] * len(seen)
    assert stored(assistant) == sorted(PAGES)


def test_a_killed_refresh_leaves_the_old_version_and_is_cleared_away(data_dir, lease):
    with open_scripted(data_dir) as assistant:
        assistant.add_documents(lease)
    write_pdf(lease, [f"Walruses, page {number}." for number in range(120)])
    script = (
        "import os, sys; from desktop_agent import Assistant\n"
        "Assistant.open(sys.argv[1]).add_documents(sys.argv[2], lambda told: told.done > 90 and os._exit(7))"
    )
    assert subprocess.run([sys.executable, "-c", script, data_dir, lease], check=False).returncode == 7
    assert b"walrus" in on_disk(data_dir)
    with open_scripted(data_dir) as assistant:
        assert texts(assistant) == PAGES
        assert stored(assistant) == sorted(PAGES)
        assert b"walrus" not in on_disk(data_dir)


def test_removing_erases_the_text_and_name_but_not_the_file(assistant, lease, data_dir):
    (document,) = assistant.add_documents(lease).added
    assistant.catch_up(learn=False)
    assistant.remove_document(document.id)
    assert assistant.documents() == assistant.search("zebras") == []
    assert b"zebra" not in on_disk(data_dir) and b"lease.pdf" not in on_disk(data_dir)
    assert lease.exists()
    with pytest.raises(NotFoundError):
        assistant.remove_document(document.id)


def test_erasing_the_space_stops_an_add_that_is_under_way(assistant, lease):
    assert assistant.add_documents(lease, lambda _: stored(assistant) and assistant.erase_space()).stopped
    assert stored(assistant) == []


def test_nothing_crosses_spaces(assistant, lease):
    (document,) = assistant.add_documents(lease).added
    assistant.switch_space("Work")
    assert assistant.documents() == assistant.search("zebras") == []
    with pytest.raises(NotFoundError):
        assistant.remove_document(document.id)
    assert assistant.add_documents(lease).added


def test_a_folder_is_read_through_and_each_file_left_out_has_a_reason(assistant, folder, lease):
    for name in ("inner/notes.md", ".hidden.txt", ".git/config.txt", "~$lock.docx", "inner/photo.heic", "app.exe"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(f"Text of {name}")
    (folder / "blank.txt").write_text(" \n")
    report = assistant.add_documents([folder, lease])
    assert names(report.documents) == ["lease.pdf", "notes.md"]
    assert sorted(reason.split(".")[0] for reason in report.skipped) == ["app", "blank", f"inner{os.sep}photo"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs links, pipes and names that are not Unicode")
def test_loops_pipes_and_odd_names_do_no_harm(assistant, folder, lease):
    (folder.parent / "outside.txt").write_text("Not in the folder.")
    for name, target in {"loop": folder, "up": folder.parent, "self.txt": folder / "self.txt"}.items():
        (folder / name).symlink_to(target)
    os.mkfifo(folder / "pipe.txt")
    (folder / os.fsdecode(b"caf\xe9.txt")).write_text("Coffee.")
    report = assistant.add_documents(folder)
    assert names(report.added) == ["caf\ufffd.txt", "lease.pdf"]
    assert [reason.split()[0] for reason in report.skipped] == ["pipe.txt", "self.txt"]


def test_a_folder_added_again_follows_moves_and_drops_nothing(assistant, folder, lease):
    (gone := folder / "gone.txt").write_text("Still useful.")
    assistant.add_documents(folder)
    gone.unlink()
    (folder / "spare.pdf").write_bytes(lease.rename(folder / "flat.pdf").read_bytes())
    report = assistant.add_documents(folder)
    assert sorted(names(assistant.documents())) == ["flat.pdf", "gone.txt"]
    assert report.notes == [
        "spare.pdf is a copy of flat.pdf, which is already here.",
        "gone.txt is no longer in its folder. Its text is kept until you remove it.",
    ]


def test_an_empty_or_overfull_folder_is_refused_whole(assistant, folder, monkeypatch):
    assert assistant.add_documents(folder).skipped == ["papers is an empty folder."]
    monkeypatch.setattr(folders, "MOST_DOCUMENTS", 2)
    for name in "abc":
        (folder / f"{name}.txt").write_text(name)
    assert "more than 2 documents" in assistant.add_documents(folder).skipped[0]
    assert assistant.documents() == []


def test_the_commands_add_list_and_remove(lease, folder):
    def run(*arguments):
        return CliRunner().invoke(app, ["documents", *map(str, arguments)], catch_exceptions=False).stdout

    scan = write_pdf(folder / "scan.pdf", [SCAN])
    assert run("add", folder).startswith("Added: lease.pdf (3 pages, 3 passages)\nSkipped: scan.pdf has no words")
    assert json.loads(run("add", lease, "--json"))["unchanged"] == (listed := json.loads(run("list", "--json")))
    assert "lease.pdf (3 pages, 3 passages, 3 still to index)" in run("list")
    with pytest.raises(InvalidInputError, match="has no words"):
        run("add", scan)
    assert json.loads(run("remove", listed[0]["id"], "--json")) == {"removed": listed[0]["id"]}
    assert json.loads(run("list", "--json")) == []


@pytest.mark.parametrize(
    "said", ["Une crème brûlée à Noël.", "Café at nine.", "明日の会議は十時からです。", "Завтра встреча."]
)
def test_a_damaged_byte_spoils_only_itself_and_is_reported(assistant, tmp_path, said):
    (file := tmp_path / "note.txt").write_bytes(said.encode() + b" Rent \xc2 40")
    assert assistant.add_documents([file]).notes == [
        "note.txt: some of its characters are damaged or unknown, and are shown as �."
    ]
    assert assistant.search("rent", kinds=["document"])[0].text == f"{said} Rent � 40"
