"""Questions about the user's life and documents are answered from the record, or not at all."""

import json
import re
import threading
from datetime import timedelta

import pytest

from desktop_agent.chat.answers.answerer import LOOKING
from desktop_agent.chat.answers.replies import NOT_SURE
from desktop_agent.chat.citations import without_source
from desktop_agent.chat.reply_check.support import NOT_TOLD
from desktop_agent.errors import StoppedError
from desktop_agent.inference.encoders.meaning import Meaning
from desktop_agent.inference.encoders.parts import Bearing
from tests.disk import holding
from tests.document_files import write_pdf
from tests.scripted import LIST, LOOKUP, SUM

SISTER, WHERE, LISBON = "My sister lives in Lisbon.", "Where does my sister live?", "Your sister lives in Lisbon."
FOLLOW_UP = Meaning({"followup": 1.0})


@pytest.fixture
def tell(assistant):
    def tell(*texts):
        for text in texts:
            assistant.ask(text)
        assistant.catch_up()

    return tell


@pytest.fixture
def ask(assistant, model):
    """Ask a question for the record. Those key words answer it wherever they stand, and the model writes that."""

    def ask(question, written, kind=LOOKUP, key_words=("Lisbon",), **options):
        model.meanings[question], model.key_words, model.sentence = kind, key_words, written
        return assistant.ask(question, **options)

    return ask


@pytest.fixture
def sister(assistant, model, tell):
    model.facts = {SISTER: f"family: {SISTER}"}
    tell(SISTER)
    (memory,) = [one for one in assistant.memories() if one.kind != "episode"]
    return memory


def was_read(model, word):
    return any(word in text for text in (*model.notes_read, *model.prompts_in("phrasing")))


def test_an_answer_quotes_the_message_that_it_rests_on(assistant, model, tell, ask):
    tell(SISTER, "My bicycle is green.")
    steps = []
    message = assistant.send(WHERE)
    model.meanings[WHERE], model.key_words, model.sentence = LOOKUP, ["Lisbon"], LISBON
    reply = assistant.answer(message.id, on_step=steps.append)
    assert reply.text == f"{LISBON}\n\nSource: you, on 2 March: “{SISTER}”"
    assert [hit.text for hit in assistant.sources_in(reply.conversation)[reply.id]] == [SISTER]
    assert steps[0] == LOOKING
    assert was_read(model, "Lisbon")


@pytest.mark.parametrize(
    "written",
    [
        "Your sister lives in Lisbon with Tom.",
        "Your sister lives at 14 Lisbon.",
        'You said "Lisbon is her home".',
        "Your sister lives abroad.",
    ],
)
def test_a_sentence_that_adds_a_name_number_or_quote_or_leaves_out_the_answer_is_not_shown(tell, ask, written):
    tell(SISTER)
    assert without_source(ask(WHERE, written).text) == "From what you told me: Lisbon."


def test_the_chat_model_is_not_asked_when_no_note_answers(model, tell, ask):
    tell(SISTER)
    assert ask(WHERE, LISBON, key_words=[]).text == f"{NOT_SURE}\n\nSource: you, on 2 March: “{SISTER}”"
    assert ask("Where was my sister born?", LISBON, key_words=[]).text == NOT_TOLD
    assert model.prompts_in("phrasing") == []


def test_with_nothing_on_record_the_model_is_not_asked_to_guess(model, ask):
    assert ask(WHERE, LISBON).text == NOT_TOLD
    assert model.prompts == model.prompts_in("guessing") == []


def test_a_question_about_nobody_gets_an_ordinary_reply_unless_it_is_plainly_for_the_record(tell, ask):
    tell(SISTER)
    assert ask("whats the date", LISBON, Meaning({"lookup": 0.6, "general": 0.4}), []).text == "Noted."
    assert ask("whats the builder called", LISBON, key_words=[]).text == NOT_TOLD


@pytest.mark.parametrize("written", ["You grow leeks and radishes.", ""])
def test_a_list_has_every_item_once_however_many_messages_it_is_spread_over(tell, ask, written):
    grown = ["leeks", "radishes", "garlic", "beans", "peas", "kale", "chard"]
    tell(*(f"I grow {one}." for one in grown), "I grow leeks again this year.")
    reply = ask("What do I grow?", written, LIST, grown)
    assert without_source(reply.text) == "From what you told me: leeks, radishes, garlic, beans, peas, kale and chard."


