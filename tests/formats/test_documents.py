"""DOCX, EPUB and PDF."""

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


def test_too_many_pages_are_refused(rows_of, monkeypatch):
    monkeypatch.setattr("wsdmeta.formats.prose.pdf_lines.MAX_PAGES", 2)
    with pytest.raises(wsdmeta.WsdmetaError, match="limit of 2 pages"):
        rows_of("a.pdf", pdf([], [], []))


def styled(properties, text):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


BOX = f"<w:txbxContent><w:p>{run('Boxed.')}</w:p></w:txbxContent>"


@pytest.mark.parametrize(
    ("paragraphs", "texts"),
    [
        ([run("A") + '<w:r><w:br w:type="page"/></w:r>' + run("bank")], ["A bank"]),
        (["<w:r><w:t>A</w:t><w:tab/><w:t>B</w:t><w:noBreakHyphen/><w:t>C</w:t></w:r>"], ["A B-C"]),
        ([f'<w:fldSimple w:instr="REF x">{run("bank")}</w:fldSimple>'], ["bank"]),
        (["<w:r><w:instrText>REF x</w:instrText></w:r>" + run("bank")], ["bank"]),
        (
            [f"<w:ruby><w:rt>{run('きし')}</w:rt><w:rubyBase>{run('岸')}</w:rubyBase></w:ruby>"],
            ["岸"],
        ),
        (['<w:pPr><w:framePr w:dropCap="drop"/></w:pPr>' + run("B"), run("anks")], ["Banks"]),
        ([styled("<w:vanish/>", "No") + styled('<w:vanish w:val="0"/>', "Yes")], ["Yes"]),
        ([run("bank") + styled('<w:vertAlign w:val="superscript"/>', "2")], ["bank 2"]),
        ([run("Call ") + styled('<w:rStyle w:val="VerbatimChar"/>', "f")], ["Call"]),
        (['<w:pPr><w:pStyle w:val="PreformattedText"/></w:pPr>' + run("A bank.")], ["A bank."]),
        (
            [
                run("The ")
                + f"<w:AlternateContent><w:Choice>{BOX}</w:Choice><w:Fallback>{BOX}</w:Fallback>"
                + f"</w:AlternateContent>{run('bank.')}"
            ],
            ["The bank.", "Boxed."],
        ),
    ],
)
def test_words_of_a_word_document_are_neither_lost_nor_run_together(texts_of, paragraphs, texts):
    assert texts_of("a.docx", docx(*paragraphs)) == texts


def test_an_embedded_page_is_read_and_another_embedded_file_is_named(texts_of):
    parts = {
        "a.html": "<p>One.",
        "b.mht": "Content-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\nTw=\no.",
        "c.rtf": "{\\rtf1 Three.}",
    }
    with pytest.warns(wsdmeta.WsdmetaWarning, match="a.docx, word/c.rtf: this embedded file"):
        assert texts_of("a.docx", docx(embedded=parts)) == ["One.", "Two."]


def test_a_chapter_in_xhtml_keeps_its_words_whole(texts_of):
    page = (
        '<html xmlns:epub="http://www.idpf.org/2007/ops" xmlns:m="m"><script/><p>A ban'
        '<span epub:type="pagebreak">7</span>k<m:math><m:mi>x</m:mi></m:math>of <![CDATA[fog]]>.'
        "</p></html>"
    )
    assert texts_of("a.epub", epub({"one": page}, ["one"])) == ["A bank of fog."]


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_a_turned_page_is_read_in_order(texts_of, turn):
    page = [(700, 12, "We sat on the"), (686, 12, "bank all day.")]
    assert texts_of("a.pdf", pdf(page, turn=turn)) == ["We sat on the bank all day."]


@pytest.mark.parametrize(
    ("drawn", "text"),
    [
        (r"A bank) Tj /F 8 Tf 4 Ts (12) Tj /F 12 Tf 0 Ts (, shut.", "A bank, shut."),
        (r"A r) Tj [(\302) 444 (e)] TJ (gime.", "A régime."),
        ("12Banks shut.", "12 Banks shut."),
        ("A bank.) Tj -700 0 Td (Off the page.", "A bank."),
    ],
)
def test_what_typesetting_does_to_a_word_is_undone(texts_of, drawn, text):
    assert texts_of("a.pdf", pdf([(700, 12, drawn)])) == [text]


def test_text_that_is_printed_over_itself_is_read_once(texts_of):
    page = [(700 - 40 * n, 12, f"Line {n} ends.") for n in range(9)]
    assert texts_of("a.pdf", pdf(page + page)) == [text for _, _, text in page]


def test_the_titles_of_slides_are_no_running_heads(texts_of):
    slides = [[(740, 24, f"Risk {n} to the bank"), (500, 14, "A point.")] for n in (1, 2)]
    assert texts_of("a.pdf", pdf(*slides))[::2] == ["Risk 1 to the bank", "Risk 2 to the bank"]
