import csv
import json

import numpy as np
import pyarrow
import pyarrow.parquet
import pytest

import wsdmeta
from standins import BANK
from wsdmeta.inference.scoring import rank

TEXT = "We moored by the bank, and then I rang my bank."


@pytest.fixture
def expected(bank):
    return [found.probabilities for found in bank.predict(TEXT)]


def test_they_are_the_softmax_with_the_highest_first():
    probabilities = rank(np.log([1.0, 5.0, 2.0])).by_label("abc")
    assert list(probabilities) == ["b", "c", "a"]
    assert probabilities == pytest.approx({"a": 1 / 8, "b": 5 / 8, "c": 2 / 8})


def test_every_sense_has_one_and_the_answer_agrees_with_them(bank):
    bank.teach("bank", {"tilt": "The plane went into a steep [bank]."})
    for found in bank.predict(TEXT):
        assert set(found.probabilities) == {"money", "river", "tilt"}
        assert list(found.probabilities)[:2] == [found.sense, found.runner_up]
        assert found.probabilities[found.sense] == found.confidence
        assert sum(found.probabilities.values()) == pytest.approx(1, abs=1e-3)
        assert found in {found}


def test_the_commands_give_them_only_when_asked(cli, write, expected):
    source = write("in.txt", TEXT)
    for command in (["annotate", source], ["disambiguate", TEXT, "--json"]):
        assert "probabilities" not in cli(*command, "-e", BANK).out
        senses = json.loads(cli(*command, "-e", BANK, "--probabilities").out)["senses"]
        assert [answer["probabilities"] for answer in senses] == expected
    lines = cli("concordance", source, "-e", BANK, "--probabilities").out.splitlines()
    assert [json.loads(line)["probabilities"] for line in lines] == expected
    shown = cli("disambiguate", TEXT, "-e", BANK, "--probabilities").out
    assert f"river {expected[0]['river']:.1%}" in " ".join(shown.split())


def test_a_table_has_them_as_json_and_is_still_known_as_our_output(bank, write, expected):
    output = write("out.csv", "")
    bank.annotate(write("in.csv", f'text\n"{TEXT}"\n'), output, probabilities=True)
    (row,) = csv.DictReader(output.read_text().splitlines())
    assert list(map(json.loads, row["probabilities"].split(" | "))) == expected
    with pytest.warns(wsdmeta.WsdmetaWarning, match="the model's own answers"):
        wsdmeta.Disambiguator.load().teach_file(output)


def test_parquet_has_them_as_a_map(bank, tmp_path, expected):
    pyarrow.parquet.write_table(pyarrow.table({"text": [TEXT]}), tmp_path / "in.parquet")
    bank.annotate(tmp_path / "in.parquet", tmp_path / "out.parquet", probabilities=True)
    (row,) = pyarrow.parquet.read_table(tmp_path / "out.parquet").to_pylist()
    assert [dict(answer["probabilities"]) for answer in row["senses"]] == expected


def test_a_format_that_would_drop_them_is_refused(cli, write):
    run = cli("annotate", write("in.txt", TEXT), "-e", BANK, "--probabilities", "--to", "text")
    assert (run.code, "no place for probabilities" in run.err) == (2, True)


def test_a_resumed_run_has_them_whether_or_not_the_first_run_did(bank, write, expected):
    source = write("in.jsonl", json.dumps({"text": TEXT}) + "\nnot JSON\n")
    output = source.with_name("out.jsonl")

    def interrupt(error):
        raise KeyboardInterrupt

    def resumed_after(first):
        with pytest.raises(KeyboardInterrupt):
            bank.annotate(source, output, probabilities=first, on_error=interrupt)
        summary = bank.annotate(source, output, probabilities=True, resume=True, on_error=repr)
        senses = json.loads(output.read_text().splitlines()[0])["senses"]
        assert [answer["probabilities"] for answer in senses] == expected
        return summary.resumed

    assert resumed_after(True) == 2
    with pytest.warns(wsdmeta.WsdmetaWarning, match="starts afresh"):
        assert resumed_after(False) == 0
