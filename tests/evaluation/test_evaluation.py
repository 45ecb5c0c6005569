import csv
import json

import pytest

import wsdmeta
from standins import BANK

RIVER = "We moored by the muddy bank."
MONEY = "My bank charges high fees."
MOORED = "We moored the boat by the muddy bank."
COMPANY = [
    "[Apple] reported record iPhone sales.",
    "I took my laptop to the [Apple] store.",
    "[Apple] is suing a rival over patents.",
]
APPLES = """company: [Apple] unveiled a new iPad.
other: Fiona [Apple] is suing her label.
fruit: Peel the [apples] and bake them in a pie.
"""


def test_evaluation_counts_mistakes_and_untaught_senses(bank, write):
    gold = f"river: {MOORED}\nriver: The [bank] lent us money.\nmoney: My [bank] charges fees.\n"
    score = bank.evaluate(write("gold.txt", gold + "tilt: The plane went into a [bank].\n"))
    assert (score.tasks, score.uses, score.untaught) == (1, 3, 1)
    assert score.accuracy == score.f1_among_taught == pytest.approx(2 / 3)


def test_evaluating_on_the_examples_themselves_warns(bank):
    with pytest.warns(wsdmeta.WsdmetaWarning, match="6 of the 6"):
        bank.evaluate(BANK)


def test_evaluate_gives_each_senses_figures_and_gates(cli, write):
    river, money = (text.replace("bank", "[bank]") for text in (RIVER, MONEY))
    gold = write("g.txt", f"river: {river}\nriver: {money}\nmoney: The [bank] lent me cash.\n")
    found = json.loads(cli("evaluate", gold, "-e", BANK, "--json").out)["senses"]
    assert [(s["sense"], s["precision"], s["recall"], s["answers"]) for s in found] == [
        ("money", 0.5, 1, {"money": 1}),
        ("river", 1, 0.5, {"money": 1, "river": 1}),
    ]
    passed, failed = (cli("evaluate", gold, "-e", BANK, "--fail-under", n) for n in (0.66, 0.67))
    assert (passed.code, failed.code) == (0, 1)
    assert "river 2 1.000 0.500 0.667 1 1" in " ".join(failed.out.split())


@pytest.fixture
def apple(cli, write):
    examples = write("company.txt", "".join(f"company: {text}\n" for text in COMPANY))
    return lambda *more: cli("evaluate", write("gold.txt", APPLES), "-e", examples, *more)


def test_an_untaught_sense_that_is_accepted_lowers_precision(apple):
    score = json.loads(apple("--none-below", 0, "--json").out)
    (company,) = score["senses"]
    assert (company["precision"], company["recall"]) == (pytest.approx(1 / 3), 1)
    assert (score["f1"], score["f1_among_taught"], score["untaught"]) == (0.5, 1, 2)
    assert score["rejection"] == {"none_below": 0, "untaught": 2, "caught": 0, "lost": 0, "f1": 0.5}
    assert apple("--none-below", 0, "--fail-under", 0.6).code == 1
    shown = " ".join(apple("--none-below", 0).out.split())
    assert "fruit (untaught) 1 - - - 1" in shown
    assert "in use 0.00 0 of 2 0 of 1 0.500" in shown


def test_rejecting_everything_is_no_way_to_a_good_score(apple):
    score = json.loads(apple("--none-below", 1, "--json").out)
    assert (score["f1"], score["rejection"]["caught"], score["rejection"]["lost"]) == (0, 2, 1)


def test_the_suggested_threshold_does_what_was_promised(apple):
    suggested = json.loads(apple("--none-below", 0, "--json").out)["suggested"]
    again = json.loads(apple("--none-below", suggested["none_below"], "--json").out)
    assert again["rejection"] == again["suggested"] == suggested
    assert again["f1"] == suggested["f1"] > 0.5


def test_without_untaught_senses_the_flags_cost_nothing(write):
    wsd = wsdmeta.Disambiguator.load(none_below=1)
    wsd.teach_file(BANK)
    score = wsd.evaluate(write("gold.txt", f"river: {MOORED}\nmoney: My [bank] charges fees.\n"))
    assert (score.f1, score.false_none, score.rejection) == (1, 1, None)
    assert score.f1_low < 0.5


@pytest.mark.parametrize(("none_below", "wrong"), [(0, ["other", "fruit"]), (1, ["company"])])
def test_the_mistakes_are_written_and_can_be_taught(apple, wsd, tmp_path, none_below, wrong):
    apple("--none-below", none_below, "--mistakes", tmp_path / "wrong.csv")
    rows = list(csv.DictReader((tmp_path / "wrong.csv").read_text().splitlines()))
    assert [(row["sense"], row["predicted"]) for row in rows] == [(s, "company") for s in wrong]
    assert rows[0]["place"].endswith(f"gold.txt, line {2 - none_below}")
    wsd.teach_file(tmp_path / "wrong.csv")
    assert list(wsd.senses.values()) == [wrong]


@pytest.mark.parametrize("name", ["gold.txt", "company.txt"])
def test_the_mistakes_do_not_replace_an_input(apple, tmp_path, name):
    run = apple("--mistakes", tmp_path / name)
    assert (run.code, "would replace an input" in run.err) == (2, True)


def test_a_gold_sense_in_another_letter_case_gets_a_warning(bank, write):
    with pytest.warns(wsdmeta.WsdmetaWarning, match='line 2: "River" counts as untaught'):
        bank.evaluate(write("gold.txt", f"river: {MOORED}\nRiver: The [bank] was steep.\n"))


def test_with_no_examples_the_uses_labelled_none_should_be_rejected(wsd, write):
    lines = [f"company: {text}" for text in COMPANY] + ["(none): She ate an [apple]."]
    score = wsd.evaluate(write("gold.txt", "\n".join(lines)))
    assert (score.uses, score.rejection.untaught, len(score.senses)) == (3, 1, 1)
