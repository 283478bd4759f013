"""These run the real OCR, on pictures that are drawn with the font inside Pillow."""

import io
import struct
import zipfile
import zlib

import numpy as np
import pypdfium2
import pytest
from PIL import ExifTags, Image, ImageDraw, ImageFont, ImageOps
from pypdf import PdfReader, PdfWriter

from desktop_agent import paths
from desktop_agent.documents import ocr
from desktop_agent.documents.contents import UnreadableError
from tests.document_files import SCAN, lines, passages, read, write_docx, write_odf, write_pdf, write_pptx, xml, zipped

NOTICE = ["The baths are shut until 14 June.", "Season tickets cost 190 pounds."]
FONT = ImageFont.load_default(30)


def picture(rows=NOTICE, xs=(40,)):
    image = Image.new("L", (700, 100 + 50 * len(rows)), 255)
    for at, row in enumerate(rows):
        for x, cell in zip(xs, [row] if isinstance(row, str) else row, strict=True):
            ImageDraw.Draw(image).text((x, 50 + 50 * at), cell, font=FONT, fill=20)
    return image


def scanned(image):
    image.save(file := io.BytesIO(), "PDF", resolution=200)
    return PdfReader(file).pages[0]


def clear_behind(image):
    return Image.merge("LA", (Image.new("L", image.size), ImageOps.invert(image))).convert("RGBA")


def photographed(image):
    tilted = np.asarray(image.rotate(6, Image.Resampling.BICUBIC, expand=True, fillcolor=255))
    return Image.fromarray((tilted * np.linspace(0.35, 0.95, tilted.shape[1])).astype(np.uint8))


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("photo.jpg", photographed),
        ("upside down.png", lambda image: image.rotate(180)),
        ("on its side.bmp", lambda image: image.rotate(90, expand=True)),
        ("dark screen.webp", ImageOps.invert),
        ("transparent.png", clear_behind),
        ("sixteen bits.png", lambda image: Image.fromarray(np.asarray(image).astype(np.uint16) * 257)),
    ],
)
def test_a_picture_is_read_however_it_was_taken(tmp_path, name, change):
    change(picture()).save(tmp_path / name)
    assert passages(tmp_path / name) == [(None, "\n".join(NOTICE))]


def test_a_photo_is_turned_as_its_exif_data_says(tmp_path):
    # It is mirrored too, which trying each way up would not undo.
    (exif := Image.Exif())[ExifTags.Base.Orientation] = 5
    picture().transpose(Image.Transpose.TRANSPOSE).save(tmp_path / "a.jpg", exif=exif)
    assert lines(tmp_path / "a.jpg") == NOTICE


def test_a_scanned_table_keeps_its_lone_digits_and_its_column_names(tmp_path):
    image = picture([("Item", "Count", "Price"), ("Bread", "2", "3.75"), ("Twine", "7", "12.40")], (40, 300, 500))
    for top in (42, 92, 142):
        for left, right in ((25, 285), (285, 485), (485, 660)):
            ImageDraw.Draw(image).rectangle((left, top, right, top + 50), outline=20, width=2)
    image.save(tmp_path / "a.png")
    assert lines(tmp_path / "a.png") == ["Item: Bread; Count: 2; Price: 3.75", "Item: Twine; Count: 7; Price: 12.40"]


def test_each_page_of_a_pdf_is_read_in_the_way_that_it_needs(tmp_path):
    writer = PdfWriter(clone_from=write_pdf(tmp_path / "a.pdf", ["Typed.", "See the notice below."]))
    writer.pages[1].merge_page(scanned(picture(["Dogs must wait outside.", "", "", ""])))
    writer.add_page(scanned(picture().rotate(90, expand=True))).rotate(90)
    writer.add_page(
        scanned(Image.fromarray(np.random.default_rng(0).integers(0, 2, (8, 20), np.uint8) * 255).resize((300, 120)))
    )
    writer.write(tmp_path / "a.pdf")
    found = read(tmp_path / "a.pdf")
    assert [(block.place.page, block.text) for block in found.blocks] == [
        (1, "Typed."),
        (2, "See the notice below."),
        (2, "Dogs must wait outside."),
        *((3, line) for line in NOTICE),
    ]
    assert found.notes == ["page 4 is scanned or only a picture, with words that could not be made out."]


def with_pictures(path, folder, links=None):
    """The package gains a notice, a logo and a picture with no words."""
    with zipfile.ZipFile(path, "a") as package:
        for name, image in {"notice": picture(), "logo": picture(["Baths Limited"]), "blank": picture([])}.items():
            image.save(file := io.BytesIO(), "PNG")
            package.writestr(f"{folder}/{name}/1.xml", file.getvalue())
        if links:
            listed = "".join(f'<link Id="{name}" Target="{name}/1.xml"/>' for name in SIDES)
            package.writestr(links, xml("links", listed))
    return path


