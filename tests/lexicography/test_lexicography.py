"""discover and review."""

import json
import os
import select
import shutil
import signal
import subprocess
import sys

import numpy as np
import openpyxl
import pytest

import wsdmeta
from sheets import as_csv, cells, save_sheet
from standins import BANK
from wsdmeta.lexicography import clustering

SENSES = {
    "money": [
        ("She paid the cheque into the", "bank", "before noon."),
        ("The central", "bank", "raised interest rates."),
        ("Several", "banks", "refused him a mortgage."),
        ("My", "bank", "charges fees on every account."),
        ("Savers queued outside the", "bank", "to withdraw their money."),
        ("The", "bank", "approved our loan."),
    ],
    "river": [
        ("Herons waded along the muddy", "bank", "of the stream."),
        ("The river burst its", "banks", "in the flood."),
        ("Reeds grow on the far", "bank", "of the canal."),
        ("We moored the boat by the grassy", "bank", "upstream."),
        ("Otters dig holes in the", "bank", "of the river."),
        ("=Anglers sat on the", "bank", "of the creek."),
    ],
}
ROWS = [[f"doc{n},{sense}", *line] for sense in SENSES for n, line in enumerate(SENSES[sense])]
HEADER = ["Reference", "Left", "KWIC", "Right"]
GOLD = {f"{left} [{hit}] {right}": s for s in SENSES for left, hit, right in SENSES[s]}


@pytest.fixture
def lines(write):
    return write("lines.csv", as_csv([HEADER, *ROWS]))


@pytest.mark.parametrize("extension", ["txt", "csv", "tsv", "jsonl", "xlsx"])
def test_discover_finds_the_senses_and_writes_examples_that_teach(cli, wsd, lines, extension):
    starter = lines.with_name(f"starter.{extension}")
    run = cli("discover", lines, "-o", starter, "--json")
    groups = list(map(json.loads, run.out.splitlines()))
    assert sorted(sorted({GOLD[line] for line in g["lines"]}) for g in groups) == [
        ["money"],
        ["river"],
    ]
    assert [(group["word"], group["size"]) for group in groups] == [("bank", 6)] * 2
    wsd.teach_file(starter)
    assert wsd.check()[0].examples == {"group-1": 5, "group-2": 5}
    assert "already exists" in cli("discover", lines, "-o", starter).err


def test_with_examples_discover_groups_only_what_fits_no_sense(cli, lines, write):
    money = write("money.txt", "\n".join(x for x in BANK.read_text().split("\n") if "money:" in x))
    (group,) = map(
        json.loads, cli("discover", lines, "-e", money, "-k", 1, "--json").out.splitlines()
    )
    assert (group["name"], {GOLD[line] for line in group["lines"]}) == ("new-1", {"river"})
    assert "Every use fits" in cli("discover", lines, "-e", money, "--none-below", 0).err


def test_discover_says_what_it_needs(cli, write):
    corpus = write("c.txt", "One bank.\n")
    assert "--word" in cli("discover", corpus).err
    assert "does not occur" in cli("discover", corpus, "-w", "bass").err
    assert "One [bank]." in cli("discover", corpus, "-w", "bank").out


def test_discover_takes_several_words_whether_taught_or_not(cli, write):
    corpus = write("c.txt", "One cell.\n\nA charge.\n\nA bank of fog.\n\nA mouse.\n")
    words = "-w", "cell", "-w", "charge", "-w", "bank", "-w", "bass"
    run = cli("discover", corpus, *words, "-e", BANK, "--none-below", 1, "--sample", 1, "--json")
    groups = [(group["word"], group["name"]) for group in map(json.loads, run.out.splitlines())]
    assert groups == [("bank", "new-1"), ("cell", "group-1"), ("charge", "group-1")]
    assert '"bass" does not occur' in run.err


