"""The workbench's jobs, done in a real browser."""

import re

import pytest
from playwright.sync_api import expect

FIRST = {0: "money", 1: "money", 12: "river", 13: "river"}


def open_word(page, client, word="bank"):
    page.goto(client.address)
    page.get_by_role("textbox", name="Word").fill(word)
    page.keyboard.press("Enter")
    expect(page.locator("#progress")).to_have_text(re.compile(r"^[\d,]+ lines?$"))


@pytest.fixture
def taught(page, start, speeches):
    client = start(speeches)
    client.label(FIRST)
    open_word(page, client)
    return client


def expect_senses(page, *senses):
    expect(page.locator(".sense bdi")).to_have_text([*senses, "(none)"])


def listed(page):
    return page.locator(".line").evaluate_all("rows => rows.map(row => Number(row.id.slice(5)))")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_a_study_from_nothing_to_a_figure(page, start, speeches, tmp_path):
    open_word(page, start(speeches))
    page.locator(".advice").get_by_text("Suggest groups").click()
    page.get_by_role("slider").fill("3")
    expect(page.locator(".group")).to_have_count(3)
    for group in page.locator(".group").all():
        cues = {"money": "loan|cash|cheque", "river": "reed|otter|heron", "tilt": "pilot"}
        (sense,) = (x for x, cue in cues.items() if re.search(cue, group.inner_text()))
        group.get_by_label("Name of this group").fill(sense)
    page.get_by_text("Use these senses").click()
    expect(page.locator(".sense .count")).to_have_text(["24", "24", "12", "0"])
    assert (tmp_path / "senses.csv").read_text().count("bank,tilt,") > 0

    page.click("nav >> text=Statistics")
    expect(page.locator("#shares")).to_contain_text("unchecked")
    page.get_by_text("Check some lines").click()
    page.get_by_text("Start the audit").click()
    senses = page.locator(".sense bdi").all_inner_texts()
    for _ in range(22):
        left = page.locator("#remaining").inner_text()
        line = int(page.locator(".question > .hint").inner_text().split()[-1]) - 1
        press(page, str(1 + senses.index(["money", "river", "tilt"][line // 12])))
        expect(page.locator("#remaining")).not_to_have_text(left)
    press(page, "u")
    expect(page.locator("#remaining")).to_have_text(left)
    page.click("nav >> text=Statistics")
    expect(page.locator("#shares")).to_contain_text("95% interval")
    expect(page.locator("#notes")).to_contain_text("21 lines")
    expect(page.locator("#breakdown td:first-child")).to_have_text(["1990s", "2000s"])
    expect(page.locator("#details")).to_contain_text("otter")
    page.get_by_role("button", name="Download").click()
    with page.expect_download() as download:
        page.get_by_text("The figure, as SVG").click()
    assert "<svg" in download.value.path().read_text()


def test_a_label_moves_other_lines_but_not_the_list(page, taught):
    page.click(".sense >> text=(none)")
    before = listed(page)
    assert before[:6] == [24, 25, 26, 27, 28, 29]
    press(page, "ArrowDown", "n")
    page.keyboard.type("tilt\n")
    expect(page.locator("#line-24 .label")).to_have_text("tilt")
    expect(page.locator("#line-25")).to_have_class("line cursor moved")
    expect(page.locator("#line-25 .model")).to_have_text("tilt")
    expect(page.locator(".news")).to_contain_text(f"{len(before) - 1} other lines moved")
    assert listed(page) == before
    press(page, "u")
    expect_senses(page, "money", "river")
    press(page, "Shift+U")
    page.get_by_text("Update the list").click()
    expect(page.locator(".instead")).to_contain_text("No line passes")


def test_lines_are_chosen_singly_by_range_and_by_lasso(page, taught):
    page.click("#line-3")
    page.click("#line-5", modifiers=["Shift"])
    page.click("#line-9", modifiers=["ControlOrMeta"])
    press(page, "ArrowDown", "Space", "0")
    expect(page.locator(".line:has(.label.none)")).to_have_count(5)
    assert [n for n, x in enumerate(taught.word()["answers"]["sense"][:12]) if x == "(none)"] == [
        3,
        4,
        5,
        9,
        10,
    ]
    page.click("#line-4")
    press(page, "Backspace")
    expect(page.locator("#line-4 .model")).to_be_visible()

    places = {line: (x, y) for line, x, y in taught.get("map")}
    middle = (min(places.values())[0] + max(places.values())[0]) / 2
    box = page.locator("#map canvas").bounding_box()
    corners = [(1, 1), (box["width"] / 2, 1), (box["width"] / 2, box["height"]), (1, box["height"])]
    for number, (x, y) in enumerate(corners):
        page.mouse.move(box["x"] + x, box["y"] + y)
        if not number:
            page.mouse.down()
    page.mouse.up()
    caught = [line for line, (x, _) in sorted(places.items()) if x < middle]
    expect(page.locator("#shown")).to_have_text(f"{len(caught)} selected")
    assert listed(page)[:10] == caught[:10]


def test_keys_that_come_faster_than_the_server_are_all_saved(page, taught):
    page.click("#line-2")
    press(page, *"11211y")
    expect(page.locator("#line-7 .label")).to_be_visible()
    assert taught.word()["answers"]["sense"][2:7] == ["money", "money", "river", "money", "money"]


def test_sorting_filtering_and_context(page, taught):
    page.get_by_label("Order").select_option("left")
    expect(page.locator(".line").first).to_contain_text("the aircraft and the bank")
    page.click(".line >> nth=0")
    press(page, "l")
    expect(page.get_by_label("Order")).to_have_value("likeness")
    assert {line % 30 for line in listed(page)[:12]} == set(range(24, 30))
    page.get_by_label("Column").select_option("decade")
    page.get_by_label("Value").select_option("2000s")
    page.get_by_label("Filter by text").fill("OTTER")
    assert sorted(listed(page)) == [42, 43, 48, 49]
    page.get_by_text("Clear", exact=True).click()
    page.get_by_label("Decided by").select_option("label")
    assert sorted(listed(page)) == sorted(FIRST)
    page.click("#line-1")
    press(page, "Enter")
    expect(page.locator("dialog")).to_contain_text(re.compile("number 0.*number 3", re.S))


def test_ask_me_starts_with_what_no_example_is_like(page, taught):
    press(page, "a")
    expect(page.locator(".advice")).to_contain_text("would teach most")
    first = listed(page)[0]
    press(page, "y")
    expect(page.locator(".line").first).not_to_have_id(f"line-{first}")
    assert taught.word()["answers"]["decided_by"][first] == "label"
    assert first % 30 >= 24


def test_senses_are_renamed_defined_moved_split_merged_and_deleted(page, taught):
    def edit(sense):
        page.get_by_title(f"Edit {sense}").click()

    edit("river")
    page.get_by_label("Name", exact=True).fill("shore")
    page.get_by_label("Definition").fill("land by a stream")
    press(page, "Enter")
    expect(page.locator("#senses")).to_contain_text("land by a stream")
    edit("shore")
    page.get_by_text("Move up").click()
    expect_senses(page, "shore", "money")
    page.get_by_text("Split…").click()
    page.get_by_label("Name of this group").last.fill("canal")
    page.get_by_text("Use these senses").click()
    expect_senses(page, "shore", "money", "canal")
    edit("canal")
    page.get_by_role("button", name="Merge into").click()
    expect_senses(page, "shore", "money")
    edit("money")
    page.get_by_role("button", name="Delete").click()
    expect_senses(page, "shore")
    page.get_by_role("button", name="Undo").click()
    expect_senses(page, "shore", "money")


def test_the_dictionarys_senses_can_be_taken(page, start, speeches):
    open_word(page, start(speeches))
    page.locator(".advice").get_by_text("From the dictionary").click()
    page.locator(".entry", has_text="sloping land").get_by_label("Name of this sense").fill("river")
    page.get_by_text("a financial institution that accepts").click()
    page.get_by_text("Use these senses").click()
    expect_senses(page, "river", "depository financial institution")
    expect(page.locator("#line-14 .answer")).to_have_text("river")


def test_a_second_look_finds_a_slip_and_a_missing_sense(page, taught):
    taught.label({2: "money", 3: "river", 14: "river"})
    page.reload()
    page.click("nav >> text=Second look")
    page.get_by_text("Change it to “money”").click()
    expect(page.locator("#second-look")).to_contain_text("no example looks like another")
    page.get_by_label("Name of this group").first.fill("tilt")
    press(page, "Enter")
    expect_senses(page, "money", "river", "tilt")
    assert taught.word()["answers"]["sense"][3] == "money"


def test_the_page_says_when_another_tab_or_program_has_been_first(page, taught, tmp_path):
    taught.label({24: "tilt"})
    expect(page.locator("#toast")).to_contain_text("Another tab")
    expect_senses(page, "money", "river", "tilt")
    (tmp_path / "senses.csv").write_text("word,sense,text\nbank,theirs,A [bank].\n")
    expect(page.locator("#banners")).to_contain_text("Another program has changed")
    page.click("#line-5")
    press(page, "1")
    expect(page.locator(".banner.error")).to_contain_text("nothing was saved")
    page.get_by_role("button", name="Read it again").click()
    expect_senses(page, "theirs")
    expect(page.locator("#banners")).to_be_empty()


def test_markup_stays_text_and_hebrew_runs_from_the_right(page, start, write):
    markup = "<img src=x onerror=alert(1)>"
    english = "The rest of this corpus is written in English, and says nothing of money.\n" * 5
    client = start(write("a.txt", f"{markup} is a bank\nלפני בנק אחרי\n{english}"))
    client.label({0: markup})
    open_word(page, client)
    page.click("#line-0")
    expect(page.locator("#context .passage")).to_contain_text(markup)
    expect_senses(page, markup)
    assert page.locator("img").count() == 0
    page.fill("#word", "בנק")
    press(page, "Enter")
    expect(page.locator(".line mark")).to_have_text("בנק")
    left, right = (page.locator(f".line .{side}").bounding_box() for side in ("left", "right"))
    assert left["x"] > right["x"]
    page.fill("#word", "zebra")
    press(page, "Enter")
    expect(page.locator(".instead")).to_contain_text("does not occur")


def test_a_long_list_has_only_the_rows_in_sight_and_fits_a_phone(page, start, write):
    page.set_viewport_size({"width": 375, "height": 700})
    open_word(page, start(write("a.txt", "".join(f"Bank number {n}.\n" for n in range(6000)))))
    press(page, "End")
    expect(page.locator("#line-5999")).to_be_in_viewport()
    assert page.locator(".line").count() < 60
    assert page.evaluate("document.documentElement.scrollWidth") == 375
