from random import Random

import pytest
import torch

from wsdmeta.reproduction.leopard.cells import Record
from wsdmeta.reproduction.leopard.differences import paired_interval, write_differences
from wsdmeta.reproduction.leopard.plots import relative_changes
from wsdmeta.reproduction.leopard.profile import LeopardProfile
from wsdmeta.reproduction.leopard.tables import results_table
from wsdmeta.reproduction.profile import read_profile

PROFILE = read_profile("paper", LeopardProfile)


def record(task, method, sample, accuracy, test_examples=300):
    return Record(
        task=task,
        method=method,
        k=4,
        sample=sample,
        accuracy=accuracy,
        encoder="e",
        profile="paper",
        test_examples=test_examples,
        settings_sha256="",
        seconds=0,
    )


@pytest.mark.parametrize("count", range(2, 11))
def test_the_interval_holds_95_percent_of_students_distribution(count):
    rng = Random(count)
    differences = torch.tensor([rng.gauss(1, 2) for _ in range(count)], dtype=torch.float64)
    mean, margin = paired_interval(differences.tolist())
    error = differences.std() / count**0.5
    student = torch.distributions.StudentT(count - 1, differences.mean(), error)
    points = torch.linspace(mean - margin, mean + margin, 10_000, dtype=torch.float64)
    assert torch.trapezoid(student.log_prob(points).exp(), points) == pytest.approx(0.95, abs=1e-4)


def test_methods_are_compared_sample_by_sample(tmp_path):
    records = [
        record(task, method, sample, level + (0.05 if method == "leopard" else 0))
        for task in ("conll", "airline")
        for method in ("leopard", "bert")
        for sample, level in enumerate((0.3, 0.5, 0.7))
    ]
    write_differences(PROFILE, [*records, record("conll", "leopard", 3, 1.0)], tmp_path)
    row = "| mean of 2 tasks | 4 | BERT | 3 | +5.0 | +5.0 to +5.0 | +10.0% |"
    assert row in (tmp_path / "differences.md").read_text("utf-8")


def test_a_task_with_three_test_texts_is_left_out_of_the_means():
    records = [record(task, "bert", 0, 0.5) for task in ("conll", "airline")]
    records.append(record("sentiment_electronics", "bert", 0, 1.0, test_examples=3))
    table = results_table(PROFILE, records, {own.key: "done" for own in records})
    assert table.rows[1][0] == "mean of 2 tasks"
    assert table.rows[1][2].startswith("50.0")
    assert "Sentiment electronics has only 3 test texts" in table.notes[-1]


def test_a_left_out_task_changes_each_test_task_by_a_share_of_the_full_methods_accuracy():
    full = [record(task, "leopard", 1, 0.5) for task in ("conll", "airline")]
    without = [
        record("conll", "leopard-no-sst", 1, 0.4),
        record("airline", "leopard-no-sst", 1, 0.55),
    ]
    changes = relative_changes([*full, *without, record("conll", "mt-bert-no-sst", 1, 0.9)])
    assert changes == {"leopard-no-sst": pytest.approx({"conll": -20, "airline": 10})}
