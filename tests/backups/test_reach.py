"""Everywhere that forgetting must reach, beyond the messages themselves."""

import cProfile
import json
from contextlib import contextmanager
from unittest.mock import patch

import apsw
import openpyxl
import pytest

from desktop_agent import settings
from desktop_agent.backups import cleaning, sealed_words
from desktop_agent.backups.restore import restore_backup
from desktop_agent.errors import InvalidInputError, NotFoundError, UnfinishedErasureError
from desktop_agent.inference.encoders.errand import Errand
from desktop_agent.records import Summary
from desktop_agent.store import Store, files
from desktop_agent.store.backup import labels
from desktop_agent.store.backup.writing import turn
from desktop_agent.store.maintenance import integrity
from tests.disk import decrypted, holding, scribble, write_format_1


def texts(path):
    with Store(path, shared=False) as store:
        assert integrity.in_records(store) == []
        return store.db.column("SELECT text FROM messages UNION ALL SELECT text FROM memories")


@contextmanager
def dying_before_the_backups():
    with patch.object(cleaning, "clean", side_effect=SystemExit), pytest.raises(SystemExit):
        yield


def test_a_summary_goes_but_the_users_unrelated_corrections_stay(assistant, data_dir, teach):
    memory = teach(assistant)
    source, own = memory.sources[0], "The trip is in May.\nThe quetzals need feeding."
    with Store(data_dir / "memory.db") as store:
        store.summaries.put(Summary(source.conversation, source.message, f"Has birds from Guatemala.\n{own}", own))
        assert assistant.forget_preview(memory.id).other_words == [("A summary", "The quetzals need feeding.")]
        assistant.forget(memory.id)
        assert store.summaries.get(source.conversation).corrected == "The trip is in May."
    assert holding(data_dir, "quetzal") + holding(data_dir, "guatemala") == []


def test_drafts_and_instructions_lose_only_the_words(assistant, data_dir, teach):
    memory = teach(assistant)
    assistant.save_draft("I breed quetzals. What is the time in Lima?")
    assistant.change_settings(instructions="Be brief. Bear in mind that I breed quetzals. Use metric units.")
    assistant.backup()
    places = [where for where, _ in assistant.forget_preview(memory.id).other_words]
    assert places == ["An unsent message", "The assistant’s instructions"]
    assistant.forget(memory.id)
    assert assistant.drafts() == {None: "[forgotten] What is the time in Lima?"}
    assert assistant.settings.instructions == "Be brief. Use metric units."
    assert holding(data_dir, "quetzal") == []


def test_a_private_chat_loses_it_too(assistant, model, teach):
    memory = teach(assistant)
    model.replies = ["Those would be quetzals. Anything else?"]
    private = assistant.ask("What do I breed?", private=True).conversation
    assert ("assistant", "Those would be quetzals.") in assistant.forget_preview(memory.id).passages
    assistant.forget(memory.id)
    assert assistant.messages(private)[-1].text == "[forgotten] Anything else?"


def test_a_document_that_restates_it_is_named_and_its_stored_words_go(assistant, data_dir, tmp_path):
    (file := tmp_path / "diary.txt").write_text("It rained all week. I breed quetzals. The roof leaks.")
    assistant.add_documents([file])
    memory = assistant.remember("I breed quetzals.")
    assistant.backup()
    assert assistant.forget_preview(memory.id).documents == ["diary.txt"]
    assistant.forget(memory.id)
    assert holding(data_dir, "quetzal") == []
    assert "The roof leaks." in assistant.search("roof", kinds=["document"])[0].text
    assert "quetzals" in file.read_text()


def test_a_sheet_that_is_named_after_it_loses_the_name_for_good(assistant, data_dir, tmp_path):
    def add(*rows):
        book = openpyxl.Workbook()
        book.active.title = "Quetzals"
        for row in rows:
            book.active.append([row])
        book.create_sheet("Bills").append(["The roof leaks."])
        book.save(file := tmp_path / "diary.xlsx")
        assistant.add_documents([file])

    add("I breed quetzals.")
    memory = assistant.remember("I breed quetzals.")
    assistant.backup()
    preview = assistant.forget_preview(memory.id)
    assert ("A name within diary.xlsx", "sheet Quetzals") in preview.other_words
    assistant.forget_ticked(preview, preview.candidates)
    assert holding(data_dir, "quetzal") == []
    add("I breed quetzals.", "It rained.")
    assert holding(data_dir, "quetzal") == []
    assert assistant.search("roof", kinds=["document"])[0].part == "sheet Bills"


