import io
from email.message import EmailMessage

import pytest
from PIL import Image, ImageDraw, ImageFont

from desktop_agent.documents.contents import UnreadableError
from tests.document_files import (
    lines,
    passages,
    read,
    stored_passages,
    write_epub,
    write_mail,
    write_odf,
    write_pdf,
    write_pptx,
    write_xlsx,
)


def placed(path):
    return [(one.part, one.text) for one in stored_passages(path)]


def shape(runs, role="body"):
    return f'<sp><nvSpPr><nvPr><ph type="{role}"/></nvPr></nvSpPr><p>{runs}</p></sp>'


def run(text, style=""):
    return f"<r><rPr {style}/><t>{text}</t></r>"


def test_slides_are_read_in_order_with_their_titles_first(tmp_path):
    numbered = '<pPr><buAutoNum type="alphaLcParenR" startAt="2"/></pPr>'
    body = numbered + run("9 m") + run("2", 'baseline="30000"') + run(" old", 'strike="sngStrike"')
    first = f"<grpSp>{shape(f'{body}</p><p>{numbered}' + run('Next'))}</grpSp>"
    first += shape(run("Plan"), "title") + shape(run("1"), "sldNum")
    assert placed(write_pptx(tmp_path / "a.pptx", [first, shape(run("End"))])) == [
        ("slide 1", "# Plan\nb) 9 m²\nc) Next"),
        ("slide 2", "End"),
    ]


def test_a_slides_chart_and_notes_are_read(tmp_path):
    def points(*values):
        return "".join(f'<pt idx="{at}"><v>{value}</v></pt>' for at, value in enumerate(values))

    chart = f"<ser><tx>{points('Share')}</tx><cat>{points('Bus', 'Bike')}</cat>"
    chart += f"<val><formatCode>0%</formatCode>{points(0.7, 0.3)}</val></ser>"
    path = write_pptx(tmp_path / "a.pptx", ['<chart r:id="charts"/>'], charts=chart, notesSlides=shape(run("Smile")))
    assert lines(path) == ["Bus; Share: 70%", "Bike; Share: 30%", "Smile"]


def test_an_open_document_form_has_its_ticks_and_symbols(tmp_path):
    styles = '<font-face name="F1" font-family="Symbol"/><style name="sign"><text-properties font-name="F1"/></style>'
    body = (
        '<p><fieldmark type="FORMCHECKBOX"><param name="Checkbox_Checked" value="true"/></fieldmark>'
        '<span style-name="sign">\uf0a3</span> 5</p><p><fieldmark type="FORMCHECKBOX"/>More</p>'
    )
    assert lines(write_odf(tmp_path / "a.odt", "text", body, styles)) == ["☒ ≤ 5 (ticked)", "☐ More (not ticked)"]


def test_open_document_text_has_its_numbers_powers_notes_and_pages(tmp_path):
    styles = (
        '<style name="up"><text-properties text-position="super 58%"/></style>'
        '<style name="out"><text-properties text-line-through-style="solid"/></style>'
        '<list-style name="rules"><number level="1" num-format="1" num-suffix="." start-value="3"/>'
        '<number level="2" num-format="a" display-levels="2"/></list-style>'
    )
    body = (
        '<h outline-level="2">Shed</h><p>6<s/>m<span style-name="up">2</span><span style-name="out"> or 8</span>'
        "<note><note-citation>1</note-citation><note-body><p>Inside</p></note-body></note><soft-page-break/></p>"
        '<list style-name="rules"><list-item><p>Lock</p>'
        "<list><list-item><p>Twice</p></list-item></list></list-item></list>"
        '<list style-name="rules" continue-numbering="true"><list-item><p>Sweep</p></list-item></list>'
    )
    assert passages(write_odf(tmp_path / "a.odt", "text", body, styles)) == [
        (1, "## Shed\n6 m² [Inside]"),
        (2, "3. Lock\n3.a Twice\n4. Sweep"),
    ]


