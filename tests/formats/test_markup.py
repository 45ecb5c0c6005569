"""Markdown, HTML, TEI and subtitles."""

import re

import pytest

import wsdmeta

MARKDOWN = """\
---
title: bank
---
# The *bank* {#bank}

See [the bank](http://bank.com "bank"), `bank()` or https://bank.com/bank. It is
a **ban**k &amp; a [bank][ref].[^1] ![bank](bank.png){: .bank}

```python
bank
```

    bank = open(bank)

<div markdown="1">
An **old** bank.
</div>

<script>
let bank;

bank = 1
</script>

| left | right |
|---|---|
| é | bank |

- one bank
- two

[ref]: http://bank.com
[^1]: A bank.
"""
HTML = """\
<!DOCTYPE html><title>bank</title><style>.bank {}</style>
<nav><a href="/">bank</a></nav><!-- bank -->
<h1 class="bank">The <b>b</b>ank</h1>
<p>One <a
href="bank">bank</a><sup>2</sup>, caf&eacute;&nbsp;and <code>bank()</code> ban-<br>ks.
<p>Write to bank@bank.com<script>if (a<b) bank()</script>
<pre>bank --help</pre><table><tr><td>river<td>bank</table>
"""
TEI = """\
<!DOCTYPE TEI SYSTEM "tei.dtd">
<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><title>bank</title></teiHeader>
<text><body><head>One</head>
<p>By the <hi>ban</hi>k<note>A bank.</note> we <del>bank</del>sat&mdash;on two ban
  <pb break="no"/><fw>Bank</fw>ks of <choice>
<sic>teh</sic> <corr>the</corr></choice> river.</p>
<lg><l>A green</l><l>bank</l></lg>
<p><w>The</w><w>bank</w><pc>.</pc></p></body></text></TEI>
"""
SRT = """\
1
00:00:01,000 --> 00:00:03,000
{\\an8}<i>We sat on the
river bank</i>

2
00:00:03,000 --> 00:00:05,000
and fished.
3
00:00:06,000 --> 00:00:07,000
Which bank?
"""
VTT = """\
WEBVTT

NOTE bank

bank-1
00:01.000 --> 00:03.000 align:start
<v Bank>Fish &amp; <c.red>bank</c>.

NOTE bank
"""


def test_markdown_is_read_without_markup_code_or_addresses(texts_of, lines_of):
    assert texts_of("a.md", MARKDOWN) == [
        "The bank",
        "See the bank, or . It is a bank & a bank.",
        "An old bank.",
        *["left", "right", "é", "bank"],
        *["one bank", "two"],
        "A bank.",
    ]
    assert lines_of("a.md", MARKDOWN.replace("\n", "\r\n")) == [4, 6, 7, 7, 16, 27, 29, 33]


def test_kramdowns_marks_and_wikipedias_note_numbers_are_left_out(texts_of):
    assert texts_of("a.md", "bank\n: a slope\n^\n\nShut.* * *\n") == ["bank", "a slope", "Shut."]
    assert texts_of("a.html", '<p>A bank.<sup><a href="#cite_note-1">[1]</a></sup>') == ["A bank."]


def test_text_between_two_rules_is_not_front_matter(texts_of):
    assert texts_of("a.md", "---\nThe bank shut.\n\nIt opened.\n\n---\n") == [
        "The bank shut.",
        "It opened.",
    ]


@pytest.mark.parametrize("name", ["a.html", "saved.txt"])
def test_html_is_read_without_markup_code_or_addresses(texts_of, lines_of, name):
    paragraphs = ["The bank", "One bank 2, café and banks.", "Write to", "river", "bank"]
    assert texts_of(name, HTML) == paragraphs
    assert lines_of(name, HTML) == [3, 5, 5, 7]


def test_a_long_page_keeps_its_lines(lines_of):
    page = "<p>One two three\nfour bank five.</p>\n" * 5000
    assert lines_of("a.html", page) == list(range(2, 10001, 2))


