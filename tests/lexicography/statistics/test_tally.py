"""Passages whose answers are given, so that every figure can be worked out by hand."""

import pytest

from wsdmeta import Prediction, WsdmetaError
from wsdmeta.formats.corpus import read_corpus
from wsdmeta.formats.json.json_rows import JsonRow
from wsdmeta.lexicography.groups import Grouping
from wsdmeta.lexicography.statistics.collocates import words_in
from wsdmeta.lexicography.statistics.tally import RunningWords, Tally
from wsdmeta.lexicon.examples import RawExample
from wsdmeta.tagging.options import Options, open_tagger
from wsdmeta.tagging.passages import Passage

TAUGHT = "The bank froze my account without any warning at all on that day."
TWO_USES = "Every bank in the valley had to borrow from a larger [bank] that winter."


def passage(text, sense=None, file="a/x.txt", flag="ok", by="model", **columns):
    hits = []
    if sense:
        start = text.index("bank")
        found = Prediction("bank", start, start + 4, sense, None, 0.9, 0.9, flag, "", decided_by=by)
        hits = [found]
    return Passage(JsonRow(1, columns, file=file), text, hits)


@pytest.fixture
def count():
    lexicon = open_tagger(Options()).lexicon

    def examples(pairs):
        return lexicon.resolve([RawExample("line 1", s, "bank", text) for s, text in pairs])

    lexicon.add(examples([("money", TAUGHT), ("river", "Reeds lined both banks.")]))
    lexicon.add(examples([("money", f"Times were hard. {TWO_USES}")]))

    def count(passages, by=None):
        grouping = by and Grouping(by, read_corpus("-", {}))
        tally = Tally(lexicon.snapshot(), [], RunningWords(grouping))
        for each in passages:
            tally.add(each)
        return tally.finish()

    return count


def test_running_words_are_counted_as_a_reader_would():
    text = "Don’t pay the well-known Bank 1,000.50, 银行 -- ever."
    expected = ["don't", "pay", "the", "well-known", "bank", "1,000.50", "银", "行", "ever"]
    assert words_in(text) == expected


def test_rates_count_the_words_of_passages_without_a_use(count):
    found = count(
        [
            passage("The bank lends.", "money", "novels/1.txt"),
            passage("Nothing of the kind here at all.", file="novels/2.txt"),
            passage("A bank of reeds grows.", "river", "blog/1.txt"),
            passage("A bank of fog rose.", "(none)", "blog/1.txt", flag="none"),
            passage("Empty.", file="notes/1.txt"),
        ],
        by="folder",
    )
    rows = [(x.group, x.sense, x.uses, x.share, x.per_million) for x in found.shares if x.uses]
    assert rows[3:] == [
        ("blog", "river", 1, 0.5, 100_000),
        ("blog", "(none)", 1, 0.5, 100_000),
        ("novels", "money", 1, 1, 100_000),
    ]
    assert rows[0] == (None, "money", 1, 0.333333, round(1e6 / 21, 6))
    sizes = [(x.group, x.words, x.uses) for x in found.groups]
    assert sizes == [("blog", 10, 2), ("notes", 1, 0), ("novels", 10, 1)]
    assert "Unchecked" in found.notes[0]


def test_a_concordance_has_no_rates(count):
    found = count([passage("The bank lends.", "money", Left="The", KWIC="bank", Right="lends.")])
    assert {share.per_million for share in found.shares} == {None}


def test_collocates_have_their_log_dice_and_belong_to_one_sense(count):
    found = count(
        [
            *[passage("The old bank of the muddy stream.", "river")] * 2,
            *[passage("An old bank with one two three four five stream.", "river")] * 2,
            *[passage("The old bank lends.", "money")] * 4,
            *[passage("Muddy boots.")] * 2,
        ]
    )
    scores = {(x.sense, x.collocate): x.score for x in found.collocates}
    assert scores["money", "lends"] == 14  # 2 * 4 / (4 + 4)
    assert scores["river", "muddy"] == scores["river", "stream"] == 13  # 2 * 2 / (4 + 4)
    assert not {"old", "the", "of", "five"} & {x.collocate for x in found.collocates}
    assert list(scores.values()) == sorted(scores.values(), reverse=True)


def test_quotations_are_whole_varied_and_never_taught(count):
    good = [
        "Savers queued outside the bank all morning to take out their money.",
        "My bank charges a fee for every letter that it sends me.",
    ]
    bad = [
        TAUGHT,
        TWO_USES.replace("[", "").replace("]", ""),
        "Savers queued outside the bank all afternoon to take out their money.",
        "The bank closed.",
        "and so the bank refused them a loan for the second time.",
        "Several directors of the bank resigned on Monday because of the",
        'He said, "No bank would lend to a farmer in a year like this.',
        "See https://example.org for what the bank has to say about it.",
        f"The bank {'really ' * 40}failed.",
    ]
    doubtful = passage(
        "Nobody could say which bank the man was going to.", "money", flag="doubtful"
    )
    found = count([doubtful, *(passage(text, "money") for text in good + good + bad)])
    assert [x.sentence for x in found.quotations] == good
    assert {x.sentence[x.start : x.end] for x in found.quotations} == {"bank"}


def test_few_groups_are_also_compared_in_pairs(count):
    counts = {"a": (20, 10), "b": (20, 10), "c": (10, 20)}
    passages = [
        passage("A bank.", sense, by="label", genre=genre)
        for genre, (money, river) in counts.items()
        for sense in ["money"] * money + ["river"] * river
    ]
    tests = {(x.first, x.second): x for x in count(passages, by="Genre").comparisons}
    assert (tests[None, None].chi_squared, tests["a", "b"].p) == (9, 1)
    assert tests["a", "c"].p == pytest.approx(3 * 0.009823, abs=1e-4)


def test_a_column_that_no_row_has_is_refused_with_the_choices(count):
    with pytest.raises(WsdmetaError, match=r"folder, file, year, decade, meta\.year"):
        count([passage("A bank.", "money", meta={"year": 1999})], by="yaer")


def test_uses_that_cluster_in_a_few_documents_are_weaker_evidence(count):
    def p(documents):
        passages = [
            passage("A bank.", sense, by="label", genre=genre, doc=f"{genre} {n * documents // 60}")
            for genre, money in (("a", 40), ("b", 20))
            for n, sense in enumerate(["money"] * money + ["river"] * (60 - money))
        ]
        return count(passages, by="genre").comparisons[0].p

    assert p(60) == pytest.approx(0.000261, abs=1e-6)  # as SciPy's chi2_contingency, uncorrected
    assert p(3) > 0.3


def test_a_quotation_cites_its_author_title_and_year(count):
    text = "Savers queued outside the bank all morning to take out their money."
    found = count([passage(text, "money", "1931-3.txt", Author="A. Park", title="Panic")])
    assert [x.source for x in found.quotations] == ["A. Park, Panic, 1931; 1931-3.txt, line 1"]
