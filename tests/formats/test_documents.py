"""DOCX, EPUB and PDF."""

import shutil
import subprocess

import pytest

import wsdmeta
from document_files import docx, epub, pdf, run

CHAPTERS = {
    "two": "<p>Later.</p>",
    "one": "<title/>\n<p>The bank\nshut.</p>",
    "spare": "<p>No.</p>",
}


def test_a_word_document_is_read_with_its_changes_accepted(texts_of, lines_of):
    deleted = "<w:del><w:r><w:delText>bank</w:delText></w:r></w:del>"
    content = docx(
        run("Title"), "", run("The ba") + run("nk ") + deleted + f"<w:ins>{run('shut')}</w:ins>"
    )
    assert texts_of("a.docx", content) == ["Title", "The bank shut"]
    assert lines_of("a.docx", content) == [2]


def test_a_book_is_read_in_the_order_of_its_spine(rows_of):
    assert [row.fields for row in rows_of("a.epub", epub(CHAPTERS, ["one", "two"]))] == [
        {"line": 2, "text": "The bank shut.", "chapter": "one a.xhtml"},
        {"line": 1, "text": "Later.", "chapter": "two a.xhtml"},
    ]


def test_an_encrypted_book_is_refused(rows_of):
    lock = {"META-INF/encryption.xml": '<e><CipherReference URI="book/text/one%20a.xhtml"/></e>'}
    with pytest.raises(wsdmeta.WsdmetaError, match="encrypted"):
        rows_of("a.epub", epub(CHAPTERS, ["one"], lock))


def test_a_sentence_goes_on_past_a_pages_footnote_number_and_head(write):
    first = [(750, 9, "Bank Review"), (600, 18, "Rivers"), (200, 12, "We left the bank and")]
    first += [(186, 12, "walked to the other ban-"), (120, 8, "A note."), (40, 12, "1")]
    second = [(750, 9, "Bank Review"), (650, 12, "ks, by the bank."), (40, 12, "2")]
    rows = list(wsdmeta.concordance(write("a.pdf", pdf(first, second)), "bank"))
    assert [(row["hit"], row["line"], row["page"]) for row in rows] == [
        ("bank", 1, 1),
        ("banks", 1, 1),
        ("bank", 2, 2),
    ]
    assert rows[0]["sentence"] == "We left the bank and walked to the other banks, by the bank."


def test_a_sentence_in_small_print_goes_on_in_the_next_block(texts_of):
    body = [(400 - 14 * n, 12, "The body.") for n in range(4)]
    page = [(700, 12, "Abstract"), (650, 9, "We study the"), (600, 9, "bank."), *body]
    assert "We study the bank." in texts_of("a.pdf", pdf(page))


def test_a_scan_is_refused_and_a_scanned_page_is_reported(texts_of):
    with pytest.raises(wsdmeta.WsdmetaError, match="no text layer"):
        texts_of("a.pdf", pdf([]))
    with pytest.warns(wsdmeta.WsdmetaWarning, match="page 2 has no text layer"):
        assert texts_of("a.pdf", pdf([(700, 12, "One.")], [])) == ["One."]


@pytest.mark.parametrize("name", ["a.docx", "a.epub", "a.pdf"])
def test_a_damaged_file_gets_one_message(cli, write, name):
    refused = cli("concordance", write(name, "PK not really"), "-w", "bank")
    assert refused.code == 2
    assert f"{name}: this cannot be read as" in refused.err


def test_too_much_text_is_refused_before_it_is_unpacked(rows_of, monkeypatch):
    monkeypatch.setattr("wsdmeta.formats.prose.archives.MAX_UNPACKED_MB", 1)
    with pytest.raises(wsdmeta.WsdmetaError, match="limit of 1 MB"):
        rows_of("a.docx", docx(run(" " * 2**21)))


def test_a_missing_extra_gets_its_install_command(rows_of, monkeypatch):
    monkeypatch.setattr("wsdmeta.system.extras.find_spec", lambda name: None)
    with pytest.raises(wsdmeta.WsdmetaError, match=r"\.\[documents\]"):
        rows_of("a.pdf", pdf([]))


@pytest.mark.skipif(not shutil.which("pandoc"), reason="pandoc is not installed")
@pytest.mark.parametrize("name", ["a.html", "a.docx", "a.epub", "a.tei"])
def test_what_pandoc_makes_of_markdown_has_the_same_uses(write, tmp_path, name):
    source = write(
        "a.md", "# One\n\nThe *bank*[^1] shut. Two [banks](a.html)\nopened.\n\n[^1]: A bank.\n"
    )
    command = ["pandoc", "-s", "-M", "title=T", source, "-o", tmp_path / name]
    subprocess.run(command, check=True, timeout=60)
    sentences = [row["sentence"] for row in wsdmeta.concordance(tmp_path / name, "bank")]
    assert sentences == ["The bank shut.", "Two banks opened.", "A bank."]