def test_a_file_that_is_named_after_it_loses_its_name_for_good(assistant, model, data_dir, tmp_path):
    def add(text):
        (file := tmp_path / "myQuetzals_2.txt").write_text(text)
        return assistant.add_documents([file])

    add("The roof leaks.")
    assistant.backup()
    add("I breed quetzals. The roof leaks.")
    memory = assistant.remember("I breed quetzals.")
    assistant.backup()
    with Store(data_dir / "memory.db") as store:
        reply = assistant.ask("Hello").id
        store.messages.redact(reply, "The roof.\n\nSource: `myQuetzals_2.txt`")
    assert ("A document’s file name", "myQuetzals_2.txt") in assistant.forget_preview(memory.id).other_words
    assistant.forget(memory.id)
    assert holding(data_dir, "quetzal") == []
    assert add("I breed quetzals. The roof leaks.").notes == []
    assert add("The roof is mended.").refreshed
    assert [one.name for one in assistant.documents()] == ["[forgotten].txt"]
    assert holding(data_dir, "quetzal") == []


def test_a_doubtful_file_name_is_listed_in_the_replies_that_cite_it_too(assistant, data_dir, tmp_path):
    (file := tmp_path / "myQuetzals_2.txt").write_text("The roof leaks.")
    assistant.add_documents([file])
    with Store(data_dir / "memory.db") as store:
        store.messages.redact(assistant.ask("Hello").id, "The roof.\n\nSource: `myQuetzals_2.txt`")
    preview = assistant.forget_preview(assistant.remember("I breed quetzals.").id)
    assert preview.sure == []
    assistant.forget_ticked(preview, preview.candidates)
    assert holding(data_dir, "quetzal") == []


def test_a_file_name_that_is_left_unticked_stays_in_the_backups_too(assistant, data_dir, tmp_path):
    (file := tmp_path / "quetzals.txt").write_text("I breed quetzals. The roof leaks.")
    assistant.add_documents([file])
    memory, backup = assistant.remember("I breed quetzals."), assistant.backup()
    preview = assistant.forget_preview(memory.id)
    assistant.forget_ticked(preview, [one for one in preview.sure if one.where != "file"])
    assert [one.name for one in assistant.documents()] == ["quetzals.txt"]
    assert holding(backup.parent, "quetzals.txt") == [backup.name]


def test_it_stays_out_of_a_new_version_under_another_name_but_not_of_another_document(assistant, data_dir, tmp_path):
    def add(name, text):
        (file := tmp_path / name).write_text(text)
        assistant.add_documents([file])

    diary = "It rained all week. I breed quetzals. The roof leaks."
    add("diary.txt", diary)
    assistant.forget(assistant.remember("I breed quetzals.").id)
    add("diary 2.txt", f"{diary} The roofer came.")
    assert (holding(data_dir, "quetzal"), len(assistant.documents())) == ([], 2)
    add("letter.txt", "Greetings from Odile. I breed quetzals.")
    assert holding(data_dir, "quetzal")


def test_a_documents_passage_can_be_forgotten(assistant, model, data_dir, tmp_path):
    (file := tmp_path / "lease.txt").write_text("The landlord is Zbigniew. The deposit is two months.")
    assistant.add_documents([file])
    assistant.catch_up()
    model.replies = ["The landlord is Zbigniew."]
    assistant.ask("Who is the landlord?")
    assistant.backup()
    (passage,) = assistant.search("landlord", kinds=["document"])
    assert assistant.forget_preview(passage.id).documents == ["lease.txt"]
    assistant.forget(passage.id)
    assert holding(data_dir, "zbigniew") == []


def test_a_moved_memory_is_erased_from_the_space_it_was_said_in(assistant, data_dir, teach):
    memory = teach(assistant)
    assistant.backup()
    assistant.switch_space("Work")
    assistant.switch_space("Personal")
    assistant.move([memory.id], "Work")
    assistant.switch_space("Work")
    assistant.forget(memory.id)
    assert holding(data_dir, "quetzal") == []


def test_a_memory_that_the_user_typed_separately_is_named_and_stays(assistant):
    first, second = assistant.remember("I breed quetzals."), assistant.remember("I breed quetzals in the shed.")
    assert [one.id for one in assistant.forget_preview(first.id).similar] == [second.id]
    assert assistant.forget_many_preview([first.id, second.id]).similar == []


