import io
import json
import textwrap
import zipfile

import pytest

from app.cli import main
from core.errors import InputError
from core.io.articles import read_article
from core.io.docx import MAX_DOCX_BYTES, MAX_TAGS
from core.io.pdf import MAX_PAGES
from core.summarizers.pasted import read_pasted

FIRST = "The ferry ran aground off the harbour wall on Monday."
SECOND = "Tugs freed it by noon."
SCAN = "q 500 0 0 700 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q "
LOCK = f"/ID [<00><00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{0:064}> /U <{0:064}> >>"


def printed(*lines):
    return f"BT /F 12 Tf 14 TL 50 700 Td {' '.join(f'({line}) Tj T*' for line in lines)} ET"


def pdf(*pages, trailer=""):
    font = "/Resources << /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>"
    kids = " ".join(f"{3 + 2 * i} 0 R" for i in range(len(pages)))
    objects = ["<< /Type /Catalog /Pages 2 0 R >>"]
    objects += [f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 595 842] >>"]
    for page in pages:
        objects += [f"<< /Type /Page /Parent 2 0 R {font} /Contents {len(objects) + 2} 0 R >>"]
        objects += [f"<< /Length {len(page)} >> stream\n{page}\nendstream"]
    body = "".join(f"{i} 0 obj {each} endobj\n" for i, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer << /Root 1 0 R {trailer} >>\n%%EOF".encode()


def paragraph(text):
    return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"


def docx(body, styles=""):
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    document = f'<w:document xmlns:w="{space}"><w:body>{body}</w:body></w:document>'
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", document)
        archive.writestr("word/styles.xml", f'<w:styles xmlns:w="{space}">{styles}</w:styles>')
    return stream.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(name, data, warn=pytest.fail):
        (tmp_path / name).write_bytes(data)
        return read_article(tmp_path / name, warn)

    return read


FILES = {
    "a.txt": f"{FIRST} {SECOND}".encode(),
    "a.PDF": pdf(printed(FIRST), "", printed(SECOND)),
    "a.docx": docx(paragraph(FIRST) + paragraph(SECOND)),
    "a.htm": f"<script>no()</script><p>{FIRST}<p><b>{SECOND}</b>".encode("utf-16"),
    "a.md": f"{FIRST}\r\n\r\n*Tugs* freed [it](it.html) by noon.".encode(),
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_summary(tmp_path, capsys, name):
    (tmp_path / name).write_bytes(FILES[name])
    assert main(["summarize", str(tmp_path / name), "--model", "lead", "--json"]) == 0
    trace = json.loads(capsys.readouterr().out)
    assert (trace["id"], trace["summary"]) == ("a", f"{FIRST} {SECOND}")


def test_a_pdf_keeps_the_hyphen_at_a_lines_end(read):
    assert read("a.pdf", pdf(printed("The har-", "bour is", "shut."))) == "The har-\nbour is shut."


def test_scanned_pages_among_others_are_told(read):
    notes = []
    assert read("a.pdf", pdf(SCAN, printed(FIRST), SCAN), notes.append) == FIRST
    assert notes == ["Pages of the PDF that are scans or pictures are left out: 1, 3."]


def test_a_docx_keeps_a_table_apart_from_its_prose(read):
    table = f"<w:tbl><w:tr><w:tc>{paragraph('Fares')}</w:tc></w:tr></w:tbl>"
    text = read("a.docx", docx(paragraph("찻집이 열었다.") + table + paragraph("a &lt;b&gt;")))
    assert text.split("\n\n") == ["찻집이 열었다.", "[Fares]", "a <b>"]


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


@pytest.mark.parametrize(
    "unseen",
    [
        *(run("not ", f"<w:{name}/>") for name in ["strike", "dstrike", "vanish"]),
        run("not ", '<w:rStyle w:val="Secret"/>'),
        *(f"<w:{name}>{run('not ')}</w:{name}>" for name in ["del", "moveFrom"]),
    ],
)
def test_a_docx_has_only_what_a_reader_sees(read, unseen):
    styles = '<w:style w:styleId="Hidden"><w:rPr><w:vanish/></w:rPr></w:style>'
    styles += '<w:style w:styleId="Secret"><w:basedOn w:val="Hidden"/></w:style>'
    power = run("6", '<w:vertAlign w:val="superscript"/>')
    unstruck = '<w:strike w:val="false"/>'
    live = f"<w:ins>{run('to move 10', unstruck)}</w:ins>"
    body = f"<w:p>{run('They voted ')}{unseen}{live}{power}{run(' tonnes.')}</w:p>"
    assert read("a.docx", docx(body, styles)) == "They voted to move 10⁶ tonnes."


def at(x, y, *lines, size=10):
    shown = " ".join(f"({line}) Tj T*" for line in lines)
    return f" BT /F {size} Tf {1.2 * size} TL {x} {y} Td {shown} ET"


PROSE = [
    "The harbour board will dredge the north channel in May, its chairman said on Friday.",
    "Silt has kept the larger ferries out of Port Elm at low tide for the past two winters.",
    "The work should take nine weeks and will be paid for by a levy on freight.",
]
LINES = textwrap.wrap(" ".join(PROSE), 45)
HEAD, NOTE = at(50, 810, "What the board did this year."), "This was first said in the spring."
LAYOUTS = {
    "pages": [
        HEAD + at(50, 130, *LINES[:3]) + at(50, 70, NOTE, size=8) + at(300, 30, "1"),
        HEAD + at(50, 760, *LINES[3:]) + at(300, 30, "2"),
    ],
    "columns": [at(50, 700, *LINES[:3]) + at(50, 650, NOTE, size=8) + at(320, 700, *LINES[3:])],
    "line numbers": [at(50, 700, *(f"{i} {line}" for i, line in enumerate(LINES, 7)))],
    "numbers apart": [at(20, 700, *"123456") + at(70, 700, *LINES)],
    "drop cap": [at(50, 688, "T", size=28) + at(68, 700, LINES[0][1:], *LINES[1:])],
    "headline": [at(50, 712, "Silt keeps ferries out", *LINES)],
    "painted last": [at(50, 600, PROSE[2]) + at(50, 700, PROSE[0]) + at(50, 650, PROSE[1])],
    "bullets": ["".join(at(50, 700 - 12 * i, f"- {s[:-1]}") for i, s in enumerate(PROSE))],
    "table": [at(50, 700, *LINES) + at(50, 600, *["Depth in m. 4.1 4.4 5.0 5.2 6.0 6.1"] * 5)],
    "sidebar": [at(50, 700, *PROSE) + at(480, 700, "Ana writes", "on the sea", "for us.")],
    "front matter": [
        at(50, 780, "Is the North Channel Too Shallow?", size=16)
        + at(50, 750, "Ana Ide, Ben Oke, Elm College, Port Elm, U.K.")
        + at(50, 725, "Letters about this paper should be sent to ana@example.org.")
        + at(50, 690, *LINES)
    ],
    "footnote mark": [
        at(50, 700, PROSE[0]).replace(" T*", " /F 6 Tf 0 4 Td 379 0 Td (12) Tj")
        + at(50, 688, *PROSE[1:])
    ],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_pdfs_prose_is_found_by_its_layout(read, layout):
    sentences = read_pasted(read("a.pdf", pdf(*LAYOUTS[layout]))).body.sentence_texts()
    assert [sentence.removeprefix("• ") for sentence in sentences] == PROSE


def test_a_power_in_a_pdf_stays_one(read):
    page = at(50, 700, "It holds 10") + at(99, 704, "6", size=6) + at(106, 700, "tonnes.")
    assert read("a.pdf", pdf(page)) == "It holds 10⁶ tonnes."


REFUSED = {
    "scan.pdf": (pdf(SCAN), "scanned"),
    "stamped.pdf": (pdf(SCAN + printed("Made with a phone")), "scanned"),
    "locked.pdf": (pdf(printed(FIRST), trailer=LOCK), "encrypted"),
    "cut.pdf": (FILES["a.PDF"][:60], "damaged, or is not a PDF"),
    "long.pdf": (pdf(*[""] * (MAX_PAGES + 1)), "too many pages"),
    "empty.pdf": (b"", "is empty"),
    "text.docx": (b"It sank.", "damaged, or is not a DOCX"),
    "blank.docx": (docx(""), "has no text"),
    "locked.docx": (b"\xd0\xcf\x11\xe0" + bytes(99), "has a password"),
    "vast.docx": (docx(" " * MAX_DOCX_BYTES), "unpacked, is too large"),
    "crowded.docx": (docx("<w:p/>" * MAX_TAGS), "too many XML tags"),
    "old.doc": (b"\xd0\xcf\x11\xe0", "Save it as .docx"),
    "old.hwp": (b"\xd0\xcf\x11\xe0", "Save it as .docx"),
    "old.xls": (b"\xd0\xcf\x11\xe0", "Save it as .xlsx"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_names_the_cause(read, name):
    data, cause = REFUSED[name]
    with pytest.raises(InputError, match=f"^{name}.*{cause}"):
        read(name, data)
