"""Trained embeddings, from the override to the archive and on to fine-tuning."""

import json
import shutil

import pytest
import torch
from allennlp.common.params import with_overrides
from transformers import AutoModel

import irbidaf
from irbidaf.archives.stored_models import read_stored
from irbidaf.cli.main import main
from irbidaf.export.exporting import export
from irbidaf.export.rounding import quantise
from irbidaf.runtime.vectors import dequantise
from tests import configs
from tests.support import PASSAGE, QUESTION, scores, train

EMBEDDER = "model.text_field_embedder.token_embedders.tokens"
TABLE = "text_field_embedder.token_embedder_tokens.table"
LAYER = "transformer_model.encoder.layer.0.output.dense.weight"


def run(config, data, folder, overrides, *flags):
    overrides = json.dumps({"trainer.num_epochs": 1} | overrides)
    arguments = ["--train", data, "--dev", data, "--run", folder, "--overrides", overrides, *flags]
    assert main(["train", config, *map(str, arguments)]) == 0
    return folder / "model.tar.gz"


def weight(model, name):
    [found] = (value for key, value in read_stored(model).weights.items() if key.endswith(name))
    return found.float()


def ask(model):
    return scores(irbidaf.load(model).ask(QUESTION, PASSAGE))


@pytest.mark.parametrize(("config", "parent"), [("demo", "paper"), ("reader", "reader")])
def test_a_trained_table_is_kept(config, parent, few_questions, tmp_path, request):
    frozen = request.getfixturevalue(f"{parent}_archive")
    trainable = {f"{EMBEDDER}.trainable": True, "trainer.num_epochs": 2}
    trained = run(config, few_questions, tmp_path / "trained", trainable, "--from", frozen)
    table = weight(trained, TABLE)
    moved = (table - weight(frozen, TABLE)).abs().amax(1)
    assert moved.max() > 1e-5
    export(trained, exported := tmp_path / "trained.irbidaf", int8=False)
    stored = weight(exported, TABLE)
    assert torch.equal(stored, torch.from_numpy(dequantise(quantise(table.numpy()))))
    assert ask(exported) == pytest.approx(ask(trained), rel=0.05)
    frozen_again = {f"{EMBEDDER}.trainable": False}
    child = run(config, few_questions, tmp_path / "child", frozen_again, "--from", exported)
    torch.testing.assert_close(weight(child, TABLE), stored, rtol=1e-3, atol=1e-7)


def test_fast_takes_a_transformer_with_one_override(bert, few_questions, tmp_path):
    source = shutil.copytree(bert, tmp_path / "source")
    embedder = {"type": "word_piece_transformer", "pretrained_file": str(source)}
    frozen = run("fast", few_questions, tmp_path / "frozen", {EMBEDDER: embedder})
    shutil.rmtree(source)
    trainable = {f"{EMBEDDER}.trainable": True, "trainer.num_epochs": 2}
    trained = run("fast", few_questions, tmp_path / "trained", trainable, "--from", frozen)
    assert 0 < (weight(trained, LAYER) - weight(frozen, LAYER)).abs().max() < 1e-3
    assert torch.equal(weight(trained, ".ids"), weight(frozen, ".ids"))
    assert 0 < ask(trained)[0] <= 1


TRANSFORMER = "{embedding:: (import 'lib/embedders.libsonnet').transformer()}"


def test_reader_takes_allennlps_transformer_and_an_override_thaws_it_gently(
    bert, tiny_config, tmp_path
):
    steps = "{trainer+: {num_epochs: 2, learning_rate_scheduler+: {warmup_steps: 0}}}"
    thaw = {"model.text_field_embedder.token_embedders.transformer.train_parameters": True}
    config = with_overrides(tiny_config("reader", f"{TRANSFORMER} + {steps}"), thaw)
    assert config["dataset_reader"]["negatives"] == 0.25
    archive = train(config, tmp_path)
    before = AutoModel.from_pretrained(bert).encoder.layer[0].output.dense.weight
    assert 0 < (weight(archive, LAYER) - before).abs().max() < 2e-4


@pytest.mark.parametrize("name", ["fast", "reader", "multilingual"])
def test_allennlps_transformer_gets_whole_passages(name):
    tuning = f"{TRANSFORMER} + (import '{name}.jsonnet').fine_tuning"
    for overlay, size in ((TRANSFORMER, 64), (tuning, 16)):
        sampler = {"type": "bucket", "batch_size": size, "sorting_keys": ["passage"]}
        assert configs.evaluate(name, overlay)["data_loader"] == {"batch_sampler": sampler}


@pytest.mark.parametrize("name", ["fast", "reader", "demo"])
def test_a_frozen_embedding_adds_no_key_that_would_stop_an_older_run_from_going_on(name):
    config = configs.evaluate(name)
    assert "trainable" not in config["model"]["text_field_embedder"]["token_embedders"]["tokens"]
    assert "parameter_groups" not in config["trainer"]["optimizer"]
