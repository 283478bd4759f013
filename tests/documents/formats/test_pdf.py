import textwrap

import pytest
from pypdf import PdfWriter
from pypdf.generic import (
    ArrayObject,
    DecodedStreamObject,
    DictionaryObject,
    NameObject,
    NumberObject,
    TextStringObject,
)

from desktop_agent.documents.blocks import Heading, Table
from desktop_agent.documents.contents import UnreadableError
from desktop_agent.documents.formats import pdf
from desktop_agent.documents.layout import direction
from tests.document_files import lines, passages, read, stored_passages, write_pdf

FIRST = (
    "The allotment society will meet on the fourth of May in the village hall, where the treasurer is going to explain"
    " why the water rate has risen and what can be done about it before the summer comes and the ground is too"
)
SECOND = (
    "dry to dig. Members who keep hens are reminded that every run must have a roof this winter, and that the inspector"
    " will call in November to see that the new rules are being followed on each plot."
)
STOCK = [["Plant", "Tray", "Pots", "Price"], ["Sweet pea", "A", "12", "3.50"], ["Leek", "B", "", "1.20"]]


def text(x, y, words, size=10, more=""):
    return f"q BT /F1 {size} Tf {more} {x} {y} Td <{words.encode('cp1252').hex()}> Tj ET Q\n"


def column(x, top, words, width=38):
    return [text(x, top - 12 * at, line) for at, line in enumerate(textwrap.wrap(words, width))]


def cells(rows, xs=(60, 200, 280, 360), top=700, pitch=16):
    return [text(x, top - pitch * at, cell) for at, row in enumerate(rows) for x, cell in zip(xs, row, strict=False)]


def boxes(*rectangles):
    return [f"{x} {y} {width} {height} re S\n" for x, y, width, height in rectangles]


def grid(count, xs=(55, 195, 275, 355, 435)):
    return boxes(*((x, 696 - 16 * at, xs[n + 1] - x, 16) for at in range(count) for n, x in enumerate(xs[:-1])))


def stored(value):
    if isinstance(value, dict):
        return DictionaryObject({NameObject(f"/{key}"): stored(one) for key, one in value.items()})
    if isinstance(value, list):
        return ArrayObject(map(stored, value))
    if isinstance(value, str):
        return NameObject(value) if value.startswith("/") else TextStringObject(value)
    return NumberObject(value) if isinstance(value, int) else value


@pytest.fixture
def drawn(tmp_path):
    def write(*pages, change=None):
        path = write_pdf(tmp_path / "a.pdf", ["".join(page).encode() for page in pages])
        if change:
            change(writer := PdfWriter(clone_from=path))
            writer.write(path)
        return path

    return write


def tables(path):
    return [(block.header_rows, block.rows) for block in read(path).blocks if isinstance(block, Table)]


@pytest.mark.parametrize("drop", [0, 5])
def test_columns_are_read_in_turn_whatever_order_they_were_drawn_in(drawn, drop):
    page = [*column(260, 700 - drop, SECOND), *column(60, 700, FIRST), text(60, 730, "News from the allotments", 22)]
    margins = [text(60, 765, "Spring"), text(400, 765, "Issue 9"), text(60, 598, "Printed in the village")]
    found = read(drawn([*page, *margins])).blocks
    assert [block.text for block in found][:3] == ["Spring Issue 9", "News from the allotments", f"{FIRST} {SECOND}"]
    assert isinstance(found[1], Heading)


def test_a_page_that_lies_on_its_side_reads_the_same(drawn):
    page = ["0 1 -1 0 760 0 cm\n", *cells(STOCK), *grid(3)]
    assert tables(drawn(page, change=lambda writer: writer.pages[0].rotate(90))) == [(1, STOCK)]


@pytest.mark.parametrize("lines_drawn", [grid(3), []], ids=["ruled", "unruled"])
def test_a_table_keeps_its_columns_and_their_names(drawn, lines_drawn):
    path = drawn([text(60, 730, "Seedlings for sale."), *reversed(cells(STOCK)), *lines_drawn])
    assert tables(path) == [(1, STOCK)]
    assert "Plant: Leek; Tray: B; Price: 1.20" in lines(path)


def test_cells_that_are_set_apart_by_letter_spacing_stay_apart(drawn):
    scores = [text(200, 684, "503", more="74.4 Tc"), text(200, 668, "261", more="74.4 Tc")]
    found = tables(drawn([*cells([["Side", "Won", "Tied", "Lost"], ["Reds"], ["Blues"]]), *scores]))
    assert found[0][1][1:] == [["Reds", "5", "0", "3"], ["Blues", "2", "6", "1"]]


