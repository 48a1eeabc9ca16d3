"""Soft-DTW beside pysdtw and tslearn, and all-pairs DTW beside dtaidistance's C code."""

from functools import partial

import numpy as np
import pysdtw
import torch
from timing import DEVICE, compare

from sat import pairwise_dtw, soft_dtw


def step(loss, x, y):
    return torch.autograd.grad(loss(x, y).sum(), (x, y))


def soft(pairs, length, gamma=0.1):
    frames = torch.nn.functional.normalize(torch.randn(2, pairs, length, 64), dim=-1)
    x, y = (side.to(DEVICE).clone().requires_grad_() for side in frames)
    losses = {"pysdtw": pysdtw.SoftDTW(gamma, use_cuda=DEVICE == "cuda")}
    if DEVICE == "cpu":
        from tslearn.metrics import SoftDTWLossPyTorch

        losses["tslearn"] = SoftDTWLossPyTorch(gamma, dist_func=pysdtw.distance.pairwise_l2_squared)
    torch.testing.assert_close(soft_dtw(x, y, gamma), losses["pysdtw"](x, y), rtol=1e-3, atol=0)
    peers = {name: partial(step, loss, x, y) for name, loss in losses.items()}
    ours, target = partial(step, partial(soft_dtw, gamma=gamma), x, y), 4 if DEVICE == "cpu" else 2
    compare("Soft-DTW", f"{pairs} pairs of {length} × 64", ours, peers, target, budget=0.5)


def all_pairs(count, length, width):
    from dtaidistance.dtw_ndim import distance_matrix_fast

    rng = np.random.default_rng(0)
    lengths = rng.integers(0.8 * length, 1.2 * length, count)
    clips = [rng.normal(size=(frames, width)) for frames in lengths]
    np.testing.assert_allclose(pairwise_dtw(clips[:3]), distance_matrix_fast(clips[:3]) ** 2)
    ours, peer = partial(pairwise_dtw, clips), partial(distance_matrix_fast, clips)
    given = f"{count} clips of {length} × {width}"
    compare("All-pairs DTW", given, ours, {"dtaidistance": peer}, 5, budget=0.5)


torch.manual_seed(0)
soft(128, 50)
if DEVICE == "cpu":
    soft(4, 500)
    all_pairs(160, 50, 13)
    all_pairs(24, 500, 64)
else:
    soft(1280, 50)
    soft(32, 500)
    soft(32, 1000)
