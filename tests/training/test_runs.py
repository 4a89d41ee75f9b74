"""Whole runs under AllenNLP's trainer."""

import json
import logging
import os
import subprocess
import sys

import pytest
import torch
from allennlp.training import TrainerCallback

from irbidaf.answers.calibration import Calibration
from irbidaf.archives.stored_models import read_stored
from tests.support import allennlp, tensors, train, untrained, write_lines

SMALL_BATCHES = {
    "ir_bidaf": "{data_loader+: {batch_sampler+: {batch_size: 2}}}",
    "reader": "{data_loader+: {batch_size: 3, crops: [{width: 8, until: 0.7}]}}",
}
both_loaders = pytest.mark.parametrize("name", SMALL_BATCHES)


class PowerCut(Exception):
    pass


@TrainerCallback.register("power_cut")
class CutPower(TrainerCallback):
    after = None
    trained = ()

    def on_batch(self, trainer, *_, is_training, **__):
        if is_training:
            CutPower.trained += (trainer._total_batches_completed,)
            if trainer._total_batches_completed == CutPower.after:
                raise PowerCut


def same_weights(one, other):
    one, other = read_stored(one).weights, read_stored(other).weights
    return all(torch.equal(one[key], other[key]) for key in one)


@both_loaders
def test_a_run_cut_off_in_mid_epoch_recovers_to_the_same_model(name, tiny_config, tmp_path):
    trainer = """{trainer+: {
        num_epochs: 2,
        validation_metric: '-loss',
        checkpointer+: {save_every_num_batches: 2},
        callbacks+: ['power_cut'],
    }}"""
    config = tiny_config(name, f"{SMALL_BATCHES[name]} + {trainer}")
    CutPower.after, CutPower.trained = None, ()
    whole = train(config, tmp_path / "whole")
    total = CutPower.trained[-1]
    CutPower.after = total - 1
    with pytest.raises(PowerCut):
        train(config, tmp_path / "cut")
    CutPower.after, CutPower.trained = None, ()
    recovered = train(config, tmp_path / "cut", recover=True)
    assert CutPower.trained[-1] == total
    assert 2 <= len(CutPower.trained) <= 3
    assert same_weights(whole, recovered)


@both_loaders
def test_the_seed_decides_the_model(name, tiny_config, tmp_path):
    config = tiny_config(name, SMALL_BATCHES[name])
    first, again = train(config, tmp_path / "first"), train(config, tmp_path / "again")
    assert same_weights(first, again)
    assert not same_weights(first, train(config | {"pytorch_seed": 5}, tmp_path / "other"))


@both_loaders
def test_two_workers_with_unequal_shares_end_cleanly(name, tiny_config, few_questions, tmp_path):
    # 15 questions do not divide between two workers, in training or in validation.
    config = tiny_config(name, SMALL_BATCHES[name]) | {"distributed": {"cuda_devices": [-1, -1]}}
    config["validation_data_loader"]["batch_sampler"]["batch_size"] = 1
    config["trainer"]["num_epochs"], config["trainer"]["optimizer"]["lr"] = 12, 0.01
    config["trainer"]["patience"] = None
    path, run = write_lines(tmp_path / "config.json", [config]), tmp_path / "run"
    command = ["train", path, "-s", run, "--include-package", "irbidaf"]
    # One config gives each worker two threads, which may be more than there are cores.
    threads = {"OMP_NUM_THREADS": "2" if name == "reader" else "1", "OMP_WAIT_POLICY": "passive"}
    subprocess.run(
        [sys.executable, "-m", "allennlp", *command],
        env=os.environ | threads,
        check=True,
        timeout=240,
    )
    two = json.loads((run / "metrics.json").read_text())
    one = allennlp("evaluate", run / "model.tar.gz", few_questions)
    assert one["f1"] > 0
    assert {key: two[f"best_validation_{key}"] for key in one} == pytest.approx(one, rel=1e-4)


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
@pytest.mark.parametrize(
    "name", ["ir_bidaf", "reader", "ablations/coattention", "ablations/multi_head_and_bidaf_concat"]
)
def test_mixed_precision_stays_finite_and_near_full_precision(name, dtype, tiny_config):
    model, _, instances = untrained(tiny_config(name, "{model+: {dropout: null}}"))
    batch = tensors(instances, model.vocab)
    with torch.autocast("cpu", dtype):
        loss = model(**batch)["loss"]
    loss.backward()
    assert loss.item() == pytest.approx(model(**batch)["loss"].item(), rel=0.02)
    assert all(w.grad.isfinite().all() for w in model.parameters() if w.requires_grad)


def test_the_archive_holds_a_fitted_calibration(reader_archive, paper_archive):
    assert read_stored(reader_archive).weights["calibration"].tolist() != list(Calibration())
    assert read_stored(paper_archive).weights["calibration"].tolist() == list(Calibration())


def test_the_log_shows_progress_and_time_left(tiny_config, tmp_path, caplog):
    callbacks = "{trainer+: {callbacks: [{type: 'progress', every_seconds: 0}]}}"
    with caplog.at_level(logging.INFO, "irbidaf"):
        train(tiny_config("reader", f"{SMALL_BATCHES['reader']} + {callbacks}"), tmp_path)
    assert "100% of the run is done; about 0:00:00 left" in (tmp_path / "out.log").read_text()


def test_tensorboard_logs_through_allennlps_callback(tiny_config, tmp_path):
    train(tiny_config("fast", "{trainer+: {callbacks+: [{type: 'tensorboard'}]}}"), tmp_path)
    (events,) = tmp_path.glob("log/validation/events.*")
    assert b"f1" in events.read_bytes()
