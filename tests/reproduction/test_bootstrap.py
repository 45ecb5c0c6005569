import numpy as np
import pytest

from wsdmeta.reproduction.wsd.bootstrap import paired_bootstrap


def test_the_bootstrap_agrees_with_the_normal_approximation():
    differences = np.random.default_rng(0).normal(size=400)
    differences = (differences - differences.mean()) / differences.std() + 0.098  # z = 1.96
    found = paired_bootstrap(differences, np.random.default_rng(1))
    assert (found.low, found.high, found.p) == pytest.approx((0, 0.196, 0.05), abs=0.008)
