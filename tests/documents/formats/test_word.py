import pytest

from tests.document_files import lines, passages, read, write_docx, zipped

TYPED_BREAK, WORDS_BREAK = '<w:br w:type="page"/>', "<w:lastRenderedPageBreak/>"


def paragraph(text, before="", style=""):
    return f'<w:p><w:pPr>{style}</w:pPr><w:r>{before}<w:t xml:space="preserve">{text}</w:t></w:r></w:p>'


def table(*rows):
    return "<w:tbl>" + "".join(f"<w:tr><w:tc>{'</w:tc><w:tc>'.join(row)}</w:tc></w:tr>" for row in rows) + "</w:tbl>"


def run(text, style=""):
    return f"<w:r><w:rPr>{style}</w:rPr><w:t>{text}</w:t></w:r>"


def maths(kind, **parts):
    inner = "".join(f"<m:{name}><m:r><m:t>{text}</m:t></m:r></m:{name}>" for name, text in parts.items())
    return f"<m:oMath><m:{kind}>{inner}</m:{kind}></m:oMath>"


def field(inner):
    return f"<w:r><w:fldChar><w:ffData>{inner}</w:ffData></w:fldChar></w:r>"


def test_a_word_document_reads_in_order_as_on_the_screen(tmp_path):
    body = (
        paragraph("Lease", style='<w:pStyle w:val="Heading2"/>')
        + table([paragraph("Rent"), paragraph("950")], [paragraph("Deposit"), paragraph("1,900")])
        + "<w:p><w:del><w:r><w:delText>No </w:delText></w:r></w:del><w:ins><w:r><w:t>Cats</w:t></w:r></w:ins>"
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>unseen</w:t></w:r></w:p>"
        + f"<w:sdt><w:sdtContent>{paragraph('Keys', style='<w:numPr/>')}</w:sdtContent></w:sdt>"
    )
    assert passages(write_docx(tmp_path / "a.docx", body)) == [
        (None, "## Lease\nRent: 950\nDeposit: 1,900"),
        (None, "Cats\n- Keys"),
    ]


def test_footnotes_and_headers_are_read(tmp_path):
    def part(root, inner):
        return f'<w:{root} xmlns:w="http://purl.oclc.org/ooxml/wordprocessingml/main">{inner}</w:{root}>'

    body = '<w:p><w:r><w:t>Rent</w:t><w:footnoteReference w:id="2"/></w:r></w:p>'
    parts = {
        "word/document.xml": part("document", f"<w:body>{body}</w:body>"),
        "word/footnotes.xml": part("footnotes", f'<w:footnote w:id="2">{paragraph("Monthly")}</w:footnote>'),
        "word/header1.xml": part("hdr", paragraph("Mill Lane")),
        "word/footer1.xml": part("ftr", paragraph("1")),
    }
    assert passages(zipped(tmp_path / "a.docx", parts)) == [(None, "Rent [Monthly]\nMill Lane")]


@pytest.mark.parametrize(
    ("body", "pages"),
    [
        (paragraph("a") + paragraph("b", TYPED_BREAK), [1, 2]),
        (paragraph("a") + paragraph("b", WORDS_BREAK), [1, 2]),
        (paragraph("a") + paragraph("", TYPED_BREAK) + paragraph("b", WORDS_BREAK), [1, 2]),
        (paragraph("a") + paragraph("b", TYPED_BREAK * 2), [1, 3]),
        (paragraph("a") + paragraph("b", style="<w:pageBreakBefore/>"), [1, 2]),
        (paragraph("a", style="<w:pageBreakBefore/>") + paragraph("b", TYPED_BREAK), [1, 2]),
        (paragraph("a", style="<w:sectPr/>") + paragraph("b"), [1, 2]),
        (table([paragraph("a") + paragraph("b", WORDS_BREAK)] * 2) + paragraph("c"), [1, 2]),
        (table([paragraph("1")] * 2, [paragraph("2", WORDS_BREAK)] * 2), [1, 2]),
        (paragraph("a") + paragraph("b"), [None]),
    ],
)
def test_a_word_documents_pages_are_those_it_records(tmp_path, body, pages):
    assert [page for page, _ in passages(write_docx(tmp_path / "a.docx", body))] == pages


def test_no_page_is_given_when_some_breaks_were_not_recorded(tmp_path):
    path = write_docx(tmp_path / "a.docx", paragraph("word " * 2000) + paragraph("b", TYPED_BREAK))
    assert {read(path).pages} | {page for page, _ in passages(path)} == {None}


