from abbreviations import BareUse, Outcome, bare_uses, has_spelling, record_of

from wsdmeta import Abbreviation
from wsdmeta.example import Example
from wsdmeta.lexicon.examples import marked


def test_a_bare_use_has_no_long_form_left_in_its_text(write):
    article = write("a.txt", "The heart rate (HR) rose.\nHeart rates vary, so HR is noted.\n")
    (use,) = bare_uses(article)
    assert (use.long, marked(use.example)) == ("heart rate", "HR vary, so [HR] is noted.")


def test_a_use_that_got_no_answer_counts_as_wrong():
    use = BareUse("HR", "heart rates", Example("HR", (0, 2)))
    senses = [Abbreviation("HR", long, [long], 1, []) for long in ("hazard ratio", "heart rate")]
    outcomes = [
        Outcome(use, senses, senses[1], "ok"),
        Outcome(use, senses, senses[1], "none"),
        Outcome(use, senses, senses[0], "ok"),
        Outcome(use, []),
    ]
    record = record_of("craft-all", outcomes, has_spelling)
    figures = [record[field] for field in ("uses", "right", "commonest", "none", "wrong_and_ok")]
    assert figures == [4, 0.5, 0, 0.25, 0.25]
