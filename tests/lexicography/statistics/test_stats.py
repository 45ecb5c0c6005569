"""The `stats` command and its audit, from files to figures."""

import json
import re
from collections import Counter
from xml.etree import ElementTree

import openpyxl
import pytest

import wsdmeta
from document_files import docx, epub, pdf
from document_files import run as text_run
from sheets import as_csv
from standins import BANK, MONEY_LINES, RIVER_LINES


@pytest.fixture
def dated(write):
    rows = [
        (2001, MONEY_LINES[0]),
        (2001, MONEY_LINES[1]),
        (2003, MONEY_LINES[2]),
        (2003, RIVER_LINES[0]),
        ("", RIVER_LINES[1]),
    ]
    return write("dated.csv", as_csv([("year", "text"), *rows]))


def test_the_json_has_the_promised_fields_and_the_models_own_counts(cli, bank, folders):
    run = cli("stats", *folders, "-e", BANK, "--by", "folder", "--json", "--none-below", 0)
    found = json.loads(run.out)
    expected = Counter(
        use.sense for uses in bank.predict_many(MONEY_LINES + RIVER_LINES) for use in uses
    )
    whole = {x["sense"]: x for x in found["shares"] if x["group"] is None}
    assert {sense: x["uses"] for sense, x in whole.items()} == expected
    assert whole["river"]["per_million"] == pytest.approx(expected["river"] / 190 * 1e6)
    assert all(x["estimated"] == x["uses"] for x in found["shares"])
    assert {(x["low"], x["high"]) for x in found["shares"]} == {(None, None)}
    assert {x["group"] for x in found["shares"]} == {None, "news", "diary"}
    assert {"word": "bank", "sense": "river", "collocate": "herons"}.items() <= next(
        x for x in found["collocates"] if x["collocate"] == "herons"
    ).items()
    assert found["comparisons"] == []


def test_folders_that_are_named_side_by_side_are_the_groups_with_all_below_them(bank, tmp_path):
    for folder in ("news/txt", "diary/txt", "diary/1990"):
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "a.txt").write_text(MONEY_LINES[0])

    def sizes(*paths):
        return {x.group: x.uses for x in bank.stats(paths, by="folder").groups}

    assert sizes(f"{tmp_path}/news/", tmp_path / "diary") == {"news": 1, "diary": 2}
    assert sizes(tmp_path / "diary") == {"1990": 1, "txt": 1}


@pytest.mark.parametrize(
    ("name", "content", "place"),
    [
        ("a.pdf", pdf([(700, 12, "One.")], [(700, 12, MONEY_LINES[0])]), "page 2"),
        ("a.docx", docx(text_run("One."), text_run(MONEY_LINES[0])), "paragraph 2"),
        ("a.epub", epub({"one": f"\n<p>{MONEY_LINES[0]}</p>"}, ["one"]), "one a.xhtml, line 2"),
    ],
    ids=["pdf", "docx", "epub"],
)
def test_a_source_is_named_as_its_format_counts(write, name, content, place):
    wsd = wsdmeta.Disambiguator.load(none_below=0)
    wsd.teach("bank", {"money": "The [bank] froze my account."})
    path = write(name, content)
    assert [x.source for x in wsd.stats(path).quotations] == [f"{path}, {place}"]
    assert wsd.review(path, path.with_name("new.csv")).question().place == f"{path}, {place}"


def test_the_terminal_plots_years_and_says_how_to_get_intervals(cli, dated):
    run = cli("stats", dated, "-e", BANK, "--by", "year", "--none-below", 0)
    assert f"money  {'█' * 20}{'▄' * 20}" in run.out
    assert "unchecked" in run.out.splitlines()[0]
    assert "review --audit" in run.out
    assert re.findall(r"\((\d*);? ?\S*dated.csv, line (\d)\)", run.out) == [
        ("2001", "3"),
        ("", "6"),
    ]


def test_the_workbook_has_every_table_and_keeps_text_as_text(wsd, dated, tmp_path):
    wsd.teach("bank", {"=1+1": "My [bank] lent me money.", "river": "Reeds lined both [banks]."})
    found = wsd.stats(dated, tmp_path / "stats.xlsx", by="year")
    book = openpyxl.load_workbook(tmp_path / "stats.xlsx")
    titles = ["shares", "groups", "comparisons", "over time", "collocates", "quotations", "notes"]
    assert book.sheetnames == titles
    headings, *rows = book["shares"].values
    assert [wsdmeta.Share(**dict(zip(headings, row, strict=True))) for row in rows] == found.shares
    assert "f" not in {cell.data_type for sheet in book for row in sheet for cell in row}
    assert len(book["over time"]._charts) == 1


