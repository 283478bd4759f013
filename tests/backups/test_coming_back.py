"""What was erased stays gone, and what was not stays put, when imports, restores and spaces meet."""

import json
from contextlib import suppress

import pytest

from desktop_agent.backups.restore import restore_backup
from desktop_agent.errors import NotFoundError, StoppedError
from desktop_agent.records import Summary
from desktop_agent.store import Store, files
from desktop_agent.store.bulk_deletion import LEAST_ITEMS, deleting
from tests.disk import holding
from tests.transfer.exports import chatgpt, said, texts

SECRET = "I breed quetzals."


@pytest.fixture
def export(tmp_path, model):
    model.facts[SECRET] = f"other: {SECRET}"
    chat = chatgpt("a", "Hello", "Hi!", SECRET, "Quetzals are lovely.", "Bye", title="Breeding quetzals")
    (path := tmp_path / "conversations.json").write_text(json.dumps([chat]))
    return path


def learned(assistant):
    assistant.catch_up()
    return next(one.id for one in assistant.memories() if one.text == SECRET)


@pytest.mark.parametrize("steps", ["forget undo", "forget delete", "delete forget", "delete move forget"])
def test_a_chat_that_is_imported_anew_brings_no_title_or_reply_that_was_forgotten(assistant, export, data_dir, steps):
    report = assistant.import_file(export)
    memory = learned(assistant)
    for step in steps.split():
        if step == "forget":
            assistant.forget(memory)
        elif step == "undo":
            assistant.undo_import(report.id)
        elif step == "delete":
            assistant.delete_conversation(assistant.conversations()[0].id)
        else:
            assistant.create_space("Work")
            assistant.switch_space("Personal")
            assistant.move([memory], "Work")
            assistant.switch_space("Work")
    assistant.switch_space("Personal")
    preview, again = assistant.preview_import(export), assistant.import_file(export)
    assistant.catch_up()
    assert said(assistant) == {"Hello": ["Hello", "Hi!", "Bye"]}
    assert holding(data_dir, "quetzal") == []
    assert (again.messages, again.known) == (preview.messages, preview.known) == (3, 0)
    assert again.skipped == preview.skipped == ["2 messages that were forgotten here, or answer one that was."]
    assert assistant.import_file(export).messages == 0


def test_restoring_an_earlier_backup_does_not_let_an_import_bring_it_back(reopen, teach, data_dir, tmp_path):
    with reopen() as assistant:
        assistant.remember("I own a kayak.")
        earlier = assistant.backup()
        memory = teach(assistant)
        assistant.import_memories("Collects zithers.")
        assistant.export_everything(everything := tmp_path / "everything.json")
        assistant.export_memory(page := tmp_path / "MEMORY.md")
        assistant.forget_many([memory.id, assistant.suggestions()[0].id])
    restore_backup(data_dir, earlier)
    with reopen() as assistant:
        assistant.import_file(everything)
        assistant.import_file(page)
        assistant.import_memories("Collects zithers.")
        assistant.catch_up()
        assert {"I own a kayak.", "I'm Odile."} <= set(texts(assistant.memories()))
        assert holding(data_dir, "quetzal") == holding(data_dir, "zither") == []


@pytest.mark.parametrize("lost", [False, True], ids=["memory file there", "memory file lost"])
def test_restoring_a_saved_file_brings_back_nothing_that_was_erased_since(reopen, teach, data_dir, tmp_path, lost):
    (lease := tmp_path / "lease.txt").write_text("The boiler is in the attic.")
    with reopen() as assistant:
        memory, chat = teach(assistant), assistant.send("Who is Zbigniew?").conversation
        (document,) = assistant.add_documents(lease).documents
        assistant.save_draft(SECRET)
        assistant.change_settings(instructions=f"Be brief. {SECRET}", theme="dark")
        saved = (file := assistant.backup(tmp_path / "all.db")).read_bytes()
        assistant.forget(memory.id)
        assistant.delete_conversation(chat)
        assistant.remove_document(document.id, from_backups=True)
        assistant.change_settings(theme="light")
        assistant.remember("I own a kayak.")
        assistant.backup()
    if lost:
        files.remove(data_dir / "memory.db")
    restore_backup(data_dir, file)
    with reopen() as assistant:
        assistant.catch_up()
        assert texts(one for one in assistant.memories() if one.kind != "episode") == ["I'm Odile."]
        assert (assistant.settings.instructions, assistant.settings.theme) == ("Be brief.", "dark")
    assert [word for word in ("quetzal", "zbigniew", "boiler") if holding(data_dir, word)] == []
    assert file.read_bytes() == saved


def test_a_saved_file_rescues_an_erased_space_without_what_was_forgotten_in_it(reopen, data_dir, tmp_path):
    with reopen() as assistant:
        memory, _ = assistant.remember(SECRET), assistant.remember("I own a kayak.")
        file = assistant.backup(tmp_path / "all.db")
        assistant.forget(memory.id)
        assistant.erase_space()
    restore_backup(data_dir, file)
    with reopen() as assistant:
        assert texts(assistant.memories()) == ["I own a kayak."]


def test_an_older_memory_file_does_not_bring_back_what_was_moved_out(assistant, tmp_path):
    assistant.create_space("Work")
    assistant.switch_space("Personal")
    memory = assistant.remember(SECRET)
    assistant.export_memory(page := tmp_path / "MEMORY.md")
    assistant.move([memory.id], "Work")
    assert (assistant.import_file(page).memories, assistant.memories()) == (0, [])
    assistant.create_space("Hobbies")
    assert assistant.import_file(page).memories == 1


