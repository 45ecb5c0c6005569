"""How `wsdmeta stats` shows its figures in a terminal."""

from collections import Counter
from collections.abc import Sequence
from math import ceil

import wsdmeta
from wsdmeta_cli.terminal import count, print_table, printable, styled, wrapped

MOST_WORDS = 20
MOST_GROUPS = 20  # that are not times
MOST_PERIODS = 80  # in a plot
BARS = "▁▂▃▄▅▆▇█"
PLOT_WIDTH = 40  # a few periods get wider bars, to fill this
SMALLEST_P = 0.001
FOR_THE_REST = "--json, --output and --report have them all."


def print_statistics(statistics: "wsdmeta.Statistics") -> None:
    uses = _sizes([share for share in statistics.shares if share.group is None], "word")
    if not uses:
        print(f"No use was found in {count(statistics.words, 'word')}.")
    for word, total in uses.most_common(MOST_WORDS):
        _print_word(word, total, statistics)
    if len(uses) > MOST_WORDS:
        print(f"Those are the {MOST_WORDS} commonest of {len(uses):,} words. {FOR_THE_REST}")
    for note in statistics.notes:
        print(wrapped(note.split(), indent=""))


def _sizes(shares: Sequence["wsdmeta.Share"], field: str) -> Counter[str]:
    sizes: Counter[str] = Counter()
    for share in shares:
        if share.parent is None:
            sizes[getattr(share, field)] += share.uses
    return sizes


def _print_word(word: str, uses: int, statistics: "wsdmeta.Statistics") -> None:
    shares = [share for share in statistics.shares if share.word == word]
    whole = [share for share in shares if share.group is None]
    state = f"{whole[0].checked:,} checked" if whole[0].checked else "all labelled"
    if whole[0].low is None:
        state = "unchecked"
    title = f"{word}: {count(uses, 'use')} in {count(statistics.words, 'word')}, {state}"
    print(styled(title, bold=True))
    _print_shares(whole, None)
    if statistics.by:
        grouped = [share for share in shares if share.group is not None]
        periods = [group.group for group in statistics.groups if group.year]
        print()
        _print_groups(grouped, statistics.by, all_of_them=bool(periods))
        _print_comparisons([test for test in statistics.comparisons if test.word == word])
        _print_plot([share for share in grouped if share.parent is None], periods)
    for share in whole:
        _print_sense(share, statistics)
    print()


def _print_shares(shares: Sequence["wsdmeta.Share"], by: str | None) -> None:
    """The counts are those that the shares stand for, so an audit makes them fractions."""
    decimals = 0 if all(share.estimated.is_integer() for share in shares) else 1
    columns = {
        "sense": [f"  {share.sense}" if share.parent else share.sense for share in shares],
        "uses": [f"{share.estimated:,.{decimals}f}" for share in shares],
        "share": [f"{share.share:.1%}" for share in shares],
    }
    if shares[0].low is not None:
        columns["95% interval"] = [f"{100 * (x.low or 0):.1f} to {x.high:6.1%}" for x in shares]
    if all(share.per_million is not None for share in shares):
        columns["per million"] = [f"{share.per_million:,.1f}" for share in shares]
    if any(share.precision is not None for share in shares):
        columns["precision"] = ["" if x.precision is None else f"{x.precision:.0%}" for x in shares]
    if by:
        above = [None, *(share.group for share in shares)]
        firsts = [x if x.group != last else None for x, last in zip(shares, above, strict=False)]
        if any(share.checked for share in shares):
            columns["lines checked"] = [str(x.checked) if x else "" for x in firsts]
    table = [[heading, *cells] for heading, cells in columns.items()]
    if by:
        table.insert(0, [by, *(str(x.group) if x else "" for x in firsts)])
    rows = [("", *row) for row in zip(*table, strict=True)]
    print_table(rows, numbers=range(3 if by else 2, len(table) + 1))


def _print_groups(shares: Sequence["wsdmeta.Share"], by: str, *, all_of_them: bool) -> None:
    sizes = _sizes(shares, "group")
    shown = dict(sizes.most_common(None if all_of_them else MOST_GROUPS))
    _print_shares([share for share in shares if share.group in shown], by)
    if len(sizes) > len(shown):
        print(f"  Those are the {MOST_GROUPS} largest of {len(sizes):,} groups. {FOR_THE_REST}")


def _print_comparisons(tests: Sequence["wsdmeta.Comparison"]) -> None:
    if not tests:
        return
    rows = [["", "difference between", "chi-squared", "df", "p", "Cramér's V"]]
    for test in tests:
        groups = f"{test.first} and {test.second}" if test.first else "all the groups"
        p = f"< {SMALLEST_P}" if test.p < SMALLEST_P else f"{test.p:.3f}"
        figures = f"{test.chi_squared:.1f}", str(test.degrees_of_freedom), p
        rows.append(["", groups, *figures, f"{test.cramers_v:.2f}"])
    print()
    print_table(rows, numbers=range(2, 6))


def _print_plot(shares: Sequence["wsdmeta.Share"], periods: Sequence[str]) -> None:
    """A row of bars for each sense. A period in which the word is not used is left blank."""
    heights = {(x.sense, x.group): x.share for x in shares if x.group in periods}
    if not heights or len(periods) > MOST_PERIODS:
        return
    highest = max(heights.values())
    width = max(1, PLOT_WIDTH // len(periods))

    def bar(share: float | None) -> str:
        if share is None:
            return " "
        return BARS[ceil(share / highest * len(BARS)) - 1] if share else "."

    print(f"\n  share from {periods[0]} to {periods[-1]}, where {BARS[-1]} is {highest:.0%}")
    print_table(
        [
            ("", sense, "".join(bar(heights.get((sense, period))) * width for period in periods))
            for sense in dict.fromkeys(share.sense for share in shares)
        ]
    )


def _print_sense(share: "wsdmeta.Share", statistics: "wsdmeta.Statistics") -> None:
    own = share.word, share.sense
    collocates = [x for x in statistics.collocates if (x.word, x.sense) == own]
    quotations = [x for x in statistics.quotations if (x.word, x.sense) == own]
    is_none = share.sense == wsdmeta.NO_SENSE
    lookalikes = [x for x in statistics.lookalikes if is_none and x.word == share.word]
    if not (collocates or quotations or lookalikes or share.definition):
        return
    print(f"\n  {styled(share.sense, bold=True)}")
    if share.definition:
        _print_item(printable(share.definition).split())
    for lookalike in lookalikes:
        looks = "looks" if lookalike.uses == 1 else "look"
        _print_item(f"{lookalike.uses:,} {looks} like: {printable(lookalike.looks_like)}".split())
    if collocates:
        listed = [printable(f"{x.collocate} ({x.score:.1f})") for x in collocates]
        _print_item(["collocates:", *listed])
    for x in quotations:
        marked = f"{x.sentence[: x.start]}[{x.sentence[x.start : x.end]}]{x.sentence[x.end :]}"
        _print_item([*printable(marked).split(), printable(f"({x.source})")])


def _print_item(pieces: Sequence[str]) -> None:
    print(wrapped(pieces, indent="    ", hanging=True))
