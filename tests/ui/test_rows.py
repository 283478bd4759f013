from PySide6.QtWidgets import QLabel
from shiboken6 import delete

from desktop_agent.ui.widgets.layouts import column, holding
from desktop_agent.ui.widgets.rows import Rows


def test_many_rows_come_a_few_at_a_time_and_end_as_last_asked_for(qapp):
    posted, holder = [], holding(box := column())
    rows = Rows(box, QLabel, posted.append)
    rows.show(list("abcdefghijklmnopqrst"))
    assert 0 < box.count() < 10
    kept = rows.widgets["b"]
    rows.show(wanted := list("zyxwvutsrqpob"))
    for action in posted:
        action()
    assert [box.itemAt(place).widget().text() for place in range(box.count())] == wanted
    assert rows.widgets["b"] is kept
    rows.show(list("0123456789"))
    delete(holder)
    posted[-1]()