def test_a_program_left_in_an_erased_space_never_sees_a_new_one(assistant, reopen):
    with reopen() as other:
        other.switch_space("Work")
        assistant.erase_everything()
        assistant.create_space("Diary")
        assistant.remember(SECRET)
        assert (other.space_exists, other.memories()) == (False, [])
        with pytest.raises(NotFoundError):
            other.remember("We chose Postgres.")


def test_undoing_a_restore_brings_back_a_later_space_and_unsent_text(reopen, data_dir):
    with reopen() as assistant:
        assistant.remember("I own a kayak.")
        earlier = assistant.backup()
        assistant.create_space("Work")
        assistant.remember("We chose Postgres.")
        assistant.save_draft("Dear landlord,")
    before = restore_backup(data_dir, earlier).previous
    with reopen() as assistant:
        assistant.create_space("Scratch")
        assistant.erase_space()
    restore_backup(data_dir, before)
    with reopen() as assistant:
        assistant.switch_space("Work")
        assert (texts(assistant.memories()), assistant.drafts()) == (["We chose Postgres."], {None: "Dear landlord,"})


def test_undoing_an_import_keeps_what_the_user_has_said_since(assistant, model):
    model.facts[SECRET] = f"other: {SECRET}"
    report = assistant.import_memories(f"{SECRET}\nI own a kayak.")
    assistant.restore_all(one.id for one in assistant.suggestions())
    assistant.ask(SECRET)
    assistant.catch_up()
    assistant.undo_import(report.id)
    assert texts(one for one in assistant.memories() if one.kind != "episode") == [SECRET]


def test_a_document_can_be_erased_from_the_backups_in_every_version(assistant, disk, data_dir, tmp_path):
    assistant.set_backup_folder(disk.path)
    (kept := tmp_path / "menu.txt").write_text("Soup of marrow.")
    (file := tmp_path / "diagnosis.txt").write_text("The quetzal has mites.")
    assistant.add_documents([kept, file])
    assistant.backup()
    file.write_text("The quetzal has fleas.")
    assistant.add_documents(file)
    assistant.backup()
    (document,) = assistant.add_documents(file.rename(tmp_path / "renamed.txt")).documents
    disk.unplug()
    assistant.remove_document(document.id)
    assert holding(data_dir, "uetzal") == holding(data_dir, "diagnosis") == []
    disk.plug_in()
    assistant.keep_safe()
    assert holding(disk.path, "uetzal") == []
    assert len(holding(disk.path, "marrow")) == len(holding(data_dir / "backups", "marrow")) == 2


def test_erasing_a_document_spares_its_copy_in_another_space(assistant, tmp_path):
    (file := tmp_path / "lease.txt").write_text("The boiler is in the attic.")
    (document,) = assistant.add_documents(file).documents
    assistant.create_space("Work")
    assistant.add_documents(file)
    made, work = assistant.backup(), assistant.space_id
    assistant.switch_space("Personal")
    assistant.remove_document(document.id, from_backups=True)
    with Store(made, shared=False) as copy:
        assert [len(copy.documents.in_space(space)) for space in (assistant.space_id, work)] == [0, 1]


def test_a_long_document_or_conversation_leaves_no_word_behind(assistant, data_dir, tmp_path):
    kept = assistant.remember("My quokka is called Pip.")
    parts = [f"Zyxqj{number} quokka" for number in range(2 * LEAST_ITEMS)]
    (file := tmp_path / "long.md").write_text("".join(f"# {part}\n\n{'Some words. ' * 50}\n\n" for part in parts))
    (chats := tmp_path / "conversations.json").write_text(json.dumps([chatgpt("a", *parts)]))
    (document,) = assistant.add_documents(file).documents
    assert document.passages >= LEAST_ITEMS
    assistant.import_file(chats)
    assistant.remove_document(document.id)
    assistant.delete_conversation(assistant.conversations()[0].id)
    assert holding(data_dir, "yxqj") == []
    assert [hit.id for hit in assistant.search("quokka")] == [kept.id]
    assistant.forget(kept.id)
    assert holding(data_dir, "uokka") == []


def test_forgetting_many_at_once_leaves_no_word_behind(assistant, data_dir):
    kept = assistant.remember("My quokka is called Pip.")
    many = [assistant.remember(f"Zyxqj{number} is a quokka.").id for number in range(LEAST_ITEMS)]
    assistant.backup()
    assistant.forget_many(many)
    assert holding(data_dir, "yxqj") == []
    assert [hit.id for hit in assistant.search("quokka")] == [kept.id]


@pytest.mark.parametrize("change", ["forget", "edit", "answer again"])
def test_the_users_own_summary_lines_outlast_a_change_and_an_export(assistant, teach, reopen, tmp_path, change):
    memory, own = teach(assistant), "The budget is 900."
    conversation, message = memory.sources[0].conversation, memory.sources[0].message
    assistant._store.summaries.put(Summary(conversation, message, "We talked about birds."))
    assistant.correct_summary(conversation, f"We talked about birds.\n{own}")
    if change == "forget":
        assistant.forget(memory.id)
    elif change == "edit":
        assistant.edit_message(message, "Hello")
    else:
        assistant.answer(message)
    assistant.export_everything(file := tmp_path / "everything.json")
    with reopen(tmp_path / "elsewhere") as elsewhere:
        elsewhere.import_file(file)
        for one in (assistant, elsewhere):
            assert one.context_use(conversation).summary == Summary(conversation, 0, own, own)


def test_a_bulk_deletion_that_fails_leaves_forgetting_as_thorough_as_before(assistant, data_dir):
    memory, db = assistant.remember(SECRET), assistant._store.db
    with suppress(StoppedError), deleting(db, LEAST_ITEMS):
        db.rows("DELETE FROM memories")
        raise StoppedError
    assistant.forget(memory.id)
    assert holding(data_dir, "uetzal") == []