SIDES = {"logo": 1, "notice": 5, "blank": 5}
PICTURES = "".join(
    f'<pic><blipFill><blip r:embed="{name}"/></blipFill><spPr><xfrm><ext cx="{side * 914400}" cy="{side * 914400}"/>'
    "</xfrm></spPr></pic>"
    for name, side in SIDES.items()
)
NONE_IN_ONE = ["no words could be read in 1 of its pictures."]


def test_a_picture_in_a_word_file_is_read_on_its_page_unless_it_is_a_logo(tmp_path):
    turn = '<w:br w:type="page"/>'
    body = f"<w:p><w:r><w:t>See over.</w:t>{turn}{PICTURES}{turn}<w:t>Signed.</w:t></w:r></w:p>"
    path = with_pictures(write_docx(tmp_path / "a.docx", body), "word", "word/_rels/document.xml.rels")
    found = read(path)
    expected = [(1, "See over."), *((2, line) for line in NOTICE), (3, "Signed.")]
    assert ([(block.place.page, block.text) for block in found.blocks], found.notes) == (expected, NONE_IN_ONE)


def test_a_picture_on_a_slide_or_in_open_document_text_is_read_once(tmp_path):
    slides = write_pptx(tmp_path / "a.pptx", ["", PICTURES, PICTURES], **dict.fromkeys(SIDES, ""))
    with zipfile.ZipFile(slides) as package:
        rest = {part: package.read(part) for part in package.namelist() if not part.endswith("/1.xml")}
    found = read(with_pictures(zipped(slides, rest), "ppt"))
    assert [(block.place.part, block.text) for block in found.blocks] == [("slide 2", line) for line in NOTICE]
    frames = "".join(
        f'<frame width="{side}in" height="{side * 2.54}cm"><image href="Pictures/{name}/1.xml"/></frame>'
        for name, side in SIDES.items()
    )
    found = read(with_pictures(write_odf(tmp_path / "a.odt", "text", f"<p>Below:{frames}</p>"), "Pictures"))
    assert ([block.text for block in found.blocks], found.notes) == (["Below:", *NOTICE], NONE_IN_ONE)


def test_a_fax_has_pages(tmp_path):
    picture(NOTICE[:1]).save(tmp_path / "a.tif", save_all=True, append_images=[picture(NOTICE[1:])])
    assert passages(tmp_path / "a.tif") == list(enumerate(NOTICE, 1))


def test_another_language_keeps_its_accents(tmp_path):
    letter = ["Die Gebühr für die Müllabfuhr wird im März fällig.", "Bitte überweisen Sie den Betrag möglichst früh."]
    document = pypdfium2.PdfDocument(write_pdf(tmp_path / "a.pdf", ["\n".join(letter)]).read_bytes())
    document[0].render(3, crop=(0, 700, 250, 0)).to_pil().save(tmp_path / "a.png")
    document.close()
    assert lines(tmp_path / "a.png") == letter


def png_claiming(width, height):
    picture().save(file := io.BytesIO(), "PNG")
    header = b"IHDR" + struct.pack(">II", width, height) + file.getvalue()[24:29]
    return file.getvalue()[:12] + header + struct.pack(">I", zlib.crc32(header)) + file.getvalue()[33:]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (png_claiming(50_000, 50_000), "2,500 million pixels, and the limit is 210 million"),
        (png_claiming(700, 200)[:900], "is damaged"),
        (b"<html>Please sign in</html>", "not really a picture"),
        (b"\0\0\0\x18ftypheic" + bytes(50), "Export it as JPEG"),
    ],
    ids=["enormous", "cut short", "a web page", "HEIC"],
)
def test_a_picture_that_cannot_be_read_names_the_cause(tmp_path, data, cause):
    (tmp_path / "a.png").write_bytes(data)
    with pytest.raises(UnreadableError, match=cause):
        read(tmp_path / "a.png")


@pytest.mark.parametrize("shades", [1, 256], ids=["blank", "mottled"])
def test_no_words_are_made_up_for_a_picture_that_has_none(tmp_path, shades):
    mottled = np.random.default_rng(1).integers(0, shades, (30, 40), np.uint8)
    Image.fromarray(mottled).resize((320, 240), Image.Resampling.BICUBIC).save(tmp_path / "a.jpg")
    with pytest.raises(UnreadableError, match="has no words"):
        read(tmp_path / "a.jpg")


def test_too_many_scanned_pages_are_refused_before_any_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(ocr, "MOST_PAGES", 2)
    with pytest.raises(UnreadableError, match="it has 3 scanned pages"):
        read(write_pdf(tmp_path / "a.pdf", [SCAN, "Typed.", SCAN, SCAN]))


def test_without_the_language_data_typed_pages_are_still_read(tmp_path, monkeypatch):
    monkeypatch.setattr(paths, "ocr_data", lambda: tmp_path)
    found = read(write_pdf(tmp_path / "a.pdf", ["Typed.", SCAN]))
    assert found.blocks[0].text == "Typed." and "data for reading pictures is missing" in found.notes[0]
    picture().save(tmp_path / "a.png")
    with pytest.raises(UnreadableError, match="data for reading pictures is missing"):
        read(tmp_path / "a.png")
