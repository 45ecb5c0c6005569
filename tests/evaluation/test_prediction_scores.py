"""Scoring another system's predictions on a file of episodes."""

import json
from random import Random
from statistics import fmean

import pytest

import wsdmeta
from standins import ROOT
from wsdmeta.metrics import macro_f1

EPISODES = ROOT / "tests/stored/version1/episodes/validation.jsonl"
QUERIES = [json.loads(line)["query"] for line in EPISODES.read_text().splitlines()[1:]]
USES = [use for query in QUERIES for use in query]


def jsonl(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def guesses():
    rng = Random(0)
    return [[use | {"predicted": rng.choice(own)["sense"]} for use in own] for own in QUERIES]


def test_the_score_is_the_mean_over_episodes_in_any_order_and_form(cli, write):
    rows = [row for own in guesses() for row in own]
    expected = fmean(
        macro_f1([x["sense"] for x in own], [x["predicted"] for x in own]) for own in guesses()
    )
    files = (
        write("shuffled.jsonl", jsonl(Random(0).sample(rows, len(rows)))),
        write("bare.jsonl", jsonl({"predicted": row["predicted"]} for row in rows)),
        write("bare.csv", "\r\n".join(["Predicted", *(x["predicted"] for x in rows)]), "utf-8-sig"),
    )
    for path in files:
        score = json.loads(cli("evaluate", EPISODES, path, "--json").out)
        assert score["f1_low"] < score["f1"] == pytest.approx(expected)
        assert score["accuracy"] == pytest.approx(fmean(x["sense"] == x["predicted"] for x in rows))
        assert (score["tasks"], score["uses"]) == (len(QUERIES), len(rows))
    assert cli("evaluate", EPISODES, files[0], "--fail-under", 0.9).code == 1


def test_a_sense_from_outside_the_support_is_wrong_and_named(write):
    rows = [{"predicted": use["sense"]} for use in USES]
    rows[2] = {"predicted": "typo"}
    with pytest.warns(wsdmeta.WsdmetaWarning, match='p.jsonl, line 3: "typo" is not a sense'):
        score = wsdmeta.score_predictions(EPISODES, write("p.jsonl", jsonl(rows)))
    assert score.accuracy == pytest.approx(1 - 1 / len(rows))


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (USES, 'p.jsonl, line 1: this row has no "predicted"'),
        ([{"predicted": "a"}], f"1 predictions for {len(USES)} query uses"),
        ([USES[0] | {"predicted": "a"}] * len(USES), "there is no prediction for"),
    ],
)
def test_predictions_that_do_not_fit_the_episodes_are_refused(cli, write, rows, message):
    run = cli("evaluate", EPISODES, write("p.jsonl", jsonl(rows)))
    assert run.code == 2
    assert message in run.err
