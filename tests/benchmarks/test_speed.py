import sys

import baseline
import pytest
import speed
from scorer.running import example_row, query_row, read_senses, write_inputs

from standins import toy_examples

pytestmark = pytest.mark.slow


def test_another_model_is_timed_beside_default(toy_data, monkeypatch, capsys):
    monkeypatch.setattr(speed, "ROWS", 3)
    monkeypatch.setattr(speed, "WORDS", 1)
    options = ["--only", "throughput", "--beside", "default", "--no-baseline"]
    monkeypatch.setattr(sys, "argv", ["speed.py", "--data", str(toy_data), *options])
    speed.main()
    ours, other, changed = capsys.readouterr().out.splitlines()
    assert ours.startswith("3 rows, default")
    assert other.startswith("3 rows, --model default")
    assert other.endswith("times as long")
    assert changed.endswith("0 of 3")


def test_the_baseline_gives_each_example_its_own_sense(tiny_base, tmp_path, monkeypatch):
    uses = toy_examples("word1", 1)
    rows = [query_row("word1", use) for use in uses]
    arguments = write_inputs(tmp_path, rows, [example_row("word1", use) for use in uses])
    monkeypatch.setattr(sys, "argv", ["baseline.py", *arguments, "--model", str(tiny_base)])
    baseline.main()
    answers = [(found["sense"], round(found["fit"], 4)) for (found,) in read_senses(tmp_path)]
    assert answers == [(use.label, 1) for use in uses]
