import json

import pytest

import wsdmeta
from standins import BANK

RIVER = "We moored by the muddy bank."
MONEY = "My bank charges high fees."
MOORED = "We moored the boat by the muddy bank."


def test_evaluation_counts_mistakes_and_untaught_senses(bank, write):
    gold = f"river: {MOORED}\nriver: The [bank] lent us money.\nmoney: My [bank] charges fees.\n"
    score = bank.evaluate(write("gold.txt", gold + "tilt: The plane went into a [bank].\n"))
    assert (score.tasks, score.uses, score.untaught) == (1, 3, 1)
    assert score.accuracy == score.f1 == pytest.approx(2 / 3)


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
