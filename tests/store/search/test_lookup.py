import random
from array import array
from datetime import UTC, datetime

import pytest

from desktop_agent.records import ENGLISH
from desktop_agent.store import Store
from desktop_agent.store.migrations import VECTOR_SIZE
from desktop_agent.store.search import terms
from desktop_agent.store.tables.memories import NewMemory

MESSAGES = 600
NOW = datetime(2026, 3, 2, 9, tzinfo=UTC)


def signs(bits):
    return array("f", [1 if bits >> i & 1 else -1 for i in range(VECTOR_SIZE)]).tobytes()


@pytest.mark.parametrize("limit", [1, 5, 100, 2 * MESSAGES])
def test_the_nearest_messages_by_their_bits_are_all_found_and_stay_in_their_space(limit, monkeypatch):
    monkeypatch.setattr("desktop_agent.store.search.bits._BLOCKS_AT_ONCE", 1)
    chance, bits = random.Random(limit), {}
    with Store(None) as store:
        spaces = [store.spaces.open(name)[0] for name in ("Home", "Work")]
        chats = [store.conversations.create(space, "Chat", NOW) for space in spaces]
        for n in range(MESSAGES):
            store.messages.add(chats[n % 3 == 0], "user", "Hello", NOW)
        for passage, space in store.db.rows("SELECT id, space_id FROM passages"):
            store.index.put_vectors([(passage, signs(drawn := chance.getrandbits(VECTOR_SIZE)))], ENGLISH)
            bits |= {passage: drawn} if space == spaces[0] else {}
        for gone in list(bits)[::7]:
            store.db.write("DELETE FROM passages WHERE id = ?", gone)
            del bits[gone]
        store.db.rows("VACUUM")
        for wanted in (chance.getrandbits(VECTOR_SIZE) for _ in range(5)):
            apart = {passage: (own ^ wanted).bit_count() for passage, own in bits.items()}
            found = store.lookup.by_vector(spaces[0], "message", signs(wanted), limit)
            assert [apart[passage] for passage in found] == sorted(apart.values())[:limit]


def test_a_sign_counts_for_as_much_as_the_query_has_of_it():
    with Store(None) as store:
        chat = store.conversations.create(space := store.spaces.open("Home").id, "Chat", NOW)
        for passage, bits in enumerate((0b011, 0b100), 1):
            store.messages.add(chat, "user", "Hello", NOW)
            store.index.put_vectors([(passage, signs(bits))], ENGLISH)
        wanted = array("f", [0.1, 0.1, 0.9] + [0] * (VECTOR_SIZE - 3)).tobytes()
        assert store.lookup.by_vector(space, "message", wanted, 1) == [2]


@pytest.mark.parametrize("limit", [1, 3, 20, 2 * MESSAGES])
def test_the_best_by_keyword_are_those_that_scoring_every_match_would_give(limit):
    chance, words = random.Random(limit), [f"word{n}" for n in range(60)]

    def text():
        return " ".join(chance.choices(words, [1 / n for n in range(1, 61)], k=chance.randint(1, 12)))

    with Store(None) as store:
        spaces = [store.spaces.open(name).id for name in ("Club", "Home", "Work")]
        chats = [store.conversations.create(spaces[n], "Chat", NOW) for n in (0, 2, *[1] * 8)]
        for n in range(MESSAGES):
            store.messages.add(chats[n % 10], "user", text(), NOW)
            if n % 10 == 0:
                store.memories.add(spaces[1], NewMemory("fact", text(), NOW), NOW)
        for wanted in (chance.sample(words[: 2 + n], chance.randint(1, min(6, 2 + n))) for n in range(58)):
            every = store.db.rows(
                "SELECT p.id, space_id, shelf, conversation_id FROM passage_words(?) w JOIN passages p"
                " ON p.id = w.rowid LEFT JOIN messages g ON g.id = message_id ORDER BY w.rank, p.id",
                terms.query(wanted),
            )
            for place in [*((space, "message") for space in spaces), (spaces[1], "memory"), (spaces[1], "document")]:
                expected = [passage for passage, *where, _ in every if tuple(where) == place]
                assert store.lookup.by_keyword(*place, wanted, limit) == expected[:limit]
            expected = [passage for passage, *_, chat in every if chat == chats[3]]
            assert store.lookup.by_keyword(spaces[1], "message", wanted, limit, chats[3]) == expected[:limit]
