"""The processes that make batches for a GPU."""

import os
import sys

import pytest
import torch

from sat.config import Training
from sat.training import Batches, Lesson, fit


class Witness(torch.nn.Linear):
    makers = ()

    def forward(self, x, maker):
        self.makers += (int(maker),)
        return {"loss": super().forward(x).square().mean()}


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there are no workers")
@pytest.mark.filterwarnings("ignore:.*pin_memory")
def test_workers_make_batches_with_a_function_that_cannot_be_pickled(monkeypatch, tmp_path):
    monkeypatch.setattr("sat.training.has_gpu", lambda: True)
    settings = Training(num_train_epochs=1, train_batch_size=1, precision="float32")
    batches = Batches([1] * 4, lambda _: {"x": torch.ones(1), "maker": os.getpid()}, settings)
    fit(Lesson(network := Witness(1, 1), batches, None, workers=2), settings, tmp_path / "run")
    assert len(network.makers) == 4 and len(set(network.makers) - {os.getpid()}) == 2
