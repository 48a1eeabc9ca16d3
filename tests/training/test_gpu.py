"""Each kind of training on a GPU, with tiny random models. Skipped where there is none."""

import traceback
import warnings

import pytest
import torch

import sat
from sat import training

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")


@pytest.fixture
def waits(monkeypatch):
    """The places at which a training step, past the first few, waited for the GPU."""
    found = []

    def begin(self, args, state, control, **_):
        torch.cuda.set_sync_debug_mode("warn" if state.global_step > 1 else "default")

    def end(*_, **__):
        torch.cuda.set_sync_debug_mode("default")

    def record(message, *_):
        if "synchroniz" in str(message) and "prototype" not in str(message):
            found.append("".join(traceback.format_stack(limit=5)[:-2]))

    monkeypatch.setattr(training._Progress, "on_step_begin", begin, raising=False)
    monkeypatch.setattr(training._Progress, "on_step_end", end)
    warnings.simplefilter("always")
    monkeypatch.setattr(warnings, "showwarning", record)
    yield found
    end()


def test_smoke_learns_on_a_gpu(waits):
    run = sat.train("smoke", ["training.precision=bf16"])
    assert run.metrics["test"]["per"] < 0.3
    assert not set(waits)


@pytest.mark.parametrize("encoder", ["wav2vec2", "hubert", "wavlm", "whisper"])
@pytest.mark.parametrize("cached", [True, False])
def test_a_fine_tuning_step_never_waits(train, waits, encoder, cached):
    run = train(
        f"training.model_path=tiny:{encoder}",
        "training.freeze_feature_encoder=true",
        "training.precision=bf16",
        "training.batch_seconds=1.5",
        f"preprocessor.cache_frames={cached}",
    )
    assert run.metrics["test"]["loss"] > 0
    assert not set(waits)
