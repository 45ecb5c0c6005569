from dataclasses import replace
from random import Random
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsdmeta.evaluation.f1 import MacroF1
from wsdmeta.evaluation.outcomes import Outcome
from wsdmeta.evaluation.scores import summarise
from wsdmeta.example import Example
from wsdmeta.lexicon.examples import TaughtExample


def outcome(word, gold, predicted, fit):
    use = TaughtExample("", word, Example("", label=gold))
    return Outcome(word, use, predicted, 1.0, fit, "none" if fit < 0.5 else "ok", gold != "new")


def f1_by_the_book(outcomes, threshold):
    by_word = {}
    for word, sense in {(o.word, o.gold.sense) for o in outcomes if o.is_taught}:
        own = [o for o in outcomes if o.word == word]
        wanted = {i for i, o in enumerate(own) if o.gold.sense == sense}
        found = {i for i, o in enumerate(own) if o.predicted == sense and o.fit >= threshold}
        by_word.setdefault(word, []).append(2 * len(wanted & found) / (len(wanted) + len(found)))
    return fmean(map(fmean, by_word.values()))


OUTCOMES = st.lists(
    st.builds(
        outcome,
        st.sampled_from("xy"),
        st.sampled_from(["a", "b", "new"]),
        st.sampled_from("abc"),
        st.sampled_from([0.0, 0.25, 0.5, 0.75, 1.0]),
    ),
    max_size=12,
).map(lambda more: [outcome("x", "a", "a", 0.75), outcome("x", "new", "a", 0.25), *more])


@given(OUTCOMES)
def test_the_figures_agree_with_their_definitions(outcomes):
    score = summarise(outcomes, len(outcomes), 0.5)
    assert score.f1 == pytest.approx(f1_by_the_book(outcomes, 0.5))
    by_word = [[s.f1 for s in score.senses if s.word == word] for word in "xy"]
    assert score.f1 == pytest.approx(fmean(map(fmean, filter(None, by_word))))
    best = max(f1_by_the_book(outcomes, threshold) for threshold in (0, 0.25, 0.5, 0.75, 1))
    assert score.suggested.f1 == pytest.approx(best)
    assert f1_by_the_book(outcomes, score.suggested.none_below) == pytest.approx(best)
    assert 0 <= score.f1_low <= score.f1 <= score.f1_high <= 1


def sample(rng, sizes, accuracy):
    def answer(sense):
        return sense if rng.random() < accuracy else rng.choice([s for s in sizes if s != sense])

    return [outcome("x", sense, answer(sense), 1) for sense in sizes for _ in range(sizes[sense])]


@pytest.mark.parametrize(
    ("sizes", "accuracy"),
    [({"a": 10, "b": 10}, 0.95), ({"a": 50, "b": 6, "c": 4}, 0.9), ({"a": 60, "b": 60}, 0.7)],
)
@pytest.mark.slow
def test_the_interval_usually_holds_the_true_f1(sizes, accuracy):
    rng = Random(0)
    truth = MacroF1(sample(rng, {sense: 300 * n for sense, n in sizes.items()}, accuracy)).at(0)
    intervals = [MacroF1(sample(rng, sizes, accuracy)).interval(0) for _ in range(60)]
    assert fmean(i.low <= truth <= i.high for i in intervals) >= 0.85
    assert fmean(i.high - i.low for i in intervals) < 0.35


def test_the_interval_does_not_depend_on_the_order_or_on_having_fits():
    outcomes = sample(Random(0), {"a": 9, "b": 5}, 0.7)
    others = [replace(o, fit=None) for o in reversed(outcomes)]
    assert MacroF1(outcomes).interval(0) == MacroF1(others).interval(0)
