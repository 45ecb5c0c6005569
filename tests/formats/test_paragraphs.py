"""Plain text, read by paragraph."""

import json
import textwrap
from random import Random

import pytest

from standins import BANK, SAMPLES
from wsdmeta.formats.prose.paragraphs import paragraph
from wsdmeta.formats.prose.wrapping import by_paragraph

SENTENCES = [
    line
    for path in sorted((SAMPLES / "tutorial/texts").glob("*.txt"))
    for line in path.read_text("utf-8").splitlines()
]
WRAPPED = "We tied the canoe to a willow on the\nbank and waded into the stream.\n"


def grouped(lines):
    return [" ".join(text for _, text in group) for group in by_paragraph(enumerate(lines, 1))]


def prose(seed, count):
    rng = Random(seed)
    return [" ".join(rng.sample(SENTENCES, rng.randint(2, 7))) for _ in range(count)]


def wrap(text, width, **options):
    return textwrap.wrap(text, width, break_on_hyphens=False, **options)


@pytest.mark.parametrize("width", [40, 60, 72, 100])
@pytest.mark.parametrize("count", [3, 30, 400])
def test_wrapping_is_undone(width, count):
    paragraphs = prose(width, count)
    assert grouped([line for text in paragraphs for line in [*wrap(text, width), ""]]) == paragraphs


def test_an_indent_starts_a_paragraph_where_there_is_no_blank_line():
    paragraphs = prose(1, 30)
    lines = [line for text in paragraphs for line in wrap(text, 72, initial_indent="  ")]
    assert list(map(str.strip, grouped(lines))) == paragraphs


def test_wrapped_text_without_capitals_is_known_by_its_shape():
    paragraphs = [text.lower() for text in prose(2, 20)]
    assert grouped([line for text in paragraphs for line in [*wrap(text, 72), ""]]) == paragraphs


def test_a_wrapped_paragraph_is_found_among_lists_and_headings():
    glossary = [line for n in range(30) for line in (f"term {n}", f"Means {n}", "")]
    assert grouped([*glossary, *WRAPPED.splitlines()])[-2:] == [
        "Means 29",
        " ".join(WRAPPED.split()),
    ]


def test_each_part_of_a_long_file_is_judged_for_itself():
    novel = [line for text in prose(3, 200) for line in [*wrap(text, 60), ""]]
    listed = Random(3).choices(SENTENCES, k=1500)
    assert grouped(novel + listed)[-900:] == listed[-900:]


@pytest.mark.parametrize(
    "lines",
    [
        SENTENCES,
        prose(4, 20),
        [sentence.rstrip(".?!") for sentence in SENTENCES],
        [sentence.lower().rstrip(".?!") for sentence in SENTENCES],
        [f"Post {n} is about the bank. So good #money" for n in range(100, 150)],
        ["Just left the bank lol", "why is the queue so long", "never again"],
        ["Off to the bank 🙄", "back from the bank.", "@ann told you so"],
        ["Results", "mRNA levels rose.", "They fell later.", "Nobody knows why."],
    ],
)
def test_one_sentence_tweet_or_paragraph_a_line_is_not_glued(lines):
    assert grouped(lines) == lines


def test_tweets_that_vary_in_capitals_and_stops_are_not_glued():
    for seed in range(20):
        rng = Random(seed)
        tweets = [rng.choice([text, text.lower()]) for text in rng.sample(SENTENCES, 30)]
        tweets = [rng.choice([text, text.rstrip(".")]) for text in tweets]
        assert grouped(tweets) == tweets


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        ("two ban-|ks", "two banks"),
        ("the em-|bank-|ment", "the embankment"),
        ("an over-|charge", "an overcharge"),
        ("a bank-|owned house", "a bank-owned house"),
        ("anti-|Semitic", "anti-Semitic"),
        ("COVID-|19", "COVID-19"),
        ("pre-|and post-war", "pre- and post-war"),
        ("the dem-|and fell", "the demand fell"),
        ("ban\u00ad|ks", "banks"),
        ("well -|he went", "well - he went"),
        ("我去银|行", "我去银行"),
    ],
)
def test_lines_are_joined_as_they_are_read(lines, text):
    assert paragraph(enumerate(lines.split("|"), 1)).text() == text


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_use_keeps_the_line_on_which_it_starts(lines_of, ending):
    text = "A Title\n\nThe bank was near two other ban-\nks, and far from the old river\nbank.\n"
    assert lines_of("a.txt", text.replace("\n", ending)) == [3, 3, 5]


def test_annotate_joins_wrapped_lines_unless_it_is_told_to_read_by_line(cli, write):
    path = write("novel.txt", WRAPPED)
    by_default = cli("annotate", path, "-e", BANK)
    assert json.loads(by_default.out)["text"] == " ".join(WRAPPED.split())
    assert by_default.out == cli("annotate", path, "-e", BANK, "--unit", "paragraph").out
    by_line = cli("annotate", path, "-e", BANK, "--unit", "line")
    assert [json.loads(row)["text"] for row in by_line.out.splitlines()] == WRAPPED.splitlines()
    assert "warning" not in by_default.err + by_line.err


def test_one_text_a_line_keeps_its_rows_as_they_are_written(cli, write):
    lines = [
        "The  bank shut.",
        "",
        "\tWe moored by the bank. ",
        "no stop at the bank",
        "Bank on it",
    ]
    run = cli("annotate", write("lines.txt", "\n".join(lines)), "-e", BANK)
    rows = list(map(json.loads, run.out.splitlines()))
    assert [row.pop("text") for row in rows] == lines
    assert {tuple(row) for row in rows} == {("senses",)}


def test_one_wrapped_note_does_not_cost_many_lines_their_rows(cli, write):
    text = f"{WRAPPED.strip()}\n\n" + "The bank shut.\n\n" * 100
    run = cli("annotate", write("lines.txt", text), "-e", BANK)
    assert [json.loads(row)["text"] for row in run.out.splitlines()] == text.splitlines()


def test_annotate_reads_paragraphs_when_asked_even_from_a_pipe(cli):
    run = cli("annotate", "-", "-e", BANK, "--unit", "paragraph", stdin=f"\n{WRAPPED}".encode())
    row = json.loads(run.out)
    assert (row["line"], row["text"]) == (2, " ".join(WRAPPED.split()))
    assert [use["sense"] for use in row["senses"]] == ["river"]


@pytest.mark.parametrize(
    ("name", "written"), [("a.md", "# The *bank*"), ("a.html", '<p class="bank">The bank</p>')]
)
def test_annotate_leaves_markup_out_unless_it_is_told_to_read_by_line(cli, write, name, written):
    path = write(name, f"{written}\n")
    assert json.loads(cli("annotate", path, "-e", BANK).out)["text"] == "The bank"
    assert json.loads(cli("annotate", path, "-e", BANK, "--unit", "line").out)["text"] == written


def test_an_unknown_unit_is_refused(cli, write):
    run = cli("annotate", write("a.txt", WRAPPED), "-e", BANK, "--unit", "page")
    assert (run.code, run.out) == (2, "")
    assert "Use line or paragraph" in run.err


def test_review_and_discover_read_documents(bank, write, tmp_path):
    path = write("a.md", "# Notes\n\n" + WRAPPED.replace("canoe", "*canoe*"))
    question = bank.review(path, tmp_path / "mine.csv").question()
    assert (question.text, question.place) == (" ".join(WRAPPED.split()), f"{path}, line 4")
    (group,) = bank.discover(path, word="canoe")
    assert "[canoe] to a willow on the bank" in group.lines[0]
