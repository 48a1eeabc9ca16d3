"""Goodness of pronunciation equals scoring each edited sequence on its own."""

import numpy as np
import pytest

from sat.ctc.gop import edit_ratios, flip_ratios
from sat.errors import InputError


def likelihood(log_probs, tokens):
    """The textbook CTC forward pass."""
    states = np.array([0] + [s for token in tokens for s in (token, 0)])
    skips = np.array([i > 1 and s != 0 and s != states[i - 2] for i, s in enumerate(states)])
    alpha = np.where(np.arange(len(states)) < 2, log_probs[0, states], -np.inf)
    for row in log_probs[1:]:
        padded = np.concatenate([[-np.inf, -np.inf], alpha])
        skipped = np.where(skips, padded[:-2], -np.inf)
        alpha = np.logaddexp.reduce([alpha, padded[1:-1], skipped]) + row[states]
    return np.logaddexp.reduce(alpha[-2:])


def normalised(logits):
    return logits - np.logaddexp.reduce(logits, axis=-1, keepdims=True)


def assert_ratio(actual, log_probs, edited, total):
    expected = likelihood(log_probs, edited) - total
    assert actual < -1e4 if expected == -np.inf else actual == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("seed", range(30))
def test_every_edit_equals_brute_force(seed):
    rng = np.random.default_rng(seed)
    width, length = rng.integers(2, 5), rng.integers(0, 6)
    tokens = rng.integers(1, width, length).tolist()
    frames = max(1, length + sum(np.diff(tokens) == 0) + rng.integers(0, 6))
    log_probs = normalised(rng.uniform(-1, 1, (frames, width)) * rng.choice([1, 8, 100]))
    ratios, total = edit_ratios(log_probs, tokens), likelihood(log_probs, tokens)
    assert ratios.log_likelihood == pytest.approx(total, abs=1e-3)
    for k in range(length + 1):
        for q in range(width):
            new = [q] if q else []
            assert_ratio(ratios.inserted[k, q], log_probs, tokens[:k] + new + tokens[k:], total)
            if k < length:
                edited = tokens[:k] + new + tokens[k + 1 :]
                assert_ratio(ratios.replaced[k, q], log_probs, edited, total)


@pytest.mark.parametrize("seed", range(10))
def test_every_flip_equals_brute_force(seed):
    rng = np.random.default_rng(seed)
    targets = rng.integers(0, 2, (rng.integers(1, 6), 3))
    log_probs = normalised(rng.normal(0, 4, (2 * len(targets) + seed, 3, 3)))
    for (k, g), ratio in np.ndenumerate(flip_ratios(log_probs, targets)):
        tokens = 2 - targets[:, g]
        total = likelihood(log_probs[:, g], tokens)
        tokens[k] = 3 - tokens[k]
        assert_ratio(ratio, log_probs[:, g], tokens, total)


def spiky(rng, length, width=12):
    tokens = 1 + np.cumsum(rng.integers(1, width - 1, length)) % (width - 1)
    anchors = np.cumsum(rng.integers(2, 6, length))
    logits = rng.normal(0, 1, (anchors[-1] + 4, width))
    logits[:, 0] += 10
    logits[anchors, tokens] += 20
    return normalised(logits), tokens, anchors


@pytest.mark.parametrize("seed", range(5))
def test_windows_lose_nothing_that_matters(seed):
    log_probs, tokens, anchors = spiky(np.random.default_rng(seed), 40)
    tokens[[0, 17, 39]] = tokens[[0, 17, 39]] % 11 + 1
    whole, near = edit_ratios(log_probs, tokens), edit_ratios(log_probs, tokens, anchors=anchors)
    np.testing.assert_allclose(near.replaced, whole.replaced, atol=1e-2)
    np.testing.assert_allclose(near.inserted, whole.inserted, atol=1e-2)


def test_an_hour_is_weighed_and_its_one_mistake_found():
    log_probs, said, anchors = spiky(np.random.default_rng(0), 50_000)
    expected = said.copy()
    expected[31_000] = min(set(range(1, 12)) - set(said[30_999:31_002]))
    ratios = edit_ratios(log_probs, expected, anchors=anchors)
    np.testing.assert_array_equal(ratios.replaced.argmax(1), said)


def test_a_crowded_stream_keeps_its_evidence_elsewhere():
    path = [1, 1, 1, 1, 1, 1, 1, 2, 1, 2, 1, 0, 0, 2, 0, 0, 1, 0]
    log_probs = normalised(10 * np.eye(3)[path])[:, None]
    targets = np.array([1, 1, 1, 1, 1, 1, 1, 0, 1, 0, 1, 1, 1])[:, None]
    flips = flip_ratios(log_probs, targets, anchors=[*range(11), 13, 16])
    assert np.abs(flips).max() < 100 and flips[11, 0] > 5


@pytest.mark.parametrize("anchors", [[0], [1, 1], [-1, 2], [0, 4]])
def test_bad_anchors_are_refused(anchors):
    with pytest.raises(InputError, match="Anchors"):
        edit_ratios(np.zeros((4, 3)), [1, 2], anchors=anchors)


def test_nan_is_refused():
    with pytest.raises(InputError, match="NaN"):
        edit_ratios(np.full((4, 3), np.nan), [1])
