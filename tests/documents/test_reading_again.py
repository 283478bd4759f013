import pytest

from desktop_agent.documents import adding
from desktop_agent.records import BLANK


@pytest.fixture
def old(assistant, tmp_path):
    """A table as the first readers stored it."""
    (path := tmp_path / "seeds.csv").write_text("Crop,Days\nLeek,130\n")
    (document,) = assistant.add_documents(path).added
    assert assistant.outdated_documents() == []
    assistant._store.db.write("UPDATE documents SET reader = NULL")
    assistant._store.db.write("UPDATE memories SET text = 'Leek,130'")
    assistant._store.db.write("DELETE FROM kept_out")
    return document


def texts(assistant, document):
    return [hit.text for hit in assistant._store.documents.passages(document.id)]


def test_an_outdated_document_is_read_again_in_its_place(assistant, old):
    assert assistant.outdated_documents() == [old]
    assert assistant.read_documents_again().refreshed == [old]
    assert (texts(assistant, old), assistant.outdated_documents()) == (["Crop: Leek; Days: 130"], [])


def test_adding_an_outdated_document_reads_it_again(assistant, old):
    assert len(assistant.add_documents(old.path).refreshed) == 1
    assert len(assistant.add_documents(old.path).unchanged) == 1


def test_one_whose_file_has_changed_or_gone_keeps_its_text(assistant, old, tmp_path):
    (tmp_path / "seeds.csv").write_text("Something else")
    assert "has changed since it was added" in assistant.read_documents_again().skipped[0]
    (tmp_path / "seeds.csv").unlink()
    assert (texts(assistant, old), assistant.outdated_documents()) == (["Leek,130"], [])


def test_reading_again_brings_back_nothing_that_was_forgotten(assistant, old):
    assistant._store.db.write("UPDATE memories SET text = ?", BLANK)
    assert assistant.read_documents_again().documents == []
    assistant.add_documents(old.path)
    assert texts(assistant, old) == [BLANK]


def test_what_is_pasted_is_added_once_and_needs_no_file(assistant, old):
    def paste(name):
        space = assistant.switcher.current.id
        return adding.add(assistant._store, space, [adding.Pasted(name, b"Gate code")], old.added_at)

    assert [one.name for one in paste("Pasted.txt").added] == ["Pasted.txt"]
    assert [one.name for one in paste("Later.txt").unchanged] == ["Pasted.txt"]
