import os
import shutil
import threading

import pytest

from desktop_agent.backups.restore import restore_backup
from desktop_agent.documents import adding, reading, watching
from desktop_agent.documents.contents import UnreadableError
from desktop_agent.errors import InvalidInputError
from tests.disk import holding
from tests.scripted import open_scripted


@pytest.fixture
def folder(assistant, tmp_path, monkeypatch):
    monkeypatch.setattr(watching, "SETTLE_SECONDS", 0)
    (folder := tmp_path / "inbox").mkdir()
    (folder / "boiler.txt").write_text("The boiler is in the attic.")
    assistant.watch_folder(folder)
    assistant.catch_up(learn=False)
    return folder


def held(assistant):
    """The text of each document once the folder has been looked through, by its name."""
    assistant.catch_up(learn=False)
    passages = assistant._store.documents.passages
    return sorted((one.name, " ".join(hit.text for hit in passages(one.id))) for one in assistant.documents())


BOILER = ("boiler.txt", "The boiler is in the attic.")


def test_new_and_changed_files_are_taken_in_and_a_deleted_one_keeps_its_text(assistant, folder):
    (folder / "inner").mkdir()
    (folder / "inner" / "keys.md").write_text("The spare key is with Ottoline.")
    (folder / "boiler.txt").write_text("The boiler is in the cellar now.")
    both = [("boiler.txt", "The boiler is in the cellar now."), ("keys.md", "The spare key is with Ottoline.")]
    assert assistant.watched_folder().to_read == 2 and held(assistant) == both
    shutil.rmtree(folder / "inner")
    assert held(assistant) == both and assistant.watched_folder().to_read == 0


def test_a_file_that_is_renamed_or_copied_stays_one_document_until_they_differ(assistant, folder):
    (folder / "boiler.txt").rename(folder / "heating.txt")
    assert held(assistant) == [("heating.txt", BOILER[1])]
    shutil.copy(folder / "heating.txt", folder / "boiler.txt")
    assert len(held(assistant)) == 1
    (folder / "heating.txt").write_text("Bleed the radiators.")
    held(assistant)
    assert held(assistant) == [BOILER, ("heating.txt", "Bleed the radiators.")]


def test_nothing_is_read_twice_even_after_a_restart(assistant, folder, data_dir, monkeypatch):
    (folder / "blank.txt").write_text(" ")
    assert held(assistant) == [BOILER]
    monkeypatch.setattr(reading, "load", lambda path: pytest.fail(f"{path} was read again"))
    with open_scripted(data_dir) as restarted:
        assert held(restarted) == [BOILER]
        assert restarted.watched_folder().left_out == ("blank.txt has no text in it.",)


def test_a_removed_document_stays_out_however_its_file_changes_until_it_is_added_by_hand(assistant, folder, data_dir):
    assistant.remove_document(assistant.documents()[0].id, from_backups=True)
    assert held(assistant) == [] and not holding(data_dir, "boiler")
    (folder / "boiler.txt").write_text("The boiler is in the attic!")
    assert held(assistant) == []
    moved = (folder / "boiler.txt").rename(folder / "moved.txt")
    assert held(assistant) == []
    moved.write_text("The boiler is in the loft.")
    assistant.watch_folder(folder)
    assert held(assistant) == [] and "moved.txt may bring back" in assistant.watched_folder().left_out[0]
    assistant.add_documents(moved)
    moved.write_text("It is new.")
    assert held(assistant) == [("moved.txt", "It is new.")]


def test_a_document_removed_while_its_file_is_being_read_again_stays_out(assistant, folder, monkeypatch):
    def remove_first(*arguments, **options):
        assistant.remove_documents(one.id for one in assistant.documents())
        return add(*arguments, **options)

    add = adding.add
    monkeypatch.setattr(adding, "add", remove_first)
    (folder / "boiler.txt").write_text("The boiler is in the cellar now.")
    assert held(assistant) == []


def test_forgotten_words_do_not_come_back_with_a_changed_file_or_a_copy(assistant, folder, data_dir):
    (file := folder / "pets.txt").write_text("I keep axolotls.")
    shutil.copy(file, folder / "pets too.txt")
    assistant.catch_up(learn=False)
    assistant.forget(assistant.search("axolotls", 1)[0].id)
    for one in folder.glob("pets*"):
        one.write_text(f"I keep axolotls. See {one.name}.")
    assert not any("axolotl" in text for _, text in held(assistant)) and not holding(data_dir, "axolotl")
    assert ["removed or forgot" in why for why in assistant.watched_folder().left_out] == [True, True]


