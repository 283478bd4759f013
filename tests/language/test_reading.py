from desktop_agent.language.reading import read


def test_a_message_is_read_in_the_light_of_those_before_it(assistant):
    conversation = assistant.ask("Let's pretend that we are pirates.").conversation
    assistant.ask("Forget my parrot.", conversation)
    assistant.ask("Out of character: forget my address.", conversation)
    messages = assistant.messages(conversation)
    in_play, meant = (read(messages[at], messages[:at]) for at in (2, 4))
    assert (in_play.in_earnest, in_play.orders, in_play.own_sentences, in_play.request) == (False, [], [], "")
    assert meant.asks_to_forget
    assert [order.argument for order in meant.orders] == ["my address"]