@pytest.fixture
def instances(write):
    """The only instance of "bank" is spelled "shore"."""
    return write(
        "a.data.xml",
        """<corpus lang="en"><text id="d0"><sentence id="d0.s0">
        <wf>One</wf><wf>bank</wf><wf>faces</wf><wf>a</wf><wf>bank</wf><wf>or</wf>
        <instance id="t0" lemma="bank" pos="NOUN">shore</instance>
        <instance id="t1" lemma="here" pos="ADV">here</instance>
        </sentence></text></corpus>""",
    )


def test_discover_looks_only_at_an_xml_files_instances(wsd, instances):
    (group,) = wsd.discover(instances, word="bank")
    assert group.lines == ["One bank faces a bank or [shore] here"]


def test_review_asks_only_about_an_xml_files_instances(bank, instances, tmp_path):
    review = bank.review(instances, tmp_path / "answers.csv")
    question = review.question()
    assert question.text[question.prediction.start : question.prediction.end] == "shore"
    review.skip()
    assert review.question() is None


def test_clustering_recovers_planted_groups_and_the_main_axes():
    rng, planted = np.random.default_rng(0), np.repeat([0, 1, 2], [60, 30, 10])
    points = 2 * rng.normal(size=(3, 80))[planted] + rng.normal(size=(100, 80))
    assert clustering.group(points, 3).tolist() == planted.tolist()
    finer = clustering.group(points, None)
    assert len(set(finer)) == len(set(zip(finer, planted, strict=True))) == 7  # none is mixed
    left, sizes, _ = np.linalg.svd(points - points.mean(0))
    np.testing.assert_allclose(
        abs(clustering.principal(points, 2)), abs(left[:, :2] * sizes[:2]), atol=1e-3
    )


def answer_all(review):
    while question := review.question():
        start, end = question.prediction.start, question.prediction.end
        text = question.text
        review.answer(GOLD[f"{text[:start]}[{text[start:end]}]{text[end:]}"])


@pytest.mark.parametrize("name", ["bank.txt", "new.csv", "new.tsv", "new.jsonl", "new.xlsx"])
def test_reviewed_answers_teach_in_the_next_review_and_are_not_asked_again(bank, lines, name):
    answers = (
        shutil.copy(BANK, lines.with_name(name)) if name == BANK.name else lines.with_name(name)
    )
    answer_all(review := bank.review(lines, answers))
    assert review.labelled == len(ROWS)
    later = wsdmeta.Disambiguator.load()
    later.teach_file(BANK)
    later.teach_file(answers)
    assert later.check()[0].examples == {"money": 9, "river": 9}
    assert later.review(lines, answers).question() is None


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.xlsx"])
def test_reviewing_a_sheet_fills_its_own_cells_and_undo_empties_them(wsd, write, tmp_path, name):
    rows = [[*HEADER, "sense"], *([*row, ""] for row in ROWS)]
    rows[1][-1], rows[-1][-1] = "money", "river"
    sheet = tmp_path / name
    write(name, as_csv(rows), "utf-8-sig") if name.endswith("csv") else save_sheet(sheet, rows)
    before = cells(sheet)
    wsd.teach_file(sheet)
    first = (review := wsd.review(sheet, sheet)).question()
    answer_all(review)
    assert cells(sheet)[1:] == [[*row, row[0].partition(",")[2]] for row in ROWS]
    while review.undo():
        pass
    assert (cells(sheet), review.question()) == (before, first)


def test_review_will_not_rewrite_a_workbook_that_has_a_chart(cli, lines):
    book = openpyxl.Workbook()
    for row in (["sense", "text"], ["money", "My [bank] lends."]):
        book.active.append(row)
    book.active.add_chart(openpyxl.chart.BarChart())
    book.save(path := lines.with_name("mine.xlsx"))
    assert "could harm its charts" in cli("review", lines, "-e", path).err


def test_each_key_does_what_it_says(cli, lines):
    examples = shutil.copy(BANK, lines.with_name("bank.txt"))
    run = cli("review", lines, "-e", examples, stdin=b"\n2?s1untilt: x\nntilt\nq1")
    added = examples.read_text().removeprefix(BANK.read_text()).splitlines()
    senses, texts = zip(*(line.split(": ") for line in added), strict=True)
    assert senses == (GOLD[texts[0]], "river", "tilt")
    assert (run.code, "Saved 3 answers" in run.err, "was not saved" in run.err) == (0, True, True)


