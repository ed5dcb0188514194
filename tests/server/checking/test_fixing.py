"""`fix_file` with the real checker and readers. A fix lands on its own occurrence, and nothing else changes."""

import zipfile
from dataclasses import replace

import docx
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from lxml import etree

from support.ledger import ledger
from truenib.index.verify.finding import Finding, Kind, Verdict
from truenib.server.assistant.checking import Checker
from truenib.server.assistant.checking.files import text_of
from truenib.server.assistant.checking.fixing import fix_file
from truenib.server.assistant.checking.fixing.placing import Placing
from truenib.server.assistant.checking.fixing.plain import PlainFile
from truenib.server.assistant.checking.updates import update_of, with_changes
from truenib.server.assistant.errors import TruenibError
from truenib.server.assistant.library import Library

RIGHT, WRONG = "Postage in March 2026 was {}.", "Postage in April 2026 was {}."  # £310 is March's, and £290 April's
BOLD = "<w:rPr><w:b/></w:rPr>"
COMPATIBILITY = 'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
NS = {"namespaces": {"w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main"}}


@pytest.fixture(scope="module")
def checker(tmp_path_factory):
    library = Library(tmp_path_factory.mktemp("fixing"))
    library.add_upload("ledger.xlsx", ledger())
    return Checker(library)


@pytest.fixture
def fixed(checker, tmp_path):
    def fix(name, data):
        (tmp_path / name).write_bytes(data)
        fix_file(checker, tmp_path / name, out := tmp_path / f"fixed {name}")
        assert (tmp_path / name).read_bytes() == data
        assert sorted(tmp_path.iterdir()) == sorted([tmp_path / name, out])
        return out.read_bytes()

    return fix


@pytest.mark.parametrize(
    "template",
    [
        "Postage in March 2026 was £310. Postage in April 2026 was £{}.",
        "<!-- Postage in April 2026 was £310. -->\n\nPostage in April 2026 was £{}.\n\n```\n£310\n```\n",
        "---\nnote: £310\n---\n\nSee [the bill](bills/£310). Postage in April 2026 was **£{}**.",
        "Postage in April 2026 was £**{}**.",
        "Postage in April 2026 was &pound;{}.",
        "> Postage in April 2026 was\n> £{}.",
        "## March 2026\n\nPostage was £310.\n\n## April 2026\n\nPostage was £{}.\n\n<!-- Postage was £310. -->",
        "| £ | March 2026 | April 2026 |\n|---|--:|--:|\n| Counter | 5,000 | 5,600 |\n| Postage | 310 | *{}* |\n",
    ],
)
def test_markdown_changes_only_the_wrong_occurrence(fixed, template):
    assert fixed("draft.md", template.format(310).encode()) == template.format(290).encode()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_text_keeps_its_encoding_and_line_endings(fixed, encoding):
    template = "Café notes \r\n\r\nPostage in April 2026 was £{}.\r\n\nPostage in March 2026 was £310.\r"
    template = "\ufeff" * (encoding == "utf-16-be") + template
    assert fixed("draft.txt", template.format(310).encode(encoding)) == template.format(290).encode(encoding)


def test_blanks_are_filled_only_with_proof(fixed):
    template = "Postage in April 2026 was {}. The mural cost £xx.\n\nPostage in March 2026 was {}."
    assert fixed("draft.md", template.format("£xx", "£[•]").encode()).decode() == template.format("£290", "£310")


def finding(text, old, fix, verdict=Verdict.CONTRADICTED, **more):
    return Finding(text.index(old), text.index(old) + len(old), old, verdict, "", fix=fix, **more)


@pytest.mark.parametrize(
    ("source", "old", "fix", "expected"),
    [
        ("It was **£412** million.", "£412 million", "£1.2 billion", "It was **£1.2** billion."),
        ("It was £412\nmillion.", "£412 million", "£398 million", "It was £398\nmillion."),
        ("It was \\$412\xa0million.", "$412 million", "$9 million", "It was \\$9\xa0million."),
        ("It was £41k.", "£41k", "-£9k", "It was -£9k."),
        ("It was \\[?\\]% up.", "[?]%", "4.5%", "It was 4.5% up."),
        ("Café: it was £41k.", "£41k", "₹41k", "Café: it was £41k."),
    ],
)
def test_markup_inside_a_figure_stays(tmp_path, source, old, fix, expected):
    def read(data):
        (tmp_path / "draft.md").write_bytes(data)
        return text_of(tmp_path / "draft.md").printed

    printed = read(data := source.encode("cp1252"))
    placing = Placing(PlainFile(data, markdown=True), printed, read)
    assert placing.make([finding(printed, old, fix)]).decode("cp1252") == expected
    assert list(placing.refused.values()) == ["the file's encoding has no “₹”"] * (source == expected)


