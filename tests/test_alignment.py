"""Forced alignment and boundary refinement against plain references, and on awkward frames."""

import itertools
import subprocess
import sys

import numpy as np
import pytest
from scipy.special import log_softmax

from sat.ctc.align import force_align
from sat.errors import InputError
from sat.features import MEL_BANDS
from sat.phones.alignment import align_frames, transcribe_frames
from sat.phones.boundaries import fit_boundaries
from sat.phones.frames import Frames
from sat.phones.lattice import SHORTEST_PAUSE, median_edges
from sat.phonology.g2p import Word

SYMBOLS = ["aa", "s", "t͡ʃ"]


def collapse(path):
    return tuple(label for label, _ in itertools.groupby(path) if label)


def random_frames(seed, count, step=0.02, blank=0.0):
    random = np.random.default_rng(seed)
    logits = random.normal([blank, 0, 0, 0], 2, (count, 4))
    mel = random.normal(-5, 3, (round(count * step * 100), MEL_BANDS)).astype(np.float32)
    streams = random.normal(0, 1, (count, 6)).astype(np.float32)
    log_probs = log_softmax(logits, axis=1).astype(np.float32)
    return Frames(count * step, SYMBOLS, log_probs, ["Voiced", "words"], streams, mel, step=step)


@pytest.fixture(scope="module")
def boundaries():
    return fit_boundaries([(random_frames(0, 8), SYMBOLS)])


@pytest.mark.parametrize("seed", range(40))
def test_the_path_is_the_best_of_all_that_spell_the_text(seed):
    random = np.random.default_rng(seed)
    log_probs = log_softmax(random.normal(0, 2, (random.integers(1, 8), 3)), axis=1)
    words = [
        [tuple(random.integers(1, 3, random.integers(1, 3))) for _ in range(random.integers(1, 4))]
        for _ in range(random.integers(1, 4))
    ]
    texts = {sum(choice, ()) for choice in itertools.product(*words)}
    scores = [
        log_probs[range(len(path)), path].sum()
        for path in itertools.product(range(3), repeat=len(log_probs))
        if collapse(path) in texts
    ]
    if not scores:
        with pytest.raises(InputError, match="too short"):
            force_align(log_probs, words)
        return
    path = force_align(log_probs, words)
    assert path.score == pytest.approx(max(scores), abs=1e-4)
    assert all(tuple(path.tokens[path.words == i]) in word for i, word in enumerate(words))


