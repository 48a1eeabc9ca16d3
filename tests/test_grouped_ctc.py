"""The fused grouped CTC loss against F.ctc_loss in float64, one group at a time."""

import json
from functools import partial

import pytest
import torch
from torch.nn import functional as F
from torch.testing import assert_close

from sat.ctc.grouped import _folded_losses, grouped_ctc_loss, short_streams
from sat.ctc.plain import ctc_losses
from sat.errors import InputError


def reference(logits, targets, frames, labels, zero_infinity=True):
    losses = []
    for group in range(targets.shape[2]):
        log_probs = logits.double()[..., [0, 2 + 2 * group, 3 + 2 * group]].log_softmax(-1)
        inputs = log_probs.transpose(0, 1), 2 - targets[..., group], frames, labels
        losses.append(F.ctc_loss(*inputs, reduction="none", zero_infinity=zero_infinity))
    return torch.stack(losses, dim=1)


@pytest.fixture
def fused(kernels):
    def loss(logits, *rest):
        return grouped_ctc_loss(logits.to(kernels.device), *rest, reduction="none").cpu()

    return loss


@pytest.fixture
def random_batch(kernels):
    """Triton's interpreter is slow, so it is given less."""
    return partial(draw, clips=2, frames=14, length=6, groups=2) if kernels.emulated else draw


def with_gradient(loss, logits, *rest):
    logits = logits.clone().requires_grad_()
    losses = loss(logits, *rest)
    weights = torch.linspace(0.5, 1, losses.numel(), dtype=torch.float64).view_as(losses)
    (losses * weights).sum().backward()
    return losses.detach().double(), logits.grad


def assert_like_reference(loss, *inputs, tolerance):
    ours, theirs = with_gradient(loss, *inputs), with_gradient(reference, *inputs)
    assert_close(ours[0], theirs[0], rtol=tolerance, atol=tolerance)
    assert_close(ours[1], theirs[1], rtol=0, atol=tolerance)


def draw(seed, clips=4, frames=70, length=35, groups=3):
    """Padded clips of any length: the first is full, and some are too short for their streams."""
    torch.manual_seed(seed)
    input_lengths = torch.randint(1, frames + 1, (clips,))
    target_lengths = torch.randint(length + 1, (clips,))
    input_lengths[0], target_lengths[0] = frames, length
    logits = torch.randn(clips, frames, 2 + 2 * groups)
    return logits, torch.randint(2, (clips, length, groups)), input_lengths, target_lengths


@pytest.mark.parametrize("dtype, tolerance", [(torch.float32, 3e-5), (torch.float64, 1e-10)])
def test_random_batches(fused, random_batch, kernels, dtype, tolerance):
    for length in [1, 3, 9] if kernels.emulated else range(1, 70):  # every way to end in a vector
        logits, *rest = random_batch(length, length=length)
        assert_like_reference(
            fused, (logits * (1 + length % 7)).to(dtype), *rest, tolerance=tolerance
        )


@pytest.mark.parametrize("frames, length", [(60, 20), (5000, 300)])
@pytest.mark.parametrize(
    "shape",
    [
        lambda z: z,
        lambda z: 100 * z.sign(),
        lambda z: z + 30 * (torch.arange(6) == 0),
        lambda z: z - 100 * (torch.arange(6) == 0),
    ],
    ids=["untrained", "plus or minus 100", "all blank", "never blank"],
)
def test_extreme_logits(fused, random_batch, kernels, shape, frames, length):
    if kernels.emulated and frames > 60:
        pytest.skip("too long for Triton's interpreter")
    logits, *rest = random_batch(0, clips=1, frames=frames, length=length, groups=2)
    assert_like_reference(fused, shape(logits), *rest, tolerance=2e-4)


def test_losses_too_large_for_float32_exponents(fused, random_batch):
    logits, *rest = random_batch(1)
    assert_like_reference(fused, logits * 1e6, *rest, tolerance=1e-5)


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
def test_half_precision(fused, random_batch, dtype):
    logits, *rest = random_batch(2)
    assert fused(logits.to(dtype), *rest).dtype == torch.float32
    assert_like_reference(fused, logits.to(dtype), *rest, tolerance=1e-2)


def test_streams_of_more_than_1024_labels(fused, kernels):
    if kernels.emulated:
        pytest.skip("too long for Triton's interpreter")
    for length in (1100, 4200):
        inputs = draw(9, clips=2, frames=2 * length, length=length, groups=1)
        assert_like_reference(fused, *inputs, tolerance=2e-4)


def test_folded_losses_of_other_devices():
    logits, *rest = draw(3)
    assert_like_reference(_folded_losses, logits.double(), *rest, tolerance=1e-10)