@pytest.mark.parametrize(
    ("html", "shown"),
    [
        (
            "<style>p{}</style><script>go()</script><p>Fish &amp;\n<b>chi</b>ps<!-- no --><p>Tea",
            ["Fish & chips", "Tea"],
        ),
        ('<p hidden>a</p><p style="display: none">b</p><p><del>£5</del> £4', ["£4"]),
        ("<style>.c2{text-decoration:line-through}</style><span class='c1 c2'>No</span> 10<sup>3</sup>", ["10³"]),
        ("<math><mfrac><mn>1</mn><mn>8</mn></mfrac><annotation>x</annotation></math> inch", ["1/8 inch"]),
        ("<ol start=4 type=i><li><p>Go<ul><li>Far</ul><li value=9>Stop</ol>", ["iv. Go", "- Far", "ix. Stop"]),
        ("<input type=checkbox checked>Ham<br><select><option>S<option selected>M</select>", ["☒ Ham (ticked)", "M"]),
        ("<style>.r{display:flex}</style><p class=r><b>12</b><b>50</b><p><b>20</b><b>31</b>", ["12 50", "2031"]),
        ("<style>.x{text-decoration:line-through}.x{display:block}</style><i class=x>5</i>4", ["4"]),
        ("<label>Seats</label><span style='display:inline-block'>2</span>8", ["Seats 2 8"]),
        ("<table><tr><th>Dog<td>Rex<th>Vet<td>Al<tr><th>Food<td>Dry</table>", ["Dog: Rex", "Vet: Al", "Food: Dry"]),
        ('5 <font face="Symbol, serif">m</font>g', ["5 µg"]),
        ("<table><tr><th>Rent<td>Due<tr><th>Pets<td>2</table>", ["Rent: Due", "Pets: 2"]),
        (
            "<table><tr><td><p>Hello<table><tr><th>Day<th>Who<tr><td rowspan=2>Mon<td>Al<tr><td>Bo</table></table>",
            ["Hello", "Day: Mon; Who: Al", "Day: Mon; Who: Bo"],
        ),
    ],
)
def test_a_web_page_reads_as_a_browser_shows_it(tmp_path, html, shown):
    (path := tmp_path / "a.html").write_text(html, encoding="utf-8")
    assert lines(path) == shown


@pytest.mark.parametrize(("encoding", "text"), [("iso-8859-2", "Łódź"), ("koi8-r", "Да"), ("iso-8859-15", "5 €")])
def test_a_web_page_is_read_in_the_encoding_that_it_declares(tmp_path, encoding, text):
    (path := tmp_path / "a.html").write_bytes(f'<meta charset="{encoding}"><p>{text}'.encode(encoding))
    assert lines(path) == [text]


def test_a_book_is_read_in_order_and_names_its_chapters(tmp_path):
    path = write_epub(tmp_path / "a.epub", ["<h1>Spring</h1><p>Sow.</p>", "<h1>Chapter 2</h1><p>Reap.</p>"])
    assert placed(path) == [("chapter Spring", "# Spring\nSow."), ("Chapter 2", "# Chapter 2\nReap.")]
    with pytest.raises(UnreadableError, match="DRM"):
        read(write_epub(path, ["?"], encryption='<CipherReference URI="book/part%201.xhtml"/>'))


def test_rich_text_is_read_with_its_fonts_and_tables(tmp_path):
    (path := tmp_path / "a.doc").write_bytes(
        rb"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Arial;}{\f1\fcharset2{\*\panose 05}Symbol;}{\f2\fcharset204 Arial;}}"
        rb"{\info{\title Unseen}}{\*\generator Unseen}\f0 Caf\'e9 {\f2\'c4\'e0} \u8364?5 \u-10179?\u-8704? \{a\}\par"
        rb"{\listtext 2.\tab}9{\mmath{\*\moMath{\mf{\mnum{\mr 1}}{\mden{\mr 4}}}}{\mmathPict x}} "
        rb"{\f1 m}g/m{\super 3} {\strike old }\v x\v0 new{\pict\bin2 }}}\par"
        rb"\trowd\cellx1\cellx2\cellx3\intbl Day\cell Who\cell Hours\cell\row"
        rb"\trowd\clvmgf\cellx1\cellx2\cellx3\intbl Mon\cell Al\cell 3\cell\row"
        rb"\trowd\clvmrg\cellx1\cellx2\cellx3\intbl\cell Bo\cell 4\cell\row\pard End}"
    )
    assert lines(path) == [
        *("Café Да €5 😀 {a}", "2. 9 1/4 µg/m³ new"),
        *("Day: Mon; Who: Al; Hours: 3", "Day: Mon; Who: Bo; Hours: 4", "End"),
    ]


def test_a_mail_is_read_once_with_its_attachments_and_names_those_that_fail(tmp_path):
    files = [
        write_pdf(tmp_path / "map.pdf", ["", "Turn left."]),
        write_xlsx(tmp_path / "cost.xlsx", Sheet1=[["Toll", 3]]),
        write_pdf(tmp_path / "locked.pdf", ["Hello"], password="sesame"),
    ]
    path = write_mail(tmp_path / "a.eml", "See the web page.", "<p>It costs <b>€9</b>.</p>", files)
    assert lines(path)[1:5] == [
        *("Subject: Déjà vu", "From: Zoë <zoe@example.org>", "Sent: 2 February 2026, 08:05", "It costs €9."),
    ]
    assert [(one.part, one.page, one.text) for one in stored_passages(path) if one.part] == [
        ("attachment map.pdf", 2, "Turn left."),
        ("attachment cost.xlsx, sheet Sheet1", None, "Toll: 3"),
    ]
    (note,) = read(path).notes
    assert note.startswith("the attachment locked.pdf is locked")


