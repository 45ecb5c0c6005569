"""Drawing an audit, and what `stats` will believe of one."""

import csv
from collections import Counter

import pytest

from sheets import as_csv
from standins import BANK, MONEY_LINES, RIVER_LINES
from wsdmeta import WsdmetaError, WsdmetaWarning

LOANS = [f"The bank lent money on loan {n}." for n in range(200)]


@pytest.fixture
def loans(write):
    return write("loans.txt", "\n".join(LOANS))


def checked(write, texts, sense=lambda text: "money"):
    rows = [("bank", sense(text), text) for text in texts]
    return write("checked.csv", as_csv([("word", "sense", "text"), *rows]))


def answered(audit, sense=lambda text: "money"):
    texts = []
    while question := audit.question():
        texts.append(question.text)
        audit.answer(sense(question.text))
    return texts


def whole(statistics, sense):
    return next(x for x in statistics.shares if (x.sense, x.group) == (sense, None))


@pytest.mark.parametrize("name", ["checked.csv", "checked.txt", "checked.jsonl"])
def test_an_audit_is_not_taught_can_be_resumed_and_corrects_the_shares(bank, folders, name):
    path = folders[0].with_name(name)
    asked = []
    for size in (5, 25):
        audit = bank.audit(folders, path, size=size)
        while question := audit.question():
            asked.append(question.text)
            audit.answer("money" if question.text in MONEY_LINES[:5] else "river")
    assert sorted(asked) == sorted(MONEY_LINES + RIVER_LINES)
    assert bank.check()[0].examples == {"money": 3, "river": 3}
    shares = {x.sense: (x.share, x.checked) for x in bank.stats(folders, audit=path).shares}
    assert (shares["money"], shares["river"]) == ((0.2, 25), (0.8, 25))


