"""Years, decades and dates as groups, and metadata for files."""

import json

import pytest

import wsdmeta
from sheets import as_csv
from standins import BANK

LOAN = "The bank lent us money."


@pytest.fixture
def groups(bank, write):
    def groups(values, by, column="date"):
        corpus = write("in.csv", as_csv([(column, "text"), *((value, LOAN) for value in values)]))
        return [(group.group, group.uses) for group in bank.stats(corpus, by=by).groups]

    return groups


@pytest.fixture
def speeches(tmp_path):
    (tmp_path / "speeches").mkdir()
    for name in ("1901_park.txt", "1858-shaw.txt", "shaw 18510304.txt"):
        (tmp_path / "speeches" / name).write_text(f"{LOAN}\nThat is all.\n")
    return tmp_path / "speeches"


@pytest.mark.parametrize(
    "values",
    [
        ("2019-03-04", "2020-07-25"),
        ("2019-03-04T10:00:00Z", "2020-07-25 23:59:59.5+02:00"),
        ("04/03/2019", "25/07/2020"),
        ("3/4/2019 9:15 PM", "7/25/2020 10:00 AM"),
        ("4.3.2019", "25.7.20"),
        ("March 4, 2019", "25th July 2020"),
        ("20190304", "2020/07/25"),
        ("Mon Mar 04 20:19:24 +0000 2019", "Sat, 25 Jul 2020 08:00:00 GMT"),
    ],
)
def test_a_date_in_any_usual_spelling_is_a_day_a_year_and_a_decade(groups, values):
    assert groups(values[::-1], "date") == [("2019-03-04", 1), ("2020-07-25", 1)]
    assert groups(values, "year") == [("2019", 1), ("2020", 1)]
    assert groups(values, "decade") == [("2010s", 1), ("2020s", 1)]


@pytest.mark.parametrize("values", [("4 mars 2019", "25 juillet 2020"), (1551693600, 1595664000)])
def test_other_dates_still_give_their_years(groups, values):
    assert groups(values, "created_at", "created_at") == [("2019", 1), ("2020", 1)]


def test_a_day_and_a_month_that_could_be_swapped_are_named_if_that_matters(groups):
    values = "04/03/2019", "05/01/2020"
    with pytest.warns(wsdmeta.WsdmetaWarning, match='either way round in "04/03/2019"'):
        assert groups(values, "date") == groups(values, "year") == [("2019", 1), ("2020", 1)]


def test_a_date_that_cannot_be_read_is_named(groups):
    with pytest.warns(wsdmeta.WsdmetaWarning, match='no year can be read in the date "43528"'):
        assert groups(("43528", "2020-07-25"), "year") == [("2020", 1), ("(blank)", 1)]


def test_a_value_is_one_group_however_its_spaces_and_accents_are_stored(groups):
    assert groups(("José Li", " Jose\u0301\u00a0Li"), "author", "author") == [("José Li", 2)]


def test_years_are_put_in_order_and_many_dates_become_months(groups):
    assert groups((2010, "", 1999.0), "year", "year") == [("1999", 1), ("2010", 1), ("(blank)", 1)]
    days = [f"2021-{month:02}-{day:02}" for month in (7, 1, 4) for day in range(1, 29)]
    assert groups(days, "date") == [(f"2021-0{month}", 28) for month in (1, 4, 7)]


@pytest.mark.parametrize("values", [["1999", "news"], ["2021-13", "2021-01"], ["17", "18"]])
def test_other_groups_are_not_times(bank, write, values):
    corpus = write("in.csv", as_csv([("kind", "text"), *((value, LOAN) for value in values)]))
    assert {group.year for group in bank.stats(corpus, by="kind").groups} == {None}


def test_the_names_of_files_give_decades_with_their_rates_unless_few_have_a_year(bank, speeches):
    found = bank.stats(speeches, by="decade")
    assert [(x.group, x.year, x.words) for x in found.groups] == [
        ("1850s", 1850, 16),
        ("1900s", 1900, 8),
    ]
    assert {x.per_million for x in found.shares if x.uses} == {125_000}
    for number in range(4):
        (speeches / f"{number}.txt").write_text(LOAN)
    with pytest.raises(wsdmeta.WsdmetaError, match="Put years in the files' names"):
        bank.stats(speeches, by="year")


METADATA = [
    ("File", "party", "date"),
    ("1901_park", "Whig", "1 May 1700"),
    ("speeches\\1858-shaw.txt", "Tory", ""),
    ("./shaw 18510304.txt", "Whig", ""),
]


def test_metadata_joins_every_command_and_is_no_part_of_its_folder(cli, bank, speeches, tmp_path):
    sheet = speeches / "about.csv"
    sheet.write_text(as_csv(METADATA).replace(",", ";"), "utf-8-sig")
    for command in ("annotate", "concordance"):
        run = cli(command, speeches, "-e", BANK, "--metadata", sheet)
        rows = [json.loads(line) for line in run.out.splitlines() if "bank" in line]
        assert [row["party"] for row in rows] == ["Tory", "Whig", "Whig"]
        assert run.err.count("warning") == 1
    corpus = wsdmeta.Corpus(sorted(speeches.glob("*.txt")), metadata=sheet)
    assert [(x.group, x.uses) for x in bank.stats(corpus, by="party").groups] == [
        ("Tory", 1),
        ("Whig", 2),
    ]
    assert [x.group for x in bank.stats(corpus, by="year").groups] == ["1700", "1851", "1858"]
    wsdmeta.concordance(corpus.inputs, "bank").write(lines := tmp_path / "lines.csv")
    assert len(bank.stats(lines, by="party", metadata=sheet).groups) == 2


@pytest.mark.parametrize("extension", ["csv", "xlsx", "jsonl", "parquet"])
def test_a_table_comes_back_with_its_metadata(bank, write, tmp_path, extension):
    import pandas

    table, output = (tmp_path / f"{name}.{extension}" for name in ("in", "out"))
    kind = {"xlsx": "excel", "jsonl": "json"}.get(extension, extension)
    lines = {"orient": "records", "lines": True} if kind == "json" else {}
    getattr(pandas.DataFrame({"text": [LOAN], "party": ["own"]}), f"to_{kind}")(
        table, index=False, **lines
    )
    bank.annotate(table, output, metadata=write("about.csv", "file,party,author\nin,Whig,Park"))
    back = getattr(pandas, f"read_{kind}")(output, **lines)
    assert back.iloc[0, :3].to_dict() == {"text": LOAN, "party": "own", "author": "Park"}


def test_a_file_that_the_sheet_lacks_and_a_row_that_matches_none_are_named(cli, speeches, write):
    sheet = write("about.csv", as_csv([*METADATA[:3], ("lost.txt", "Whig", "")]))
    err = cli("stats", speeches, "-e", BANK, "--metadata", sheet).err
    assert f"has no row for {speeches / 'shaw 18510304.txt'}." in err
    assert "the corpus has no file lost.txt." in err


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,party\na.txt,Whig", "a column headed file"),
        ("file,party\na.txt,Whig\na.txt,Tory", 'line 3: "a.txt" has an earlier row'),
        ("file,party\n", "names no file"),
    ],
)
def test_a_bad_sheet_is_refused(cli, speeches, write, content, message):
    run = cli("stats", speeches, "-e", BANK, "--metadata", write("about.csv", content))
    assert (run.code, message in run.err) == (2, True)
