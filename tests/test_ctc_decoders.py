"""The CTC decoders against the sum over every frame path, and on simulated attribute streams."""

import json
from collections import defaultdict
from itertools import groupby, product

import numpy as np
import pytest

from sat.ctc.beam import beam_search
from sat.ctc.candidates import score_candidates
from sat.ctc.decoders import decode_streams, greedy
from sat.ctc.ngram import Ngram
from sat.ctc.streams import phoneme_frames
from sat.metrics import edit_count, edit_pairs
from sat.phonology.mapping import PhoneTable


def random_log_probs(rng, frames, tokens):
    return np.log(rng.dirichlet(np.full(tokens, rng.choice([0.3, 3])), frames))


def collapse(path):
    return tuple(token for token, _ in groupby(path) if token)


def brute_force(log_probs):
    """The log probability of every transcript."""
    frames, tokens = log_probs.shape
    totals = defaultdict(float)
    for path in product(range(tokens), repeat=frames):
        totals[collapse(path)] += np.exp(log_probs[range(frames), path].sum())
    return {transcript: np.log(total) for transcript, total in totals.items() if total}


def plain_beam_search(log_probs, width, margin, prior):
    """Prefix beam search that tries every token on every prefix."""
    beam = {(): (1.0, 0.0)}
    for probs in np.exp(log_probs):
        grown = defaultdict(lambda: [0.0, 0.0])
        for prefix, (blank, label) in beam.items():
            grown[prefix][0] += (blank + label) * probs[0]
            for token in range(1, len(probs)):
                repeat = prefix[-1:] == (token,)
                grown[prefix][1] += repeat * label * probs[token]
                ready = blank if repeat else blank + label
                grown[*prefix, token][1] += ready * probs[token] * prior(prefix, token)
        ranked = sorted(grown.items(), key=lambda item: -sum(item[1]))[:width]
        beam = {y: mass for y, mass in ranked if sum(mass) >= sum(ranked[0][1]) * np.exp(-margin)}
    return {prefix: np.log(sum(mass)) for prefix, mass in beam.items() if sum(mass)}


def assert_ranked_like(hypotheses, scores):
    assert {tuple(h.tokens): h.score for h in hypotheses} == pytest.approx(scores, abs=1e-5)
    assert [h.score for h in hypotheses] == pytest.approx(sorted(scores.values())[::-1], abs=1e-5)


@pytest.mark.parametrize("seed", range(24))
def test_small_cases_match_brute_force(seed):
    rng = np.random.default_rng(seed)
    log_probs = random_log_probs(rng, frames=1 + seed % 6, tokens=rng.integers(2, 5))
    if seed % 5 == 0:
        log_probs[-1, seed % 2] = -np.inf
    exact = brute_force(log_probs)
    assert tuple(greedy(log_probs).tokens) == collapse(log_probs.argmax(axis=1))
    assert_ranked_like(beam_search(log_probs, 2000, 2000, margin=np.inf), exact)

    ngram = Ngram.fit(list(exact)[:7], log_probs.shape[1], order=1 + seed % 4)
    fused = {y: score + 0.7 * ngram.score(y) + 0.4 * len(y) for y, score in exact.items()}
    assert_ranked_like(beam_search(log_probs, 2000, 2000, ngram, 0.7, 0.4, np.inf), fused)

    candidates = [*exact, *exact, (1,) * 9, (1,) * len(log_probs)]
    rng.shuffle(candidates)
    losses = [-exact.get(candidate, -np.inf) for candidate in candidates]
    assert score_candidates(log_probs, candidates) == pytest.approx(losses)


@pytest.mark.parametrize("width, margin", list(product([1, 2, 3, 8, 16], [1, np.inf])))
def test_a_narrow_beam_keeps_what_the_plain_search_keeps(width, margin):
    rng = np.random.default_rng(width)
    for tokens in (2, 3, 3, 4, 7):
        log_probs = random_log_probs(rng, 60, tokens)
        plain = plain_beam_search(log_probs, width, margin, lambda *_: 1)
        assert_ranked_like(beam_search(log_probs, width, width, margin=margin), plain)

        ngram = Ngram.fit(rng.integers(1, tokens, (3, 5)), tokens, order=2)

        def prior(prefix, token, table=ngram.log_probs):
            return np.exp(0.5 * float(table[(0, *prefix)[-1], token]) + 0.2)

        plain = plain_beam_search(log_probs, width, margin, prior)
        ended = {y: score + np.log(prior(y, 0)) - 0.2 for y, score in plain.items()}
        assert_ranked_like(beam_search(log_probs, width, width, ngram, 0.5, 0.2, margin), ended)


def test_a_long_search_does_not_underflow():
    log_probs = random_log_probs(np.random.default_rng(0), 2000, 40).astype(np.float32)
    (best,) = beam_search(log_probs)
    assert log_probs.max(axis=1).sum() < best.score < -score_candidates(log_probs, [best.tokens])[0]


