"""Grouped CTC, forward and backward, beside F.ctc_loss looped over the groups and folded."""

from functools import partial

import torch
from timing import DEVICE, compare
from torch.nn import functional as F

from sat.ctc.grouped import _folded_losses, grouped_ctc_loss

CASES = [  # clips, frames, phonemes, attributes, stage of training
    (16, 400, 80, 35, "untrained"),
    (16, 400, 80, 35, "trained"),
    (16, 400, 80, 350, "trained"),
    (1, 50, 5, 35, "trained"),
    (1, 3000, 600, 35, "trained"),
]


def batch(clips, frames, length, groups, stage):
    """Logits as they are at one stage of training, and their targets and lengths."""
    targets = torch.randint(2, (clips, length, groups))
    logits = torch.randn(clips, frames, 2 + 2 * groups)
    if stage != "untrained":
        logits[..., 0] += 12
    if stage == "trained":  # one spike per label, one in twenty of them wrong
        heard = targets ^ (torch.rand(targets.shape) < 0.05)
        spikes = torch.arange(length) * (frames // length)
        logits[:, spikes, 2::2] += 24 * heard
        logits[:, spikes, 3::2] += 24 * (1 - heard)
    lengths = torch.full((clips,), frames), torch.full((clips,), length)
    return logits.to(DEVICE).requires_grad_(), targets, *lengths


def looped(logits, targets, *lengths):
    losses = []
    for group in range(targets.shape[2]):
        log_probs = logits[..., [0, 2 + 2 * group, 3 + 2 * group]].log_softmax(-1).transpose(0, 1)
        losses.append(F.ctc_loss(log_probs, 2 - targets[..., group], *lengths, reduction="sum"))
    return sum(losses)


def step(loss, *inputs):
    torch.autograd.grad(loss(*inputs).sum(), inputs[0])


torch.manual_seed(0)
for case in CASES:
    logits, targets, *lengths = batch(*case)
    theirs = logits, targets.to(DEVICE), *lengths
    peers = {"F.ctc_loss, folded": partial(step, _folded_losses, *theirs)}
    if case[3] < 100:
        peers["F.ctc_loss, looped"] = partial(step, looped, *theirs)
    ours = partial(step, partial(grouped_ctc_loss, reduction="sum"), logits, targets, *lengths)
    given = "{} × {} frames, {} phonemes, {} attributes, {}".format(*case)
    target = None if case[0] == 1 else 10 if DEVICE == "cpu" else 3
    compare("Grouped CTC", given, ours, peers, target, budget=0.5)