def test_what_was_removed_stays_out_of_a_memory_made_from_an_export(assistant, folder, tmp_path):
    assistant.remove_document(assistant.documents()[0].id)
    assistant.export_everything(file := tmp_path / "everything.json")
    with open_scripted(tmp_path / "elsewhere") as elsewhere:
        elsewhere.import_file(file)
        elsewhere.watch_folder(folder)
        assert held(elsewhere) == []


def test_what_was_erased_from_the_backups_stays_out_after_an_earlier_one_is_restored(folder, tmp_path):
    with open_scripted(data := tmp_path / "restored") as assistant:
        assistant.watch_folder(folder)
        assistant.remember("I keep bees.")
        earlier = assistant.backup()
        assert held(assistant) == [BOILER]
        assistant.remove_document(assistant.documents()[0].id, from_backups=True)
    restore_backup(data, earlier)
    with open_scripted(data) as restored:
        assert held(restored) == [] and restored.watched_folder().left_out


def test_a_forgotten_sentence_stays_out_when_the_user_has_its_file_read_again(assistant, folder, data_dir):
    (file := folder / "pets.txt").write_text("Feed the hens. I keep axolotls in Tring.")
    assistant.add_documents(file)
    assistant.forget(assistant.remember("I keep axolotls in Tring.").id)
    file.write_text("Shut the gate.\nI keep Axolotls in Tring! Feed the hens.")
    assistant.add_documents(file)
    refreshed = [BOILER, ("pets.txt", "Shut the gate.\n[forgotten] Feed the hens.")]
    assert held(assistant) == refreshed
    file.write_text("I still keep my axolotls in Tring.")
    assert held(assistant) == refreshed and not holding(data_dir, "xolotl")


def test_a_forgotten_sentence_stays_out_of_a_file_that_is_renamed_and_edited_at_once(assistant, folder, data_dir):
    (file := folder / "pets.txt").write_text("Feed the hens. I keep axolotls in Tring.")
    held(assistant)
    assistant.forget(assistant.remember("I keep axolotls in Tring.").id)
    file.rename(folder / "zoo.txt").write_text("Feed the ducks. I keep axolotls in Tring.")
    assert held(assistant)[-1] == ("zoo.txt", "Feed the ducks. [forgotten]") and not holding(data_dir, "xolotl")


def test_erasing_the_space_ends_the_watch(assistant, folder):
    assistant.erase_space()
    assert held(assistant) == [] and assistant.watched_folder() is None


def test_files_go_to_the_space_that_watches_them(assistant, folder):
    home = assistant.space
    assistant.switch_space("Work")
    (folder / "new.txt").write_text("New.")
    assert held(assistant) == [] and assistant.watched_folder() is None
    assistant.switch_space(home)
    assert len(assistant.documents()) == 2


def test_a_file_that_is_held_unfinished_or_interrupted_is_taken_in_later(assistant, folder, monkeypatch):
    def in_use(path):
        raise UnreadableError("cannot be opened: it is in use.")

    (file := folder / "new.txt").write_text("New.")
    with monkeypatch.context() as meanwhile:
        meanwhile.setattr(reading, "load", in_use)
        assert held(assistant) == [BOILER]
        assert assistant.watched_folder().left_out == ("new.txt cannot be opened: it is in use.",)
    monkeypatch.setattr(watching, "SETTLE_SECONDS", 3600)
    assert held(assistant) == [BOILER]
    os.utime(file, (1e9, 1e9))
    stop, load = threading.Event(), reading.load
    monkeypatch.setattr(reading, "load", lambda path: stop.set() or load(path))
    assistant.watch.look_again()
    assert assistant.watch.step(stop) and len(assistant.documents()) == 1
    assert assistant.watch.step(None) and len(assistant.documents()) == 2


def test_a_missing_folder_is_reported_and_loses_nothing(assistant, folder, tmp_path):
    with pytest.raises(InvalidInputError, match="nowhere cannot be opened"):
        assistant.watch_folder(tmp_path / "nowhere")
    away = folder.rename(tmp_path / "away")
    assert held(assistant) == [BOILER] and "inbox cannot be opened" in assistant.watched_folder().problem
    (away / "new.txt").write_text("New.")
    away.rename(folder)
    assert len(held(assistant)) == 2


def test_a_look_that_was_interrupted_is_taken_again_at_once(assistant, folder):
    (folder / "keys.md").write_text("The spare key is with Ottoline.")
    assistant.watch_folder(folder)
    (stop := threading.Event()).set()
    assistant.work.step(stop)
    while assistant.work.step():
        pass
    assert len(assistant.documents()) == 2