RAISED, LOWERED = '<w:vertAlign w:val="superscript"/>', '<w:vertAlign w:val="subscript"/>'
SHOWN = {
    "Add 1 3/4 cups": run("Add 1") + maths("f", num="3", den="4") + run(" cups"),
    "(a+b)/(2c)": maths("f", num="a+b", den="2c"),
    "10⁻⁶": maths("sSup", e="10", sup="-6"),
    "³√27": maths("rad", deg="3", e="27"),
    "40 m² of CO₂": run("40 m") + run("2", RAISED) + run(" of CO") + run("2", LOWERED),
    "2^(k+1) on the 3rd": run("2") + run("k+1", RAISED) + run(" on the 3") + run("rd", RAISED),
    "±5 Ω": '<w:r><w:sym w:font="Symbol" w:char="F0B1"/></w:r>' + run("5 ") + run("W", '<w:rFonts w:ascii="Symbol"/>'),
    "Pay 70": run("Pay ") + run("50 ", "<w:strike/>") + run("60 ", '<w:rStyle w:val="Old"/>') + run("70"),
    "Kept": run("Kept", '<w:rStyle w:val="Old"/><w:dstrike w:val="false"/>'),
    "☒ Milk (ticked)": field('<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>') + run("Milk"),
    "☐ Nuts (not ticked)": field('<w:checkBox><w:default w:val="1"/><w:checked w:val="0"/></w:checkBox>') + run("Nuts"),
    "☒ Yes ☐ No": run("þ", '<w:rFonts w:ascii="Wingdings"/>') + run(" Yes ☐ No"),
    "Tea": field('<w:ddList><w:result w:val="1"/><w:listEntry w:val="Ale"/><w:listEntry w:val="Tea"/></w:ddList>'),
}


@pytest.mark.parametrize(("shown", "runs"), SHOWN.items(), ids=range(len(SHOWN)))
def test_what_is_shown_by_position_font_or_field_is_read(tmp_path, shown, runs):
    styles = (
        '<w:style w:styleId="Old"><w:basedOn w:val="Struck"/></w:style>'
        '<w:style w:styleId="Struck"><w:basedOn w:val="Old"/><w:rPr><w:dstrike/></w:rPr></w:style>'
    )
    assert lines(write_docx(tmp_path / "a.docx", f"<w:p>{runs}</w:p>", styles=styles)) == [shown]


def test_items_have_the_numbers_that_word_shows(tmp_path):
    levels = [("7", "decimal", "%1."), ("1", "lowerLetter", "%1(%2)"), ("4", "upperRoman", "%3)")]
    numbering = (
        '<w:abstractNum w:abstractNumId="0">'
        + "".join(
            f'<w:lvl w:ilvl="{at}"><w:start w:val="{start}"/><w:numFmt w:val="{form}"/>'
            f'<w:lvlText w:val="{text}"/></w:lvl>'
            for at, (start, form, text) in enumerate(levels)
        )
        + '</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
        '<w:num w:numId="2"><w:abstractNumId w:val="0"/>'
        '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>'
    )
    styles = '<w:style w:styleId="Rule"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
    body = paragraph("x", style='<w:pStyle w:val="Rule"/>') + "".join(
        paragraph("x", style=f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{number}"/></w:numPr>')
        for level, number in [(1, 1), (1, 1), (2, 1), (0, 1), (1, 1), (0, 0), (0, 2), (0, 2)]
    )
    found = lines(write_docx(tmp_path / "a.docx", body, numbering=numbering, styles=styles))
    assert found == ["7. x", "7(a) x", "7(b) x", "IV) x", "8. x", "8(a) x", "x", "1. x", "2. x"]


def test_a_merged_cell_is_in_each_row_and_over_each_column(tmp_path):
    def cell(text, merging=""):
        return f"<w:tcPr>{merging}</w:tcPr>{paragraph(text)}"

    body = table(
        [cell("Room", '<w:vMerge w:val="restart"/>'), cell("Price", '<w:gridSpan w:val="2"/>')],
        [cell("", "<w:vMerge/>"), cell("Low"), cell("High")],
        [cell("Loft", '<w:vMerge w:val="restart"/>'), cell("40"), cell("60")],
        [cell("", "<w:vMerge/>"), cell("45"), cell("65")],
    )
    assert lines(write_docx(tmp_path / "a.docx", body)) == [
        "Room: Loft; Price Low: 40; Price High: 60",
        "Room: Loft; Price Low: 45; Price High: 65",
    ]


@pytest.mark.parametrize(
    "label",
    [
        "<w:p><w:r><w:rPr><w:b/></w:rPr><w:t>{}</w:t></w:r></w:p>",
        f'<w:tcPr><w:shd w:fill="D9D9D9"/></w:tcPr>{paragraph("{}")}',
    ],
)
def test_a_forms_first_answers_are_not_taken_for_column_names(tmp_path, label):
    body = table(
        [label.format("Dog"), paragraph("Rex"), label.format("Breed"), paragraph("Collie")],
        [label.format("Vet"), paragraph("Moss"), label.format("Food"), paragraph("Dry")],
    )
    assert lines(write_docx(tmp_path / "a.docx", body)) == ["Dog: Rex", "Breed: Collie", "Vet: Moss", "Food: Dry"]