def test_an_audit_draws_from_the_whole_corpus_alike(bank, write):
    corpus = write("in.txt", "\n\n".join(f"Bank {n} lends." for n in range(2000)))
    audit = bank.audit(corpus, corpus.with_name("checked.csv"), size=40)
    quarters = Counter()
    while question := audit.question():
        quarters[int(question.text.split()[1]) // 500] += 1
        audit.skip()
    assert (quarters.total(), len(quarters)) == (40, 4)


def test_an_audit_hides_the_models_guess_and_has_a_key_for_no_sense(cli, folders, tmp_path):
    path = tmp_path / "checked.txt"
    run = cli("review", *folders, "-e", BANK, "--audit", 3, "-o", path, stdin=b"\n2ntilt\nu0sq")
    assert [line.partition(":")[0] for line in path.read_text().splitlines()] == ["river", "(none)"]
    assert ("%" in run.out, "(3 to go)" in run.out) == (False, True)


def test_an_audit_is_kept_apart_from_the_examples(cli, folders, write):
    examples = write("bank.txt", BANK.read_text())
    audit = "review", *folders, "-e", examples, "--audit", 3
    assert "would replace an input" in cli(*audit, "-o", examples).err
    assert "--output" in cli(*audit, "-e", examples.with_name("new.csv")).err


def test_small_groups_and_rare_senses_get_more_lines_which_then_weigh_less(bank, write):
    rows = [("large", f"{text} Copy {n}.") for text in LOANS for n in range(4)]
    rows += [("small", f"Truly {text}") for text in LOANS[:40]]
    rows += [("large", f"We saw {n} herons on the river bank.") for n in range(40)]
    corpus = write("in.csv", as_csv([("kind", "text"), *rows]))
    path = corpus.with_name("checked.csv")

    def sense(text):
        return "river" if "herons" in text or "Truly" in text else "money"

    texts = answered(bank.audit(corpus, path, size=100, by="kind"), sense)
    assert min(sum(cue in text for text in texts) for cue in ("Truly", "herons")) > 9  # not 4.5
    with path.open(encoding="utf-8-sig") as file:
        assert {row["drawn_from"] for row in csv.DictReader(file)} == {"880"}
    found = bank.stats(corpus, audit=path)
    assert whole(found, "river").share == pytest.approx(80 / 880, abs=0.025)
    assert whole(found, "money").precision == pytest.approx(800 / 840, abs=0.025)


def test_an_audit_asks_neither_a_labelled_line_nor_one_line_twice(bank, write):
    bank.teach("bank", {"money": MONEY_LINES[0]})
    corpus = write("in.txt", "\n".join(MONEY_LINES[:3] * 5))
    assert sorted(answered(bank.audit(corpus, corpus.with_name("c.csv")))) == MONEY_LINES[1:3]


def test_every_group_is_corrected_even_one_with_no_checked_line(bank, write):
    rows = [("tiny" if n % 50 == 1 else "large", text) for n, text in enumerate(LOANS)]
    corpus = write("in.csv", as_csv([("kind", "text"), *rows]))
    found = bank.stats(corpus, by="kind", audit=checked(write, LOANS[::5], lambda text: "river"))
    large, tiny = (x for x in found.shares if x.group and x.sense == "river")
    assert (large.uses, large.estimated, large.checked) == (0, 196, 40)
    assert (tiny.uses, tiny.estimated, tiny.checked) == (0, 4, 0)
    assert tiny.low < 0.5 < 0.85 < large.low


def test_a_repeated_line_counts_once(bank, loans, write):
    once = bank.stats(loans, audit=checked(write, LOANS[::8]))
    assert bank.stats(loans, audit=checked(write, LOANS[::8] * 4)).shares == once.shares
    assert whole(once, "money").checked == 25
    assert whole(bank.stats(loans, audit=checked(write, LOANS[::40] * 6)), "money").low is None


def test_checked_lines_that_were_taught_are_refused_unless_chance_explains_them(bank, loans, write):
    audit = checked(write, LOANS[::5])
    bank.teach("bank", {"money": LOANS[:5]})
    assert whole(bank.stats(loans, audit=audit), "money").checked == 39
    bank.teach("bank", {"money": LOANS[5:60:5]})
    with pytest.raises(WsdmetaError, match=r"12 of the 40 lines .* also taught"):
        bank.stats(loans, audit=audit)


@pytest.mark.parametrize("same_file", [False, True])
def test_a_part_that_the_audit_could_not_have_drawn_leaves_it_unchecked(bank, write, same_file):
    files = [write("old.txt", "\n".join(LOANS if same_file else LOANS[:100]))]
    files += [] if same_file else [write("new.txt", "\n".join(LOANS[100:]))]
    audit = checked(write, LOANS[:100:4], lambda text: "river")
    with pytest.warns(WsdmetaWarning, match=f"103 of the 200 uses .* {files[-1]}, have no checked"):
        found = bank.stats(files, audit=audit)
    assert (whole(found, "river").estimated, whole(found, "river").low) == (25, None)


def test_a_group_that_was_passed_over_is_noticed_among_the_others(bank, write):
    rows = [("ab"[n % 2], text) for n, text in enumerate(LOANS)]
    corpus = write("in.csv", as_csv([("kind", "text"), *rows]))
    with pytest.warns(WsdmetaWarning, match="100 of the 200 uses"):
        assert bank.stats(corpus, by="kind", audit=checked(write, LOANS[::8])).comparisons == []


def test_a_corpus_that_has_grown_a_little_needs_a_new_audit(bank, loans, write):
    path = loans.with_name("checked.csv")
    answered(bank.audit(loans, path, size=30))
    assert whole(bank.stats(loans, audit=path), "money").checked == 30
    with pytest.warns(WsdmetaWarning, match="drawn from 200 uses .* now 210"):
        found = bank.stats([loans, write("more.txt", "\n".join(RIVER_LINES))], audit=path)
    assert whole(found, "money").low is None


def test_lines_that_are_not_in_the_corpus_and_senses_that_are_new_are_named(bank, loans, write):
    with pytest.raises(WsdmetaError, match="none of these lines"):
        bank.stats(loans, audit=checked(write, RIVER_LINES))
    with pytest.warns(WsdmetaWarning, match="line 3: this line is not in the corpus"):
        bank.stats(loans, audit=checked(write, [LOANS[0], RIVER_LINES[0]]))
    with pytest.warns(WsdmetaWarning, match='"mony" is not a taught sense'):
        bank.stats(loans, audit=checked(write, LOANS[:1], lambda text: "mony"))
    with pytest.raises(WsdmetaError, match='line 2: weight is "heavy"'):
        bank.stats(
            loans,
            audit=write(
                "a.csv", f"word,sense,text,weight,drawn_from\nbank,money,{LOANS[0]},heavy,9"
            ),
        )