def test_word_chooses_among_the_taught_words(bank, folders):
    bank.teach("pound", {"money": "It cost ten [pounds].", "weight": "A [pound] of flour."})
    assert {x.word for x in bank.stats(folders, word="Pound").shares} == {"pound"}
    with pytest.raises(wsdmeta.WsdmetaError, match="has not been taught"):
        bank.stats(folders, word="bass")


def test_a_bad_row_is_reported_and_a_bad_output_is_refused_first(cli, write, embedded):
    corpus = write("in.json", '[{"text": "My bank lends."}, {"text": 7}]')
    assert "would replace an input" in cli("stats", corpus, "-e", BANK, "-o", corpus).err
    assert ".xlsx or .json" in cli("stats", corpus, "-e", BANK, "-o", "stats.doc").err
    assert not embedded
    run = cli("stats", corpus, "-e", BANK)
    assert run.code == 1
    assert "1 use in 3 words" in run.out
    assert "1 of the rows or files could not be read" in run.err


def test_a_corpus_without_the_word_says_so(cli, write):
    run = cli("stats", write("in.txt", "Nothing here.\n"), "-e", BANK, "--by", "file")
    assert (run.code, run.out) == (0, "No use was found in 2 words.\n")


def test_all_periods_are_shown_in_order_and_senses_in_the_users_order(cli, write):
    rows = [(year, RIVER_LINES[0]) for year in range(2020, 1990, -1)] + [
        (1991, MONEY_LINES[0])
    ] * 40
    corpus = write("in.csv", as_csv([("year", "text"), *rows]))
    senses = (
        "-d",
        "river: land by water",
        "-x",
        "river: A muddy [bank].",
        "-x",
        "money: [Bank] loans.",
    )
    out = cli("stats", corpus, *senses, "--by", "year", "--none-below", 0).out
    assert re.findall(r"^  (\d{4})  river", out, re.MULTILINE) == list(map(str, range(1991, 2021)))
    assert "  river\n    land by water\n" in out


def labelled(write, senses, name="labelled.csv"):
    rows = [(2000 + n % 3, "ab"[n % 2], x, f"Bank number {n}.") for n, x in enumerate(senses)]
    return write(name, as_csv([("year", "kind", "sense", "text"), *rows]))


@pytest.mark.parametrize(
    ("by", "label"), [("year", "Year (uses)"), ("kind", "Kind (uses)"), (None, "Sense")]
)
def test_a_figure_has_labelled_axes_and_keeps_text_as_text(wsd, write, tmp_path, by, label):
    senses = ["$1 <b>$", "river"]
    wsd.teach("bank", dict(zip(senses, (MONEY_LINES[0], RIVER_LINES[0]), strict=True)))
    wsd.stats(labelled(write, senses * 9), tmp_path / "f.svg", by=by)
    drawing = ElementTree.parse(tmp_path / "f.svg")
    texts = {element.text for element in drawing.findall(".//{*}text")}
    assert texts >= {*senses, label, "Share of uses, with 95% interval"}
    intervals = [x for x in drawing.iter() if x.get("id", "").startswith("LineCollection")]
    assert sum(map(len, intervals)) == {"year": 6, "kind": 4, None: 2}[by]


@pytest.mark.parametrize(("name", "start"), [("f.pdf", b"%PDF"), ("f.png", b"\x89PNG")])
def test_a_figure_is_written_in_the_format_of_its_name(bank, dated, tmp_path, name, start):
    bank.stats(dated, tmp_path / name, by="decade")
    assert (tmp_path / name).read_bytes().startswith(start)


def test_an_unchecked_figure_says_so_and_has_no_intervals(bank, dated, tmp_path):
    bank.stats(dated, tmp_path / "f.svg", by="year")
    drawing = (tmp_path / "f.svg").read_text("utf-8")
    assert ("unchecked" in drawing, "LineCollection" in drawing) == (True, False)


def test_subsenses_add_up_under_their_number(wsd, write):
    senses = ["1 slope", "2a firm", "10", "2b building"]
    wsd.teach("bank", {sense: f"The {n} [bank]." for n, sense in enumerate(senses)})
    shares = wsd.stats(labelled(write, [*senses, "2b building"] * 2)).shares
    assert [(x.sense, x.parent, x.estimated) for x in shares] == [
        ("1 slope", None, 2),
        ("2", None, 6),
        ("2a firm", "2", 2),
        ("2b building", "2", 4),
        ("10", None, 2),
    ]
    assert (shares[1].low, shares[1].high) == pytest.approx((0.312674, 0.831820), abs=1e-6)
