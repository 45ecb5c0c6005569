"""The `stats` command and its audit, from files to figures."""

import json
import re
from collections import Counter

import openpyxl
import pytest

import wsdmeta
from document_files import docx, epub, pdf
from document_files import run as text_run
from sheets import as_csv
from standins import BANK

MONEY = [f"The bank lent us {n} pounds." for n in range(2, 17)]
RIVER = [f"We saw {n} herons on the bank of the river." for n in range(2, 12)]


@pytest.fixture
def folders(tmp_path):
    for name, lines in (("news", MONEY), ("diary", RIVER)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.txt").write_text("\n\n".join(lines))
    return tmp_path / "news", tmp_path / "diary"


@pytest.fixture
def dated(write):
    rows = [(2001, MONEY[0]), (2001, MONEY[1]), (2003, MONEY[2]), (2003, RIVER[0]), ("", RIVER[1])]
    return write("dated.csv", as_csv([("year", "text"), *rows]))


def test_the_json_has_the_promised_fields_and_the_models_own_counts(cli, bank, folders):
    run = cli("stats", *folders, "-e", BANK, "--by", "folder", "--json", "--none-below", 0)
    found = json.loads(run.out)
    expected = Counter(use.sense for uses in bank.predict_many(MONEY + RIVER) for use in uses)
    whole = {x["sense"]: x for x in found["shares"] if x["group"] is None}
    assert {sense: x["uses"] for sense, x in whole.items()} == expected
    assert whole["river"]["per_million"] == pytest.approx(expected["river"] / 190 * 1e6)
    assert whole["river"]["low"] < whole["river"]["share"] < whole["river"]["high"]
    assert {x["group"] for x in found["shares"]} == {None, "news", "diary"}
    assert {"word": "bank", "sense": "river", "collocate": "herons"}.items() <= next(
        x for x in found["collocates"] if x["collocate"] == "herons"
    ).items()
    assert found["comparisons"][0]["p"] < 0.01


def test_folders_that_are_named_side_by_side_are_the_groups_with_all_below_them(bank, tmp_path):
    for folder in ("news/txt", "diary/txt", "diary/1990"):
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "a.txt").write_text(MONEY[0])

    def sizes(*paths):
        return {x.group: x.uses for x in bank.stats(paths, by="folder").groups}

    assert sizes(f"{tmp_path}/news/", tmp_path / "diary") == {"news": 1, "diary": 2}
    assert sizes(tmp_path / "diary") == {"1990": 1, "txt": 1}


@pytest.mark.parametrize(
    ("name", "content", "place"),
    [
        ("a.pdf", pdf([(700, 12, "One.")], [(700, 12, MONEY[0])]), "page 2"),
        ("a.docx", docx(text_run("One."), text_run(MONEY[0])), "paragraph 2"),
        ("a.epub", epub({"one": f"\n<p>{MONEY[0]}</p>"}, ["one"]), "one a.xhtml, line 2"),
    ],
    ids=["pdf", "docx", "epub"],
)
def test_a_source_is_named_as_its_format_counts(write, name, content, place):
    wsd = wsdmeta.Disambiguator.load(none_below=0)
    wsd.teach("bank", {"money": "The [bank] froze my account."})
    path = write(name, content)
    assert [x.source for x in wsd.stats(path).quotations] == [f"{path}, {place}"]
    assert wsd.review(path, path.with_name("new.csv")).question().place == f"{path}, {place}"


def test_the_terminal_plots_years_and_says_what_the_intervals_leave_out(cli, dated):
    run = cli("stats", dated, "-e", BANK, "--by", "year", "--none-below", 0)
    assert f"money  {'█' * 20}{'▄' * 20}" in run.out
    assert "sampling alone" in run.out
    assert re.findall(r"dated.csv, line (\d)\)", run.out) == ["3", "6"]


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


@pytest.mark.parametrize("name", ["checked.csv", "checked.txt", "checked.jsonl"])
def test_an_audit_is_not_taught_can_be_resumed_and_corrects_the_shares(bank, folders, name):
    path = folders[0].with_name(name)
    asked = []
    for size in (5, 25):
        audit = bank.audit(folders, path, size=size)
        while question := audit.question():
            asked.append(question.text)
            audit.answer("money" if question.text in MONEY[:5] else "river")
    assert sorted(asked) == sorted(MONEY + RIVER)
    assert bank.check()[0].examples == {"money": 3, "river": 3}
    shares = {x.sense: (x.share, x.checked) for x in bank.stats(folders, audit=path).shares}
    assert (shares["money"], shares["river"]) == ((0.2, 25), (0.8, 25))


def test_an_audit_draws_from_the_whole_corpus_alike(bank, write):
    corpus = write("in.txt", "\n\n".join(f"Bank {n} lends." for n in range(2000)))
    audit = bank.audit(corpus, corpus.with_name("checked.csv"), size=40)
    quarters = Counter()
    while question := audit.question():
        quarters[int(question.text.split()[1]) // 500] += 1
        audit.skip()
    assert (quarters.total(), len(quarters)) == (40, 4)


def test_an_audit_hides_the_models_guess_and_has_a_key_for_no_sense(cli, folders, tmp_path):
    path = tmp_path / "checked.txt"
    run = cli("review", *folders, "-e", BANK, "--audit", 3, "-o", path, stdin=b"\n2ntilt\nu0sq")
    assert [line.partition(":")[0] for line in path.read_text().splitlines()] == ["river", "(none)"]
    assert ("%" in run.out, "(3 to go)" in run.out) == (False, True)


def test_an_audit_is_kept_apart_from_the_examples(cli, folders, write):
    examples = write("bank.txt", BANK.read_text())
    audit = "review", *folders, "-e", examples, "--audit", 3
    assert "would replace an input" in cli(*audit, "-o", examples).err
    assert "--output" in cli(*audit, "-e", examples.with_name("new.csv")).err
