"""The expected values come from statsmodels 0.15."""

from collections import Counter
from dataclasses import astuple
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsdmeta.lexicography.statistics.intervals import Check, prediction_powered
from wsdmeta.metrics import wilson


def checks(**counts):
    """`ab=3` is three lines that the model took for a, and that are really b."""
    return [Check(*senses) for senses, count in counts.items() for _ in range(count)]


@pytest.mark.parametrize(
    ("count", "size", "low", "high"),
    [
        (81, 263, 0.255289, 0.366210),
        (15, 148, 0.062386, 0.160487),
        (0, 20, 0, 0.161125),
        (1, 29, 0.006113, 0.171755),
        (50, 50, 0.928652, 1),
    ],
)
def test_wilsons_interval_is_that_of_proportion_confint(count, size, low, high):
    estimate = wilson(count / size, size)
    assert (estimate.low, estimate.high) == pytest.approx((low, high), abs=1e-6)


def test_the_corrected_shares_are_those_of_a_regression_on_the_predictions():
    audit = checks(aa=26, ab=4, bb=12, ba=2, bc=1, cc=3, ca=2)
    predicted = Counter(a=500, b=350, c=150)
    shares = [prediction_powered(sense, predicted, audit).share for sense in "abc"]
    assert shares == pytest.approx([0.54, 0.346667, 0.113333], abs=1e-6)


def test_the_margins_add_up_as_in_newcombes_interval_for_a_difference():
    """With two endless halves, the share is (1 + 56/70 - 48/80) / 2."""
    audit = checks(aa=56, ab=14, ba=32, bb=48)
    estimate = prediction_powered("a", Counter(a=10**12, b=10**12), audit)
    difference = 2 * estimate.low - 1, 2 * estimate.high - 1
    assert difference == pytest.approx((0.052431, 0.333873), abs=1e-6)


def test_a_model_that_always_gives_one_sense_adds_nothing_to_the_checked_lines():
    estimate = prediction_powered("b", Counter(a=10**12), checks(aa=133, ab=15))
    assert astuple(estimate) == pytest.approx((15 / 148, 0.062386, 0.160487), abs=1e-6)


def test_an_audit_that_finds_no_error_still_leaves_room_for_some():
    estimate = prediction_powered("a", Counter(a=10**6, b=10**6), checks(aa=25, bb=25))
    assert estimate.low < 0.45 < 0.55 < estimate.high


@given(
    st.lists(st.builds(Check, st.sampled_from("abc"), st.sampled_from("abcd")), min_size=1),
    st.dictionaries(st.sampled_from("abcd"), st.integers(0, 1000)),
)
def test_shares_add_up_to_one_and_lie_inside_their_intervals(audit, unchecked):
    predicted = Counter(check.predicted for check in audit) + Counter(unchecked)
    estimates = [prediction_powered(sense, predicted, audit) for sense in "abcd"]
    assert sum(estimate.share for estimate in estimates) == pytest.approx(1)
    assert all(0 <= x.low <= x.share <= x.high <= 1 for x in estimates)


def test_the_intervals_cover_what_a_biased_model_hides():
    language = checks(aa=600, ab=90, ac=10, bb=240, ba=20, cc=20, ca=20)
    truth = {"a": 0.64, "b": 0.33, "c": 0.03}
    rng = Random(0)
    covered = Counter()
    for _ in range(400):
        corpus = rng.choices(language, k=500)
        predicted = Counter(check.predicted for check in corpus)
        for sense, share in truth.items():
            estimate = prediction_powered(sense, predicted, corpus[:60])
            covered[sense] += estimate.low <= share <= estimate.high
    assert min(covered.values()) >= 0.93 * 400
