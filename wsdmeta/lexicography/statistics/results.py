"""What `stats` finds. Each list of these is a list in its JSON, and a sheet in its workbook."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Share:
    """How often a word has one sense, in one group or, if `group` is None, in the whole corpus.

    Attributes:
        uses: how many were tagged with this sense, by the model or by a label.
        share: of the word's uses, from 0 to 1, as an audit corrects it.
        low, high: its 95% interval. None if the word is unchecked.
        per_million: `estimated`, in a million words. None for a concordance.
        checked: how many of the audit's lines are in this group. The others' correct it too.
        definition: the user's, or WordNet's.
        estimated: the number of uses that `share` stands for.
        precision: how often the model was right, in the checked lines that it gave this sense.
            None in a group, or if there are no such lines.
        parent: the sense under which this subsense adds up. Shares without one add up to 1.
    """

    word: str
    sense: str
    group: str | None
    uses: int
    share: float
    low: float | None
    high: float | None
    per_million: float | None
    checked: int
    definition: str | None
    estimated: float
    precision: float | None
    parent: str | None


@dataclass(frozen=True)
class Subcorpus:
    """A group's size. `year` is when it starts, with a fraction, if the groups are times."""

    group: str
    words: int
    uses: int
    year: float | None


@dataclass(frozen=True)
class Comparison:
    """A chi-squared test of whether groups use a word's senses in different proportions.

    Attributes:
        chi_squared: Pearson's, reduced for the model's errors and for clustering in documents.
        first, second: the two groups. Both are None in the test of all the groups at once.
        p: for a pair, adjusted for the number of pairs.
        simulated: whether `p` comes from random tables, because some counts are small.
        cramers_v: the size of the difference, from 0 to 1.
    """

    word: str
    first: str | None
    second: str | None
    chi_squared: float
    degrees_of_freedom: int
    p: float
    simulated: bool
    cramers_v: float


@dataclass(frozen=True)
class Collocate:
    """A word that sets a sense apart. `score` is its logDice, and `uses` counts those near it."""

    word: str
    sense: str
    collocate: str
    score: float
    uses: int


@dataclass(frozen=True)
class Quotation:
    """A sentence that shows a sense well. The use is `sentence[start:end]`.

    Attributes:
        line: as in a concordance.
        source: all that a reader is told of it, such as "Ada Park, 1998; report.pdf, page 3".
        author, title, year: from its columns or its file's name, where they are known.
    """

    word: str
    sense: str
    sentence: str
    start: int
    end: int
    file: str
    line: int
    source: str
    author: str | None
    title: str | None
    year: int | None


@dataclass(frozen=True)
class Lookalike:
    """A meaning that was not taught, and how many of the uses flagged `none` look like it."""

    word: str
    looks_like: str
    uses: int


@dataclass(frozen=True)
class Statistics:
    """The figures for one corpus.

    Attributes:
        words: the corpus's size in running words.
        failed: the rows that could not be read, and are not counted.
        by: what divides it into `groups`, if anything does.
        notes: what a reader must know to trust the figures, in full sentences.
    """

    words: int
    uses: int
    failed: int
    by: str | None
    groups: list[Subcorpus]
    shares: list[Share]
    comparisons: list[Comparison]
    collocates: list[Collocate]
    quotations: list[Quotation]
    lookalikes: list[Lookalike]
    notes: list[str]