def test_an_update_sets_apart_what_it_cannot_settle():
    text = "a b c d e f g"
    wrong, word = finding(text, "a", "1"), finding(text, "b", "fell", kind=Kind.WORDING)
    blank = finding(text, "c", "3", Verdict.UNSUPPORTED, kind=Kind.BLANK)
    largest, still_open = finding(text, "d", None, kind=Kind.WORDING), finding(text, "e", None, Verdict.UNSUPPORTED)
    restated, dismissed = finding(text, "f", "6", Verdict.SUPPORTED), finding(text, "g", "7", dismissed=True)
    update = update_of([dismissed, restated, still_open, largest, blank, word, wrong])
    assert (update.figures, update.words, update.unsettled) == ((wrong, blank), (word, largest), (still_open,))
    assert with_changes(text, update.changes) == "1 fell 3 d e f g"
    assert update_of([wrong, replace(wrong, end=3)]).changes == [wrong]
    with pytest.raises(TruenibError, match="no longer where it was"):
        with_changes(f" {text}", update.changes)


def run(text, properties=""):
    return f'<w:r>{properties}<w:t xml:space="preserve">{text}</w:t></w:r>'


def add_paragraph(document, *runs):
    document.element.body.insert(-1, parse_xml(f"<w:p {nsdecls('w')} {COMPATIBILITY}>{''.join(runs)}</w:p>"))


class Tracked:
    def __init__(self, checker, document, folder):
        document.save(folder / "draft.docx")
        self.copy = fix_file(checker, folder / "draft.docx", folder / "fixed.docx")
        old, new = (zipfile.ZipFile(folder / name) for name in ("draft.docx", "fixed.docx"))
        assert old.namelist() == new.namelist()
        self.parts = {
            name: etree.fromstring(new.read(name)) for name in new.namelist() if old.read(name) != new.read(name)
        }
        for name, part in self.parts.items():
            assert self.rejected(part) == self.rejected(etree.fromstring(old.read(name)))
        ids = [one.get(qn("w:id")) for part in self.parts.values() for one in part.iter(qn("w:ins"), qn("w:del"))]
        assert len(ids) == len(set(ids))

    @staticmethod
    def rejected(part):
        return "".join(part.xpath("//w:t[not(ancestor::w:ins[@w:author='truenib'])]/text() | //w:delText/text()", **NS))

    def find(self, path, part="word/document.xml"):
        return self.parts[part].xpath(path, **NS)

    def changes(self, part="word/document.xml"):
        return [self.find(f"//w:{tag}[@w:author='truenib']/w:r/*/text()", part) for tag in ("del", "ins")]


def test_word_tracks_a_figure_that_is_split_across_runs(checker, tmp_path):
    document = docx.Document()
    add_paragraph(
        document, run(RIGHT.format("£310") + " Postage in April 2026 was "), run("£3", BOLD), run("10.", BOLD)
    )
    tracked = Tracked(checker, document, tmp_path)
    assert list(tracked.parts) == ["word/document.xml"]
    assert tracked.changes() == [["£3", "10"], ["£290"]]
    assert tracked.find("//w:r[w:rPr/w:b]/w:t/text()") == ["£290", "."]
    assert [placed.finding.verdict for placed in tracked.copy.remaining] == [Verdict.SUPPORTED] * 2


def test_word_keeps_mixed_formatting_and_a_footnote_mark(checker, tmp_path):
    document = docx.Document()
    digits = f'<w:r>{BOLD}<w:t>310</w:t><w:footnoteReference w:id="2"/></w:r>'
    add_paragraph(document, run("Postage in April 2026 was £"), digits, run("."))
    tracked = Tracked(checker, document, tmp_path)
    assert tracked.changes() == [["310"], ["290"]]
    assert tracked.find("//w:ins/w:r/w:rPr/w:b") and tracked.find("//w:p/w:r/w:footnoteReference")


