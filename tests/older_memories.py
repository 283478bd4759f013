"""Memories as an earlier release left them."""

from desktop_agent.store.tables.memories import NewMemory


def said_before(assistant, said, *learned, kind="fact", conversation=None):
    """Store a message that is not queued for learning, with memories in those words. Returns the message."""
    store, message = assistant._store, assistant.send(said, conversation)
    store.db.write("DELETE FROM jobs WHERE message_id = ?", message.id)
    for text in learned:
        of = message.conversation if kind == "episode" else None
        draft = NewMemory(kind, text, message.said_at, "me", "other", conversation=of)
        memory = store.memories.add(message.space_id, draft, message.said_at)
        store.memories.add_source(memory, message.id, said, message.said_at)
        store.db.write("UPDATE memories SET learner = NULL, filing = NULL WHERE id = ?", memory)
    return message


def untidy(assistant, model):
    """For the scripted models. One memory for each thing that tidying does, and one that is right."""
    said_before(assistant, model.mark("[[job I keep bees.]]"), "I keep bees.")
    said_before(assistant, model.mark("lol ok so [[job I am a roofer]]"), "Lol ok so I am a roofer.")
    said = model.mark("hiya [[name I am Priya]] and [[people I have two kids]]")
    said_before(assistant, said, "Hiya I am Priya and I have two kids.")
    said_before(assistant, "I am 22 minutes away.", "I am 22 minutes away.")
    model.facts |= {car: f"car: {car}" for car in ("I drive a Fiesta.", "I drive a Corsa.")}
    said_before(assistant, "I drive a Fiesta.", "I drive a Fiesta.")
    said_before(assistant, "I drive a Corsa.")


TIDIED = {"I keep bees.", "I am a roofer.", "I am Priya.", "I have two kids.", "I drive a Corsa."}