def test_a_reply_is_still_found_once_the_conversation_it_drew_on_is_deleted(assistant, model, data_dir, teach):
    def ask_elsewhere():
        assistant.catch_up(learn=False)
        model.replies = ["A quetzal needs shade."]
        assert [hit.kind for hit in assistant.ask("What do I breed?").recalled][:1] == ["message"]

    memory = teach(assistant, ask_elsewhere)
    assistant.delete_conversation(memory.sources[0].conversation)
    assistant.forget(memory.id)
    assert holding(data_dir, "quetzal") == []


@pytest.mark.parametrize("also_forget", [False, True])
def test_a_deleted_conversation_leaves_the_backups(assistant, data_dir, disk, teach, also_forget):
    assistant.set_backup_folder(disk.path)
    conversation = teach(assistant).sources[0].conversation
    assistant.send("The other conversation.")
    backup = assistant.backup()
    disk.unplug()
    assistant.delete_conversation(conversation, also_forget)
    disk.plug_in()
    assistant.keep_safe()
    assert holding(data_dir, "lovely birds") + holding(disk.path, "lovely birds") == []
    assert "The other conversation." in texts(backup)
    assert ("I breed quetzals." in texts(backup)) != also_forget


def test_an_edited_message_leaves_the_backups_and_costs_none_of_them(assistant, data_dir, disk, teach):
    assistant.set_backup_folder(disk.path)
    assistant.remember("I own a kayak.")
    untouched = (older := assistant.backup()).read_bytes()
    source = teach(assistant).sources[0]
    assistant.send("And macaws?", source.conversation)
    backup = assistant.backup()
    assistant.answer(source.message)
    (damaged := backup.with_name("memory-2020-01-01-090000.db")).write_bytes(b"\xa5" * 5000)
    disk.unplug()
    assistant.edit_message(source.message, "Hello")
    assert [word for word in ("quetzal", "odile", "macaw") if holding(data_dir, word)] == []
    assert (texts(backup), older.read_bytes(), damaged.exists()) == (["I own a kayak."], untouched, True)
    disk.plug_in()
    assistant.keep_safe()
    assert holding(disk.path, "quetzal") == []


def test_what_an_edit_takes_back_from_the_agenda_leaves_the_backups(assistant, model, data_dir):
    order = "Add quetzal feed to my shopping list."
    model.errands[order] = Errand("add", what=("quetzal feed",), name=("shopping",))
    message = assistant.send(order)
    assistant.answer(message.id)
    assistant.planner.lists.add(assistant.space_id, "shopping", ["kayak wax"])
    backup = assistant.backup()
    assert assistant.lists() == {"shopping": ["quetzal feed", "kayak wax"]}
    assistant.edit_message(message.id, "Hello")
    assert (holding(data_dir, "quetzal"), backup.name in holding(data_dir, "kayak wax")) == ([], True)


def test_a_regenerated_reply_leaves_a_backup_that_is_cleaned_late(assistant, model, disk):
    place = assistant.set_backup_folder(disk.path)
    message = assistant.send("Guess my hobby.")
    model.replies = ["I'd say that you breed quetzals.", "Kayaking?", "Good."]
    assistant.answer(message.id)
    assistant.ask("Thanks.", message.conversation)
    name = assistant.backup().name
    disk.unplug()
    assistant.answer(message.id)
    assistant.forget(assistant.remember("I breed quetzals.").id)
    disk.plug_in()
    assistant.keep_safe()
    assert (holding(disk.path, "quetzal"), texts(place / name)) == ([], ["Guess my hobby.", "Thanks.", "Kayaking?"])


def test_undoing_a_restore_brings_back_the_messages_that_an_edit_never_saw(reopen, data_dir):
    with reopen() as assistant:
        first = assistant.send("About the quetzals.")
        earlier = assistant.backup()
        assistant.send("And the kayak.", first.conversation)
    previous = restore_backup(data_dir, earlier).previous
    with reopen() as assistant:
        assistant.edit_message(first.id, "Hello")
    assert (texts(previous), holding(data_dir, "quetzal")) == (["And the kayak."], [])


