"""LEOPARD, its baselines and the task adapter, on a tiny stand-in encoder."""

import json
import shutil
from collections import Counter
from random import Random
from statistics import fmean

import pytest
import torch
import transformers
from msgspec.structs import replace

import wsdmeta
from standins import CUES, FILLERS, ROOT, WORDS, toy_examples
from wsdmeta.datasets.glue import COLUMNS, read_glue
from wsdmeta.datasets.leopard import read_part
from wsdmeta.datasets.tasks import Task, TaskSampler
from wsdmeta.encoders.pooled import PooledEncoder, PooledSettings
from wsdmeta.example import Episode, Example
from wsdmeta.inference.torch_model import SENTENCE_ENCODER
from wsdmeta.methods import leopard as leopard_module
from wsdmeta.methods.checkpoint import build_method, load_checkpoint, save_checkpoint
from wsdmeta.methods.inner_loop import descend
from wsdmeta.methods.leopard import HEAD, LeopardSettings
from wsdmeta.methods.multitask import MultiTaskSettings
from wsdmeta.methods.tuning import Stage
from wsdmeta.reproduction.leopard.cells import Choice, cells
from wsdmeta.reproduction.profile import FOLDER, read_profile
from wsdmeta.spec.settings import TransformerSettings

pytestmark = pytest.mark.filterwarnings("ignore:.*uncalibrated")
TUNING = (Stage(shots=4, steps=8, batch=2),)
SMALL = LeopardSettings(hidden=32, width=16, rate=0.1, steps=2, batch=4, tuning=TUNING)


def texts(classes, each, seed=0):
    """One word gives each class away."""
    rng = Random(seed)
    return tuple(
        Example(" ".join([word, word, *rng.sample(FILLERS, 2)]), label=word)
        for word in WORDS[:classes]
        for _ in range(each)
    )


EPISODE = Episode("toy", texts(2, 6), texts(2, 3, seed=1))


@pytest.fixture
def encoder(tiny_base):
    return PooledSettings(base=str(tiny_base), train_embeddings=True, pooling="mean")


def accuracy(method, support, query):
    predicted = method.adapt(support).predict(query)
    return fmean(label == example.label for label, example in zip(predicted, query, strict=True))


@pytest.mark.parametrize("frozen_layers", [0, 1])
def test_the_pooled_encoder_is_berts_own_pooler_output(tiny_base, frozen_layers):
    settings = PooledSettings(base=str(tiny_base), window=12, frozen_layers=frozen_layers)
    long = " ".join(FILLERS)
    pairs = [("cue0 cue1", None), ("cue0", "filler1 filler2"), (long, "cue2"), ("cue2", long)]
    found = PooledEncoder(settings).encode([Example(a, second_text=b) for a, b in pairs])
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_base)
    model = transformers.AutoModel.from_pretrained(tiny_base).eval()
    for vector, pair in zip(found, pairs, strict=True):
        inputs = tokenizer(*pair, truncation=True, max_length=12, return_tensors="pt")
        torch.testing.assert_close(vector, model(**inputs).pooler_output[0])


def test_the_outer_gradient_reaches_the_generator_the_rates_and_the_agnostic_layers(encoder):
    method = build_method(encoder, replace(SMALL, nu=1))
    method.loss([EPISODE]).backward()
    parts = method.g[0], method.g[2], method.encoder.layers[0], method.encoder.model.embeddings
    assert all(any(p.grad.abs().sum() > 0 for p in part.parameters()) for part in parts)
    assert method.rates.grad.abs().min() > 0


def test_the_rates_gradient_matches_finite_differences(encoder):
    """With one inner step, first order is exact for the rates."""
    method = build_method(encoder, replace(SMALL, steps=1)).double()
    (found,) = torch.autograd.grad(method.loss([EPISODE]), method.rates)
    for layer in range(len(found)):
        losses = []
        for change in (1e-6, -2e-6, 1e-6):
            method.rates.data[layer] += change
            losses.append(method.loss([EPISODE]).item())
        assert found[layer].item() == pytest.approx((losses[0] - losses[1]) / 2e-6, rel=1e-3)


