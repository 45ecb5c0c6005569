from dataclasses import astuple
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsdmeta.example import Episode, Example
from wsdmeta.exporting.calibration import FALSE_NONE, fit_scoring
from wsdmeta.inference.scoring import Senses
from wsdmeta.metrics import calibration_error, macro_f1
from wsdmeta.spec.settings import Scoring

EVERYTHING = {
    "topic_width": 2,
    "topic_weight": 0.4,
    "nearest_share": 0.25,
    "scale": 3.0,
    "thin_damping": 0.5,
    "likeness_gain": 1.5,
    "thin_lift": 0.1,
    "definition_lift": 0.05,
    "usual_cohesion": 0.7,
    "fit": (-1.0, 3.0, 0.5, 0.2, -1.0, -0.5, -1.0),
}
sizes = st.lists(st.integers(1, 5), min_size=1, max_size=4)


def random_support(counts, seed):
    labels = [f"s{sense}" for sense, count in enumerate(counts) for _ in range(count)]
    return np.random.default_rng(seed).normal(size=(len(labels) + 1, 6)).astype("f"), labels


@given(sizes, st.integers(0, 99), st.sampled_from(["cosine", "euclidean"]))
def test_leaving_one_out_equals_teaching_without_it(counts, seed, distance):
    (_, *vectors), labels = random_support(counts, seed)
    scoring, defined = Scoring(distance=distance, **EVERYTHING), [False] * len(labels)
    senses = Senses(np.array(vectors), labels, defined, scoring)
    for i, label in enumerate(labels):
        if labels.count(label) == 1:
            assert not senses.has_other_examples(i)
            continue
        rest = Senses(np.delete(vectors, i, 0), labels[:i] + labels[i + 1 :], defined[1:], scoring)
        assert astuple(senses.judge_left_out(i)[0])[:4] == pytest.approx(
            astuple(rest.judge(vectors[i]))[:4]
        )


@given(sizes, st.integers(0, 99))
def test_uncalibrated_euclidean_scoring_is_a_prototypical_network(counts, seed):
    (query, *vectors), labels = random_support(counts, seed)
    groups = np.split(np.array(vectors), np.cumsum(counts)[:-1])
    odds = np.exp([-np.square(query - group.mean(0)).sum() for group in groups], dtype="d")
    senses = Senses(np.array(vectors), labels, [False] * len(labels), Scoring(distance="euclidean"))
    verdict = senses.judge(query)
    assert verdict.sense == f"s{odds.argmax()}"
    assert verdict.confidence == pytest.approx(odds.max() / odds.sum(), abs=1e-4)


@pytest.mark.slow
def test_calibration_holds_on_fresh_episodes_from_a_known_process():
    generator, rng, vectors = np.random.default_rng(0), Random(0), {}

    def use(centre, label):
        example = Example(str(len(vectors)), label=label)
        vectors[example] = (centre + generator.normal(size=24)).astype("f")
        return example

    def episode():
        centres, shots = (
            generator.normal(size=24) + 0.6 * generator.normal(size=(3, 24)),
            rng.randint(1, 9),
        )
        support = [use(c, str(n)) for n, c in enumerate(centres) for _ in range(shots)]
        return Episode("", tuple(support), tuple(use(c, str(n)) for n, c in enumerate(centres)))

    def verdicts(scoring):
        for e in fresh:
            taught = np.stack([vectors[x] for x in e.support])
            senses = Senses(taught, [x.label for x in e.support], [False] * len(taught), scoring)
            yield from ((senses.judge(vectors[x]), x.label) for x in e.query)

    known, fresh = ([episode() for _ in range(700)] for _ in range(2))
    fitted = fit_scoring(Scoring(), known, vectors, set())
    before, after = (
        calibration_error((v.confidence, v.sense == gold) for v, gold in verdicts(scoring))
        for scoring in (Scoring(), fitted)
    )
    assert after < 0.04 < 0.2 < before
    assert np.mean([v.fit < 0.5 for v, _ in verdicts(fitted)]) == pytest.approx(
        FALSE_NONE, abs=0.02
    )


def test_metrics_match_figures_worked_by_hand():
    assert macro_f1("aabb", "abbc") == pytest.approx((2 / 3 + 1 / 2) / 2)
    assert calibration_error([(0.95, True), (0.95, False), (0.55, True)]) == pytest.approx(1.35 / 3)