@pytest.mark.parametrize("fault", ["pause", "speech not in the text", "text not read", "early end"])
def test_the_band_finds_what_the_whole_search_finds(fault):
    random = np.random.default_rng(0)
    text = random.integers(1, 40, 3000)
    said = {
        "pause": np.r_[text[:1200], np.zeros(1500, int), text[1200:]],
        "speech not in the text": np.r_[text[:1200], random.integers(1, 40, 500), text[1200:]],
        "text not read": np.r_[text[:1200], text[1500:]],
        "early end": text[:2700],
    }[fault]
    labels = np.c_[said, np.zeros((len(said), 3), int)].ravel()
    log_probs = log_softmax(10 * np.eye(40)[labels] + random.normal(0, 1.5, (len(labels), 40)), 1)
    words = [[word] for word in text.reshape(-1, 4).tolist()]
    banded, whole = force_align(log_probs, words), force_align(log_probs, words, band=10**6)
    assert banded.score == pytest.approx(whole.score)
    assert (banded.starts[:500] // 4 == np.arange(500)).all()


def test_impossible_tokens_still_align():
    log_probs = np.where(np.eye(3)[[0, 1, 0]], 0, -np.inf)
    path = force_align(log_probs, [[[1, 2]]])
    assert path.starts.tolist() == [1, 2]
    assert path.confidences.tolist() == [1, 0]


@pytest.mark.parametrize("seed", range(6))
def test_edges_are_the_medians_over_every_division(seed):
    random = np.random.default_rng(seed)
    count, cost = 14, random.uniform(-1, 1)
    scores, change = random.normal(0, 1, (count, 7)), random.normal(0, 1, count)
    states = np.array([[1, 2, 3], [4, 5, 6]])
    lows, highs = np.array([0, random.integers(0, 6)]), np.array([random.integers(6, 12), count])
    mass, gains = np.zeros((8, count + 1)), np.append(change, 0)
    each = [itertools.combinations(range(a, b + 1), 4) for a, b in zip(lows, highs, strict=True)]
    for first, second in itertools.product(*each):
        gap, edges = second[0] - first[-1], np.array(first + second)
        if gap == 0 or gap >= SHORTEST_PAUSE:
            labels = np.repeat([0, 1, 2, 3, 0, 4, 5, 6, 0], np.diff([0, *edges, count]))
            score = scores[range(count), labels].sum() + gains[edges[[0, 3, 4, 7]]].sum() / 2
            mass[range(8), edges] += np.exp(score - cost * (gap > 0))
    medians = [np.interp(0.5, np.r_[0, row.cumsum()] / row.sum(), range(count + 2)) for row in mass]
    found = median_edges(scores, states, lows, highs, np.array([cost]), change)
    np.testing.assert_allclose(found.ravel(), (np.array(medians) - 0.5).clip(0, count), atol=1e-6)


def assert_in_order(transcript):
    for tier in transcript.tiers().values():
        times = np.array([interval[:2] for interval in tier]).reshape(-1, 2)
        assert (np.diff(np.r_[0, times.ravel(), transcript.duration]) >= 0).all()
        assert (times[:, 0] < times[:, 1]).all()


@pytest.mark.parametrize("step", [0.01, 0.02, 0.04])
@pytest.mark.parametrize(
    ("count", "blank"), [(1, -9), (2, -9), (7, 0), (60, 4), (900, -9), (900, 7)]
)
def test_any_frames_give_ordered_times_and_lose_nothing(boundaries, count, blank, step):
    for seed, model in itertools.product(range(2), (None, boundaries)):
        frames = random_frames(seed, count, step, blank)
        transcript = transcribe_frames(frames, boundaries=model)
        assert transcript.symbols == [SYMBOLS[i - 1] for i in collapse(frames.phonemes.argmax(1))]
        assert_in_order(transcript)
        tiers = list(transcript.tiers().values())[1:]
        assert [len(tier) for tier in tiers] == [len(s) for s in transcript.attributes.values()]

        said = (SYMBOLS * count)[: max(count // 3, 1)]
        assert align_frames(frames, said, boundaries=model).symbols == said
        aligned = align_frames(frames, [Word(s, ((s,),)) for s in said], boundaries=model)
        assert [word.text for word in aligned.words] == said
        assert_in_order(aligned)


def test_a_minute_of_silence_goes_to_no_phoneme():
    labels = np.zeros(3020, int)
    labels[[2, 3012]] = 1
    mel = np.full((6040, MEL_BANDS), -32, np.float32)
    mel[:20] = mel[-20:] = 0
    log_probs = np.log(np.where(np.eye(2)[labels], 0.99, 0.01)).astype(np.float32)
    first, second = transcribe_frames(Frames(60.4, ["aa"], log_probs, [], None, mel)).phonemes
    assert (first.end, second.start) == pytest.approx((0.2, 60.2), abs=0.02)


def test_tokens_and_attributes_can_be_chosen():
    frames = random_frames(0, 30)
    transcript = transcribe_frames(frames, tokens=[3, 3, 1], attributes=["voiced"])
    assert transcript.symbols == ["t͡ʃ", "t͡ʃ", "aa"]
    assert list(transcript.attributes) == ["Voiced"]
    assert list(transcript.to_dict()) == ["file", "duration", "phonemes", "attributes"]
    assert transcribe_frames(frames, tokens=[]).phonemes == []
    with pytest.raises(InputError, match="Did you mean 'Voiced'"):
        transcribe_frames(frames, attributes=["voicd"])


def test_the_same_seed_learns_the_same_boundaries(boundaries):
    again = fit_boundaries([(random_frames(0, 8), SYMBOLS)])
    np.testing.assert_equal(again.weights, boundaries.weights)


def test_transcribing_frames_imports_nothing_heavy():
    code = "import sys, sat.phones.alignment; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"torch", "numba", "scipy", "matplotlib", "praatio"} & set(loaded)