def test_a_sum_is_added_up_by_code(tell, ask):
    tell("The bicycle cost £120.", "The bicycle lock cost £35.50.", "The bicycle lamp cost £35.50 too.")
    reply = ask("What did the bicycle cost?", "It cost £900.", SUM, ["£120", "£35.50"])
    assert without_source(reply.text) == "That comes to £191.00: £120, £35.50 and £35.50."


def test_a_doubtful_part_that_is_no_amount_does_not_spoil_a_sum(model, tell, ask):
    tell("I split 7 cubes of wood.", "I split 12 cubes of wood.", "The wood is by my telescope.")
    model.odds = 1.0
    reply = ask("How much wood have I split?", "", SUM, ["7 cubes", "12 cubes", "telescope"])
    assert without_source(reply.text) == "That comes to 19 cubes: 7 cubes and 12 cubes."


def test_things_are_counted_by_code(tell, ask):
    tell("My cat is Tig.", "My other cat is Mog.")
    reply = ask("How many cats have I?", "Your cats are Tig and Mog.", SUM, ["Tig", "Mog"])
    assert without_source(reply.text) == "Your cats are Tig and Mog. That makes 2."


@pytest.mark.parametrize(("question", "town"), [(WHERE, "Oslo"), ("Where did my sister live before?", "Lisbon")])
def test_of_two_likely_answers_the_later_holds_unless_the_past_is_asked_for(model, tell, ask, question, town):
    tell(SISTER, "My sister lives in Oslo.")
    model.odds = 1.0
    assert without_source(ask(question, "", key_words=["Lisbon", "Oslo"]).text) == f"From what you told me: {town}."


def test_the_chat_model_is_not_asked_about_a_sure_answer(model, tell, ask):
    tell(SISTER)
    assert ask(WHERE, LISBON).text.startswith(LISBON)
    assert model.prompts_in("reading") == []


@pytest.mark.parametrize(
    ("checked", "reread", "odds", "answer"),
    [
        (1.0, "lisbon", 6.0, "From what you told me: Lisbon."),
        (-1.5, "Lisbon", 6.0, "From what you told me: Lisbon."),
        (1.0, "Lisbon", -4.0, NOT_TOLD),
        (1.0, "Lisbon", 1.0, "From what you told me: Oslo."),
        (1.0, "Madrid", 6.0, "From what you told me: Oslo."),
    ],
)
def test_the_chat_model_settles_a_doubtful_answer_but_cannot_add_one(model, tell, ask, checked, reread, odds, answer):
    tell(SISTER, "My sister works in Oslo.")
    model.odds, model.reread, model.reread_odds = checked, reread, odds
    assert without_source(ask("Where is my sister's home?", "", key_words=["Lisbon", "Oslo"]).text) == answer


def test_a_doubtful_item_stays_in_a_list_only_if_the_chat_model_names_it(model, tell, ask):
    tell("I grow leeks.", "I grow weary.", "I grow kale.")
    model.odds, model.reread, model.reread_odds = 0.5, "kale; leeks; roses", 5.0
    reply = ask("What do I grow?", "", LIST, ["leeks", "weary", "kale"])
    assert without_source(reply.text) == "From what you told me: leeks and kale."


def test_the_parts_of_one_answer_keep_the_words_between_them(tell, ask):
    tell("My dentist is on 6 March at 3.")
    reply = ask("When is my dentist?", "", key_words=["6 March", "3"])
    assert without_source(reply.text) == "From what you told me: 6 March at 3."


def test_two_sure_answers_are_both_given(tell, ask):
    tell("My brother Chris lives in Leeds.", "My boss Chris lives in York.")
    reply = ask("Where does Chris live?", "Chris lives in Leeds.", key_words=["Leeds", "York"]).text
    assert without_source(reply) == "From what you told me: Leeds and York."
    assert "brother Chris" in reply and "boss Chris" in reply


def test_a_sentence_that_the_notes_do_not_bear_out_is_not_shown(model, tell, ask):
    tell(SISTER)
    model.chances["You live in Lisbon."] = 0.0
    assert without_source(ask(WHERE, "You live in Lisbon.").text) == "From what you told me: Lisbon."


def test_the_same_payment_on_two_days_counts_twice(clock, tell, ask):
    tell("I paid the vet £60.")
    clock.now += timedelta(days=7)
    tell("I paid the vet £60.")
    assert "£120" in ask("What have I paid the vet?", "", SUM, ["£60"]).text


