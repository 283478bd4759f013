import pytest

from desktop_agent.errors import InvalidInputError, NotFoundError


@pytest.fixture
def lists(assistant):
    return assistant.planner.lists


def test_items_are_added_once_ticked_off_and_opened_again(assistant, lists, space):
    milk, _ = lists.add(space, "Shopping list", ["milk", "eggs", "Milk"])
    lists.tick(space, [milk.id])
    assert assistant.lists() == {"Shopping": ["eggs"]}
    assert lists.add(space, "shopping", ["EGGS", "milk"]) == [milk]
    lists.remove(space, lists.items_called(space, "shopping", ["Milk", "eggs"]))
    assert assistant.lists() == {"Shopping": []}
    assistant.switch_space("Work")
    assert assistant.lists() == {}


def test_bad_input_changes_nothing(assistant, lists, space):
    (milk,) = lists.add(space, "shopping", ["milk"])
    lists.add(space, "packing", [])
    with pytest.raises(InvalidInputError, match="empty"):
        lists.add(space, "shopping", ["tea", " "])
    with pytest.raises(InvalidInputError, match="at most"):
        lists.add(space, "long", map(str, range(1001)))
    with pytest.raises(InvalidInputError, match="already"):
        lists.rename(space, milk.list_id, "Packing list")
    with pytest.raises(NotFoundError):
        lists.tick(space, [milk.id, 999])
    assert assistant.lists() == {"shopping": ["milk"], "packing": []}


def test_undo_takes_back_a_whole_message_and_keeps_what_came_later(assistant, lists, space):
    (milk,) = lists.add(space, "shopping", ["milk"], message=1)
    lists.add(space, "packing", ["socks"], message=1)
    lists.add(space, "shopping", ["tea"], message=2)
    lists.delete(space, milk.list_id, message=3)
    assistant.planner.undo(space, 3)
    assistant.planner.undo(space, 1)
    assert assistant.lists() == {"shopping": ["tea"]}
