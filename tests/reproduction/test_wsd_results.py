"""The committed results of few-shot WSD belong to today's profiles, and the docs show them."""

import json
import shutil

import numpy as np
import pytest

import wsdmeta
from standins import ROOT
from wsdmeta.reproduction.wsd.bootstrap import paired_bootstrap

PAGE = (ROOT / "docs/research/wsd.md").read_text("utf-8")
TITLES = {"spacy": "spaCy vectors+GRU", "bert": "BERT"}


def committed(profile):
    return ROOT / f"models/results/wsd-{profile}.json"


def records(profile, encoder, method, size):
    """By seed."""
    return {
        r["seed"]: r
        for r in json.loads(committed(profile).read_text("utf-8"))
        if (r["encoder"], r["method"], r["support_size"]) == (encoder, method, size)
    }


def comparison(before, after):
    """The F1 of each over the seeds of `after`, and the gain with its interval."""
    assert after
    assert all(before[seed]["episodes_sha256"] == r["episodes_sha256"] for seed, r in after.items())
    old, new = (np.mean([x[seed]["episode_f1"] for seed in after], 0) for x in (before, after))
    gain = paired_bootstrap(new - old, np.random.default_rng(0))
    interval = f"{gain.low:+.3f} to {gain.high:+.3f}"
    return f"{old.mean():.3f} | {new.mean():.3f} | {gain.difference:+.3f} | {interval}"


def dry_run(profile, folder):
    shutil.copy(committed(profile), folder / "results.json")
    return wsdmeta.reproduce_wsd(profile, folder, dry_run=True)


def test_the_docs_show_every_cell_of_the_cpu_profile(tmp_path):
    run = dry_run("cpu", tmp_path)
    assert {(cell.encoder, cell.state) for cell in run.cells} == {
        ("spacy", "done"),
        ("bert", "done"),
        ("elmo", "not run"),
    }
    measured = [row for row in run.table if "not run" not in row]
    assert [row for row in measured if f"| {' | '.join(row)} |" not in PAGE] == []


@pytest.mark.parametrize("profile", ["orders", "layers", "rates"])
def test_every_cell_of_the_smaller_profiles_has_run(tmp_path, profile):
    assert {cell.state for cell in dry_run(profile, tmp_path).cells} == {"done"}


@pytest.mark.parametrize(
    ("encoder", "title", "profile"),
    [
        ("spacy", "MAML", "orders"),
        ("spacy", "ProtoMAML", "cpu"),
        ("bert", "MAML", "orders"),
        ("bert", "ProtoMAML", "orders"),
    ],
)
def test_the_docs_show_what_the_second_order_gains(encoder, title, profile):
    first = records("cpu", encoder, title.lower().replace("maml", "fomaml"), 8)
    second = records(profile, encoder, title.lower(), 8)
    assert f"| {TITLES[encoder]} | {title} | {len(second)} | {comparison(first, second)} |" in PAGE


@pytest.mark.parametrize(("title", "size"), [("EF-FOMAML", 8), ("EF-FOMAML", 16), ("ProtoNet", 8)])
def test_the_docs_show_what_the_lower_layers_add(title, size):
    top, every = (records(profile, "bert", title.lower(), size) for profile in ("cpu", "layers"))
    assert f"| {title} | {size} | {comparison(top, every)} |" in PAGE


@pytest.mark.parametrize("method", ["ne-baseline", "fomaml"])
def test_the_gru_has_the_rate_that_validation_words_chose(method):
    tried = json.loads(committed("rates").read_text("utf-8"))
    own = [r for r in tried if r["method"].startswith(method)]
    best = max(own, key=lambda r: r["validations"][-1][1])["settings"]["training"]
    used = records("cpu", "spacy", method, 8)[0]["settings"]["training"]
    for key in ("learning_rate", "schedule", "steps", "episodes_per_step"):
        assert used[key] == best[key]
