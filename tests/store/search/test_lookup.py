import random
from array import array
from datetime import UTC, datetime

import pytest

from desktop_agent.records import ENGLISH
from desktop_agent.store import Store
from desktop_agent.store.migrations import VECTOR_SIZE

MESSAGES = 600


def signs(bits):
    return array("f", [1 if bits >> i & 1 else -1 for i in range(VECTOR_SIZE)]).tobytes()


@pytest.mark.parametrize("limit", [1, 5, 100, 2 * MESSAGES])
def test_the_nearest_messages_by_their_bits_are_all_found_and_stay_in_their_space(limit):
    chance, now, bits = random.Random(limit), datetime(2026, 3, 2, 9, tzinfo=UTC), {}
    with Store(None) as store:
        spaces = [store.spaces.open(name)[0] for name in ("Home", "Work")]
        chats = [store.conversations.create(space, "Chat", now) for space in spaces]
        for n in range(MESSAGES):
            store.messages.add(chats[n % 3 == 0], "user", "Hello", now)
        for passage, space in store.db.rows("SELECT id, space_id FROM passages"):
            store.index.put_vectors([(passage, signs(drawn := chance.getrandbits(VECTOR_SIZE)))], ENGLISH)
            bits |= {passage: drawn} if space == spaces[0] else {}
        for wanted in (chance.getrandbits(VECTOR_SIZE) for _ in range(5)):
            apart = {passage: (own ^ wanted).bit_count() for passage, own in bits.items()}
            found = store.lookup.by_vector(spaces[0], "message", signs(wanted), limit)
            assert [apart[passage] for passage in found] == sorted(apart.values())[:limit]