def test_an_element_that_is_never_closed_loses_no_text_silently(texts_of):
    assert texts_of("a.html", "<p>One <code>x<p>Two") == ["One", "Two"]
    assert texts_of("a.html", "<p>One\n<nav><a>Up</a><p>Two") == ["One", "Two"]


@pytest.mark.parametrize(
    ("page", "texts"),
    [
        ("<p>The bank <![foo bar]> shut.", ["The bank shut."]),
        ("<p><ruby>岸<rt>kishi</ruby> is a bank.", ["岸 is a bank."]),
        ('<a href="/backlinks">Home</a><a>Bank</a><img>side', ["Home Bank side"]),
        ("Two <a>bank</a>s, <sup>1</sup>Banks", ["Two banks, 1 Banks"]),
        ('The ban<span class="pagenum">[7]</span>k<math><mi>x</mi></math>side', ["The bank side"]),
        ("<pre>By the\n  bank,\n\nx = f(y);\n\nwe sat.</pre>", ["By the bank,", "we sat."]),
        ("<pre><code>We sat by the bank.</code></pre>", ["We sat by the bank."]),
        ("<font><p>A bank." * 3000, ["A bank."] * 3000),
    ],
    ids=lambda value: str(value)[:20],
)
def test_words_of_a_page_are_neither_lost_nor_run_together(texts_of, page, texts):
    assert texts_of("a.html", page) == texts


@pytest.mark.parametrize("encoding", ["windows-1250", "iso-8859-2", "utf-8"])
def test_a_page_is_read_in_the_encoding_that_it_declares(texts_of, encoding):
    page = f'<meta charset="{encoding}"><p>Żółw śpi.'
    assert texts_of("a.html", page.encode(encoding)) == ["Żółw śpi."]
    assert texts_of("b.html", page.encode()) == ["Żółw śpi."]  # saved again, with the old label


def test_a_damaged_byte_spoils_only_its_paragraph(rows_of):
    page = "<p>The café’s bank.".encode() * 400 + b"<p>A \xff bank.<p>Shut."
    assert [bool(row.error) for row in rows_of("a.html", page)[-3:]] == [False, True, False]


def test_a_page_may_be_one_line_longer_than_any_row(texts_of, monkeypatch):
    monkeypatch.setattr("wsdmeta.formats.streams.text.MAX_ROW_CHARACTERS", 1000)
    assert texts_of("a.html", "<p>A bank." * 20_000) == ["A bank."] * 20_000


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.md", "Run:\n\n```sh\nbank --loan\n```\n", "a.md: most of its text looks like code"),
        ("a.html", "<script>show('bank')</script>", "a.html: it has no text"),
        ("a.html", "", "a.html: it has no text"),
        ("a.xml", "<TEI><teiHeader>bank</teiHeader></TEI>", "a.xml: it has no text"),
    ],
)
def test_a_file_that_is_mostly_left_out_is_named(rows_of, name, content, message):
    with pytest.warns(wsdmeta.WsdmetaWarning, match=message):
        rows_of(name, content)


@pytest.mark.parametrize(("name", "root"), [("a.html", "<html>"), ("a.tei", "<TEI>")])
def test_nesting_past_the_limit_is_refused(rows_of, name, root):
    with pytest.raises(wsdmeta.WsdmetaError, match=r"line 1: .*(nest deeper|depth)"):
        rows_of(name, root + "<div>" * 1_000_000)


def test_indented_prose_in_markdown_is_text(texts_of, lines_of):
    poem = "# One\n\n    We sat\n    on the bank.\n\n```\nThe bank shut.\n```\n"
    assert texts_of("a.md", poem) == ["One", "We sat on the bank.", "The bank shut."]
    assert lines_of("a.md", poem) == [4, 7]


def test_tei_gives_the_text_as_it_should_be_read(texts_of, lines_of):
    assert texts_of("a.xml", TEI) == [
        "One",
        "By the bank we sat—on two banks of the river.",
        "A bank.",
        "A green bank",
        "The bank.",
    ]
    assert lines_of("a.xml", TEI) == [4, 4, 4, 7, 8]


