from datetime import date, datetime, time, timedelta

import pytest
from openpyxl.comments import Comment
from openpyxl.styles import Font

from desktop_agent.documents.formats import number_formats
from tests.document_files import lines, read, stored_passages, write_odf, write_xls, write_xlsx


@pytest.mark.parametrize(
    ("value", "form", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (12.0, "General", "12"),
        (1234.5, "_-[$€-407]* #,##0.00_-;\\-[$€-407]* #,##0.00", "€1,234.50"),
        (-8, '"£"0.00;[Red]("£"0.00)', "-£8.00"),
        (-50, '0.00 "CR";0.00 "DR"', "50.00 DR"),
        (-0.04, '"▲"0%;"▼"0%', "▼4%"),
        (-3, "+0;-0;0", "-3"),
        (-3, '"£"0;[Red]0', "-3"),
        (-3, "0;;", "-3"),
        (0, '"Yes";;"No"', "No"),
        (0, '"$"* 0.00;"$"* (0.00);"$"* "-"??', "$0.00"),
        (1234567890123456, "0", "1234567890123456"),
        (timedelta(minutes=4), "mm:ss", "4:00"),
        (time(0, 1, 2, 450_000), "mm:ss.00", "1:02.45"),
        (2.675, "0.00", "2.68"),
        (0.075, "0.0%", "7.5%"),
        (3.5, '0.0# "kg"', "3.5 kg"),
        (1.375, "# ??/??", "1 3/8"),
        (52_000, "0.0E+00", "5.2E+4"),
        (2134, "00000", "02134"),
        (2025550143, "(000) 000-0000", "(202) 555-0143"),
        (1_500_000, '0.0,,"m"', "1500000"),
        (True, "General", "TRUE"),
        (date(2026, 4, 3), "mm-dd-yy", "3 April 2026"),
        (date(2026, 4, 1), "mmm-yy", "April 2026"),
        (datetime.fromisoformat("2026-04-03T18:05"), "m/d/yy h:mm", "3 April 2026 18:05"),
        (time(7, 30), "h:mm AM/PM", "07:30"),
        (timedelta(hours=37.5), "[h]:mm", "37:30"),
    ],
)
def test_a_value_is_shown_as_its_format_says(value, form, shown):
    assert number_formats.shown(value, form) == shown


def test_a_workbook_reads_as_on_the_screen_and_names_its_sheets(tmp_path):
    def change(book):
        fees = book["Fees"]
        fees.merge_cells("A2:A3")
        fees["C2"].number_format = '"$"0.00'
        fees["C3"].font = Font(strike=True)
        fees["C2"].comment = Comment("Cash only", "")
        fees["XFD1048576"].font = Font(bold=True)
        book["Old"].sheet_state = "hidden"

    fees = [
        ["Club", "From", "Fee"],
        ["Chess", date(2026, 1, 9), 4.5],
        [None, date(2026, 5, 1), 6],
        ["Go", None, "=1+1"],
    ]
    path = write_xlsx(tmp_path / "a.xlsx", change, Fees=fees, Old=[["Stale"]], Sheet3=[["Bring a pen"]])
    assert [(one.part, one.text) for one in stored_passages(path)] == [
        (
            "sheet Fees",
            "## Fees\nClub: Chess; From: 9 January 2026; Fee: $4.50\nClub: Chess; From: 1 May 2026\nClub: Go",
        ),
        ("sheet Fees", "Comment on Chess: Cash only"),
        ("sheet Sheet3", "Bring a pen"),
    ]
    hidden, formulas = read(path).notes
    assert "Old is hidden" in hidden and "without their results" in formulas


def test_an_old_workbook_is_read_with_its_formats(tmp_path):
    path = write_xls(tmp_path / "a.xls", [["From", "Rate"], [44_561, 0.04]], styles=(1, 2))
    assert lines(path) == ["## Loan", "From: 1 January 2026; Rate: 4%"]


def test_an_open_document_sheet_is_read_with_its_repeats_and_merges(tmp_path):
    rows = [
        "<table-cell><p>Day</p></table-cell><table-cell><p>In</p></table-cell><table-cell><p>Out</p></table-cell>",
        '<table-cell date-value="2026-03-04" number-rows-spanned="2"><p>03/04/26</p></table-cell>'
        '<table-cell value="2.5" number-columns-repeated="2"><p>2,50 €</p></table-cell>',
        '<covered-table-cell/><table-cell/><table-cell value="9"/><table-cell number-columns-repeated="16000"/>',
    ]
    body = "".join(f"<table-row>{row}</table-row>" for row in rows)
    body += '<table-row number-rows-repeated="1048000"><table-cell number-columns-repeated="16384"/></table-row>'
    (found,) = stored_passages(write_odf(tmp_path / "a.ods", "spreadsheet", f'<table name="Sheet1">{body}</table>'))
    assert found.part == "sheet Sheet1"
    assert found.text == "Day: 4 March 2026; In: 2,50 €; Out: 2,50 €\nDay: 4 March 2026; Out: 9"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", 'Fruit,Kilos\r\nFig,"1,5"\r\nPear,"2,5"\r\n'),
        ("a.csv", "Fruit;Kilos\rFig;1,5\r\rPear;2,5\r;\r"),
        ("a.CSV", '\ufeffsep=|\nFruit | Kilos\n"Fig"| "1,5"\nPear|2,5'),
        ("a.tsv", "```tsv\nFruit\tKilos\n\x1b[1mFig\x1b[0m\t1,5\nPear\t2,5\n```\n"),
        ("a.txt", "Fruit\tKilos\nFig\t1,5\nPear\t2,5\n"),
        ("a.xls", "Fruit\tKilos\nFig\t1,5\nPear\t2,5\n"),
        ("a.xls", "<table><tr><td>Fruit<td>Kilos<tr><td>Fig<td>1,5<tr><td>Pear<td>2,5</table>"),
        ("a.md", "| Fruit | Kilos |\n|---|--:|\n| **Fig** | ~~9~~ 1,5 |\n| Pear | 2,5 |\n"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, name, text):
    (path := tmp_path / name).write_bytes(text.encode())
    assert lines(path) == ["Fruit: Fig; Kilos: 1,5", "Fruit: Pear; Kilos: 2,5"]


def test_a_stray_quotation_mark_spoils_only_its_own_row(tmp_path):
    (path := tmp_path / "a.csv").write_text('Part,Count\n"Pipe,2\nTap,3\n')
    assert lines(path)[-1] == "Part: Tap; Count: 3"
