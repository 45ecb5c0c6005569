import re

import pytest

from standins import ROOT

FOLDERS = ("docs", "models/wsdmeta_models", "corpora/samples")
PAGES = [*ROOT.glob("*.md"), *sorted(p for name in FOLDERS for p in (ROOT / name).rglob("*.md"))]
CODE_BLOCK = re.compile(r"^```.*?^```", re.DOTALL | re.MULTILINE)
LOCAL_LINK = re.compile(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)")
HEADING = re.compile(r"^#+ (.*)", re.MULTILINE)


def prose(page):
    return CODE_BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """The names that GitHub gives to the page's headings."""
    headings = HEADING.findall(prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    broken = []
    for name, anchor in LOCAL_LINK.findall(prose(page)):
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append((name, anchor))
    return broken


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_to_a_file_and_a_heading_that_exist(page):
    assert broken_links(page) == []


def test_a_missing_file_or_heading_is_noticed(write):
    page = write("a.md", "## The `none` flag\n[1](#the-none-flag) [2](a.md#other) [3](b.md)")
    assert broken_links(page) == [("a.md", "other"), ("b.md", "")]


def test_the_readme_lists_every_page_of_the_manual():
    linked = {ROOT / name for name, _ in LOCAL_LINK.findall(prose(ROOT / "README.md"))}
    assert set(ROOT.glob("docs/*.md")) | set(ROOT.glob("docs/research/*.md")) <= linked
