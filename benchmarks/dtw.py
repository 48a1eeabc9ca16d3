"""Soft-DTW beside pysdtw and tslearn, and all-pairs DTW beside dtaidistance's C code.

OMP_NUM_THREADS=2 NUMBA_NUM_THREADS=2 python benchmarks/dtw.py
"""

import timeit
from functools import partial

import numba
import numpy as np
import pysdtw
import torch
from dtaidistance import dtw_ndim
from tslearn.metrics import SoftDTWLossPyTorch, soft_dtw_alignment

from sat.dtw.exact import pairwise_dtw
from sat.dtw.soft import soft_dtw


def milliseconds(call):
    """The best of as many runs as fit in half a second, after one to warm up."""
    timer = timeit.Timer(call)
    return 1000 * min(timer.repeat(min(20, 1 + int(0.5 / timer.timeit(1))), 1))


def step(loss, x, y):
    return torch.autograd.grad(loss(x, y).sum(), (x, y))


def agreement():
    print("gamma  relative difference from tslearn: value, gradient")
    for gamma in (0.001, 0.1, 10):
        x, y = torch.randn(2, 1, 50, 64, dtype=torch.float64, requires_grad=True)
        a, b = x[0].detach().numpy(), y[0].detach().numpy()
        visits, value = soft_dtw_alignment(a, b, gamma)
        slopes = 2 * (visits.sum(axis=1)[:, None] * a - visits @ b)
        ours = step(partial(soft_dtw, gamma=gamma), x, y)[0][0].numpy()
        gap = np.abs(ours - slopes).max() / np.abs(slopes).max()
        print(f"{gamma:<6} {abs(soft_dtw(x, y, gamma).item() / value - 1):.0e} {gap:.0e}")


def soft():
    print("Soft-DTW, forward and backward, 64 features")
    print("pairs length gamma     sat  pysdtw tslearn speed-up")
    for pairs, length, gamma in [(128, 50, 0.1), (128, 50, 10), (4, 500, 0.1), (4, 500, 10)]:
        frames = torch.nn.functional.normalize(torch.randn(2, pairs, length, 64), dim=-1)
        x, y = (side.clone().requires_grad_() for side in frames)
        losses = (
            partial(soft_dtw, gamma=gamma),
            pysdtw.SoftDTW(gamma, use_cuda=False),
            SoftDTWLossPyTorch(gamma, dist_func=pysdtw.distance.pairwise_l2_squared),
        )
        ours, *peers = (milliseconds(partial(step, loss, x, y)) for loss in losses)
        row = "{:5} {:6} {:5} {:7.1f} {:7.1f} {:7.1f} {:7.1f}x"
        print(row.format(pairs, length, gamma, ours, *peers, min(peers) / ours), flush=True)


def all_pairs():
    print("All pairs, float64")
    print("sequences length features     sat dtaidistance speed-up")
    rng = np.random.default_rng(0)
    for count, length, width in [(160, 50, 13), (160, 50, 64), (24, 500, 13), (24, 500, 64)]:
        lengths = rng.integers(0.8 * length, 1.2 * length, count)
        sequences = [rng.normal(size=(frames, width)) for frames in lengths]
        np.testing.assert_allclose(
            pairwise_dtw(sequences[:3]), dtw_ndim.distance_matrix_fast(sequences[:3]) ** 2
        )
        functions = pairwise_dtw, dtw_ndim.distance_matrix_fast
        ours, peer = (milliseconds(partial(function, sequences)) for function in functions)
        row = "{:9} {:6} {:8} {:7.1f} {:12.1f} {:7.1f}x"
        print(row.format(count, length, width, ours, peer, peer / ours), flush=True)


if __name__ == "__main__":
    torch.manual_seed(0)
    torch.set_num_threads(numba.config.NUMBA_NUM_THREADS)
    print(f"{torch.get_num_threads()} threads, milliseconds")
    agreement()
    soft()
    all_pairs()
