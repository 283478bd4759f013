import pytest

from desktop_agent.memory import table_columns
from tests.document_files import write_xlsx
from tests.scripted import open_scripted


def last_column(assistant):
    return list(table_columns.columns(assistant._store, assistant.documents()[0].id))[-1]


@pytest.fixture
def add(assistant, tmp_path):
    def add(rows):
        (path := tmp_path / "a.csv").write_text("Item;Cost\n" + rows.replace("/", "\n"), encoding="utf-8")
        assistant.add_documents(path)
        return last_column(assistant)

    return add


def test_a_column_adds_up_without_its_own_totals(add):
    expected = {
        "a;£1,200.10/b;£0.20/c;(£50)/Total;£1,150.30": "£1,150.30",
        "a;1.200/b;2,5 €/c;1 000,25 €": "2,202.75 €",
        "a;1/b;2/Food total;3/c;4/d;5/Subtotal;9/Grand total;12": "12",
        "a;1/b;2/c;4/;7": "7",
        "a;10/b;20/c;30": "60",
        "a;10/Total Fitness;35": "45",
        "Total;99/a;1/b;2/Average;1.5": "3",
        "a;2 kg/b;unknown/c;-/d;1.5e1": "17 kg",
        "a;£2/b;$3": None,
        "a;20%/b;0.5": None,
        "a;1.2.2026/b;3.4.2026": None,
    }
    assert {rows: table_columns.total(add(rows).entries) for rows in expected} == expected


def test_a_number_that_could_be_read_two_ways_has_no_value(add):
    assert [entry.value for entry in add("a;1.250/b;500").entries] == [None, 500]


def test_a_long_column_is_whole_and_each_cell_has_its_label_and_source(add):
    column = add("/".join(f"item {n};{n}" for n in range(1, 301)) + "/Total;45150")
    assert (column.name, column.is_whole, table_columns.total(column.entries)) == ("Cost", True, "45,150")
    last = column.entries[-1]
    assert (last.label, last.row, last.passage.file) == ("item 300", {"Item": "item 300", "Cost": "300"}, "a.csv")
    assert [entry.text for entry in column.totals] == ["45150"]


def test_a_sheet_adds_up_what_it_holds_and_a_merged_cell_once(assistant, tmp_path):
    def change(book):
        book["Fuel"].merge_cells("B3:B4")
        for row in (2, 3):
            book["Fuel"].cell(row, 2).number_format = "0.0"

    rows = [["Day", "Litres"], ["Mon", 1.44], ["Tue", 1.44], ["Wed"]]
    assistant.add_documents(write_xlsx(tmp_path / "a.xlsx", change, Fuel=rows))
    column = last_column(assistant)
    assert (column.table, [one.text for one in column.entries]) == ("Fuel", ["1.4", "1.4"])
    assert table_columns.total(column.entries) == "2.9"


def test_what_is_forgotten_leaves_the_cells_too(assistant, add, data_dir):
    add("/".join(f"item {n};{n}" for n in range(60)) + "/Quillfeather;5")
    assistant.forget(assistant.remember("Item: Quillfeather; Cost: 5").id)
    assert not last_column(assistant).is_whole
    assert b"Quillfeather" not in (data_dir / "memory.db").read_bytes()


def test_columns_and_sheets_survive_an_export(assistant, tmp_path):
    assistant.add_documents(write_xlsx(tmp_path / "a.xlsx", Fuel=[["Day", "Litres"], ["Mon", 4], ["Tue", 5]]))
    assistant.export_everything(tmp_path / "all.json")
    with open_scripted(tmp_path / "other") as other:
        other.import_file(tmp_path / "all.json")
        entries = last_column(other).entries
        assert (table_columns.total(entries), entries[0].passage.part) == ("9", "sheet Fuel")
        assert other.outdated_documents() == []
