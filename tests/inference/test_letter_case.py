import numpy as np
import pytest

from wsdmeta.example import Example
from wsdmeta.inference.letter_case import Case, case_of, is_term
from wsdmeta.inference.scoring import learn_senses
from wsdmeta.spec.settings import Scoring

EITHER = Case.LOWER | Case.CAPITALISED


def use(marked, label=None):
    text = marked.replace("[", "").replace("]", "")
    return Example(text, (marked.index("["), marked.index("]") - 1), label)


@pytest.mark.parametrize(
    ("marked", "case"),
    [
        ("She ate an [apple].", Case.LOWER),
        ("She works at [Apple].", Case.CAPITALISED),
        ("She moved to [New York] today.", Case.CAPITALISED),
        ("They blame [US].", Case.CAPITALS),
        ("[US] officials agreed.", Case.CAPITALS),
        ("Its [mRNA] decays.", Case.CAPITALS),
        ("Он живёт в [Орле].", Case.CAPITALISED),
        ("[Apple] rose 3%.", EITHER),
        ('It fell." [Apple] rose.', EITHER),
        ('He said, "[Apple] pie is best."', EITHER),
        ("  - [Apple] pie is best", EITHER),
        ("Baking the Best [Apple] Pies at Home", EITHER),
        ("she works at [apple].", Case.UNKNOWN),
        ("THEY BLAME [US].", Case.UNKNOWN),
        ("It was in [1984].", Case.UNKNOWN),
    ],
)
def test_case_counts_except_where_the_sentence_or_the_whole_text_decides_it(marked, case):
    assert case_of(use(marked)) == case


@pytest.mark.parametrize(
    ("examples", "expected"),
    [
        (["A [CT] scan.", "[CT]: cognitive therapy"], True),
        (["She works at [Apple].", "She ate an [apple]."], True),
        (["[Banks] lend money."], False),
        (["The [Court] sat.", "A tennis [court].", "They went to [court]."], False),
    ],
)
def test_a_term_is_written_with_capitals_at_least_half_the_time(examples, expected):
    assert is_term([case_of(use(text)) for text in examples]) == expected


def confidence_in_first(examples, query, definitions=(False, False)):
    """The vectors are all the same, so only the letter case can favour a sense."""
    labelled = [use(text, label) for text, label in zip(examples, "ab", strict=True)]
    senses = learn_senses(labelled, np.ones((2, 3)), definitions, Scoring(case_weight=np.log(9)))
    verdict = senses.judge(np.ones(3), case=case_of(use(query)))
    return verdict.confidence if verdict.sense == "a" else 1 - verdict.confidence


@pytest.mark.parametrize(
    ("examples", "query", "confidence"),
    [
        (["In the [US] now.", "It hit [us]."], "They blame [US].", 0.9),
        (["In the [US] now.", "It hit [us]."], "They blame [us].", 0.1),
        (["In the [US] now.", "It hit [us]."], "they blame [us].", 0.5),
        (["She is at [Apple].", "An [apple] fell."], "[Apple] rose.", 0.5),
        (["[Apple] rose.", "An [apple] fell."], "She is at [Apple].", 0.9),
        (["[Banks] lend.", "A river [bank]."], "At the [bank].", 0.5),
        (["A savings [bank].", "A river [bank]."], "At the [Bank].", 0.5),
        (["a savings [bank].", "A river [bank]."], "At the [Bank].", 0.5),
    ],
)
def test_case_favours_a_sense_only_where_the_examples_differ_in_it(examples, query, confidence):
    assert confidence_in_first(examples, query) == pytest.approx(confidence)


def test_the_spelling_of_a_definitions_headword_is_no_evidence():
    examples = ["[US]: the speaker and others", "In the [US] now."]
    assert confidence_in_first(examples, "It hit [us].", (True, False)) == pytest.approx(0.5)


def test_the_topic_decides_a_term_where_the_target_decides_a_word():
    scoring = Scoring(topic_width=2, topic_weight=0.5, terms=Scoring(topic_width=2, topic_weight=2))
    vectors = np.array([[1, 0, 1, 0], [0, 1, 0, 1]])
    query = np.array([1, 0, 0, 1])
    for word, sense in (("cat", "a"), ("CAT", "b")):
        examples = [use(f"One [{word}] here.", label) for label in "ab"]
        assert learn_senses(examples, vectors, [False] * 2, scoring).judge(query).sense == sense


def test_the_default_model_heeds_capitals_where_the_context_says_little(wsd):
    country = ["The [US] imposed new tariffs.", "He moved to the [US] in 1990."]
    wsd.teach("US", {"country": country, "pronoun": ["Come with [us].", "Most of [us] agree."]})
    found = wsd.predict_many(["They blame US.", "They blame us.", "THEY BLAME US."])
    assert [use.sense for (use,) in found] == ["country", "pronoun", "pronoun"]