def test_the_entries_of_teis_lists_are_not_run_together(texts_of):
    lists = "<listBibl><bibl>A</bibl><bibl>B</bibl></listBibl><castItem>C</castItem><div1>D</div1>"
    assert texts_of("a.xml", f"<TEI><text>{lists}</text></TEI>") == ["A B", "C", "D"]


@pytest.mark.parametrize(
    ("body", "texts"),
    [
        ("a <app> <rdg>bank</rdg> <rdg>shore</rdg> </app>.", ["a bank."]),
        ("a <app><lem/><rdg>green</rdg></app> bank", ["a bank"]),
        ("a <choice><unclear>bank</unclear><unclear>bark</unclear></choice>", ["a bank"]),
        ("<choice><abbr>bk</abbr><expan><abbr>b</abbr><ex>ank</ex></expan></choice>", ["bank"]),
        ("a bank<index><term>money</term></index>.", ["a bank."]),
        ("<name><w>Bank</w></name><w>fell</w><pc>,</pc><w>and</w>", ["Bank fell, and"]),
        ("<forename>Jo</forename><surname>Bank</surname>s", ["Jo Banks"]),
        ("<form><orth>bank</orth></form><sense><def>a slope</def></sense>", ["bank", "a slope"]),
    ],
)
def test_tei_gives_one_reading_in_whole_words(texts_of, body, texts):
    assert texts_of("a.xml", f"<TEI><text><p>{body}</p></text></TEI>") == texts


@pytest.mark.parametrize("encoding", ["utf-16", "shift_jis", "koi8-r"])
def test_xml_is_read_in_the_encoding_that_it_declares(texts_of, encoding):
    content = f'<?xml version="1.0" encoding="{encoding}"?><TEI><p>банк</p></TEI>'
    assert texts_of("a.xml", content.encode(encoding)) == ["банк"]


def test_an_entity_that_nothing_defines_is_reported(texts_of):
    with pytest.warns(wsdmeta.WsdmetaWarning, match="line 2: Entity 'bnk' not defined"):
        texts_of("a.xml", '<!DOCTYPE TEI SYSTEM "own.dtd">\n<TEI><p>A &bnk; shut.</p></TEI>')


def test_xml_opens_no_other_file(texts_of, write):
    other = write("other.txt", "private").as_uri()
    content = f'<!DOCTYPE TEI [<!ENTITY x SYSTEM "{other}">]><TEI><p>A &x; bank.</p></TEI>'
    with pytest.raises(wsdmeta.WsdmetaError, match="Entity 'x' not defined"):
        texts_of("a.xml", content)


JATS = """\
<article><front><journal-meta><journal-title>Bank</journal-title></journal-meta><article-meta>
<title-group><article-title>Banks</article-title></title-group><aff>Bank of Spain</aff>
<abstract><p>A <italic>ban</italic>k<xref>1</xref> shut.</p></abstract></article-meta></front>
<body><sec><title>Results</title><p>The<fig><caption><p>Figure.</p></caption></fig> bank
<inline-formula><tex-math>\\bank</tex-math></inline-formula> opened.</p></sec></body>
<back><ref-list><ref>Bank</ref></ref-list></back></article>
"""
PUBMED = """\
<PubmedArticle><MedlineCitation><PMID>{}</PMID><Article><Journal><Title>Bank</Title></Journal>
<Abstract><AbstractText>{}</AbstractText></Abstract></Article></MedlineCitation></PubmedArticle>
"""


@pytest.mark.parametrize("name", ["a.nxml", "a.xml", "a.txt"])
def test_an_article_in_jats_gives_its_prose(texts_of, name):
    texts = ["Banks", "A bank 1 shut.", "Results", "The bank opened.", "Figure."]
    assert texts_of(name, JATS) == texts


