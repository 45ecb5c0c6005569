from standins import BANK, SAMPLES


def test_check_finds_a_mislabelled_line_and_a_thin_sense(wsd, write):
    lines = BANK.read_text() + "river: The [bank] charged me a fee for the overdraft.\n"
    wsd.teach_file(write("a.txt", lines + "tilt: The plane went into a steep [bank].\n"))
    (word,) = wsd.check()
    assert [(p.kind, p.senses) for p in word.problems] == [
        ("mislabelled", ("river", "money")),
        ("thin", ("tilt",)),
    ]
    assert word.problems[0].place.endswith("a.txt, line 7")
    assert word.tested == 7
    assert word.accuracy == 6 / 7


def test_check_finds_one_sense_split_in_two(wsd):
    deeds = ["lent us money", "raised its rates", "closed my account", "refused the loan"]
    wsd.teach(
        "bank",
        {
            "lender": [f"The [bank] {deed}." for deed in deeds],
            "firm": [f"The [bank] {deed} today." for deed in deeds],
        },
    )
    assert ("alike", ("firm", "lender")) in [(p.kind, p.senses) for p in wsd.check()[0].problems]


def test_check_passes_good_examples(wsd):
    wsd.teach_file(SAMPLES / "glossary.csv")
    assert [(word.accuracy, word.problems) for word in wsd.check()] == [(1, [])] * 2
