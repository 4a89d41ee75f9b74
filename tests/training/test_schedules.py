from types import SimpleNamespace

import pytest
import torch

from irbidaf.modules.dropout import StandardDropout
from irbidaf.training.schedules import HalveOnRisingLoss, RegulariseOnPlateau


def new_trainer():
    model = torch.nn.Sequential(StandardDropout(0.2), torch.nn.Linear(1, 1))
    return SimpleNamespace(model=model, optimizer=torch.optim.Adam(model.parameters(), 0.001))


def follow(callback, metric, values):
    trainer, history = new_trainer(), []
    for value in values:
        callback.on_epoch(trainer, metrics={metric: value})
        history.append((trainer.optimizer.param_groups[0]["lr"], trainer.model[0].p))
    return zip(*history, strict=True)


def test_the_rate_halves_when_the_loss_rises_down_to_its_floor():
    rates, _ = follow(HalveOnRisingLoss("", 2e-4), "validation_loss", [3, 2, 2.1, 2.05, 2.2, 2.3])
    assert rates == pytest.approx([1e-3, 1e-3, 5e-4, 5e-4, 2.5e-4, 2e-4])


def test_the_rate_falls_and_the_dropout_rises_as_f1_flattens():
    callback = RegulariseOnPlateau("")
    rates, dropouts = follow(callback, "validation_f1", [0.5, 0.6, 0.602, 0.65, 0.64, 0.651])
    assert rates == pytest.approx([1e-3, 1e-3, 5e-4, 5e-4, 2.5e-4, 2.5e-4])
    assert dropouts == pytest.approx([0.2, 0.2, 0.26, 0.26, 0.32, 0.32])

    recovered, trainer = RegulariseOnPlateau(""), new_trainer()
    recovered.load_state_dict(callback.state_dict())
    recovered.on_start(trainer)
    assert trainer.model[0].p == pytest.approx(0.32)
