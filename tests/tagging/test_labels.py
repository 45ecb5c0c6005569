"""A label settles its use, and is never lost."""

import csv
import json

import pytest

import wsdmeta
from sheets import as_csv
from standins import BANK

LOAN = "The bank lent us money for a mortgage."
REEDS = "Reeds grow on the muddy bank of the river."


def answers(run):
    rows = map(json.loads, run.out.splitlines())
    return [(x["sense"], x["decided_by"]) for row in rows for x in row.get("senses", [row])]


def edit(path, row, **cells):
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    rows = [dict.fromkeys(cells, "") | x if cells.keys() - x.keys() else x for x in rows]
    rows[row] |= cells
    path.write_text(as_csv([list(rows[0]), *(x.values() for x in rows)]), "utf-8")


@pytest.mark.parametrize(
    ("example", "text", "is_same"),
    [
        (LOAN, LOAN, True),
        (LOAN, f"It was May. “{LOAN.replace(' ', '  ')}” We were glad.", True),
        (f"It was May. {LOAN} We were glad.", LOAN.removesuffix("."), True),
        (
            "that the old savings bank lent us money for a mort",
            f"I said that the old savings {LOAN[4:]}",
            True,
        ),
        (f"It was May. {LOAN}", f"It was June. {LOAN}", False),
        ("bank lent us", LOAN, False),
        (LOAN, "bank", False),
    ],
)
def test_an_example_settles_the_very_use_however_much_text_is_around_it(
    bank, example, text, is_same
):
    bank.teach("bank", {"river": example})
    (found,) = bank.predict(text)
    assert found.decided_by == ("label" if is_same else "model")
    if is_same:
        assert (found.sense, found.runner_up, found.confidence, found.flag) == (
            "river",
            "money",
            1,
            "ok",
        )


def test_only_the_labelled_one_of_a_sentences_uses_is_settled(bank):
    bank.teach("bank", {"river": "One bank lent money to the other [bank]."})
    found = bank.predict("One bank lent money to the other bank.")
    assert [x.decided_by for x in found] == ["model", "label"]


def test_a_use_that_is_taught_as_two_senses_is_left_to_the_model(bank):
    with pytest.warns(wsdmeta.WsdmetaWarning, match="the same example"):
        bank.teach("bank", {"river": LOAN, "money": LOAN})
    assert bank.predict(LOAN)[0].decided_by == "model"


def test_scoring_and_checking_stay_blind(bank, write):
    bank.teach("bank", {"river": LOAN})
    assert [problem.kind for problem in bank.check()[0].problems] == ["mislabelled"]
    with pytest.warns(wsdmeta.WsdmetaWarning, match="also examples"):
        assert bank.evaluate(write("gold.txt", f"river: {LOAN}")).accuracy == 0


def test_none_can_be_taught_and_makes_like_uses_none(bank):
    like, taught = (
        f"The pilot made the plane bank over the {x} water." for x in ("muddy", "river")
    )
    assert bank.predict(like)[0].flag == "ok"
    before = bank.predict(REEDS)[0]
    bank.teach("bank", {"(none)": taught})
    (labelled,), (similar,), (other,) = bank.predict_many([taught, like, REEDS])
    assert (labelled.sense, labelled.flag, labelled.decided_by) == ("(none)", "none", "label")
    assert (similar.flag, similar.decided_by) == ("none", "model")
    assert (other.sense, other.confidence, other.flag) == ("river", before.confidence, "ok")
    assert bank.senses == {"bank": ["money", "river"]}
    assert bank.check()[0].problems == []


def test_a_word_with_nothing_but_none_has_no_use_that_fits(wsd):
    wsd.teach("bank", {"(none)": LOAN})
    assert wsd.predict(REEDS)[0].flag == "none"


@pytest.mark.parametrize("command", ["annotate", "concordance"])
def test_a_sense_column_settles_its_rows(cli, write, command):
    rows = [("River", LOAN), ("", LOAN), ("river", "A bank lent to a [bank]."), ("(none)", REEDS)]
    sheet = write("in.csv", as_csv([("sense", "text"), *rows]))
    assert answers(cli(command, sheet, "-e", BANK, "--to", "jsonl")) == [
        ("river", "label"),
        ("money", "model"),
        ("money", "model"),
        ("river", "label"),
        ("(none)", "label"),
    ]


def test_a_column_of_other_labels_is_not_taken_for_senses(cli, write):
    sheet = write("in.csv", as_csv([("label", "text"), ("positive", LOAN), ("river", LOAN)]))
    run = cli("annotate", sheet, "-e", BANK, "--to", "jsonl")
    assert (answers(run), "warning" in run.err) == ([("money", "model"), ("river", "label")], False)


