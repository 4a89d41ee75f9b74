import os
from unittest.mock import Mock

import pytest
from allennlp.common import Params
from allennlp.training import TrainerCallback

from irbidaf.training import process_state


@pytest.mark.parametrize(
    ("keys", "trims", "kernels"), [({}, 2, "128"), ({"save_memory": False}, 0, "8192")]
)
def test_tune_cpu_trades_memory_for_time(keys, trims, kernels, monkeypatch, tmp_path):
    monkeypatch.setattr(process_state, "_GLIBC", glibc := Mock())
    monkeypatch.setattr(os, "environ", {})
    params = Params({"type": "tune_cpu", **keys})
    callback = TrainerCallback.from_params(params, serialization_dir=str(tmp_path))
    callback.on_start(trainer := Mock())
    for number in range(1, 17):
        callback.on_batch(trainer, [], [], {}, epoch=0, batch_number=number)
    callback.on_end(trainer)
    assert glibc.malloc_trim.call_count == trims
    assert os.environ["ONEDNN_PRIMITIVE_CACHE_CAPACITY"] == kernels
