"""The expected values come from statsmodels 0.15 and SciPy 1.17."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsdmeta.lexicography.statistics.comparisons import Clustering, compare
from wsdmeta.lexicography.statistics.intervals import Check, estimate
from wsdmeta.metrics import wilson


def checks(**counts):
    """`ab=3` is three lines of one group that the model took for a, and that are really b."""
    pairs = (senses for senses, count in counts.items() for _ in range(count))
    return [Check(0, *map("abc".index, senses)) for senses in pairs]


def whole(unchecked, audit):
    return estimate(np.zeros((1, len(unchecked))), np.array([unchecked], float), audit)[1]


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
    found = wilson(count / size, size)
    assert (found.low, found.high) == pytest.approx((low, high), abs=1e-6)
    all_labelled, _ = estimate(np.array([[count, size - count]], float), np.zeros((1, 2)), [])
    assert [x[0, 0] for x in all_labelled.intervals()] == pytest.approx([low, high], abs=1e-6)


def test_the_corrected_shares_are_those_of_a_regression_on_the_predictions():
    found = whole([500, 350, 150], checks(aa=26, ab=4, bb=12, ba=2, bc=1, cc=3, ca=2))
    assert found.shares[0] == pytest.approx([0.54, 0.346667, 0.113333], abs=1e-6)


def test_a_counts_variance_is_that_of_betabinom():
    """With the imagined line, the parameters are 26.5 and 4.5."""
    assert whole([500, 0], checks(aa=26, ab=4)).variance[0, 0] == pytest.approx(1029.555, abs=1e-3)


def test_an_audit_that_finds_no_error_still_leaves_room_for_some():
    low, high = whole([10**6, 10**6], checks(aa=25, bb=25)).intervals()
    assert low[0, 0] < 0.47 < 0.53 < high[0, 0]


INDEX = st.integers(0, 2)


@given(
    st.lists(st.builds(Check, INDEX, INDEX, INDEX, st.floats(0.1, 5)), min_size=1),
    st.lists(st.integers(0, 1000), min_size=9, max_size=9),
)
def test_counts_add_up_and_shares_lie_inside_their_intervals(audit, unchecked):
    known = np.zeros((3, 3))
    for check in audit:
        known[check.group, check.true] += 1
    parts, total = estimate(known, np.reshape(unchecked, (3, 3)).astype(float), audit)
    assert parts.uses.sum(0) == pytest.approx(total.uses[0])
    for found in (parts, total):
        low, high = found.intervals()
        assert found.uses.sum(1) == pytest.approx(found.totals[:, 0])
        assert np.all((low >= 0) & (low <= found.shares + 1e-9) & (found.shares <= high + 1e-9))


@pytest.mark.parametrize("groups", [4, 24])
def test_intervals_and_tests_hold_where_the_model_errs_far_more_in_some_groups(groups):
    """The true shares are equal, and each document leans its own way."""
    rng = np.random.default_rng(0)
    trials = 2000 // groups
    covered = []
    alarms = 0
    for _ in range(trials):
        document = np.repeat(np.arange(240), 5)
        group = document % groups
        true = (rng.random(1200) < rng.beta(0.6, 1.4, 240)[document]).astype(int)
        predicted = np.where(rng.random(1200) < np.where(group % 4, 0.05, 0.5), 1, true)
        is_checked = rng.permutation(1200) < 60
        truth, known, unchecked = np.zeros((3, groups, 2))
        np.add.at(truth, (group, true), 1)
        np.add.at(known, (group, true), is_checked)
        np.add.at(unchecked, (group, predicted), ~is_checked)
        audit = [Check(group[i], predicted[i], true[i]) for i in np.flatnonzero(is_checked)]
        parts, _ = estimate(known, unchecked, audit)
        low, high = parts.intervals()
        shares = truth / truth.sum(1, keepdims=True)
        covered.append((low <= shares) & (shares <= high))
        clustering = Clustering.of(
            group, document, np.where(is_checked, true, predicted), (groups, 2)
        )
        alarms += next(compare("", [""] * groups, parts, clustering)).p < 0.05
    assert np.mean(covered) >= 0.9
    assert alarms <= 0.08 * trials