def test_each_of_pubmeds_abstracts_is_a_document(rows_of):
    articles = PUBMED.format(7, "A <i>bank</i>.") + PUBMED.format(8, "Two banks.")
    rows = rows_of("a.xml", f"<PubmedArticleSet>{articles}</PubmedArticleSet>")
    assert [row.fields for row in rows] == [
        {"line": 2, "text": "A bank.", "doc_id": "7"},
        {"line": 4, "text": "Two banks.", "doc_id": "8"},
    ]


def test_xml_of_another_kind_is_refused_with_a_way_to_read_it(cli, write):
    path = write("a.txt", '<?xml version="1.0"?>\n<news><by>Ann</by><story>A bank.</story></news>')
    refused = cli("concordance", path, "-w", "bank")
    assert (refused.code, "--from tei" in refused.err) == (2, True)
    assert '"Ann A bank."' in cli("concordance", path, "-w", "bank", "--from", "tei").out


def test_broken_tei_is_refused_at_its_line(texts_of):
    with pytest.raises(wsdmeta.WsdmetaError, match="line 7: this is not well-formed"):
        texts_of("a.xml", TEI.replace("</lg>", "</p>"))


def test_subtitles_are_joined_until_their_sentence_ends(rows_of, lines_of):
    assert [(row.fields["time"], row.text()) for row in rows_of("a.srt", SRT)] == [
        ("00:00:01,000", "We sat on the river bank and fished."),
        ("00:00:06,000", "Which bank?"),
    ]
    assert lines_of("a.srt", SRT) == [4, 11]


def test_by_line_a_cue_is_a_row(tag, write):
    texts = [row["text"] for row in tag(write("a.srt", SRT), unit="line")]
    assert texts == ["We sat on the river bank", "and fished.", "Which bank?"]


def test_webvtt_is_read_without_its_notes_and_names(texts_of):
    assert texts_of("a.vtt", VTT) == ["Fish & bank."]
    assert texts_of("a.vtt", "WEBVTT\n") == []


def test_a_line_that_automatic_captions_show_again_counts_once(texts_of):
    cues = [
        " \nso<00:00:00.480><c> to the bank</c>",
        "so to the bank\n ",
        "so to the bank\nfor<00:00:02.500><c> a loan</c>",
        "for a loan\n ",
    ]
    captions = "WEBVTT\n" + "".join(f"\n00:00.000 --> 00:01.000\n{cue}\n" for cue in cues)
    assert texts_of("a.vtt", captions) == ["so to the bank for a loan"]
    said_twice = "00:00:01,000 --> 00:00:02,000\nRun!\n\n" * 2
    assert texts_of("a.srt", said_twice) == ["Run!", "Run!"]


def test_odd_times_spaces_and_ampersands_of_subrip_are_read(texts_of):
    cue = "1\n00:00:01:000 --> 00:00:02:000\n{i}The\\hbank{/i}\\Nof R&D&copy=1.\n\nShut.\n\n"
    assert texts_of("saved.txt", cue * 2) == ["The bank of R&D&copy=1. Shut."] * 2


def test_what_follows_an_empty_cue_of_webvtt_is_no_text(texts_of):
    timing = "00:01.000 --> 00:02.000\n"
    cues = (
        f"WEBVTT\n\n{timing}\nid\n{timing}<ruby>A<rt>a</rt></ruby> bank.\n\n{timing}\nNOTE bank\n"
    )
    assert texts_of("a.vtt", cues) == ["A bank."]


def test_subtitles_without_times_are_refused(texts_of):
    with pytest.raises(wsdmeta.WsdmetaError, match='input_format="text"'):
        texts_of("a.srt", "The bank shut.\n")


def test_each_use_in_a_real_textbook_is_on_the_line_that_is_given(shared):
    chapters = sorted((shared / "data/openstax-economics/contents").glob("*.md"))[::8]
    lines = {str(path): path.read_text("utf-8").split("\n") for path in chapters}
    rows = list(wsdmeta.concordance(chapters, "price"))
    assert len(rows) > 100
    for row in rows:
        assert row["hit"] in lines[row["file"]][row["line"] - 1]
        assert not re.search(r"\*\*|\{:|</|http", row["sentence"])