def test_plain_ctc(kernels, random_batch):
    logits, targets, frames, labels = random_batch(10, clips=5, groups=2)
    tokens = 1 + 2 * targets[..., 0] + targets[..., 1]

    def ours(logits):
        return ctc_losses(logits.to(kernels.device).log_softmax(-1), tokens, frames, labels).cpu()

    def theirs(logits):
        log_probs = logits.double().log_softmax(-1).transpose(0, 1)
        return F.ctc_loss(log_probs, tokens, frames, labels, 0, "none", zero_infinity=True)

    assert_close(with_gradient(ours, logits), with_gradient(theirs, logits), rtol=1e-4, atol=1e-4)


def test_empty_targets_and_clips(fused):
    logits = torch.randn(2, 5, 4)
    targets = torch.zeros(2, 0, 1, dtype=torch.long)
    losses, gradient = with_gradient(fused, logits, targets, [5, 0], [0, 0])
    blanks = logits[0, :, [0, 2, 3]].double().log_softmax(-1)[:, 0]
    assert_close(losses[:, 0], torch.stack([-blanks.sum(), blanks[0] * 0]), rtol=1e-6, atol=0)
    assert_close(gradient[0, :, 0], 0.5 * (blanks.exp().float() - 1))  # the first clip's weight
    assert not gradient[1].any()
    assert_close(grouped_ctc_loss(logits, targets, [5, 0], [0, 0]), losses.mean().float())


def test_short_streams_are_those_without_a_path(fused, random_batch):
    logits, *rest = random_batch(4, clips=8, frames=12, length=8)
    short = short_streams(*rest)
    assert 0 < short.sum() < short.numel()
    assert torch.equal(short, reference(logits, *rest, zero_infinity=False).isinf())
    losses, gradient = with_gradient(fused, logits, *rest)
    assert not losses[short].any() and not gradient[..., 2::2].mT[short].any()


def test_padding_is_never_read(fused, random_batch):
    logits, targets, frames, labels = random_batch(5)
    clean = with_gradient(fused, logits, targets, frames, labels)
    logits[torch.arange(logits.shape[1]) >= frames[:, None]] = torch.nan
    targets[torch.arange(targets.shape[1]) >= labels[:, None]] = -100
    assert_close(with_gradient(fused, logits, targets, frames, labels), clean, rtol=0, atol=0)


def test_masked_logits_have_finite_gradients(fused, random_batch):
    logits, *rest = random_batch(6, length=4)
    masked = (torch.rand(logits.shape) < 0.1) & (torch.arange(logits.shape[2]) > 0)
    masked &= torch.arange(logits.shape[1])[:, None] % 2 == 0
    ours = with_gradient(fused, logits.masked_fill(masked, -torch.inf), *rest)
    theirs = with_gradient(reference, logits.masked_fill(masked, -1e4), *rest)
    assert_close([part[0] for part in ours], [part[0] for part in theirs], rtol=1e-5, atol=1e-5)
    assert ours[1].isfinite().all()


@pytest.mark.parametrize("bad", [torch.nan, torch.inf])
def test_a_diverged_logit_is_not_hidden(fused, random_batch, bad):
    logits, *rest = random_batch(7)
    logits[0, 3, 4] = bad
    losses, gradient = with_gradient(fused, logits, *rest)
    assert losses.isnan().nonzero().tolist() == [[0, 1]]
    assert gradient[0].isnan().any() and gradient[1:].isfinite().all()


def test_threads_and_memory_layout_change_nothing(fused, random_batch, kernels, monkeypatch):
    sizes = {} if kernels.emulated else {"frames": 400, "length": 80, "groups": 35}
    logits, *rest = random_batch(8, clips=2, **sizes)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 1)
    alone = with_gradient(fused, logits, *rest)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 3)
    assert_close(with_gradient(fused, logits.mT.contiguous().mT, *rest), alone, rtol=0, atol=0)
    assert torch.equal(fused(logits, *rest).double(), alone[0])


def test_a_whole_recording_is_refused(fused):
    with pytest.raises(InputError, match="cut the recording"):
        fused(torch.zeros(1, 180_000, 4), torch.zeros(1, 40_000, 1), [180_000], [40_000])


def test_losses_of_speech_attribute_transcription(seed_fixtures):
    expected = json.loads((seed_fixtures / "expected.json").read_text())
    for name, case in json.loads((seed_fixtures / "loss_inputs.json").read_text()).items():
        logits = torch.tensor(case["logits"])
        streams = [1 - torch.tensor(ids).T % 2 for ids in case["targets"]]
        targets = torch.nn.utils.rnn.pad_sequence(streams, batch_first=True)
        inputs = logits, targets, [logits.shape[1]] * len(logits), [len(s) for s in streams]
        for reduction in ("mean", "sum"):
            parts = expected["loss"][name][f"{reduction}_per_attribute"].values()
            finite = sum(part for part in parts if part != "inf")
            assert grouped_ctc_loss(*inputs, reduction).item() == pytest.approx(finite, rel=1e-5)
