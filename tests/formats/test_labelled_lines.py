"""Lines of `label: text`."""

import pytest

from wsdmeta import WsdmetaError
from wsdmeta.formats.examples.notation import (
    LabelledLine,
    holds_example,
    parse_label_line,
    parse_sense_line,
    sense_line,
)


@pytest.mark.parametrize(
    ("line", "sense", "example"),
    [
        (" river :  the [bank] ", "river", "the [bank]"),
        ("river:\tthe bank", "river", "the bank"),
        ("bank%1:17:01::: the [bank]", "bank%1:17:01::", "the [bank]"),
        ("river:the [bank]: muddy", "river", "the [bank]: muddy"),
    ],
)
def test_a_sense_ends_at_the_best_colon_before_the_target(line, sense, example):
    assert parse_sense_line(line) == LabelledLine(sense, example)


@pytest.mark.parametrize(
    ("line", "missing"),
    [("a bank", "sense"), (": a bank", "sense"), ("a [bank]: mud", "sense"), ("river:", "example")],
)
def test_a_line_that_lacks_a_part_says_which_and_where(line, missing):
    with pytest.raises(WsdmetaError) as caught:
        parse_sense_line(line, "example 2")
    assert str(caught.value).startswith(f'example 2: "{line}" has no {missing}.')


def test_a_label_ends_at_the_first_colon_and_brackets_are_ordinary_text():
    assert parse_label_line("[ad]:Now: half price") == LabelledLine("[ad]", "Now: half price")


@pytest.mark.parametrize("line", ["no colon", ": no label", "no text: "])
def test_a_labelled_text_needs_both_parts(line):
    with pytest.raises(WsdmetaError, match="is not a labelled text"):
        parse_label_line(line)


def test_blank_lines_and_comments_hold_no_example():
    lines = ["", " \t", "  # a: note", "a: #1"]
    assert [line for line in lines if holds_example(line)] == ["a: #1"]


def test_an_example_is_written_on_one_line():
    assert sense_line("river", "the\n [bank]") == "river: the [bank]"


@pytest.mark.parametrize("sense", ["a: b", "#1"])
def test_a_sense_that_would_not_be_read_back_is_refused(sense):
    with pytest.raises(WsdmetaError, match="cannot name a sense in a text file"):
        sense_line(sense, "the [bank]")