def test_an_undone_import_leaves_the_backups_and_can_be_made_again(reopen, model, data_dir, tmp_path):
    model.facts = {"I breed quetzals.": "other: I breed quetzals."}
    for name, text in (("a", "I breed quetzals."), ("b", "Kayaks float.")):
        (tmp_path / f"{name}.jsonl").write_text(json.dumps({"conversation": name, "role": "user", "text": text}))
    with reopen() as assistant:
        report, _ = (assistant.import_file(tmp_path / f"{name}.jsonl") for name in "ab")
        assistant.catch_up()
        backup = assistant.backup()
        assistant.undo_import(report.id)
    assert (holding(data_dir, "quetzal"), "Kayaks float." in texts(backup)) == ([], True)
    restore_backup(data_dir, backup)
    with reopen() as assistant:
        assert assistant.import_file(tmp_path / "a.jsonl").messages == 1


def test_forgetting_several_is_all_or_nothing(assistant):
    kept = assistant.remember("I keep bees.")
    with pytest.raises(NotFoundError):
        assistant.forget_many([kept.id, 999])
    for nothing in ([], "12", 12):
        with pytest.raises(InvalidInputError):
            assistant.forget_many(nothing)
    assert assistant.memories() == [kept]


@pytest.mark.parametrize("early", [False, True], ids=["backed up once learned", "backed up before it was learned"])
def test_an_interrupted_forget_finishes_at_the_next_start(reopen, data_dir, teach, early):
    with reopen() as assistant:
        memory = teach(assistant, assistant.backup if early else lambda: None)
        backup = assistant.safety().backups[0].path if early else assistant.backup()
        with dying_before_the_backups():
            assistant.forget(memory.id)
        assert assistant.safety().erasing_here
    assert holding(data_dir, "quetzal") == [backup.name]
    with reopen() as assistant:
        assert holding(data_dir, "quetzal") == []
        assert not assistant.safety().erasing_here
    assert texts(backup)[:2] == ["I'm Odile, [forgotten]", "Hello Odile. [forgotten]"]


def test_a_backup_held_by_another_program_is_reported_and_cleaned_later(assistant, data_dir, teach, monkeypatch):
    memory = teach(assistant)
    held = assistant.backup()
    assistant.remember("I own a kayak.")
    assistant.backup()
    other = apsw.Connection(str(held))
    other.execute("BEGIN EXCLUSIVE")
    assert assistant.forget_preview(memory.id).unreadable_backups == []
    with pytest.raises(UnfinishedErasureError, match=held.name):
        assistant.forget(memory.id)
    assert not assistant.keep_safe()
    other.close()
    assert holding(data_dir, "quetzal") == [held.name]
    assert assistant.keep_safe()
    assert holding(data_dir, "quetzal") == []
    assert "I'm Odile." in texts(held)


def test_the_second_place_is_cleaned_now_or_when_it_is_next_connected(assistant, data_dir, disk, teach):
    place = assistant.set_backup_folder(disk.path)
    first, second = assistant.remember("I keep axolotls."), teach(assistant)
    name = assistant.backup().name
    assistant.forget(first.id)
    assert holding(disk.path, "axolotl") == []

    disk.unplug()
    assert assistant.forget_preview(second.id).away == place
    assistant.forget(second.id)
    assert holding(data_dir, "quetzal") == []
    assert assistant.safety().erasing_there
    disk.plug_in()
    assert holding(disk.path, "quetzal") == [name]
    assert assistant.keep_safe()
    assert holding(disk.path, "quetzal") == []
    assert "I'm Odile." in texts(place / name)


@pytest.mark.parametrize("locked", [False, True])
def test_a_late_backup_that_is_older_than_the_memory_loses_what_only_it_holds(assistant, data_dir, disk, locked):
    place = assistant.set_backup_folder(disk.path)
    if locked:
        assistant.lock("a long enough passphrase")
    (file := disk.path.parent / "diary.txt").write_text("I breed quetzals. The roof leaks.")
    document = assistant.add_documents([file]).added[0]
    copy = place / assistant.backup().name
    key = labels.read(copy).cleaning_key
    disk.unplug()
    assistant.remove_document(document.id, from_backups=False)
    assistant.forget(assistant.remember("I breed quetzals.").id)
    assert holding(data_dir, "quetzal", decrypted) == []
    disk.plug_in()
    assert holding(disk.path, "quetzal", decrypted)
    assistant.keep_safe()
    assert holding(disk.path, "quetzal", decrypted) == []
    assert holding(disk.path, "the roof leaks", decrypted)
    assert key not in decrypted(copy)
    assert list(json.loads((data_dir / sealed_words.FILE_NAME).read_text())) == ["public_key"]


