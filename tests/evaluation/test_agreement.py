import csv
import json

import pytest

import wsdmeta
from sheets import as_csv

TEXTS = [f"Line {n} has a bank in it." for n in range(50)]
MINE = ["money"] * 25 + ["river"] * 25
YOURS = ["money"] * 20 + ["river"] * 5 + ["money"] * 10 + ["river"] * 15


@pytest.fixture
def files(write):
    """In two formats and two orders. Each has a line that the other lacks."""
    rows = [*zip(MINE, TEXTS, strict=True), ("money", "Only my bank."), (MINE[0], TEXTS[0])]
    lines = [
        f"{x}: Well. {text.replace('bank', '[bank]')}" for x, text in zip(YOURS, TEXTS, strict=True)
    ]
    mine = write("mine.csv", as_csv([("sense", "text", "word"), *((*x, "bank") for x in rows)]))
    return mine, write("yours.txt", "\n".join(["river: Only your [bank].", *lines[::-1]]))


def test_kappa_is_that_of_the_textbooks_table(cli, files):
    """The table is [[20, 5], [10, 15]]."""
    run = cli("agree", *files, "--json")
    expected = {"word": "bank", "uses": 50, "agreement": 0.7, "kappa": 0.4}
    assert json.loads(run.out)["words"] == [expected]
    assert run.err.count("Left out 1 use") == 2
    assert "bank    50      70.0%  0.400" in cli("agree", *files).out


def test_the_disagreements_teach_once_they_are_settled_and_are_then_kept(cli, wsd, files):
    output = files[0].with_name("disputed.csv")
    assert [cli("agree", *files, "-o", output).code for _ in range(2)] == [0, 0]
    with output.open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(x["first_sense"], x["second_sense"], x["sense"]) for x in rows] == [
        *[("money", "river", "")] * 5,
        *[("river", "money", "")] * 10,
    ]
    output.write_text(as_csv([list(rows[0]), *((x | {"sense": "side"}).values() for x in rows)]))
    wsd.teach_file(output)
    assert wsd.predict(TEXTS[20])[0].decided_by == "label"
    assert "--force" in cli("agree", *files, "-o", output).err


def test_one_sense_has_no_kappa_and_no_shared_line_is_an_error(write):
    one, other = (write(f"{n}.txt", f"money: Line {n} has a [bank].") for n in (1, 2))
    assert wsdmeta.agree(one, one).words == [wsdmeta.WordAgreement("bank", 1, 1, None)]
    with pytest.raises(wsdmeta.WsdmetaError, match="no use is labelled in both"):
        wsdmeta.agree(one, other)
