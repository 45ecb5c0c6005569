"""The HTML report, in a real browser."""

import json
import re
from itertools import combinations
from math import dist

import pytest
from playwright.sync_api import expect

import wsdmeta
from standins import BANK

TEXTS = {
    "money": ["She paid the cheque into the bank before noon.", "The bank approved our loan."],
    "river": ["Herons waded along the muddy bank of the stream.", "The river burst its banks."],
}
KINDS = ["blood", "data", "fog", "food", "memory", "power", "river", "sand", "savings", "seed"]


def open_statistics(page, report):
    page.goto(report.as_uri())
    page.click("nav >> text=Statistics")
    page.wait_for_selector("#shares")


def test_the_report_counts_filters_and_keeps_text_as_text(cli, page, write, tmp_path):
    markup = "</script><img src=x onerror=alert(1)> /*DATA*/"
    rows = [{"text": text, "genre": sense} for sense in TEXTS for text in TEXTS[sense]]
    rows += [{"text": f"{markup} It is a bank.", "genre": markup}]
    corpus, report, events = write("in.json", json.dumps(rows)), tmp_path / "r.html", []
    run = cli("annotate", corpus, "-e", BANK, "--report", report, "--none-below", 0)
    answers = [json.loads(line)["senses"][0] for line in run.out.splitlines()]
    for event in ("request", "dialog", "pageerror"):
        page.on(event, events.append)
    open_statistics(page, report)
    money = sum(a["sense"] == "money" and a["flag"] != "none" for a in answers)
    assert re.search(rf"money\s+{money}\s", page.inner_text("#shares"))
    assert markup in page.inner_text("#breakdown")
    page.click("nav >> text=Lines")
    expect(page.locator("#map")).to_contain_text("5 uses")
    assert page.locator("img").count() == 0
    assert [answer["flag"] for answer in answers] == ["ok"] * 4 + ["doubtful"]
    assert [line.endswith("?") for line in page.locator(".verdict").all_inner_texts()] == [True] + [
        False
    ] * 4
    page.fill("#search", "HERONS")
    expect(page.locator(".line")).to_have_count(1)
    page.click(".line")
    page.keyboard.press("1")  # which labels nothing here
    expect(page.locator("#context")).to_contain_text("of the stream")
    assert page.locator("text=/Undo|Audit|Edit|labelled$/").count() == 0
    page.click(".sense >> text=money")
    expect(page.locator(".line")).to_have_count(0)
    assert [x.url for x in events if not x.url.startswith("data:")] == [report.as_uri()]


@pytest.fixture
def ten_senses(write):
    """A model that knows ten senses, and a corpus of its examples with columns of varied worth."""
    wsd = wsdmeta.Disambiguator.load(none_below=0, doubtful_below=0)
    wsd.teach("bank", {f"{kind} bank": f"It is a {kind} [bank]." for kind in KINDS})
    rows = [
        {"id": n, "text": f"It is a {kind} bank.", "year": 2000 + n % 3}
        for n, kind in enumerate(KINDS * 2)
    ]
    rows[0]["remark"] = "odd"
    rows[1]["remark"] = "rare"
    return wsd, write("in.json", json.dumps(rows))


def test_ten_senses_fit_the_table_in_ten_colours_by_a_useful_column(page, ten_senses, tmp_path):
    wsd, corpus = ten_senses
    wsd.annotate(corpus, tmp_path / "out.jsonl", html=tmp_path / "r.html")
    open_statistics(page, tmp_path / "r.html")
    assert page.locator("#breakdown th").first.inner_text() == "year"
    assert page.locator("#breakdown").evaluate("x => x.offsetWidth <= x.parentNode.offsetWidth")
    dots = page.locator("#breakdown th .dot")
    colours = dots.evaluate_all("dots => dots.map(dot => getComputedStyle(dot).backgroundColor)")
    points = [list(map(int, re.findall(r"\d+", colour))) for colour in colours]
    assert len(points) == 10
    assert min(dist(*pair) for pair in combinations(points, 2)) > 75
    page.get_by_label("Compare by").select_option("remark")
    expect(page.locator("#breakdown tr", has_text="(blank)").locator("td").nth(1)).to_have_text(
        "18"
    )


def test_the_report_of_stats_has_its_figures_and_fits_a_phone(page, ten_senses, tmp_path):
    wsd, corpus = ten_senses
    corpus.write_text(corpus.read_text().replace("It is a seed", "They say that 🌱 is a seed"))
    rows = json.loads(corpus.read_text())
    corpus.write_text(json.dumps([x | {"sense": f"{x['text'].split()[-2]} bank"} for x in rows]))
    found = wsd.stats(corpus, by="year", html=tmp_path / "r.html")
    page.set_viewport_size({"width": 375, "height": 700})
    open_statistics(page, tmp_path / "r.html")
    first = found.shares[0]
    assert f"{100 * first.low:.1f}–{first.high:.1%}" in page.inner_text("#shares")
    assert "sampling alone" in page.inner_text("#notes")
    assert f"{found.comparisons[0].chi_squared:.1f}" in page.inner_text("#comparisons")
    assert page.locator("#plots svg").count() == 10
    assert page.locator("#details mark").all_inner_texts() == ["bank"]
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    assert page.locator("#statistics").evaluate("x => x.scrollWidth") == 375
    page.get_by_label("Show", exact=True).select_option("per million")
    expect(page.locator("#breakdown")).to_contain_text(f"{found.shares[-1].per_million:,.1f}")


def test_an_unchecked_report_reads_as_an_entry_and_has_no_intervals(page, wsd, write, tmp_path):
    examples = {"2b": "A muddy [bank].", "1": "A [bank] loan.", "2a": "Pilots [bank]."}
    wsd.teach("bank", examples, definitions={"1": "a firm that lends money"})
    corpus = write("in.csv", "year,text\n2001,The bank lent money.\n2002,Reeds on the bank.")
    wsd.stats(corpus, by="year", html=tmp_path / "r.html")
    open_statistics(page, tmp_path / "r.html")
    senses = page.locator("#shares td:first-child").all_inner_texts()
    assert senses == ["2", "2b", "2a", "1\na firm that lends money"]
    assert page.locator("#shares th").all_inner_texts() == [
        "sense",
        "uses, unchecked",
        "share",
        "per million",
    ]
    assert not re.search("null|NaN", page.inner_html(".bench"))