def test_a_label_that_could_be_for_either_use_is_named(cli, write):
    sheet = write("in.csv", as_csv([("sense", "text"), ("river", "A bank lent to a bank.")]))
    assert "line 2: this row has one sense and 2 uses" in cli("annotate", sheet, "-e", BANK).err


@pytest.mark.parametrize("command", ["annotate", "concordance"])
def test_in_our_own_table_only_what_was_corrected_is_a_label(cli, write, tmp_path, command):
    table = tmp_path / "tagged.csv"
    cli(command, write("in.txt", f"{LOAN}\n{REEDS}\n"), "-e", BANK, "-o", table)
    edit(table, 0, sense="tilt")
    renamed = write(
        "new.txt", BANK.read_text().replace("river:", "shore:") + "tilt: Planes [bank]."
    )
    expected = [("tilt", "label"), ("shore", "model")]
    assert answers(cli("concordance", table, "-e", renamed)) == expected
    cli(command, table, "-e", renamed, "-o", again := tmp_path / "again.csv")
    assert answers(cli("concordance", again, "-e", renamed)) == expected


def test_a_correction_counts_among_a_rows_several_uses_and_beside_the_users_column(cli, write):
    sheet = write("in.csv", as_csv([("sense", "text"), ("", f"{LOAN} Its bank paid a fee.")]))
    cli("annotate", sheet, "-e", BANK, "-o", table := sheet.with_name("tagged.csv"))
    edit(table, 0, wsd_sense="money | river")
    assert answers(cli("concordance", table, "-e", BANK)) == [
        ("money", "model"),
        ("river", "label"),
    ]


@pytest.mark.parametrize("command", ["annotate", "concordance", "stats"])
def test_no_output_replaces_labels_without_force(cli, write, command):
    corpus = write("in.txt", LOAN)
    output = write("out.json", json.dumps([{"text": REEDS, "meaning": "river"}]))
    before = output.read_bytes()
    arguments = command, corpus, "-e", BANK, "-o", output
    assert "--force" in cli(*arguments).err
    assert output.read_bytes() == before
    assert [cli(*arguments, *force).code for force in (["--force"], [])] == [0, 0]


def test_an_output_is_replaced_until_it_has_labels_of_its_own(cli, write):
    sheet = write("in.csv", as_csv([("sense", "text"), ("river", LOAN), ("", REEDS)]))
    arguments = "annotate", sheet, "-e", BANK, "-o", sheet.with_name("out.csv")
    for column in ("sense", "wsd_sense"):
        assert [cli(*arguments, *force).code for force in (["--force"], [])] == [0, 0]
        edit(arguments[-1], 1, **{column: "money"})
        assert "has labels" in cli(*arguments).err
    assert "has labels" in cli(*arguments[:-1], write("mine.txt", BANK.read_text())).err


def test_a_folders_own_examples_and_outputs_are_not_its_corpus(cli, tmp_path):
    (folder := tmp_path / "texts").mkdir()
    (folder / "a.txt").write_text(LOAN)
    (folder / "senses.txt").write_text(BANK.read_text())
    (folder / "checked.csv").write_text(f"word,sense,text\nbank,money,{LOAN}")
    (folder / "sheet.csv").write_text(f"id,sense,text\n1,river,{REEDS}\n2,,{REEDS}")
    names = "lines.xlsx", "lines.txt", "tagged.csv", "tagged.jsonl", "stats.xlsx", "stats.json"
    commands = "concordance", "concordance", "annotate", "annotate", "stats", "stats"
    for command, name in zip(commands, names, strict=True):
        assert cli(command, folder, "-e", BANK, "-o", folder / name).code == 0
    for _ in range(2):
        run = cli("stats", folder, "-e", BANK, "--json", "--report", folder / "report.html")
        assert json.loads(run.out)["uses"] == 3
    assert "skipped 9 files of examples, metadata or results" in run.err


def test_a_folder_of_nothing_but_outputs_is_read(bank, write, tmp_path):
    (folder := tmp_path / "lines").mkdir()
    for name in ("a.csv", "b.csv"):
        wsdmeta.concordance(write("in.txt", LOAN), "bank").write(folder / name)
    assert bank.stats(folder).uses == 2


def test_a_taught_file_in_the_folder_is_read_only_if_it_has_rows_to_label(bank, tmp_path):
    (tmp_path / "a.txt").write_text(f"ANN: {LOAN} [laughs]")
    for name, last in (("done.csv", "river"), ("begun.csv", "")):
        rows = [
            ("id", "word", "sense", "text"),
            (1, "bank", "money", LOAN),
            (2, "bank", last, REEDS),
        ]
        (tmp_path / name).write_text(as_csv([*rows, (3, "bank", last, REEDS)]))
        bank.teach_file(tmp_path / name)
    with pytest.warns(wsdmeta.WsdmetaWarning, match="skipped 1 file .*done.csv"):
        assert bank.stats(tmp_path).uses == 4