def test_review_never_writes_over_another_programs_changes(bank, lines):
    examples = shutil.copy(BANK, lines.with_name("bank.txt"))
    review = bank.review(lines, examples)
    examples.write_text("edited")
    with pytest.raises(wsdmeta.WsdmetaError, match="another program"):
        review.answer("money")
    assert examples.read_text() == "edited"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.slow
def test_on_a_terminal_a_key_needs_no_enter_and_a_kill_loses_nothing(lines):
    examples, (ours, theirs) = shutil.copy(BANK, lines.with_name("bank.txt")), os.openpty()
    command = sys.executable, "-m", "wsdmeta_cli", "review", lines, "-e", examples
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        screen = b""
        while b"saved as river" not in screen and process.poll() is None:
            if select.select([ours], [], [], 0.3)[0]:
                screen += os.read(ours, 4096)
            elif b"2 river" in screen:
                os.write(ours, b"2")
        process.send_signal(signal.SIGKILL)
    assert examples.read_text().removeprefix(BANK.read_text()).startswith("river: ")


def test_review_breaks_lines_between_words_and_shows_more_on_request(cli, write, tmp_path):
    words = [f"word{n}" for n in range(80)]
    paragraph = " ".join([*words[:40], "bank", *words[40:]])
    corpus = write("in.txt", f"Earlier on.\n\n{paragraph}.\n\nLater on.\n")
    run = cli("review", corpus, "-e", BANK, "-e", tmp_path / "new.csv", stdin=b"mq")
    _, brief, more = run.out.split(", line 3\n")
    shown = brief.partition("1 money")[0].split()
    assert set(shown) < {*words, "...", "[bank]"}
    assert max(map(len, [*brief.splitlines()[:-1], *more.splitlines()])) <= 100
    whole = " ".join(more.split()).replace("[bank]", "bank")
    assert f"Earlier on. ¶ {paragraph}. ¶ Later on." in whole


def test_discover_cuts_a_long_paragraph_between_words(wsd, write, tmp_path):
    words = [f"word{n}end" for n in range(300)]
    corpus = write("in.txt", " ".join([*words[:150], "bank", *words[150:]]))
    (group,) = wsd.discover(corpus, tmp_path / "new.txt", word="bank")
    assert set(group.lines[0].split()) < {*words, "...", "[bank]"}
    assert set((tmp_path / "new.txt").read_text().split()) < {*words, "group-1:", "[bank]"}


AIMED = [
    ("1830", "The bank lent us money."),
    ("1839", "Reeds grow on the muddy bank."),
    ("1840", "Herons fished from the river bank."),
    ("1840", "Pilots bank a plane."),
]


@pytest.mark.parametrize(
    ("aim", "rows"),
    [
        ({"sense": "river"}, {1, 2}),
        ({"flag": "none"}, {3}),
        ({"by": "decade", "group": "1830s"}, {0, 1}),
        ({"by": "year", "group": "1840", "sense": "river"}, {2}),
    ],
)
def test_a_review_can_be_aimed(bank, write, aim, rows):
    corpus = write("in.csv", "year,text\n" + "\n".join(map(",".join, AIMED)))
    review = bank.review(corpus, corpus.with_name("new.csv"), **aim)
    asked = set()
    while question := review.question():
        asked.add(question.text)
        review.skip()
    assert asked == {AIMED[row][1] for row in rows}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--sense rivr", "money, river"),
        ("--group 1830s", "a group needs both"),
        ("--by decade --group 1830", "1830s, 1840s"),
        ("--audit 5 --flag none", "able to draw any use"),
    ],
)
def test_an_aim_that_cannot_be_met_is_refused_with_the_choices(cli, write, flags, message):
    corpus = write("in.csv", "year,text\n" + "\n".join(map(",".join, AIMED)))
    examples = write("bank.txt", "money: A [bank] loan.\nriver: A muddy [bank].")
    assert message in cli("review", corpus, "-e", examples, *flags.split()).err
