"""Trained embeddings, from the override to the archive and on to fine-tuning."""

import json
import shutil

import pytest
import torch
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


def test_fast_takes_allennlps_transformer_in_one_line(bert, tiny_config, tmp_path):
    line = "{embedding:: (import 'lib/embedders.libsonnet').transformer(trainable=true)}"
    steps = "{trainer+: {num_epochs: 2, learning_rate_scheduler+: {warmup_steps: 0}}}"
    archive = train(tiny_config("fast", f"{line} + {steps}"), tmp_path)
    before = AutoModel.from_pretrained(bert).encoder.layer[0].output.dense.weight
    assert 0 < (weight(archive, LAYER) - before).abs().max() < 2e-4
    tuning = f"(import 'fast.jsonnet').fine_tuning + {line}"
    assert configs.evaluate("fast", tuning)["data_loader"]["batch_sampler"]["batch_size"] == 16


@pytest.mark.parametrize("name", ["fast", "reader", "demo"])
def test_a_frozen_embedding_adds_no_key_that_would_stop_an_older_run_from_going_on(name):
    config = configs.evaluate(name)
    assert "trainable" not in config["model"]["text_field_embedder"]["token_embedders"]["tokens"]
    assert "parameter_groups" not in config["trainer"]["optimizer"]