@pytest.mark.parametrize("spoil", [lambda text: text[:-9], lambda text: text[:-9] + "00" + text[-9:]])
def test_a_late_backup_is_still_cleaned_if_the_sealed_words_cannot_be_read(assistant, data_dir, disk, teach, spoil):
    assistant.set_backup_folder(disk.path)
    memory = teach(assistant)
    assistant.backup()
    disk.unplug()
    assistant.forget(memory.id)
    disk.plug_in()
    (file := data_dir / sealed_words.FILE_NAME).write_text(spoil(file.read_text()))
    assistant.keep_safe()
    assert holding(disk.path, "quetzal") == []


def test_the_work_of_cleaning_a_second_place_late_grows_no_faster_than_the_backup(reopen, tmp_path):
    def calls(messages):
        folder = tmp_path / str(messages)
        (disk := folder / "disk").mkdir(parents=True)
        said = (f"Crate {number} came. {'I breed quetzals.' * (number % 10 == 0)}" for number in range(messages))
        lines = [json.dumps({"conversation": "c", "role": "user", "text": text}) for text in said]
        (file := folder / "a.jsonl").write_text("\n".join(lines))
        with reopen(folder / "data") as assistant:
            assistant.import_file(file)
            memory = assistant.remember("I breed quetzals.")
            assistant.set_backup_folder(disk)
            assistant.backup()
            disk.rename(folder / "drawer")
            assistant.forget(memory.id)
            (folder / "drawer").rename(disk)
            assert holding(disk, "quetzal")
            with cProfile.Profile() as profile:
                assistant.finish_erasing()
        assert holding(disk, "quetzal") == []
        return sum(entry.callcount for entry in profile.getstats())

    assert calls(400) < 15 * calls(40)


def test_what_was_left_unticked_is_spared_in_a_backup_that_is_cleaned_late(assistant, disk):
    place = assistant.set_backup_folder(disk.path)
    memory = assistant.remember("I breed quetzals.")
    spared, _ = (assistant.send(f"{opening} I breed quetzals.") for opening in ("Good morning.", "Good night."))
    name = assistant.backup().name
    disk.unplug()
    preview = assistant.forget_preview(memory.id)
    assistant.forget_ticked(preview, [one for one in preview.candidates if one.id != spared.id])
    disk.plug_in()
    assistant.keep_safe()
    assert texts(place / name) == [spared.text, "Good night. [forgotten]"]


def test_restoring_a_backup_that_was_not_cleaned_does_not_bring_it_back(reopen, data_dir, disk, teach):
    with reopen() as assistant:
        place = assistant.set_backup_folder(disk.path)
        memory = teach(assistant, assistant.backup)
        disk.unplug()
        assistant.forget(memory.id)
    disk.plug_in()
    restore_backup(data_dir, next(place.iterdir()))
    with reopen() as assistant:
        assistant.catch_up()
        assert [one.text for one in assistant.memories()] == ["I'm Odile."]
        assistant.keep_safe()
        assert holding(data_dir, "quetzal") + holding(disk.path, "quetzal") == []


def test_an_import_after_a_restore_does_not_bring_it_back(reopen, model, data_dir, tmp_path):
    model.facts = {"I breed quetzals.": "other: I breed quetzals."}
    (file := tmp_path / "a.jsonl").write_text(
        json.dumps({"conversation": 1, "role": "user", "text": "I breed quetzals."})
    )
    with reopen() as assistant:
        before = assistant.backup()
        assistant.import_file(file)
        assistant.catch_up()
        assistant.forget(assistant.memories()[0].id)
    restore_backup(data_dir, before)
    with reopen() as assistant:
        assert assistant.import_file(file).messages == 0


def test_the_backup_from_before_an_upgrade_is_cleaned_and_kept(reopen, data_dir):
    write_format_1(data_dir / "memory.db")
    with reopen() as assistant:
        (backup,) = assistant.safety().backups
        bicycle = assistant.memories()[-1]
        assert assistant.forget_preview(bicycle.id).backups == 1
        with files.connected(backup.path) as sql:
            assert files.version(sql) == 1
        assistant.forget(bicycle.id)
        assert holding(data_dir, "bicycle") == []
    assert "I live in Porto." in texts(backup.path)