@pytest.mark.parametrize(
    ("nu", "still", "rates"),
    [(None, [], 7), (0, ["embeddings"], 6), (1, ["embeddings", "layer.0"], 5)],
)
def test_the_inner_loop_moves_only_the_layers_above_nu(encoder, monkeypatch, nu, still, rates):
    method = build_method(replace(encoder, pooling="pooler"), replace(SMALL, nu=nu))
    ends, before = [], {name: w.clone() for name, w in method.trainable().items()}
    monkeypatch.setattr(
        leopard_module, "descend", lambda *a, **k: ends.append(descend(*a, **k)) or ends[-1]
    )
    method.loss([EPISODE])
    method.adapt(EPISODE.support)
    assert len(method.rates) == rates  # embeddings, two layers, the pooler, two for h, the head
    for weights in ends:
        moved = [n for n, w in weights.items() if n != HEAD and not torch.equal(w, before[n])]
        parts = "embeddings", "layer.0", "layer.1", "projection", "h.0", "h.2"
        assert [part for part in parts if not any(part in name for name in moved)] == still
        assert not any(name.startswith(("g.", "rates")) for name in weights)
    assert all(torch.equal(w, before[name]) for name, w in method.trainable().items())


def test_each_inner_step_takes_a_fresh_balanced_batch(encoder):
    method, seen = build_method(encoder, SMALL), []
    method.encoder.register_forward_pre_hook(lambda _, x: seen.append([f.tokens for f in x[0]]))
    method.loss([EPISODE])
    assert list(map(len, seen)) == [4, 4, 4, 6]
    labels = {method.encoder.cut(x).tokens: x.label for x in EPISODE.support}
    assert sorted(tokens for batch in seen[:3] for tokens in batch) == sorted(labels)
    assert all(set(Counter(map(labels.get, batch)).values()) == {2} for batch in seen[:3])


def test_a_clipped_step_has_the_clips_length():
    start = {"a": torch.zeros(1, requires_grad=True), "b": torch.zeros(1, requires_grad=True)}
    end = descend(
        lambda w: (30 * w["a"] + 40 * w["b"]).sum(),
        start,
        {"a": 1, "b": 1},
        1,
        second_order=False,
        clip=1,
    )
    assert (end["a"].item(), end["b"].item()) == pytest.approx((-0.6, -0.8))


@pytest.mark.parametrize(
    "settings",
    [SMALL, MultiTaskSettings(learner_rate=1e-3, head_rate=3e-2, tuning=TUNING)],
    ids=["leopard", "fine-tuning"],
)
def test_one_model_serves_2_and_13_classes_and_survives_saving(encoder, settings, tmp_path):
    method = build_method(replace(encoder, dropout=True), settings)
    for classes in (2, 13):
        assert accuracy(method, texts(classes, 4), texts(classes, 4, seed=1)) > 0.8
    save_checkpoint(method, tmp_path)
    again = load_checkpoint(tmp_path).adapt(EPISODE.support).logits(EPISODE.query)
    assert torch.equal(again, method.adapt(EPISODE.support).logits(EPISODE.query))


def test_without_its_generator_the_head_starts_at_zero(encoder):
    none = (Stage(shots=4, steps=0, batch=2),)
    method = build_method(encoder, replace(SMALL, generator=False, tuning=none))
    assert not method.adapt(EPISODE.support).logits(EPISODE.query).any()


def test_a_reused_head_is_the_training_tasks(encoder):
    none, (first, second) = (Stage(shots=4, steps=0, batch=2),), WORDS[:2]
    method = build_method(
        encoder, MultiTaskSettings(tuning=none, reuse={first: "t/1", second: "t/0"})
    )
    method.begin(["s/0", "t/0", "t/1"], 0)
    found = method.adapt(EPISODE.support).logits(EPISODE.query)
    head = method.heads[[2, 1]]
    torch.testing.assert_close(found, method.encoder.encode(EPISODE.query) @ head[:, :-1].T)