def test_forgetting_takes_out_an_answer_that_put_the_fact_in_other_words(assistant, model, sister, ask):
    model.translations = {WHERE: WHERE, LISBON: "Deine Schwester wohnt in Lissabon."}
    reply = ask(WHERE, LISBON, Meaning({"lookup": 1.0}, language="German"))
    assert "Lissabon" in reply.text
    assistant.forget(sister.id)
    assert "Lissabon" not in assistant.messages(reply.conversation)[-1].text


def test_a_unit_that_the_user_did_not_give_is_not_shown(tell, ask):
    tell("My tablets went up to 75.")
    assert "mg" not in ask("What are my tablets?", "Your tablets are 75 mg.", key_words=["75"]).text


def test_amounts_with_a_point_for_their_thousands_are_added_up(tell, ask):
    tell("My shop costs 420.000 a month.", "My store costs 95.000 a month.")
    reply = ask("What do my shop and store cost?", "", SUM, ["420.000 a", "95.000 a month"])
    assert without_source(reply.text) == "That comes to 515.000: 420.000 and 95.000 a month."


def test_what_the_model_adds_from_its_own_knowledge_is_left_off(tell, ask):
    tell(SISTER)
    assert without_source(ask(WHERE, "Your sister lives in Lisbon, Portugal.").text) == LISBON


@pytest.mark.parametrize("forget_learned", [False, True])
def test_deleting_a_conversation_takes_its_words_out_of_replies_that_quoted_them(
    assistant, ask, data_dir, forget_learned
):
    told = assistant.ask("My sister, that rascal, lives in Lisbon.")
    reply = ask(WHERE, LISBON)
    assert "rascal" in reply.text
    assistant.delete_conversation(told.conversation, forget_learned)
    assert not {"rascal", "Lisbon"} & set(re.findall(r"\w+", assistant.messages(reply.conversation)[-1].text))
    assert not holding(data_dir, "rascal")


def test_editing_a_message_takes_its_old_words_out_of_replies_that_quoted_them(assistant, ask, data_dir):
    told = assistant.send("My sister, that rascal, lives in Lisbon.")
    assert "rascal" in ask(WHERE, LISBON).text
    assistant.edit_message(told.id, SISTER)
    assistant.work.step(learn=False)
    assert not holding(data_dir, "rascal")


def test_a_secret_stays_masked_when_part_of_its_message_is_left_out(model, tell, ask):
    tell("my sister in Lisbon has the wifi password:\nsunflower\nthanks\n> quoted")
    ask(WHERE, LISBON)
    assert was_read(model, "Lisbon")
    assert not was_read(model, "sunflower")


def test_a_memory_is_cited_without_quotation_marks(assistant, ask):
    memory = assistant.remember(SISTER)
    reply = ask(WHERE, LISBON)
    assert reply.text == f"{LISBON}\n\nSource: a memory from 2 March: {SISTER}"
    assert [hit.id for hit in assistant.sources_in(reply.conversation)[reply.id]] == [memory.id]


def test_an_edited_memory_answers_in_place_of_the_message(assistant, model, sister, ask):
    assistant.edit(sister.id, "My sister lives in Madrid.")
    assistant.catch_up()
    assert ask(WHERE, "Your sister lives in Madrid.", key_words=["Lisbon", "Madrid"]).text.startswith(
        "Your sister lives in Madrid.\n\nSource: "
    )
    assert not was_read(model, "Lisbon")


def test_what_was_undone_is_not_read(assistant, model, sister, ask):
    assistant.undo_learning(sister.id)
    assert ask(WHERE, LISBON).text == NOT_TOLD
    assert not was_read(model, "Lisbon")


def test_a_secret_is_not_read(model, tell, ask):
    tell("My router is in the attic. My router password is hunter2.")
    assert "hunter2" not in ask("What is my router password?", "It is hunter2.", key_words=["hunter2"]).text
    assert was_read(model, "attic")
    assert not was_read(model, "hunter2")


def test_make_believe_is_not_read(assistant, model, ask):
    assistant.ask(model.mark(f"[[else {SISTER}]]"), assistant.ask("Let's role-play.").conversation)
    assistant.catch_up()
    assert ask(WHERE, LISBON).text == NOT_TOLD
    assert not was_read(model, "Lisbon")


@pytest.mark.parametrize("indexed", [True, False])
def test_another_space_is_not_read(assistant, model, tell, ask, indexed):
    (tell if indexed else assistant.ask)(SISTER)
    assistant.create_space("Work")
    assistant.switch_space("Work")
    assistant.ask("My desk is by the window.")
    assert ask(WHERE, LISBON).text == NOT_TOLD
    assert not was_read(model, "Lisbon")