def test_a_file_that_was_set_aside_is_named_and_deleted(reopen, data_dir, teach):
    with reopen() as assistant:
        memory = teach(assistant)
        assistant.backup()
    scribble(data_dir / "memory.db")
    aside = restore_backup(data_dir).previous
    with reopen() as assistant:
        assert assistant.forget_preview(memory.id).unreadable_backups == [aside.name]
        assistant.forget(memory.id)
        assert holding(data_dir, "quetzal") == []


def test_an_unfinished_backup_is_named_only_once_nobody_is_writing_it(assistant, data_dir):
    memory = assistant.remember("I breed quetzals.")
    unfinished = assistant.backup().rename(data_dir / "backups" / "memory-copy.partial")
    with turn(data_dir):
        assert assistant.forget_preview(memory.id).unreadable_backups == []
    assert assistant.forget_preview(memory.id).unreadable_backups == [unfinished.name]
    assistant.forget(memory.id)
    assert holding(data_dir, "quetzal") == []


def test_the_same_ids_in_a_copy_of_another_memory_are_left_alone(assistant, reopen, data_dir, tmp_path):
    with reopen(tmp_path / "other") as other:
        other.remember("My locker is 14.")
        theirs = other.backup()
    memory = assistant.remember("I breed quetzals.")
    theirs = theirs.rename(assistant.backup().with_name("theirs.db"))
    assistant.forget(memory.id)
    assert texts(theirs) == ["My locker is 14."]


def test_erasing_a_space_leaves_the_others(assistant, data_dir, tmp_path, teach):
    (file := tmp_path / "aviary.txt").write_text("Toucans eat fruit.")
    teach(assistant)
    assistant.add_documents([file])
    assistant.save_draft("About the macaws")
    private = assistant.send("Privately, parrots.", private=True)
    assistant.switch_space("Work")
    work = assistant.remember("The release is on Friday.")
    assistant.switch_space("Personal")
    backup = assistant.backup()
    assert (assistant.erase_preview().conversations, assistant.erase_preview().documents) == (1, 1)
    assistant.erase_space()
    assert [word for word in ("odile", "toucan", "aviary", "macaw") if holding(data_dir, word)] == []
    assert texts(backup) == [work.text]
    with pytest.raises(NotFoundError):
        assistant.messages(private.conversation)
    assert assistant.spaces() == ["Personal", "Work"]
    assert assistant.ask("Hello again").text == "Noted."


def test_a_large_space_leaves_no_word_in_the_keyword_index(assistant, data_dir, tmp_path):
    lines = [{"conversation": "c", "role": "assistant", "text": f"Quetzal {number} flew."} for number in range(600)]
    (file := tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, lines)))
    assistant.import_file(file)
    assistant.backup()
    assistant.erase_space()
    assert holding(data_dir, "uetzal") == []
    assistant.forget(assistant.remember("I keep axolotls.").id)
    assert holding(data_dir, "xolotl") == []


def test_a_space_that_is_erased_and_removed_leaves_not_even_its_name(assistant, data_dir):
    assistant.switch_space("Divorce")
    assistant.remember("The hearing is in June.")
    assistant.backup()
    assistant.erase_space()
    assistant.remove_space()
    assert holding(data_dir / "backups", "divorce") == []


def test_another_program_left_in_an_erased_space_is_told_plainly(assistant, reopen):
    with reopen() as other:
        other.switch_space("Work")
        assistant.erase_everything()
        with pytest.raises(NotFoundError, match="has been deleted"):
            other.remember("The release is on Friday.")


def test_what_an_interrupted_restore_left_behind_goes_too(assistant, data_dir, teach):
    memory = teach(assistant)
    assistant.backup().rename(data_dir / "restoring.partial")
    assistant.forget(memory.id)
    assert holding(data_dir, "quetzal") == []


def test_erasing_everything_leaves_an_empty_memory_that_works(assistant, data_dir, disk, teach):
    assistant.set_backup_folder(disk.path)
    assistant.switch_space("Divorce")
    teach(assistant)
    assistant.change_settings(instructions="Call me Countess.", theme="dark")
    assistant.backup()
    disk.unplug()
    assistant.erase_everything()
    assert [word for word in ("odile", "divorce", "countess") if holding(data_dir, word)] == []
    assert (assistant.spaces(), assistant.safety().backups, settings.load(data_dir).theme) == (["Personal"], [], "dark")
    assistant.remember("A new start.")
    fresh = assistant.backup()
    disk.plug_in()
    assistant.keep_safe()
    assert [path.name for path in disk.path.rglob("*.db")] == [fresh.name]
