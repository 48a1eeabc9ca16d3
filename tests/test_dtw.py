"""The DTW kernels against their recurrences, written plainly in float64."""

from functools import partial
from itertools import product

import numpy as np
import pytest
import torch
from scipy.spatial.distance import cdist
from torch.testing import assert_close

from sat.dtw import soft
from sat.dtw.exact import dtw_path, pairwise_dtw
from sat.dtw.search import subsequence_search
from sat.errors import InputError


@pytest.fixture
def soft_dtw(kernels):
    def distance(x, y, *rest, **options):
        return soft.soft_dtw(x.to(kernels.device), y.to(kernels.device), *rest, **options).cpu()

    return distance


def cells(n, m, band):
    band = n + m if band is None else band
    low, high = min(m - n, 0) - band, max(m - n, 0) + band
    return [(i, j) for i, j in product(range(n), range(m)) if low <= j - i <= high]


def plain_dtw(costs, band=None, minimum=min):
    """The sum at each cell, with cell (i, j) at [i + 1, j + 1]."""
    sums = np.pad(np.full(costs.shape, np.inf), (1, 0), constant_values=np.inf)
    sums[0, 0] = 0
    for i, j in cells(*costs.shape, band):
        sums[i + 1, j + 1] = costs[i, j] + minimum([sums[i, j], sums[i, j + 1], sums[i + 1, j]])
    return sums[1:, 1:]


def plain_soft_dtw(x, y, gamma, band):
    """The value and both gradients. A cell's weight is that of the paths into it and out of it."""

    def soft_minimum(sums):
        return -gamma * np.logaddexp.reduce(np.divide(sums, -gamma))

    costs = cdist(x, y, "sqeuclidean")
    into = plain_dtw(costs, band, soft_minimum)
    out_of = plain_dtw(costs[::-1, ::-1], band, soft_minimum)[::-1, ::-1]
    visits = np.exp((into[-1, -1] + costs - into - out_of) / gamma)
    pulls = 2 * visits[..., None] * (x[:, None] - y)
    return into[-1, -1], pulls.sum(axis=1), -pulls.sum(axis=0)


@pytest.mark.parametrize("gamma", [0.001, 0.01, 0.1, 1, 10])
@pytest.mark.parametrize("band", [None, 0, 3])
@pytest.mark.parametrize("dtype, tolerance", [(torch.float64, 1e-6), (torch.float32, 1e-5)])
def test_soft_dtw_of_unequal_lengths(soft_dtw, kernels, gamma, band, dtype, tolerance):
    if kernels.emulated and (gamma, band) not in [(0.001, 3), (1, 0), (10, None)]:
        pytest.skip("Triton's interpreter is slow")
    torch.manual_seed(0)
    n, m = [1, 1, 9, 8, 17, 26, 16], [1, 12, 1, 8, 30, 15, 16]
    x, y = (3 * torch.randn(7, size, 3 if band else 11, dtype=dtype) + 50 for size in (26, 30))
    for pair in range(7):
        x[pair, n[pair] :] = y[pair, m[pair] :] = torch.nan
    values = soft_dtw(x.requires_grad_(), y.requires_grad_(), gamma, n, m, band=band)
    (values * torch.arange(1, 8)).sum().backward()
    for pair in range(7):
        real = x[pair, : n[pair]], y[pair, : m[pair]]
        value, *slopes = plain_soft_dtw(*(z.detach().double().numpy() for z in real), gamma, band)
        assert values[pair].item() == pytest.approx(value, rel=tolerance)
        for z, slope in zip((x, y), slopes, strict=True):
            ours = z.grad[pair].numpy() / (pair + 1)
            np.testing.assert_allclose(ours[: len(slope)], slope, tolerance, tolerance)
            assert not ours[len(slope) :].any()


