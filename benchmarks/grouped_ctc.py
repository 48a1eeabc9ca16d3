"""Grouped CTC, forward and backward, beside F.ctc_loss looped over the groups and folded.

python benchmarks/grouped_ctc.py [THREADS]
"""

import sys
import timeit
from functools import partial

import torch
from torch.nn import functional as F

from sat.ctc.grouped import _folded_losses, grouped_ctc_loss

GROUPS = 35
CASES = [  # clips, frames, phonemes, stage of training
    (16, 400, 80, "untrained"),
    (16, 400, 80, "all blank"),
    (16, 400, 80, "trained"),
    (1, 400, 80, "trained"),
    (1, 50, 5, "trained"),
    (1, 3000, 600, "trained"),
]


def batch(clips, frames, length, stage):
    """Logits as they are at one stage of training, and their targets and lengths."""
    targets = torch.randint(2, (clips, length, GROUPS))
    logits = torch.randn(clips, frames, 2 + 2 * GROUPS)
    if stage != "untrained":
        logits[..., 0] += 12
    if stage == "trained":  # one spike per label, one in twenty of them wrong
        heard = targets ^ (torch.rand(targets.shape) < 0.05)
        spikes = torch.arange(length) * (frames // length)
        logits[:, spikes, 2::2] += 24 * heard
        logits[:, spikes, 3::2] += 24 * (1 - heard)
    lengths = torch.full((clips,), frames), torch.full((clips,), length)
    return logits.requires_grad_(), targets, *lengths


def looped(logits, targets, *lengths):
    losses = []
    for group in range(GROUPS):
        log_probs = logits[..., [0, 2 + 2 * group, 3 + 2 * group]].log_softmax(-1).transpose(0, 1)
        losses.append(F.ctc_loss(log_probs, 2 - targets[..., group], *lengths, reduction="sum"))
    return sum(losses)


def step(loss, inputs):
    torch.autograd.grad(loss(*inputs).sum(), inputs[0])


def milliseconds(loss, inputs):
    """The best of as many runs as fit in about a second."""
    timer = timeit.Timer(partial(step, loss, inputs))
    first = timer.timeit(1)
    return 1000 * min([first, *timer.repeat(min(30, int(1 / first)), 1)])


if __name__ == "__main__":
    torch.manual_seed(0)
    torch.set_num_threads(int(sys.argv[1]) if sys.argv[1:] else torch.get_num_threads())
    fused = partial(grouped_ctc_loss, reduction="sum")
    step(fused, batch(1, 50, 5, "trained"))  # compile
    print(f"{GROUPS} groups, {torch.get_num_threads()} threads, milliseconds")
    print("clips frames phonemes logits        sat  looped  folded  speed-up")
    for case in CASES:
        inputs = batch(*case)
        ours, *peers = (milliseconds(loss, inputs) for loss in (fused, looped, _folded_losses))
        row = "{:5} {:6} {:8} {:9} {:7.1f} {:7.1f} {:7.1f} {:8.1f}x"
        print(row.format(*case, ours, *peers, min(peers) / ours), flush=True)
