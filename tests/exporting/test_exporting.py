import json
import shutil

import numpy as np
import onnx
import pytest

import wsdmeta
from standins import save_encoder, write_recipe
from wsdmeta.exporting import model_folder
from wsdmeta.inference import preparation
from wsdmeta.spec.quantize import LARGEST_CODE, codes, row_scales

EXAMPLES = {"a": ["filler1 cue0 [word0] filler2"], "b": ["filler1 cue1 [word0] filler2"]}
TEXTS = ["cue0 filler5 word0 filler7", "filler3 word0 cue1"]


def answers(model):
    wsd = wsdmeta.Disambiguator.load(model)
    wsd.teach("word0", EXAMPLES)
    return [found for (found,) in wsd.predict_many(TEXTS)]


def with_export_settings(trained, tiny_base, folder, settings):
    run = shutil.copytree(trained, folder / "run")
    recipe = write_recipe(folder / "r.toml", tiny_base, "[data]", f"[export]\n{settings}\n[data]")
    wsdmeta.train(recipe, run)
    return run


def edit_config(folder, old, new):
    text = (folder / "config.json").read_text()
    assert old in text
    (folder / "config.json").write_text(text.replace(old, new))


def test_an_export_answers_as_its_checkpoint_does_and_is_calibrated(trained, exported):
    with pytest.warns(wsdmeta.WsdmetaWarning, match="uncalibrated"):
        from_torch = answers(trained)
    assert [p.sense for p in answers(exported)] == [p.sense for p in from_torch] == ["a", "b"]


def test_the_graph_is_integer_and_names_no_source_file(exported):
    graph = onnx.load(exported / "model.onnx").graph
    assert sum(node.op_type == "MatMulIntegerToFloat" for node in graph.node) == 12
    assert b".py" not in (exported / "model.onnx").read_bytes()


@pytest.mark.parametrize("step", [0, 0.1])
def test_codes_are_close_and_cannot_saturate_sixteen_bits(step):
    matrix = np.random.default_rng(0).standard_t(3, (8, 500)).astype("f")
    matrix[0] = 0
    scales = row_scales(matrix, step)
    assert 2 * 255 * int(np.abs(codes(matrix, scales)).max()) <= 2 * 255 * LARGEST_CODE < 2**15
    assert (
        np.abs(codes(matrix, scales) * scales[:, None] - matrix) <= 0.501 * scales[:, None]
    ).all()


def test_a_compressed_export_with_a_topic_layer_replaces_an_earlier_one(
    cli, trained, exported, tiny_base, toy_data, tmp_path
):
    settings = (
        f'packing = "compressed"\ntopic = {{ teacher = "{tiny_base.as_posix()}", texts = 200 }}'
    )
    run = with_export_settings(trained, tiny_base, tmp_path, settings)
    output = shutil.copytree(exported, tmp_path / "out")
    assert "already exists" in cli("export", run, "-o", output).err
    assert "more than an exported model" in cli("export", run, "-o", run, "--force").err
    assert wsdmeta.export(run, output, force=True, data=toy_data).agreement > 0.99
    assert json.loads((output / "config.json").read_text())["scoring"]["topic_width"] == 32
    assert [p.sense for p in answers(output)] == ["a", "b"]


def test_an_export_that_strays_from_torch_is_not_written(
    cli, trained, tiny_base, tmp_path, monkeypatch
):
    monkeypatch.setattr("wsdmeta.exporting.int8.SMALLEST_TABLE", 0)
    run = cli(
        "export",
        with_export_settings(trained, tiny_base, tmp_path, "embedding_step = 9"),
        "-o",
        tmp_path / "out",
    )
    assert (run.code, (tmp_path / "out").exists()) == (2, False)
    assert f"where {model_folder.LEAST_AGREEMENT} is needed" in run.err
    assert "will be uncalibrated" in run.err


def test_a_difference_is_prepared_once_and_again_if_damaged(
    trained, exported, tiny_base, toy_data, tmp_path, monkeypatch
):
    monkeypatch.setenv("WSDMETA_CACHE", str(tmp_path / "cache"))
    run = with_export_settings(trained, tiny_base, tmp_path, 'packing = "difference"')
    wsdmeta.export(run, output := tmp_path / "out", data=toy_data)
    first = answers(output)
    assert [p.fit for p in first] == pytest.approx([p.fit for p in answers(exported)], abs=0.05)
    other = save_encoder(tmp_path / "other", seed=1) / "model.safetensors"
    with monkeypatch.context() as patch:
        patch.setattr(preparation, "base_weights", lambda _: other)
        assert answers(output) == first
        next((tmp_path / "cache").rglob("*.data")).write_text("damaged")
        with pytest.raises(wsdmeta.WsdmetaError, match=r"base model.* \w{12}, but .* \w{12}"):
            answers(output)
    assert answers(output) == first


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (
            lambda f: (f / "tokenizer.json").write_text("{}"),
            r"tokenizer has fingerprint \w{12}, but .* \w{12}",
        ),
        (lambda f: (f / "model.onnx").unlink(), "model.onnx is missing"),
        (
            lambda f: (f / "model.onnx.data").write_text("x"),
            "model.onnx.data: this file is damaged",
        ),
        (lambda f: edit_config(f, '"base": "', '"base": "other'), "base model other.*trained from"),
        (lambda f: edit_config(f, '"format_version": 3', '"format_version": 4'), "Upgrade"),
        (lambda f: edit_config(f, '"window": 48', '"window": "wide"'), r"line \d+: encoder.window"),
        (lambda f: edit_config(f, '"window": 48', '"window": 4800'), "window"),
        (lambda f: edit_config(f, '"method"', "method"), r"line \d+: this is not valid JSON"),
    ],
)
def test_a_bad_model_folder_is_refused(exported, tmp_path, damage, message):
    damage(folder := shutil.copytree(exported, tmp_path / "model"))
    with pytest.raises(wsdmeta.WsdmetaError, match=message):
        wsdmeta.Disambiguator.load(folder)


def test_a_checkpoint_whose_base_has_changed_is_refused(trained, tiny_base, tmp_path):
    run = shutil.copytree(trained, tmp_path / "run")
    edit_config(
        run, json.dumps(str(tiny_base)), json.dumps(str(save_encoder(tmp_path / "b", seed=1)))
    )
    with pytest.raises(wsdmeta.WsdmetaError, match=r"base model .* \w{12}, but .* \w{12}"):
        wsdmeta.Disambiguator.load(run)