def test_word_passes_over_hidden_and_deleted_text_and_splits_anothers_insertion(checker, tmp_path):
    document = docx.Document()
    deleted = '<w:del w:id="1" w:author="Ana"><w:r><w:delText>£310</w:delText></w:r></w:del>'
    inserted = f'<w:ins w:id="2" w:author="Ana">{run(WRONG.format("£310"))}</w:ins>'
    add_paragraph(document, run("£310", "<w:rPr><w:vanish/></w:rPr>"), deleted, inserted)
    tracked = Tracked(checker, document, tmp_path)
    assert tracked.changes() == [["£310"], ["£290"]]
    assert tracked.find("//w:p/w:ins/@w:author") == ["Ana", "truenib", "Ana"]
    assert tracked.find("//w:ins/w:del/@w:author") == ["truenib"]


def test_word_fixes_tables_text_boxes_footnotes_and_every_copy_of_a_header(checker, tmp_path):
    document, wrong = docx.Document(), f"<w:p>{run(WRONG.format('£310'))}</w:p>"
    box = f"<w:txbxContent>{wrong}</w:txbxContent>"
    copies = f'<mc:Choice Requires="w">{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>'
    add_paragraph(
        document, f"<w:r><mc:AlternateContent>{copies}</mc:AlternateContent></w:r>", run(RIGHT.format("£310"))
    )
    rows = [("£", "March 2026", "April 2026"), ("Counter", "5,000", "5,000"), ("Postage", "310", "310")]
    for row, texts in zip(document.add_table(3, 3).rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    for header in (document.sections[0].header, document.sections[0].first_page_header):
        header.paragraphs[0].text = WRONG.format("£310")
    notes = f'<w:footnotes {nsdecls("w")}><w:footnote w:id="2">{wrong}</w:footnote></w:footnotes>'.encode()
    part = Part(
        PackURI("/word/footnotes.xml"), docx.opc.constants.CONTENT_TYPE.WML_FOOTNOTES, notes, document.part.package
    )
    document.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)
    tracked = Tracked(checker, document, tmp_path)
    assert tracked.changes() == [["£310", "£310", "5,000", "310"], ["£290", "£290", "5,600", "290"]]
    assert tracked.find("//w:tc[3]//w:ins//text()") == ["5,600", "290"]
    for name in ("footnotes", "header1", "header2"):
        assert tracked.changes(f"word/{name}.xml") == [["£310"], ["£290"]]


def test_word_leaves_the_result_of_a_field_and_says_so(checker, tmp_path):
    document = docx.Document()
    begin, separate, end = (f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end"))
    code = "<w:r><w:instrText> LINK Excel.Sheet.12 ledger.xlsx </w:instrText></w:r>"
    add_paragraph(document, run("Postage in April 2026 was "), begin, code, separate, run("£310"), end, run("."))
    add_paragraph(document, run(WRONG.format("£310")))
    tracked = Tracked(checker, document, tmp_path)
    assert tracked.find("//w:p[2]/w:ins//text()") == tracked.changes()[1] == ["£290"]
    assert [(row["fixed"], "field" in row.get("whyNotFixed", "")) for row in tracked.copy.to_json()] == [
        (False, True),
        (True, False),
    ]


def test_nobodys_work_is_overwritten(checker, tmp_path):
    draft, other, source, link = (tmp_path / name for name in ("draft.md", "other.md", "source.md", "link.md"))
    for file in (draft, other, source):
        file.write_text(WRONG.format("£310"), "utf-8")
    link.symlink_to(draft)
    refusals = {draft: "draft itself", link: "draft itself", source: "one of your sources", tmp_path: "regular file"}
    refusals |= {tmp_path / "absent/out.md": "does not exist", tmp_path / "out.docx": "must end in .md"}
    for out, reason in refusals.items():
        with pytest.raises(TruenibError, match=reason):
            fix_file(checker, draft, out, overwrite=True, source_uris=[source.as_uri()])
    with pytest.raises(TruenibError, match="exists already"):
        fix_file(checker, draft, other)
    with pytest.raises(TruenibError, match="only Markdown, plain text and DOCX"):
        fix_file(checker, tmp_path / "draft.pdf", tmp_path / "out.pdf")
    assert {file.read_text("utf-8") for file in tmp_path.iterdir()} == {WRONG.format("£310")}
    fix_file(checker, draft, other, overwrite=True)
    assert other.read_text("utf-8") == WRONG.format("£290")