def test_a_private_question_is_answered_and_writes_nothing(assistant, ask, data_dir):
    def stored():
        return {path.name: path.read_bytes() for path in data_dir.glob("memory.db*") if not path.name.endswith("shm")}

    assistant.ask(SISTER)
    before = stored()
    reply = ask(WHERE, LISBON, private=True)
    assert without_source(reply.text) == LISBON
    assert before
    assert stored() == before
    assert holding(data_dir, "where does") == []


def test_forgetting_takes_a_fact_out_of_the_reply_that_quoted_it(assistant, sister, ask, data_dir):
    reply = ask(WHERE, LISBON)
    assert SISTER in reply.text
    assistant.forget(sister.id)
    assert not any("Lisbon" in message.text for message in assistant.messages(reply.conversation))
    assert assistant.sources_in(reply.conversation) == {}
    assert holding(data_dir, "lisbon") == []


def test_yesterdays_tomorrow_is_not_todays(clock, tell, ask):
    question, written = "Am I getting my hair cut tomorrow?", "You are getting your hair cut tomorrow."
    tell("I'm getting my hair cut tomorrow.")
    assert ask(question, written, key_words=["hair cut"]).text != NOT_TOLD
    clock.now += timedelta(days=1)
    assert ask(question, written, key_words=["hair cut"]).text == NOT_TOLD


@pytest.fixture
def documents(assistant, tmp_path):
    write_pdf(tmp_path / "kiln.pdf", ["The kiln weighs forty kilos.", "The warranty lasts three years."])
    (tmp_path / "glazes.txt").write_text("Celadon needs a reducing flame.")
    for name in ("kiln.pdf", "glazes.txt"):
        assistant.add_documents([tmp_path / name])


@pytest.mark.usefixtures("documents")
def test_the_documents_are_named_when_asked_for(ask):
    reply = ask("What documents have you got?", "I have none.", Meaning({"documents": 1.0}))
    assert all(name in reply.text for name in ("kiln.pdf", "glazes.txt"))


@pytest.mark.usefixtures("documents")
def test_the_pdf_means_the_pdf_and_not_the_latest_document(assistant, model):
    model.summary = "The kiln has a warranty."
    assert assistant.ask("summarise the pdf").text.endswith("Source: kiln.pdf")


@pytest.mark.usefixtures("documents")
def test_an_answer_from_a_document_is_its_own_clause_and_gives_its_page(ask):
    reply = ask("How long does the warranty last?", "It lasts for ever.", key_words=["three years"])
    assert reply.text == "> The warranty lasts **three years**.\n\nSource: kiln.pdf, page 2"


def test_a_clause_is_read_whole_under_its_heading_though_its_lines_were_wrapped(assistant, model, ask, tmp_path):
    (file := tmp_path / "lease.md").write_text("## 4. Pets\n\nOne cat may be\nkept. **Dogs** may not.\n\nNo smoking.")
    assistant.add_documents([file])
    ask("Does lease.md allow a cat?", "")
    assert {"Pets: One cat may be kept. Dogs may not.", "Pets: No smoking."} <= set(model.notes_read)


def test_a_question_is_answered_from_its_attachment_and_not_from_a_namesake(assistant, model, tmp_path):
    for folder, text in (("new", "Pay £20."), ("old", "The bill comes to £90.")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "scan.txt").write_text(text, encoding="utf-8")
    attached, _ = assistant.add_documents([tmp_path / "new", tmp_path / "old"]).added
    message = assistant.send("What does the bill come to?")
    assistant._store.attachments.add(message.id, [attached.id])
    model.meanings[message.text], model.key_words = LOOKUP, ("£20", "£90")
    assert assistant.answer(message.id).text == "> Pay **£20**.\n\nSource: scan.txt"


def test_an_answer_in_a_heading_is_quoted_with_it(assistant, ask, tmp_path):
    (file := tmp_path / "lease.md").write_text("# Rent £900\n\nIt is due monthly.")
    assistant.add_documents([file])
    assert ask("What is the rent in lease.md?", "", key_words=["£900"]).text.startswith("> Rent **£900**: It is due")


