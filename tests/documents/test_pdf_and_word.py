"""PDF and Word files, written here by libraries."""

import io
import json
import sys
import zipfile
import zlib

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import ListFlowable, Paragraph, SimpleDocTemplate

import srl_plugin
from srl_plugin.errors import SetupError, SrlError
from srl_plugin.storage import binary
from tests.documents.reading import queries_of, read


def pdf(*pages, header=None, footer=None, turned=False, **options):
    """A page is lines: text, or (text, size, indent). An empty one leaves a gap."""
    buffer = io.BytesIO()
    canvas = Canvas(buffer, **options)
    for number, lines in enumerate(pages, 1):
        if turned:
            canvas.translate(820, 0)
            canvas.rotate(90)
        placed = [(790, header), *zip(range(740, 0, -14), lines, strict=False), (40, footer)]
        for height, line in placed:
            if isinstance(line, Image.Image):
                canvas.drawImage(ImageReader(line), 72, 300)
            elif line:
                text, size, indent = (line, 11, 0) if isinstance(line, str) else line
                canvas.setFont("Helvetica", size)
                canvas.drawString(72 + indent, height, text.format(number, number + 40))
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


REPORT = [
    [
        ("Harbour works", 18, 0),
        "The board met in May and intro-",
        "duced a rule. The pilot did not",
    ],
    ["warn the crew of the well-", "known reef.", "", "Costs", "", "Fees rose. The owner never"],
    ["paid them."],
]


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize(
    "header, footer",
    [
        (None, None),
        ("Staff must read this.", "Page {0} of 3"),
        ("{1} Annual Report 2020", "- {0} -"),
    ],
)
def test_a_pdfs_sentences_run_over_pages_and_leave_out_headers(write, header, footer, turned):
    path = write("a.pdf", pdf(*REPORT, header=header, footer=footer, turned=turned))
    assert read(path) == (
        "Harbour works | The board met in May and introduced a rule . | "
        "The pilot did not warn the crew of the well - known reef . | Costs | Fees rose . | "
        "The owner never paid them ."
    )
    assert [query.parts[0].sentence.page for query in queries_of(path)] == [1, 1, 1, 2, 2, 2]


def test_a_pdf_that_unpacks_to_far_too_much_is_refused(write):
    stream = b"9 0 obj\n<<%b/Filter/FlateDecode>>\nstream\n%b\nendstream\nendobj\n"
    blank = zlib.compress(b" " * (48 << 20))
    with pytest.raises(SrlError, match="unpacks to over the limit"):
        read(write("a.pdf", pdf(["Jo left."]) + stream % (b"", blank)))
    with_picture = write("b.pdf", pdf(["Jo left."]) + stream % (b"/Subtype/Image", blank))
    assert binary.pdf(str(with_picture)).startswith(b"%PDF")


def test_a_header_that_never_repeats_does_not_interrupt_a_sentence(write):
    first = ["Annual report", "", "", "The crew left at dawn, and", "the pilot did not"]
    path = write("a.pdf", pdf(first, ["Harbour costs", "", "", "warn them."]))
    assert read(path) == "The crew left at dawn , and the pilot did not warn them ."


def test_text_that_a_style_strikes_out_is_not_read(tmp_path):
    document = docx.Document()
    document.styles.add_style("Gone", WD_STYLE_TYPE.CHARACTER).font.strike = True
    paragraph = document.add_paragraph("Jo may ")
    paragraph.add_run("not ", "Gone")
    paragraph.add_run("go.", "Gone").font.strike = False
    document.save(tmp_path / "a.docx")
    assert read(str(tmp_path / "a.docx")) == "Jo may go ."


def test_items_whose_bullets_are_drawn_by_themselves_keep_their_lines(tmp_path):
    items = ListFlowable([Paragraph("smoke"), Paragraph("keep dogs")], bulletType="bullet")
    path = str(tmp_path / "a.pdf")
    SimpleDocTemplate(path).build([Paragraph("Tenants must not:"), items])
    assert read(path) == "Tenants must not smoke / Tenants must not keep dogs"


def test_text_that_pages_happen_to_share_is_no_header(write):
    pages = [[f"Jo sold {number} bikes."] for number in (1, 2, 3)]
    assert read(write("a.pdf", pdf(*pages))).count("Jo sold") == 3
    same = ["Jo sold a bike and", "a boat and", "a car and", "a van and", "a hat."]
    assert read(write("b.pdf", pdf(same, same))).count("Jo sold a bike") == 2


def test_a_footnote_waits_for_the_sentence_that_it_interrupts(write):
    first = [
        "The crew left the harbour at",
        "dawn, and the pilot did not",
        "",
        ("Jo saw it.", 8, 0),
    ]
    path = write("a.pdf", pdf(first, ["warn them."]))
    assert read(path).endswith("the pilot did not warn them . | Jo saw it .")
    assert [query.parts[0].sentence.page for query in queries_of(path)] == [1, 1]


@pytest.mark.parametrize("bullet", ["- ", ""])
def test_a_pdfs_list_is_nested_by_its_indents(write, bullet):
    items = [(f"{bullet}smoke in the hall;", 11, 24), (f"{bullet}cook;", 11, 24)]
    path = write("a.pdf", pdf([f"{bullet}Do not:", *items, f"{bullet}Take the pills"]))
    assert read(path) == "Do not smoke in the hall / Do not cook ; | Take the pills"


def test_a_paragraph_with_its_first_line_indented_is_no_list(write):
    lines = ["Jo wrote:", ("The pilot of the ferry did not", 11, 24), "warn us."]
    assert srl_plugin.read_text(write("a.pdf", pdf(lines))).split("\n")[1].startswith("The pilot")


