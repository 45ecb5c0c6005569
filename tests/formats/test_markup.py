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

```
bank
```

    bank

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
<pre>bank</pre><table><tr><td>river<td>bank</table>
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
    with pytest.warns(wsdmeta.WsdmetaWarning, match="line 2: <nav> is never closed"):
        assert texts_of("a.html", "<p>One\n<nav><p>Two") == ["One"]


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