BILLS = """Item,Month,Cost
Gas,March,£10.10
Water,March,£20
Gas,April,£30.25
Gas,April,£4
Rent,May,n/a
Total,,£64.35
"""


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What is the whole cost?", "is £64.35, from 4 rows. That leaves out 1 with no plain number."),
        ("What did gas cost?", "for gas is £44.35, from 3 rows."),
        ("What did gas cost in April?", "for gas and april is £34.25, from 2 rows."),
        ("What did gas and water cost?", "for gas and water is £64.35, from 4 rows."),
    ],
)
def test_a_column_is_added_up_by_code(assistant, ask, tmp_path, question, answer):
    (file := tmp_path / "bills.csv").write_text(BILLS, encoding="utf-8")
    assistant.add_documents([file])
    reply = ask(f"{question} See bills.csv", "It is £900.", SUM, ["total"])
    assert reply.text == f"The **total** Cost {answer}\n\nSource: bills.csv"


def test_a_code_in_the_users_own_document_is_given(assistant, ask, tmp_path):
    (file := tmp_path / "flat.md").write_text("The wifi password is larchkettle77.")
    assistant.add_documents([file])
    assert "larchkettle77" in ask("What is the wifi password in flat.md?", "", key_words=["wifi"]).text


def test_stop_during_a_lookup_keeps_the_question_for_another_try(assistant, model, tell):
    tell(SISTER)
    model.meanings[WHERE], model.key_words, model.sentence = LOOKUP, ["Lisbon"], LISBON
    message, stop = assistant.send(WHERE), threading.Event()
    with pytest.raises(StoppedError):
        assistant.answer(message.id, stop=stop, on_step=lambda _: stop.set())
    assert assistant.messages(message.conversation) == [message]
    assert without_source(assistant.answer(message.id).text) == LISBON


def test_a_sum_counts_an_instalment_that_learning_took_to_be_outdated(model, tell, ask):
    said = ("I put £420 in the van fund.", "I put another £310 in the van fund.")
    model.facts, model.bearings[said] = {text: f"other: {text}" for text in said}, Bearing(outdates=1)
    tell(*said)
    assert "£730" in ask("How much is in the van fund?", "", SUM, ["£420", "£310"]).text


def test_a_bare_amount_is_given_no_currency(tell, ask):
    tell("My rent is 850.")
    reply = ask("What is my rent?", "Your rent is $850.", key_words=["850"])
    assert without_source(reply.text) == "Your rent is 850."


def test_the_quote_is_of_the_answer_and_not_of_what_else_the_question_repeats(tell, ask):
    tell("I keep bees. Reply with a single word.")
    reply = ask("Do I keep bees? A single word.", "You keep bees.", key_words=["bees"])
    assert reply.text.endswith("“I keep bees.”")


@pytest.fixture
def unread(assistant, tmp_path):
    """Import those messages among 2,000 others, and learn from none."""

    def unread(*texts):
        lines = [{"conversation": "old", "role": "user", "text": one} for one in (*texts, *map(str, range(2000)))]
        (file := tmp_path / "old.jsonl").write_text("\n".join(map(json.dumps, lines)))
        assistant.import_file(file)
        assistant.catch_up(learn=False)

    return unread


def test_a_large_unread_import_answers_only_if_plain_and_unrivalled(assistant, model, tell, ask, unread):
    tell("My brother lives in Porto.")
    unread(SISTER, "My brother lives in Faro.")
    assert ask(WHERE, LISBON).text.startswith(LISBON)
    brother = ask("Where does my brother live?", "Your brother lives in Porto.", key_words=["Porto", "Faro"])
    assert [hit.text for hit in brother.recalled] == ["My brother lives in Porto."]
    assert len(ask("Where do my brothers live?", "", LIST, ["Porto", "Faro"]).recalled) == 2
    model.odds = 2.0
    doubtful = ask(WHERE, LISBON).text
    assert doubtful.startswith(NOT_SURE)
    assert SISTER in doubtful


def test_an_unread_import_does_not_weaken_the_match_of_another_message(tell, ask, unread):
    tell("My brother lives in Porto.")

    def strength():
        reply = ask("Which old town does my brother live in?", "", key_words=["Porto"], private=True)
        return reply.recalled[0].score

    alone = strength()
    unread("My brother lives in an old town.")
    assert strength() == pytest.approx(alone)


@pytest.mark.parametrize(("odds", "answered"), [(0.5, False), (4.0, True)])
def test_the_day_that_a_note_was_about_answers_only_if_that_is_likely(clock, model, tell, ask, odds, answered):
    tell("I took my niece to the zoo yesterday.")
    model.odds, year = odds, str(clock.now.year)
    reply = ask("When was my niece born?", "", key_words=[year])
    assert without_source(reply.text) == (f"From what you told me: {year}." if answered else NOT_SURE)


