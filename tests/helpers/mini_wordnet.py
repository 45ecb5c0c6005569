"""A miniature WordNet and SemCor in the real files' layout, which NLTK's own reader opens.

The glosses and sentences are model-written for these tests; none comes from the real corpora.
"""

import json
import zipfile
from collections import Counter, defaultdict
from dataclasses import dataclass

RIVER = "Reeds grew on the muddy bank of the river."
MONEY = "The bank raised the interest on my loan."
SLOPE = "bank%1:17:00::"
LENDER = "bank%1:14:00::"

FILES = {"n": "noun", "v": "verb", "a": "adj", "s": "adj", "r": "adv"}
KEY_DIGITS = {"n": 1, "v": 2, "a": 3, "r": 4, "s": 5}
HEADER = "  1 A miniature in the layout of WordNet's database.\n"


@dataclass(frozen=True)
class Synset:
    """A word's senses are numbered in the order of its synsets.

    Attributes:
        pos: n, v, a, r, or s for a satellite of the last plain adjective before it.
        topic: the number of its lexicographer file.
        words: separated by spaces.
        uses: SemCor's sentences, with the use of one of the words in brackets.
    """

    pos: str
    topic: int
    words: str
    gloss: str
    uses: tuple[str, ...] = ()


SYNSETS = [
    Synset(
        "n",
        17,
        "bank",
        'the raised ground along the edge of a stream or lake; "willows lean from the bank"',
        (
            "We dragged the canoe out of the water and up the [bank] .",
            "Herons waded below the grassy [banks] of the creek .",
            "The flood washed away the far [bank] .",
        ),
    ),
    Synset(
        "n",
        14,
        "lender bank",
        'a firm that keeps money and makes loans; "the bank froze my account"; '
        '"no lender would offer a mortgage at that rate"',
        ("Two [banks] cut their lending rates on Monday .",),
    ),
    Synset("n", 4, "bank", "the sideways tilt of an aircraft in a turn"),
    Synset("n", 17, "river", 'a wide stream of fresh water; "barges went down the river"'),
    Synset("n", 20, "reed", "a tall grass of marshes and shallow water"),
    Synset(
        "n",
        5,
        "dog",
        'a pet that barks; "the dog fetched a stick"',
        ("The [dog] growled at the postman .", "She walks her [dog] twice a day ."),
    ),
    Synset("n", 13, "hot_dog dog", "a sausage served in a long roll"),
    Synset("n", 5, "goose", "a large water bird with a long neck"),
    Synset("n", 5, "dogs", "a race meeting for greyhounds, where people place bets"),
    Synset("n", 18, "baker", "someone who makes bread for a living"),
    Synset("n", 15, "Paris", "the city where the French government sits"),
    Synset(
        "v",
        40,
        "bank",
        'pay money into an account; "she banks her wages every week"',
        ("He [banked] the cheque on his way home .",),
    ),
    Synset("v", 31, "bank rely", 'count on something happening; "we bank on good weather"'),
    Synset(
        "v",
        30,
        "grow",
        "become larger, as a living thing does",
        ("Corn [grows] fast in July .", "Puppies [grow] by the week ."),
    ),
    Synset("v", 40, "give", "hand something over"),
    Synset("v", 42, "give_up quit", "stop a habit"),
    Synset("v", 38, "go", "move from one place to another"),
    Synset("v", 42, "go_to attend", "be present at a meeting or a school"),
    Synset("v", 42, "be", "have some quality"),
    Synset("v", 32, "honk", "make the cry of a goose or the sound of a horn"),
    Synset("a", 0, "dirty", "in need of washing"),
    Synset("s", 0, "muddy", 'covered in wet earth; "muddy boots"'),
    Synset("a", 0, "tasty", "pleasant to eat"),
    Synset("s", 0, "hot spicy", 'burning the tongue with pepper; "a hot curry"'),
    Synset("a", 0, "hot", 'high in temperature; "a hot stove"'),
    Synset("s", 0, "ablaze(p)", "on fire"),
    Synset("r", 2, "naturally of_course", "as anyone would expect"),
]


@dataclass(frozen=True)
class Sense:
    lemma: str
    key: str
    offset: int
    number: int
    synset: Synset
    uses: tuple[str, ...]


