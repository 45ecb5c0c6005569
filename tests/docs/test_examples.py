import re

import pytest
from shown_output import EXAMPLE, PAGES, Shell, with_real_output

pytestmark = pytest.mark.slow
INEXACT_NUMBER = re.compile(r"\d+\.\d+|\d+%")
TOLERANCE = 0.02  # another CPU rounds the model's arithmetic differently
WITH_EXAMPLES = [page for page in PAGES if EXAMPLE.search(page.read_text(encoding="utf-8"))]


def wording(text):
    return [line.split() for line in INEXACT_NUMBER.sub("#", text).splitlines()]


def numbers(text):
    found = INEXACT_NUMBER.findall(text)
    return [float(number[:-1]) / 100 if "%" in number else float(number) for number in found]


def assert_alike(shown, real):
    remedy = "if the new output is right, run `make docs`"
    assert wording(shown) == wording(real), remedy
    assert numbers(shown) == pytest.approx(numbers(real), abs=TOLERANCE), remedy


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_a_pages_examples_print_what_it_shows(page, tmp_path):
    shown = page.read_text(encoding="utf-8")
    assert_alike(shown, with_real_output(shown, Shell(tmp_path)))


def test_the_readme_and_the_tutorial_are_among_those_pages():
    assert {"README.md", "tutorial.md"} <= {page.name for page in WITH_EXAMPLES}


def test_only_the_last_digits_may_differ():
    assert_alike("river  99%, fit 0.912", "river 100%, fit 0.915")
    for other in ("money 99%, 3 uses", "river 90%, 3 uses", "river 99%, 4 uses"):
        with pytest.raises(AssertionError):
            assert_alike("river 99%, 3 uses", other)


def test_shown_output_is_replaced_and_other_blocks_are_left(tmp_path):
    page = (
        "```sh\nexit 1\n```\n\n```python\nexit(1)\n```\n\n"
        "<!-- needs downloads -->\n```console\n$ exit 1\nkept\n```\n\n"
        "```console\n$ cd corpora\n$ ls\n{}\n```\n\n"
        "```python\nprint(6 * 7)\n```\n\n```text\n{}\n```\n"
    )
    updated = with_real_output(page.format("old", "old"), Shell(tmp_path))
    assert updated == page.format("samples", "42")


def test_a_command_that_fails_is_not_taken_for_an_example(tmp_path):
    with pytest.raises(RuntimeError, match="code 3"):
        with_real_output("```console\n$ exit 3\n```", Shell(tmp_path))