def test_edit_pairs_are_a_cheapest_alignment():
    rng = np.random.default_rng(0)
    for _ in range(200):
        said, written = (rng.integers(3, size=rng.integers(9)).tolist() for _ in range(2))
        pairs = edit_pairs(said, written)
        assert [a for a, _ in pairs if a is not None] == said
        assert [b for _, b in pairs if b is not None] == written
        assert sum(a != b for a, b in pairs) == edit_count(said, written)


def simulated_streams(rng, matrix, length, lag=0, jitter=0, faults=0.0):
    """Phonemes and their logits. A stream lags, and drops, flips or adds some spikes."""
    phonemes = rng.integers(len(matrix), size=length)
    times = 8 + np.cumsum(rng.integers(2 + 2 * jitter, 7 + 2 * jitter, length))
    logits = rng.normal(0, 0.5, (times[-1] + 9, 2 + 2 * matrix.shape[1]))
    logits[:, 0] += 8
    for group, values in enumerate(matrix[phonemes].T):
        fired = times + rng.integers(-lag, lag + 1) + rng.integers(-jitter, jitter + 1, length)
        kept, flipped = rng.random((2, length)) < [[1 - faults], [faults / 3]]
        logits[fired[kept], (3 + 2 * group - (values ^ flipped))[kept]] = 14
        extra = rng.integers(len(logits), size=int(faults * length))
        logits[extra, 2 + 2 * group + rng.integers(2, size=len(extra))] = 11
    return (phonemes + 1).tolist(), logits


@pytest.mark.parametrize("groups", [2, 6, 35])
@pytest.mark.parametrize("lag, jitter", [(0, 0), (1, 0), (4, 0), (0, 1), (3, 1), (0, 2)])
def test_right_streams_give_right_phonemes_wherever_they_fire(groups, lag, jitter):
    rng = np.random.default_rng(groups)
    matrix = np.unique(rng.integers(2, size=(39, groups)), axis=0)
    for length in (1, 2, 3, 5, 10, 40):
        phonemes, logits = simulated_streams(rng, matrix, length, lag, jitter)
        assert greedy(phoneme_frames(logits, matrix)).tokens.tolist() == phonemes


def test_faulty_streams_are_outvoted_over_a_long_recording():
    rng = np.random.default_rng(0)
    matrix = rng.integers(2, size=(39, 35))
    phonemes, logits = simulated_streams(rng, matrix, 3000, lag=2, jitter=1, faults=0.1)
    assert edit_count(phonemes, greedy(phoneme_frames(logits, matrix)).tokens.tolist()) < 30


def test_any_logits_give_a_distribution():
    rng = np.random.default_rng(0)
    for frames, groups, scale in product([1, 2, 3, 50], [1, 2, 9], [0, 1, 100]):
        logits = scale * rng.normal(size=(frames, 2 + 2 * groups))
        log_probs = phoneme_frames(logits, rng.integers(2, size=(4, groups)))
        assert np.isfinite(log_probs).all()
        assert np.exp(log_probs).sum(axis=1) == pytest.approx(1, abs=1e-4)


def read_fixture_logits(logits, folder):
    """The streams and phonemes, as the fixtures of Speech-Attribute-Transcription write them."""
    table = PhoneTable.load(folder / "phoneme_table.csv", folder / "attributes.txt")
    patterns = ["".join("-+"[value] for value in s.tokens) for s in decode_streams(logits)]
    tokens = greedy(phoneme_frames(logits, table.matrix)).tokens
    phonemes = " ".join(table.phonemes[token - 1] for token in tokens)
    return dict(zip(table.attributes, patterns, strict=True)), phonemes


@pytest.mark.parametrize("case", ["aligned", "staggered"])
def test_fixture_streams(seed_fixtures, case):
    logits = json.loads((seed_fixtures / "decoding_inputs.json").read_text())[case]["logits"]
    streams = json.loads((seed_fixtures / "expected.json").read_text())["decoding"][case]["streams"]
    assert read_fixture_logits(logits, seed_fixtures) == (streams, "s aa m")


def test_fixture_model(seed_fixtures):
    import torch
    from datasets import Audio, load_from_disk
    from transformers import Wav2Vec2ForCTC

    from sat.audio import load_audio

    expected = json.loads((seed_fixtures / "expected.json").read_text())
    model = Wav2Vec2ForCTC.from_pretrained(seed_fixtures / "model")
    rows = load_from_disk(seed_fixtures / "dataset" / "test")
    rows = rows.cast_column("audio", Audio(decode=False))
    clips = list(zip(rows["audio"], expected["test_clips"].values(), strict=True))
    clips += [(seed_fixtures / name, clip) for name, clip in expected["wav_files"].items()]
    for source, clip in clips:
        samples = torch.tensor(load_audio(source))[None]
        logits = model(torch.layer_norm(samples, samples.shape, eps=1e-7)).logits[0].detach()
        assert read_fixture_logits(logits, seed_fixtures) == (clip["streams"], clip["phonemes"])