@pytest.mark.parametrize("n, m", [(500, 430), (1100, 1300), (4300, 4200)])
def test_long_soft_dtw_at_small_gamma_follows_the_exact_path(soft_dtw, kernels, n, m):
    torch.manual_seed(0)
    n, m = (n // 100, m // 100) if kernels.emulated else (n, m)
    x, y = torch.randn(1, n, 40, requires_grad=True), torch.randn(1, m, 40)
    warp = dtw_path(x[0].detach().double(), y[0].double())
    value = soft_dtw(x, y, 1e-6)
    along = (x[0, warp.path[:, 0]] - y[0, warp.path[:, 1]]).square().sum()
    assert value.item() == pytest.approx(warp.distance)
    assert_close(*(torch.autograd.grad(loss, x) for loss in (value, along)), rtol=0, atol=1e-4)


def test_divergence_gradient(soft_dtw):
    torch.manual_seed(0)
    x, y = (torch.randn(2, n, 2, dtype=torch.float64, requires_grad=True) for n in (4, 5))
    divergence = partial(soft_dtw, gamma=0.7, x_lengths=[4, 2], divergence=True)
    assert torch.autograd.gradcheck(divergence, (x, y), fast_mode=True)


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
def test_soft_dtw_types_threads_and_nan(soft_dtw, kernels, monkeypatch, dtype):
    torch.manual_seed(0)
    x, y = torch.randn(2, *((8, 6) if kernels.emulated else (40, 60)), 8).to(dtype)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 1)
    alone = soft_dtw(x.float(), y.float())
    monkeypatch.setattr(torch, "get_num_threads", lambda: 3)
    assert torch.equal(soft_dtw(x, y), alone)
    x[3, 5, 0], y[7, -1, 1] = torch.nan, torch.inf
    assert soft_dtw(x, y).isnan().nonzero().tolist() == [[3], [7]]
    with pytest.raises(InputError, match="cut the sequences"):
        soft_dtw(torch.zeros(1, 10**5, 1), torch.zeros(1, 10**5, 1))


@pytest.mark.parametrize("metric, band", list(product(["sqeuclidean", "cosine"], [None, 0, 2])))
@pytest.mark.parametrize("dtype, tolerance", [(np.float64, 1e-12), (np.float32, 1e-5)])
def test_exact_dtw(metric, band, dtype, tolerance):
    rng = np.random.default_rng(0)
    sequences = [rng.normal(size=(n, 5)).astype(dtype) for n in [1, 35, *rng.integers(1, 20, 17)]]
    distances = pairwise_dtw(sequences, metric, band=band)
    assert (distances == distances.T).all() and not distances.diagonal().any()
    block = pairwise_dtw(sequences[:3], metric, others=sequences[1:], band=band)
    assert (block == distances[:3, 1:]).all()
    for a, b in zip(*np.triu_indices(len(sequences), 1), strict=True):
        costs = cdist(sequences[a], sequences[b], metric)
        warp = dtw_path(sequences[a], sequences[b], metric, band=band)
        found = [distances[a, b], warp.distance, costs[tuple(warp.path.T)].sum()]
        assert found == pytest.approx([plain_dtw(costs, band)[-1, -1]] * 3, rel=tolerance)
        assert warp.path[[0, -1]].tolist() == [[0, 0], [len(costs) - 1, len(costs.T) - 1]]
        assert set(map(tuple, np.diff(warp.path, axis=0))) <= {(0, 1), (1, 0), (1, 1)}


def test_pairwise_threads_change_nothing():
    rng = np.random.default_rng(0)
    sequences = [rng.normal(size=(n, 3)) for n in rng.integers(20, 60, 45)]
    assert (pairwise_dtw(sequences, threads=3) == pairwise_dtw(sequences, threads=1)).all()


@pytest.mark.parametrize("length", [1, 2, 3, 6])
def test_search_finds_the_best_of_all_allowed_paths(length):
    rng = np.random.default_rng(length)
    query, recording = rng.normal(size=(length, 2)), rng.normal(size=(25, 2))
    costs, best = cdist(query, recording, "sqeuclidean"), {}
    for start, steps in product(range(25), product("012", repeat=length - 1)):
        frames = np.cumsum([start, *map(int, steps)])
        if frames[-1] < 25 and "00" not in "".join(steps):
            path = costs[range(length), frames].mean(), start
            best[frames[-1] + 1] = min(best.get(frames[-1] + 1, path), path)
    matches = subsequence_search(query, recording, count=None)
    assert matches[0].distance == pytest.approx(min(best.values())[0])
    assert matches == sorted(matches, key=lambda match: match.distance)
    for match in matches:
        assert (match.distance, match.start) == pytest.approx(best[match.stop])
    covered = [frame for match in matches for frame in range(match.start, match.stop)]
    assert len(covered) == len(set(covered))
