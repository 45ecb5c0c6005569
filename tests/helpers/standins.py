"""A tiny encoder, and toy corpora in which one cue word gives each sense away."""

import string
import zipfile
from pathlib import Path
from random import Random

from wsdmeta.datasets.splits import held_out_lemmas
from wsdmeta.example import Example

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "corpora" / "samples"
BANK = SAMPLES / "bank.txt"
MONEY_LINES = [f"The bank lent us {n} pounds." for n in range(2, 17)]
RIVER_LINES = [f"We saw {n} herons on the bank of the river." for n in range(2, 12)]

CUES = [f"cue{n}" for n in range(4)]
FILLERS = [f"filler{n}" for n in range(12)]
TRAINING_WORDS = [f"word{n}" for n in range(12)]
VALIDATION_WORDS = sorted(filter(str.isalpha, held_out_lemmas()["validation"]))[:4]
TEST_WORDS = sorted(filter(str.isalpha, held_out_lemmas()["test"]))[:3]
WORDS = TRAINING_WORDS + VALIDATION_WORDS + TEST_WORDS

RECIPE = """\
[encoder]
base = "{base}"
frozen_layers = 1
adapter_rank = 8
window = 8
[method]
distance = "cosine"
scale = 10
leave_one_out = true
[data]
sources = {{ noad = 3, wordnet = 1, pseudowords = 1 }}
[training]
steps = 150
episodes_per_step = 3
learning_rate = 2e-2
validate_every = 50
checkpoint_every = 10
bfloat16 = false
"""


def write_recipe(path, base, *changes):
    text = RECIPE.format(base=Path(base).as_posix())
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    path.write_text(text)
    return path


def save_encoder(folder, architecture="bert", seed=0, **sizes):
    import torch
    import transformers

    letters = string.ascii_lowercase + string.digits + string.punctuation
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *CUES, *FILLERS, *WORDS, *letters]
    pieces = list(dict.fromkeys(pieces + [f"##{letter}" for letter in letters]))
    transformers.BertTokenizer(vocab={p: n for n, p in enumerate(pieces)}).save_pretrained(folder)
    sizes = sizes or {"hidden_size": 32, "intermediate_size": 64, "max_position_embeddings": 160}
    sizes = {"num_hidden_layers": 2, "num_attention_heads": 2} | sizes
    config = transformers.AutoConfig.for_model(architecture, vocab_size=len(pieces), **sizes)
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        model = transformers.AutoModel.from_config(config)
    # With word vectors no larger than position vectors, the cues would take long to learn.
    model.get_input_embeddings().weight.data *= 10
    model.save_pretrained(folder)
    return folder


def toy_uses(words=WORDS, each=10, seed=0):
    """(word, sense number, tokens before, tokens after)"""
    rng = Random(seed)
    for word in words:
        for sense in rng.sample(range(len(CUES)), 3):
            for _ in range(each):
                context = rng.sample([CUES[sense], *rng.sample(FILLERS, 3)], 4)
                cut = rng.randint(1, 3)
                yield word, sense, context[:cut], context[cut:]


def toy_examples(word, each, seed=0):
    return [
        Example(" ".join([*before, word, *after]), (start, start + len(word)), CUES[sense])
        for _, sense, before, after in toy_uses([word], each, seed)
        for start in [len(" ".join(before)) + 1]
    ]


def write_corpora(folder):
    noad, semcor, senses = [], [], {}
    for word, sense, before, after in toy_uses():
        noad.append(f'<word text="{before[0]}" break_level="SENTENCE_BREAK"/>')
        noad += [f'<word text="{token}" break_level="SPACE_BREAK"/>' for token in before[1:]]
        noad.append(f'<word text="{word}" lemma="{word}" sense="/d/{word}.{sense}"/>')
        noad += [f'<word text="{token}" break_level="SPACE_BREAK"/>' for token in after]
        tagged = f'<wf lemma="{word}" wnsn="1" lexsn="1:0{sense}:00::">{word}</wf>'
        plain = ("".join(f"<wf>{token}</wf>" for token in side) for side in (before, after))
        semcor.append(f"<s>{tagged.join(plain)}</s>")
        senses[f"{word}%1:0{sense}:00::"] = f'{CUES[sense]}; "{" ".join([*before, word, *after])}"'
    (folder / "semcor-noad/semcor").mkdir(parents=True)
    (folder / "semcor-noad/semcor/br-a01.xml").write_text(f"<doc>{''.join(noad)}</doc>")
    (folder / "nltk_data/corpora").mkdir(parents=True)
    with zipfile.ZipFile(folder / "nltk_data/corpora/semcor.zip", "w") as archive:
        archive.writestr("semcor/brown1/tagfiles/br-a01.xml", f"<doc>{''.join(semcor)}</doc>")
    index = glosses = ""
    for key, gloss in senses.items():
        index += f"{key} {len(glosses):08} 1 0\n"
        glosses += f"{len(glosses):08} 00 n 01 {key.partition('%')[0]} 0 000 | {gloss}\n"
    with zipfile.ZipFile(folder / "nltk_data/corpora/wordnet.zip", "w") as archive:
        archive.writestr("wordnet/index.sense", index)
        for part in ("noun", "verb", "adj", "adv"):
            archive.writestr(f"wordnet/data.{part}", glosses)
    return folder