def test_a_statement_keeps_wrapped_words_and_amounts_in_their_rows(drawn):
    rows = [
        ["Date", "Details", "Paid out", "Paid in"],
        ["2 May", "Card payment", "14.20"],
        ["", "Corner Stores"],
        ["3 May", "Transfer from"],
        ["", "savings", "", "200.00"],
        ["9 May", "Water rates", "31.00"],
    ]
    assert tables(drawn(cells(rows, (60, 120, 280, 360), pitch=12)))[0][1][1:] == [
        ["2 May", "Card payment Corner Stores", "14.20", ""],
        ["3 May", "Transfer from savings", "", "200.00"],
        ["9 May", "Water rates", "31.00", ""],
    ]


def test_a_merged_cell_speaks_for_all_that_it_covers(drawn):
    rows = [["Day", "Street", "Bins"], ["Monday", "Mill Lane", "4"], ["", "High Row", "7"]]
    walls = [*grid(3, (195, 275, 355)), *boxes((55, 696, 140, 16), (55, 664, 140, 32))]
    assert "Day: Monday; Street: High Row; Bins: 7" in lines(drawn([*cells(rows), *walls]))


def test_a_table_runs_on_over_the_page_past_its_footer(drawn):
    rest = [["Kale", "C", "6", "2.00"], ["Basil", "D", "9", "0.80"]]
    path = drawn([*cells(STOCK), text(60, 40, "Page 1")], [*cells(rest), text(60, 40, "Page 2")])
    assert [type(block) for block in read(path).blocks[:2]] == [Table, Table]
    assert any(one.page == 2 and "Plant: Basil; Tray: D; Pots: 9" in one.text for one in stored_passages(path))


def test_labels_and_their_values_are_not_taken_for_column_names(drawn):
    rows = [["Tenant", "Odile Marsh"], ["Town", "Ghent"], ["Rent", "950"]]
    assert lines(drawn(cells(rows))) == ["Tenant | Odile Marsh", "Town | Ghent", "Rent 950"]


def test_an_address_is_not_mixed_with_the_details_beside_it(drawn):
    rows = [["Odile Marsh", "Date: 3 May"], ["4 Mill Lane", "Account: 5510"]]
    assert lines(drawn(cells(rows, pitch=12))) == ["Odile Marsh", "4 Mill Lane", "Date: 3 May", "Account: 5510"]


def test_a_table_below_two_columns_is_not_cut_at_their_gutter(drawn):
    table = cells(STOCK, (60, 270, 330, 390), top=610)
    assert tables(drawn([*column(60, 700, FIRST), *column(260, 700, SECOND), *table])) == [(1, STOCK)]


def test_a_list_stays_a_list(drawn):
    items = [
        ["1.", "Lock the gate when you leave, even if somebody else is still"],
        ["", "digging."],
        ["2.", "No dogs."],
    ]
    assert lines(drawn(cells(items, (60, 85), pitch=12))) == [f"1. {items[0][1]} digging.", "2. No dogs."]


def test_powers_and_footnote_marks_do_not_join_their_numbers(drawn):
    raised = "/F1 7 Tf 4 Ts ({}) Tj /F1 10 Tf 0 Ts".format
    page = f"BT /F1 10 Tf 60 700 Td (About 10) Tj {raised(6)} ( seeds by the 4) Tj {raised('th')} ( in 2019.) Tj"
    assert lines(drawn([f"{page} {raised(12)} ET"])) == ["About 10⁶ seeds by the 4th in 2019.¹²"]


def test_struck_words_are_marked_and_underlined_ones_are_not(drawn):
    page = [
        text(60, 700, "Fee"),
        text(80, 700, "£60"),
        text(100, 700, "£75"),
        "80 703 m 97 703 l 100 698 m 117 698 l S",
    ]
    assert lines(drawn(page)) == ["Fee [struck out: £60] £75"]


def test_broken_words_are_mended_unless_the_hyphen_is_their_own(tmp_path):
    pages = ["An inter-\nnational, well-\nknown, Anglo-\nSaxon firm.", "It is well-known."]
    assert passages(write_pdf(tmp_path / "a.pdf", pages))[0][1] == "An international, well-known, Anglo-Saxon firm."


def test_arabic_is_in_the_order_that_it_is_typed(drawn):
    # From left to right, with one shape for lam and alef, and one letter in its printed form.
    shapes = ["م", "و", "ي", "لا", "ث", "\ufe94", "ع", "ب"]
    pairs = " ".join(f"<{65 + at:02x}> <{shape.encode('utf-16-be').hex()}>" for at, shape in enumerate(shapes))

    def say_what_the_shapes_are(writer):
        cmap = DecodedStreamObject()
        cmap.set_data(f"begincmap {len(shapes)} beginbfchar {pairs} endbfchar endcmap".encode())
        writer.pages[0]["/Resources"]["/Font"]["/F1"][NameObject("/ToUnicode")] = writer._add_object(cmap)

    path = drawn([text(200, 700, "FGH 250 ABC 14 EDE")], change=say_what_the_shapes_are)
    assert lines(path) == ["ثلاث 14 يوم 250 بعة"]