def test_the_day_that_a_note_was_about_is_no_item_of_a_list(clock, tell, ask):
    tell("I cooked stew for guests.", "Yesterday I cooked pie for guests.")
    reply = ask("What have I cooked for guests?", "", LIST, ["stew", "pie", str(clock.now.year)])
    assert without_source(reply.text) == "From what you told me: stew and pie."


def test_a_true_sentence_on_another_subject_does_not_save_a_doubtful_answer(model, tell, ask):
    tell(SISTER)
    model.odds, model.chances[LISBON] = -2.0, 0.99
    assert ask("Where is my office?", LISBON).text.startswith(NOT_SURE)


def test_a_number_that_the_chat_model_cut_short_is_given_whole(model, tell, ask):
    tell("The vet is on 01632 960681.")
    model.odds, model.reread, model.reread_odds = 0.5, "01632 96068", 5.0
    assert "01632 960681" in without_source(ask("What is the vet's number?", "", key_words=["vet"]).text)


def test_a_clipped_question_that_passes_for_small_talk_gets_no_invented_name(assistant, model):
    model.replies = ["Her first name was Evelyn."] * 4
    model.meanings["My godmother's first name?"] = Meaning({"chat": 0.9, "lookup": 0.1})
    assert assistant.ask("My godmother's first name?").text == NOT_TOLD


@pytest.fixture
def asked_of_the_lease(assistant, ask, tmp_path):
    (file := tmp_path / "lease.md").write_text("The rent is £900, due on Friday.\n\nThe deposit is due on Monday.")
    assistant.add_documents([file])
    return ask("What is the rent in lease.md?", "", key_words=["£900"]).conversation


def test_a_doubtful_follow_up_is_answered_from_the_clause_that_was_just_quoted(model, ask, asked_of_the_lease):
    model.odds = -0.6
    reply = ask("is the rent due soon", "", FOLLOW_UP, ["Monday", "Friday"], conversation=asked_of_the_lease)
    assert reply.text.startswith("> The rent is £900, due on **Friday**.")


def test_a_follow_up_that_only_resembles_a_request_for_the_documents_is_not_given_them(ask, asked_of_the_lease):
    unclear = Meaning({"documents": 0.6, "followup": 0.4})
    reply = ask("does that go on my credit file", "", unclear, [], conversation=asked_of_the_lease)
    assert "I have 1 document" not in reply.text


def test_a_follow_up_is_not_given_the_earlier_answer_again_unless_that_is_plain(model, ask, asked_of_the_lease):
    def follow_up(odds):
        model.odds = odds
        return ask("who collects the rent", "", FOLLOW_UP, ["£900"], conversation=asked_of_the_lease).text

    assert follow_up(0.3).startswith("I can't find that in lease.md")
    assert "**£900**" in follow_up(5.0)


def test_a_follow_up_passes_over_a_question_that_the_document_did_not_answer(model, ask, asked_of_the_lease):
    ask("Is there a lift?", "", key_words=[], conversation=asked_of_the_lease)
    model.odds = 1.0
    ask("when is it due", "", FOLLOW_UP, ["Friday"], conversation=asked_of_the_lease)
    assert "Before: What is the rent in lease.md?\nQuestion: when is it due" in model.prompts_in("reading")[-1]


@pytest.mark.parametrize(
    ("odds", "support", "opening"),
    [(-2.0, 0.99, LISBON), (-2.0, 0.5, NOT_SURE), (0.5, 0.5, LISBON), (0.5, 0.0, NOT_SURE), (-4.0, 0.99, NOT_TOLD)],
)
def test_a_doubtful_answer_stands_or_falls_by_its_sentence(model, tell, ask, odds, support, opening):
    tell(SISTER)
    model.odds, model.chances[LISBON] = odds, support
    reply = ask("Where is my sister's home?", LISBON).text
    assert (without_source(reply), SISTER in reply.partition("Source")[2]) == (opening, opening != NOT_TOLD)


def test_a_unit_that_is_marked_apart_from_its_number_does_not_stop_a_sum(tell, ask):
    tell("I took 6 days of leave.", "I took 5 more DAYS of leave.")
    reply = ask("How much leave have I had?", "", SUM, ["6 days", "5", "DAYS"])
    assert reply.text.startswith("That comes to 11 days")
