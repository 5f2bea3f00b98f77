import docx
import pytest
from docx.oxml import parse_xml
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from ludolog.english import payoff_tables
from ludolog.errors import InputError
from ludolog.files.stories import read_story, story_files

OPENING = "Ann and Bo each hold or yield."
ROWS = [["", "hold", "yield"], ["hold", "-7, -7", "4, 1"], ["yield", "2, 5", "3, 3"]]
WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
MATH = 'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'


def write_word(path):
    document = docx.Document()
    document.add_paragraph(OPENING)
    table = document.add_table(3, 3)
    for row, texts in zip(table.rows, ROWS, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    document.save(path)


def write_pdf(path, *, password=None, blank=False):
    writer = PdfWriter()
    page = writer.add_blank_page(595, 842)
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = DictionaryObject({NameObject(key): NameObject(value) for key, value in font.items()})
    page[NameObject("/Resources")] = DictionaryObject(
        {NameObject("/Font"): DictionaryObject({NameObject("/F"): font})}
    )
    placed = [(72, 760, OPENING), (290, 40, "1")]
    placed += [(72 + 90 * c, 720 - 14 * r, text) for r, row in enumerate(ROWS) for c, text in enumerate(row)]
    content = DecodedStreamObject()
    content.set_data("\n".join(f"BT /F 11 Tf {x} {y} Td ({text}) Tj ET" for x, y, text in placed).encode())
    if not blank:
        page.replace_contents(content)
    if password:
        writer.encrypt(password, algorithm="RC4-128")
    writer.write(path)


def write_page(path):
    rows = "".join(f"<tr>{''.join(f'<td><p>{cell}</p></td>' for cell in row)}</tr>\n" for row in ROWS)
    path.write_text(
        "<!DOCTYPE html><html><head><title>9</title></head><body><nav>Home</nav><script>let a = 9</script>"
        f"<section class=x><p>Ann and <my-name>Bo</my-name> each\n hold or yield.</p><table>{rows}</table>"
    )


def write_latex(path):
    rows = " \\\\\n".join(" & ".join(row) for row in ROWS)
    path.write_text(
        f"Ann and Bo each \\emph{{hold}} or~yield.% 9\n\\begin{{tabular}}{{lcc}}\n{rows}\n\\end{{tabular}}"
    )


@pytest.mark.parametrize(
    ("name", "write"),
    [("a.docx", write_word), ("a.PDF", write_pdf), ("a.html", write_page), ("a.tex", write_latex)],
)
def test_every_kind_of_document_gives_the_same_story(tmp_path, name, write):
    write(tmp_path / name)
    story = read_story(tmp_path / name)
    (table,) = payoff_tables(story)
    assert (story[: table.span.start].strip(), story[table.span.end :]) == (OPENING, "")
    assert (table.rows, table.columns) == (("hold", "yield"),) * 2
    assert [number.value for number in table.cells[1][0]] == [2, 5]


def test_word_keeps_equations_insertions_and_the_depth_of_lists(tmp_path):
    document = docx.Document()
    line = document.add_paragraph("Ann gets", style="List Bullet")._p
    half = "<m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f>"
    line.append(parse_xml(f"<m:oMath {MATH}>{half}</m:oMath>"))
    line = document.add_paragraph("Bo gets ", style="List Bullet 2")._p
    line.append(parse_xml(f"<w:del {WORD}><w:r><w:delText>3</w:delText></w:r></w:del>"))
    line.append(parse_xml(f"<w:ins {WORD}><w:r><w:t>4</w:t></w:r></w:ins>"))
    document.save(tmp_path / "a.docx")
    assert read_story(tmp_path / "a.docx") == "- Ann gets 1/2\n  - Bo gets 4"


def test_a_formula_on_a_web_page_is_read_once(tmp_path):
    (tmp_path / "a.html").write_text(
        '<p>Ann gets <math><mn>12</mn><annotation encoding="application/x-tex">\\frac12</annotation></math>'
        '<span aria-hidden="true">21</span>.</p>'
    )
    assert read_story(tmp_path / "a.html") == "Ann gets 1/2."


@pytest.mark.parametrize(
    ("name", "write", "cause"),
    [
        ("a.pdf", lambda path: write_pdf(path, blank=True), "may be a scan"),
        ("a.pdf", lambda path: write_pdf(path, password="x"), "password"),
        ("a.pdf", lambda path: path.write_bytes(b"%PDF-1.4 cut"), "damaged"),
        ("a.docx", lambda path: path.write_bytes(b"PK cut"), "damaged"),
        ("a.odt", lambda path: path.write_bytes(b"PK"), "Save it as"),
        ("a.pdf", lambda path: None, "Cannot read"),
    ],
)
def test_a_document_that_cannot_be_read_says_why(tmp_path, name, write, cause):
    write(tmp_path / name)
    with pytest.raises(InputError, match=cause):
        read_story(tmp_path / name)


def test_a_folder_gives_each_story_once(tmp_path):
    for name in ("10.docx", "2.tex", "2.pdf", "~$10.docx", "README.md", "2.log", "1.txt"):
        (tmp_path / name).touch()
    assert [file.name for file in story_files(tmp_path)] == ["1.txt", "2.tex", "10.docx"]