@pytest.mark.parametrize(
    ("printed", "typed"),
    [
        ("םויב 1,250.50 ריחמה", "המחיר 1,250.50 ביום"),
        ("הלש New York 7 תבותכה איה וז", "זו היא הכתובת New York 7 שלה"),
        ("(רחמ) השיגפ", "פגישה (מחר)"),
        (")רחמ( השיגפ", "פגישה (מחר)"),
        ("The sign says םיאבה םיכורב in red", "The sign says ברוכים הבאים in red"),
    ],
)
def test_numbers_latin_words_and_brackets_keep_their_own_direction(printed, typed):
    assert direction.as_read(printed) == typed


def test_a_form_is_read_as_it_was_filled_in(drawn):
    def field(name, kind, rect, value, **more):
        return stored({"Subtype": "/Widget", "T": name, "FT": kind, "Rect": rect, "V": value, **more})

    def fill_in(writer):
        looks = {"N": {"Yes": writer._add_object(DecodedStreamObject())}}
        fields = [
            field("f1", "/Tx", [100, 696, 200, 712], "Ghent"),
            field("f2", "/Btn", [60, 668, 72, 680], "/Yes", AS="/Yes", AP=looks),
            field("f3", "/Btn", [60, 638, 72, 650], "/Off", AS="/Off", AP=looks),
            field("f4", "/Ch", [60, 600, 200, 616], "2", Opt=[["1", "Small"], ["2", "Large"]], TU="Plot size"),
            field("f5", "/Tx", [60, 560, 200, 576], "unseen", F=2),
        ]
        added = [writer.add_annotation(0, one).indirect_reference for one in fields]
        writer.root_object[NameObject("/AcroForm")] = stored({"Fields": added})

    path = drawn([text(60, 700, "Town:"), text(80, 670, "Shed"), text(80, 640, "Hens")], change=fill_in)
    assert [block.text for block in read(path).blocks] == ["Town: Ghent", "☒ Shed", "☐ Hens", "Plot size: Large"]


def test_the_boxes_of_a_printed_form_are_read(drawn):
    labels = cells([["Shed"], ["Hens"], ["Pond"]], [80], pitch=20)
    ticks = ["62 704 m 64 701 l 69 708 l S\n", text(62, 660, "X", 9)]
    path = drawn([*labels, *boxes(*((60, y, 10, 10) for y in (699, 679, 659))), *ticks])
    assert [block.text for block in read(path).blocks] == ["☒ Shed", "☐ Hens", "☒ Pond"]


def test_text_that_is_off_the_page_is_left_out(drawn):
    assert lines(drawn([text(60, 700, "Shown."), text(60, 900, "Cropped.")])) == ["Shown."]


def test_a_pdf_that_only_forbids_editing_opens(tmp_path):
    assert passages(write_pdf(tmp_path / "a.pdf", ["Open."], password="")) == [(1, "Open.")]


def test_a_damaged_page_among_good_ones_is_named(drawn):
    def lose_a_page(writer):
        writer.root_object["/Pages"]["/Kids"][1] = NumberObject(7)

    found = read(drawn(*([text(60, 700, word)] for word in ("One.", "Two.", "Three.")), change=lose_a_page))
    assert [(block.place.page, block.text) for block in found.blocks] == [(1, "One."), (3, "Three.")]
    assert found.notes == ["page 2 is damaged, and left out."]


@pytest.mark.parametrize("spoil", [None, lambda packed: b"?" * 20, lambda packed: bytes([packed[0] ^ 1]) + packed[1:]])
def test_damage_within_a_page_is_reported(drawn, spoil):
    path = drawn(
        [text(60, 700, "One.")], column(60, 700, FIRST), change=lambda one: one.pages[1].compress_content_streams()
    )
    data = path.read_bytes()
    at = data.index(b"endstream", data.rindex(b"FlateDecode")) - 60
    path.write_bytes(data[:at] + (spoil or bytes)(data[at : at + 20]) + data[at + 20 :])
    found = read(path)
    assert found.blocks[0].text == "One."
    assert ["part of it is damaged" in note for note in found.notes] == [True] * bool(spoil)


def test_too_many_pages_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(pdf, "MOST_PAGES", 2)
    with pytest.raises(UnreadableError, match="it has 3 pages"):
        read(write_pdf(tmp_path / "a.pdf", ["a", "b", "c"]))