def test_leopard_learns_wsd_episodes_and_tags_as_a_model(tiny_base, toy_data, write, tmp_path):
    recipe = f"""
        encoder = {{ base = "{tiny_base.as_posix()}", window = 8 }}
        training = {{ steps = 120, episodes_per_step = 2, learning_rate = 3e-3, bfloat16 = false }}
        [method]
        kind = "leopard"
        hidden = 32
        width = 32
        rate = 0.05
        steps = 1
        tuning = [{{ shots = 4, steps = 1, batch = 2 }}]
    """
    history = wsdmeta.train(write("r.toml", recipe), tmp_path / "run", data=toy_data, device="cpu")
    uses = toy_examples(WORDS[-1], each=12)
    support, query = uses[::4], [use for n, use in enumerate(uses) if n % 4]
    trained = load_checkpoint(tmp_path / "run")
    untrained = build_method(TransformerSettings(base=str(tiny_base)), history.recipe.method)
    assert accuracy(trained, support, query) > accuracy(untrained, support, query) + 0.15
    wsd = wsdmeta.Disambiguator.load(tmp_path / "run")
    wsd.teach_lines([f"{use.label}: {use.text}" for use in support], word=WORDS[-1])
    assert wsd.predict(query[0].text)[0].sense in CUES


def test_label_pairs_are_tasks_drawn_by_the_square_root_of_their_size():
    def task(name, sizes):
        rows = ((label, n) for label, size in enumerate(sizes) for n in range(size))
        return Task(name, [Example(f"{label} {n}", label=str(label)) for label, n in rows])

    sampler = TaskSampler([task("a", [800, 800]), task("b", [50] * 3)], 8, 4, True, 20)
    rng = Random(0)
    episodes = [sampler(rng) for _ in range(3500)]
    shares = Counter(frozenset(x.label for x in episode.support) for episode in episodes)
    assert sorted(shares.values()) == pytest.approx([500, 500, 500, 2000], rel=0.12)
    assert all(len({*e.support}) == 8 and not {*e.support} & {*e.query} for e in episodes)


def test_glue_is_read_by_its_column_names_as_in_the_official_files(tmp_path):
    header = "index\tsentence1_parse\tsentence1\tsentence2\tlabel1\tgold_label"
    rows = ['0\t(S)\t"Open quote\tB\tneutral\tentailment', "1\t(S)\tC\tD\tneutral\t-", "2\tcut"]
    (tmp_path / "glue/SNLI").mkdir(parents=True)
    (tmp_path / "glue/SNLI/train.tsv").write_text("\ufeff" + "\r\n".join([header, *rows]), "utf-8")
    with pytest.warns(wsdmeta.WsdmetaWarning, match="train.tsv, line 4: skipped 1 rows"):
        assert read_glue("SNLI", tmp_path).examples == [
            Example('"Open quote', None, "entailment", "B")
        ]


def test_the_public_tasks_are_read_whole_and_praise_is_positive(shared):
    sizes = {name: len(read_glue(name, shared / "data").examples) for name in COLUMNS}
    assert [sizes[name] for name in ("CoLA", "SST-2", "MRPC", "RTE")] == [8551, 67349, 3668, 2490]
    reviews = read_part(shared / "data", "sentiment_kitchen", "eval")
    praise = Counter(x.label for x in reviews if "highly recommend" in x.text)
    assert praise["positive"] > 3 * praise["negative"]


