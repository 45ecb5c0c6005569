"""The expected values come from SciPy 1.17 and statsmodels 0.15."""

import pytest

from wsdmeta.lexicography.statistics.significance import chi_squared, f_tail, holm, upper_tail


@pytest.mark.parametrize(
    ("statistic", "freedom", "p"),
    [
        (0, 3, 1),
        (3.84, 1, 0.05004352),
        (0.5, 2, 0.77880078),
        (12.3, 5, 0.03090046),
        (30, 18, 0.03744649),
        (2100, 1999, 0.05685748),
        (300, 4, 1.08343949e-63),
    ],
)
def test_the_upper_tail_is_that_of_chi2_sf(statistic, freedom, p):
    assert upper_tail(statistic, freedom) == pytest.approx(p, rel=1e-6, abs=0)


@pytest.mark.parametrize(
    ("ratio", "freedom", "other", "p"),
    [
        (0, 3, 5, 1.0),
        (0.2, 4, 2.5, 0.92095223),
        (4.1, 1, 1, 0.29203494),
        (2.3, 46, 180.4, 5.3004725e-05),
        (9, 2, 100000.0, 0.00012350979),
        (40, 6, 300, 1.1796124e-35),
    ],
)
def test_the_tail_of_f_is_that_of_f_sf(ratio, freedom, other, p):
    assert f_tail(ratio, freedom, other) == pytest.approx(p, rel=1e-6, abs=0)


def test_a_large_table_is_tested_as_by_chi2_contingency_without_its_empty_parts():
    test = chi_squared([[762, 327, 0, 468], [0, 0, 0, 0], [484, 239, 0, 477]])
    assert (test.degrees_of_freedom, test.simulated) == (2, False)
    figures = test.statistic, test.p, test.cramers_v
    assert figures == pytest.approx((30.070149, 2.953589e-07, 0.1044358), rel=1e-6)


@pytest.mark.parametrize(
    ("table", "p"),
    [
        ([[3, 1], [1, 3]], 0.4857),  # Fisher's exact test; the usual formula gives 0.157
        ([[5, 1, 0, 2], [1, 4, 2, 0], [0, 1, 3, 3]], 0.01335),  # 500,000 random tables
    ],
)
def test_small_counts_get_a_simulated_p(table, p):
    test = chi_squared(table)
    assert test.simulated
    assert test.p == pytest.approx(p, abs=3 * (p * (1 - p) / 5000) ** 0.5)


@pytest.mark.parametrize("table", [[], [[5, 6]], [[5, 0], [7, 0]]])
def test_one_group_or_one_sense_leaves_nothing_to_test(table):
    assert chi_squared(table) is None


def test_holms_adjustment_is_that_of_multipletests():
    assert holm([0.01, 0.04, 0.03, 0.005, 0.6]) == pytest.approx([0.04, 0.09, 0.09, 0.025, 0.6])