def write_nltk_data(folder):
    """Write corpora/wordnet.zip and corpora/semcor.zip under `folder`, and return it."""
    data, senses = _data_files()
    files = data | _index_files(senses)
    files["index.sense"] = "".join(
        sorted(f"{s.key} {s.offset:08} {s.number} {len(s.uses)}\n" for s in senses)
    )
    files["lexnames"] = "".join(f"{n:02}\ttopic.{n}\t0\n" for n in range(45))
    files |= {f"{name}.exc": "" for name in FILES.values()}
    files["noun.exc"] = "geese goose\n"
    (folder / "corpora").mkdir(parents=True)
    with zipfile.ZipFile(folder / "corpora/wordnet.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(f"wordnet/{name}", text)
    with zipfile.ZipFile(folder / "corpora/semcor.zip", "w") as archive:
        archive.writestr("semcor/brown1/tagfiles/br-a01.xml", _tag_file(senses))
    return folder


def _data_files():
    """The text of each data file, and every sense. A synset's offset is its line's position."""
    files = {f"data.{name}": HEADER for name in FILES.values()}
    senses = []
    in_topic = Counter()
    in_file = Counter()
    head_key = head_offset = None
    for synset in SYNSETS:
        file = f"data.{FILES[synset.pos]}"
        offset = len(files[file])
        words = synset.words.split()
        if synset.pos == "a":
            head_key = f"{words[0]}:{in_topic[words[0], synset.topic]:02}"
            head_offset = offset
        head = head_key if synset.pos == "s" else ":"
        pointers = f"001 & {head_offset:08} a 0000" if synset.pos == "s" else "000"
        listed = ""
        for word in words:
            lemma = word.lower().removesuffix("(p)")
            lex_id = in_topic[lemma, synset.topic]
            in_topic[lemma, synset.topic] += 1
            in_file[lemma, file] += 1
            key = f"{lemma}%{KEY_DIGITS[synset.pos]}:{synset.topic:02}:{lex_id:02}:{head}"
            uses = tuple(use for use in synset.uses if f"[{lemma}" in use)
            senses.append(Sense(lemma, key, offset, in_file[lemma, file], synset, uses))
            listed += f"{word} {lex_id:x} "
        start = f"{offset:08} {synset.topic:02} {synset.pos} {len(words):02x}"
        files[file] += f"{start} {listed}{pointers} | {synset.gloss}  \n"
    return files, senses


def _index_files(senses):
    offsets = defaultdict(list)
    for sense in senses:
        offsets[sense.lemma, sense.synset.pos.replace("s", "a")].append(f"{sense.offset:08}")
    files = {f"index.{name}": HEADER for name in FILES.values()}
    for (lemma, pos), own in sorted(offsets.items()):
        files[f"index.{FILES[pos]}"] += f"{lemma} {pos} {len(own)} 0 {len(own)} 0 {' '.join(own)}\n"
    return files


def _tag_file(senses):
    sentences = [
        f"<s>{''.join(_word_form(token, sense) for token in use.split())}</s>"
        for sense in senses
        for use in sense.uses
    ]
    return f"<contextfile><context><p>{''.join(sentences)}</p></context></contextfile>"


def _word_form(token, sense):
    if not token.startswith("["):
        return f'<wf cmd="ignore">{token}</wf>'
    tags = f'lemma="{sense.lemma}" wnsn="{sense.number}" lexsn="{sense.key.partition("%")[2]}"'
    return f'<wf cmd="done" {tags}>{token.strip("[]")}</wf>'


def use_nltk_data(folder, patch):
    """Point wsdmeta and NLTK at `folder`, and return NLTK's own reader of the WordNet in it."""
    import nltk
    from nltk.corpus.reader import WordNetCorpusReader

    patch.setenv("NLTK_DATA", str(folder))
    patch.setattr(nltk.data, "path", [str(folder)])
    root = nltk.data.find("corpora/wordnet.zip/wordnet/")
    reader = WordNetCorpusReader(root, omw_reader=False)  # None would draw a warning
    # NLTK's global reader would keep the first WordNet that any test had opened.
    patch.setattr(nltk.corpus, "wordnet", reader)
    return reader


def answers(run):
    """Every answer in the JSON lines that a successful command printed."""
    assert run.code == 0, run.err
    return [entry for line in run.out.splitlines() for entry in json.loads(line)["senses"]]
