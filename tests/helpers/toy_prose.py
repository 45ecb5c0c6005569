"""Toy copies of the dictionaries and the unlabelled prose, in the layouts of the real ones."""

import gzip
import json
from collections import defaultdict
from random import Random

from standins import CUES, FILLERS, TEST_WORDS, toy_uses

PHRASES = [f"{a} {b}" for a in ("amber", "brown", "coral") for b in ("finch", "frog", "heron")]
HELD_OUT_PHRASE = max(TEST_WORDS, key=len)


def sentence(phrase, rng):
    """One cue word goes with each phrase."""
    cue = CUES[len(phrase) % len(CUES)]
    first, second, third, fourth = rng.sample(FILLERS, 4)
    return f"So {first} {cue} in the {phrase} of {second} {third} {fourth} pebbles."


def documents(count):
    rng = Random(0)
    return [[sentence(p, rng) for p in [*PHRASES, HELD_OUT_PHRASE] * 2] for _ in range(count)]


def write_prose(folder):
    def write(name, content):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(
            gzip.compress(content.encode()) if name.endswith(".gz") else content.encode()
        )

    leads = {}
    for number, lines in enumerate(documents(40)):
        write(f"craft/articles/txt/{number}.txt", "\n\n".join(lines))
        write(f"openstax-economics/contents/m{number}.md", "\n\n".join(lines))
        leads[f"/wiki/Page_{number}"] = " ".join(lines)
    write("wikipedia-leads/traindev_request_tok/A_0.json", json.dumps(leads))

    twsi = ["target\ttarget_position\tgold_sense_ids\tcontext"]
    glosses = []
    examples = defaultdict(lambda: defaultdict(list))
    for word, sense, before, after in toy_uses():
        text = " ".join([*before, word, *after])
        start = len(" ".join(before)) + 1
        twsi.append(f"{word}\t{start},{start + len(word)}\t{sense}\t{text}")
        examples[word][sense].append(text)
        tagged = f'<wf><id sk="{word}%1:0{sense}:00::"/>{word}</wf>'
        plain = ("".join(f"<wf>{token}</wf>" for token in side) for side in (before, after))
        glosses.append(f"<def>{tagged.join(plain)}</def>")
    write("twsi/Dataset-TWSI-dev.csv.gz", "\n".join(twsi))
    write("gloss-corpus/merged/verb.xml.gz", f"<wordnet>{''.join(glosses)}</wordnet>")

    rng = Random(0)
    entries = {}
    for word, senses in examples.items():
        listed = [
            {"sense": sentence(rng.choice(PHRASES), rng), "examples": e} for e in senses.values()
        ]
        entries[word] = {"etymologies": [{"partsOfSpeech": [{"senses": listed}]}]}
    write("wiktionary/api/w/wo.json", json.dumps(entries))
    return folder