def test_a_recipe_trains_on_a_users_tables(tiny_base, write, tmp_path):
    for name, seed in (("a.csv", 0), ("b.csv", 1)):
        write(name, "text,label\n" + "".join(f"{x.text},{x.label}\n" for x in texts(3, 9, seed)))
    recipe = f"""
        encoder = {{ kind = "pooled", base = "{tiny_base.as_posix()}" }}
        method = {{ kind = "multitask", head_rate = 0.1 }}
        data = {{ tasks = ["a.csv"], validation_task = "b.csv", validation_episodes = 1 }}
        training = {{ steps = 20, episodes_per_step = 1, learning_rate = 3e-3 }}
    """
    assert wsdmeta.train(write("r.toml", recipe), tmp_path / "run", device="cpu").best.f1 > 0.8
    assert load_checkpoint(tmp_path / "run").settings.labels[0] == f"a.csv/{WORDS[0]}"


def test_the_smoke_profile_runs_every_method_and_names_what_it_skips(cli, shared, tmp_path):
    common = "reproduce", "leopard", "--profile", "smoke", "--data", shared / "data", "-o", tmp_path
    run = cli(*common)
    assert run.code == 0, run.err
    records = json.loads((tmp_path / "results.json").read_text())
    assert {r["method"] for r in records} == {*read_profile("paper", FOLDER / "leopard").methods}
    assert {r["encoder"] for r in records} == {"random-transformer"}
    assert "emotion_eval.json: this file is missing" in run.out
    for r in records:
        name = "{task}_{method}_k{k}_sample{sample}.jsonl".format(**r)
        rows = map(json.loads, (tmp_path / "predictions" / name).read_text().splitlines())
        assert r["accuracy"] == pytest.approx(
            fmean(x["gold"] == x["predicted"] for x in rows), abs=1e-5
        )
    header, mean, *_ = (
        line.split("|") for line in (tmp_path / "table.md").read_text("utf-8").splitlines()[::2]
    )
    averages = {name.strip(): cell.strip() for name, cell in zip(header, mean, strict=True)}
    expected = fmean(100 * r["accuracy"] for r in records if r["method"] == "leopard")
    assert averages["LEOPARD"].startswith(f"{expected:.1f}")
    assert averages["MT-BERT-reuse"] == ""  # it lacks some of the tasks
    assert (tmp_path / "accuracy-by-k.png").read_bytes().startswith(b"\x89PNG")
    empty = cli(*common, "--task", "disaster", "--k", 16, "--method", "bert")
    assert "disaster_train_0_16.json: this file is empty" in empty.out
    assert json.loads((tmp_path / "results.json").read_text()) == records


def test_without_data_nothing_is_written(cli, tmp_path):
    run = cli(
        "reproduce", "leopard", "--profile", "cpu", "--data", tmp_path, "-o", tmp_path / "out"
    )
    assert (run.code, (tmp_path / "out").exists()) == (2, False)
    assert "wsdmeta data fetch leopard" in run.err


def test_the_paper_profile_has_the_published_settings():
    grid = list(cells(read_profile("paper", FOLDER / "leopard"), Choice((), (), (), (), None)))
    recipes = {cell.key.method: cell.training for cell in grid}
    assert sum(cell.key.method == "leopard" for cell in grid) == 17 * 3 * 10
    own, inner = recipes["leopard"], recipes["leopard"].method
    assert (inner.steps, inner.batch, inner.rate, inner.nu) == (7, 10, 1e-5, None)
    assert (own.data.support_size, own.training.episodes_per_step) == (8 * 10, 4)
    assert [(s.steps, s.batch) for s in inner.tuning] == [(300, 2), (800, 2), (800, 4)]
    default = recipes["classify-default"].encoder
    assert {"base": default.base, "revision": default.revision} == SENTENCE_ENCODER


@pytest.mark.parametrize("profile", ["cpu", "conll"])
def test_the_committed_results_are_their_profiles_and_the_docs_show_them(tmp_path, profile):
    shutil.copy(ROOT / f"models/results/leopard-{profile}.json", tmp_path / "results.json")
    run = wsdmeta.reproduce_leopard(profile, tmp_path, data=tmp_path, dry_run=True)
    page = (ROOT / "docs/leopard.md").read_text("utf-8")
    first = run.table[1:10]
    assert [row for row in first if f"| {' | '.join(row)} |" in page] == first != []