def test_an_invitation_gives_its_time_and_place_once(tmp_path):
    event = (
        "SUMMARY:Eye test\nDTSTART;TZID=Europe/Lisbon:20270304T093000\nDTEND:20270304T100000Z\nLOCATION:Hall\\, left"
    )
    calendar = f"BEGIN:VCALENDAR\nBEGIN:VEVENT\n{event}\nEND:VEVENT\nEND:VCALENDAR\n"
    (message := EmailMessage()).set_content("Do come.")
    message.add_alternative(calendar, subtype="calendar")
    message.add_attachment(calendar, subtype="calendar", filename="invite.ics")
    message.add_attachment("Not one", subtype="calendar", filename="broken.ics")
    (path := tmp_path / "a.eml").write_bytes(bytes(message))
    assert lines(path) == [
        *("Do come.", "Event: Eye test", "Starts: 4 March 2027, 09:30 WET", "Ends: 4 March 2027, 10:00 UTC"),
        *("Place: Hall, left", "Not one"),
    ]


@pytest.mark.parametrize(("size", "is_read"), [((200, 60), False), ((900, 300), True)])
def test_a_screenshot_in_a_mail_is_read_and_a_logo_is_not(tmp_path, size, is_read):
    picture, file = Image.new("L", size, 255), io.BytesIO()
    ImageDraw.Draw(picture).text((10, 10), "Platform nine", font=ImageFont.load_default(28))
    picture.save(file, "PNG")
    (message := EmailMessage()).set_content("Look.")
    message.add_related(file.getvalue(), "image", "png", cid="<a>")
    (path := tmp_path / "a.eml").write_bytes(bytes(message))
    assert ("Platform nine" in lines(path)) is is_read


def test_a_saved_web_page_is_read_however_many_pictures_it_holds(tmp_path):
    (page := EmailMessage()).set_content("<p>Open daily.", subtype="html")
    for number in range(101):
        page.add_related(bytes(50_001), "image", "png", headers=[f"Content-Location: https://example.org/{number}"])
    (path := tmp_path / "a.mhtml").write_bytes(bytes(page))
    assert lines(path) == ["Open daily."]


def test_mail_inside_mail_is_read_to_a_limit(tmp_path):
    path = tmp_path / "a.eml"
    for depth in reversed(range(13)):
        write_mail(path, f"Depth {depth}.", attachments=[path] if path.exists() else [])
    assert [line for line in lines(path) if "Depth" in line] == [f"Depth {depth}." for depth in range(11)]
    assert "inside more than 10" in read(path).notes[0]


def test_markdown_stays_as_typed_but_for_what_is_struck(tmp_path):
    (path := tmp_path / "a.md").write_text("Total\n-----\nPay ~~£5~~£6, `~~a~~`\n```\n# ~~b~~\n```\n- [ ] Post it\n")
    assert lines(path) == ["Total", "-----", "Pay £6, `~~a~~`", "```", "# ~~b~~", "```", "- [ ] Post it (not ticked)"]


def test_a_markdown_table_takes_in_no_sentence_and_drops_no_cell(tmp_path):
    (path := tmp_path / "a.md").write_text("a|b\n--|--\n1|2\nAfter.\n\nc|d\n--|--\n3|4|5\n")
    assert [line for line in lines(path) if line] == ["a: 1; b: 2", "After.", "c|d", "--|--", "3|4|5"]


def test_a_mail_with_a_malformed_address_and_no_boundary_is_still_read(tmp_path):
    (path := tmp_path / "a.eml").write_bytes(b'From: "\nContent-Type: multipart/mixed; boundary=z\n\nGate 5.\n')
    assert lines(path)[-1] == "Gate 5."


@pytest.mark.parametrize(
    ("left", "right", "shown"),
    [
        ("Room 4", "12 guests", "Room 4 12 guests"),
        ("Season ticket", "£190", "Season ticket £190"),
        ("Opens", "Monday", "Opens Monday"),
        ("£", "190", "£190"),
        ("12.", "50", "12.50"),
        ("T", "HE END", "THE END"),
        ("Swim", "ming", "Swimming"),
    ],
)
def test_boxes_stay_apart_when_the_style_sheet_is_in_another_file(tmp_path, left, right, shown):
    body = f'<div><span class="a">{left}</span><span class="b">{right}</span></div>'
    (file := tmp_path / "a.html").write_text(f'<link rel="stylesheet" href="site.css">{body}', encoding="utf-8")
    assert lines(file) == [shown]
    file.write_text(body, encoding="utf-8")
    assert lines(file) == [left + right]