def test_the_page_is_in_the_output_and_reads_back(srl, write, tmp_path):
    output = tmp_path / "out.jsonl"
    assert srl("label", write("report", pdf(["Ana left."], ["Jo ran."])), "-o", output)[0] == 0
    assert [json.loads(line)["page"] for line in output.read_text().splitlines()] == [1, 2]
    assert [sentence.page for sentence in srl_plugin.formats.read(output, "srl_jsonl")] == [1, 2]


def test_a_scanned_page_is_named(write):
    scan = [Image.new("L", (8, 8))]
    with pytest.raises(SrlError, match="a.pdf: the PDF has no text.*OCR"):
        read(write("a.pdf", pdf(scan, scan, footer="{0}")))
    with pytest.warns(UserWarning, match="on page 2;"):
        assert read(write("b.pdf", pdf(["Jo left."], scan))) == "Jo left ."


def word(*paragraphs):
    """A paragraph is its text and style, or the XML inside it."""
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Staff must read this."
    for paragraph in paragraphs:
        if isinstance(paragraph, str):
            document.element.body.insert(-1, parse_xml(f"<w:p {nsdecls('w')}>{paragraph}</w:p>"))
        else:
            document.add_paragraph(*paragraph)
    for cell, text in zip(
        document.add_table(1, 2).rows[0].cells, ["Jo won", "Al lost"], strict=True
    ):
        cell.text = text
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def item(text, level):
    numbering = f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="77"/></w:numPr>'
    return f"<w:pPr>{numbering}</w:pPr>{run(text)}"


@pytest.mark.parametrize(
    "paragraphs, expected",
    [
        (
            [
                ("Rules", "Heading 1"),
                ("Guests must not:",),
                ("smoke", "List Number"),
                ("cook", "List Number"),
            ],
            "Rules | Guests must not smoke / Guests must not cook",
        ),
        (
            [
                ("Do not:", "List Bullet"),
                ("smoke;", "List Bullet 2"),
                ("take pills", "List Bullet"),
            ],
            "Do not smoke ; | take pills",
        ),
        (
            [item("Do not:", 0), item("smoke;", 1), item("take pills", 0)],
            "Do not smoke ; | take pills",
        ),
        (
            [("Do not:", "List Number"), ("smoke;", "List Bullet"), ("take pills", "List Number")],
            "Do not smoke ; | take pills",
        ),
        (
            [
                run("Jo may ")
                + f"<w:del>{run('not ')}</w:del>{run('never ', '<w:strike/>')}"
                + f"<w:ins>{run('no')}</w:ins>{run('w', '<w:b/>')}"
                + f"<w:hyperlink>{run(' use *&lt;b>*.')}</w:hyperlink>"
                + "<w:r><w:instrText>PAGEREF go</w:instrText></w:r>"
            ],
            "Jo may now use * < b > * .",
        ),
    ],
)
def test_a_word_document_is_read_with_its_lists_and_changes(write, paragraphs, expected):
    found = read(write("a.docx", word(*paragraphs)))
    assert found.replace(" ", "") == f"{expected} | Jo won | Al lost".replace(" ", "")


def bomb():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", bytes(40 << 20))
    return buffer.getvalue()


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("a.docx", bomb, "unpacks to over the limit"),
        ("a.docx", lambda: word()[:900], "damaged"),
        ("a.docx", lambda: b"\xd0\xcf\x11\xe0" + bytes(99), "has a password"),
        ("a.pdf", lambda: pdf(["Jo left."], encrypt="secret"), "needs a password"),
        ("a.pdf", lambda: b"Jo left.", "damaged, or no PDF"),
        ("a.txt", lambda: rb"{\rtf1\ansi Jo left.}", "this is RTF"),
        ("a.doc", lambda: b"\xd0\xcf\x11\xe0" + bytes(99), "this is a binary .doc file"),
        ("a.odt", word, "this is a zip archive"),
        ("a.txt", lambda: "Jo left.".encode("utf-16"), "--encoding utf-16"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(write, name, content, message):
    with pytest.raises(SrlError, match=f"{name}:.* .*{message}"):
        srl_plugin.read_text(write(name, content()))


def test_without_the_extra_the_message_names_it(write, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    monkeypatch.delitem(sys.modules, "srl_plugin.documents.optional.pdf", raising=False)
    monkeypatch.delattr("srl_plugin.documents.optional.pdf", raising=False)
    with pytest.raises(SetupError, match=r"a.pdf: .*pip install \".\[files\]\""):
        srl_plugin.read_text(write("a.pdf", pdf(["Jo left."])))


def test_a_folder_is_read_whole_and_what_is_skipped_is_named(srl, write, tmp_path):
    documents = {
        "a.txt": "Ana left.",
        "b.md": "# Ana *left*.",
        "c.HTML": "<p>Ana left.",
        "d.pdf": pdf(["Ana left."]),
        "e.pdf": b"%PDF-1.4 torn",
        "inner/f.docx": word(),
        "inner/g.eml": "Subject: Go\n\nAna left.",
        "inner/h.vtt": "WEBVTT\n\n00:01.000 --> 00:02.000\nAna left.",
    }
    others = {
        "i.csv": "text\nGo!\n",
        "j.jsonl": '{"text": "Go!"}',
        "k.png": bytes(99),
        "l.zip": b"PK",
    }
    paths = [write(name, content) for name, content in documents.items()]
    skipped = [write(name, content) for name, content in others.items()]
    status, output, messages = srl("label", tmp_path)
    found = list(map(json.loads, output.splitlines()))
    assert sorted({record["id"] for record in found}) == paths
    assert status == 1 and [record["id"] for record in found if "error" in record] == [paths[4]]
    assert all(f"{path}: skipped" in messages for path in skipped)
