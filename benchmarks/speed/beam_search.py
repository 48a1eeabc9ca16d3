"""Beam search beside pyctcdecode, fast-ctc-decode and flashlight-text, on one thread.

python benchmarks/beam_search.py                 simulated phoneme probabilities
python benchmarks/beam_search.py MODEL CORPUS    a model's, on the corpus's validation split

sat, pyctcdecode and flashlight-text drop prefixes 10 nats below the best. fast-ctc-decode is run
with its default, which drops nothing, and with two cuts on a token's probability.
"Loss" is the exact CTC loss of the transcripts found, summed: lower is better. "Better" and
"worse" count the clips on which a peer's transcript is more and less likely than sat's.
"""

import logging
import sys
import time

import numpy as np
from fast_ctc_decode import beam_search as rust_search
from flashlight.lib.text import decoder as flashlight
from scipy.special import log_softmax

import sat
from sat.corpus.inputs import recordings
from sat.ctc.beam import beam_search
from sat.ctc.candidates import score_candidates
from sat.ctc.decoders import greedy

CLIPS = 30
FIRST_LETTER = 0x4E00  # two of the peers write strings, so each token is given a character


def simulated(rng, frames=250, tokens=40):
    """A spike every few frames, of varying height, with a rival."""
    logits = rng.normal(size=(frames, tokens))
    logits[:, 0] += 12
    spikes = np.flatnonzero(rng.random(frames) < 0.25)
    for height in (15, 11):
        logits[spikes, rng.integers(1, tokens, len(spikes))] += rng.normal(height, 2, len(spikes))
    return log_softmax(logits, axis=1).astype(np.float32)


def heard(model, corpus):
    recognizer = sat.load(model)
    clips = recordings([corpus], split="validation")[:CLIPS]
    return [np.ascontiguousarray(recognizer.listen(clip.audio).phonemes) for clip in clips]


def decoders(beam, tokens):
    logging.getLogger("pyctcdecode").setLevel(logging.ERROR)  # it warns, on import, about kenlm
    from pyctcdecode import build_ctcdecoder

    letters = ["", *(chr(FIRST_LETTER + token) for token in range(1, tokens))]
    python = build_ctcdecoder(letters)
    options = flashlight.LexiconFreeDecoderOptions(
        beam_size=beam,
        beam_size_token=5,
        beam_threshold=10,
        lm_weight=0,
        sil_score=0,
        log_add=True,
        criterion_type=flashlight.CriterionType.CTC,
    )
    native = flashlight.LexiconFreeDecoder(options, flashlight.ZeroLM(), 0, 0, [])

    def ids(text):
        return [ord(letter) - FIRST_LETTER for letter in text]

    def run_flashlight(scores):
        path = np.array(native.decode(scores.ctypes.data, *scores.shape)[0].tokens)
        return path[(path != 0) & (np.diff(path, prepend=0) != 0)]

    def run_rust(cut):
        return lambda scores: ids(rust_search(np.exp(scores), letters, beam, cut)[0])

    return {
        "sat": lambda scores: beam_search(scores, beam)[0].tokens,
        "pyctcdecode": lambda scores: ids(python.decode(scores, beam_width=beam)),
        "fast-ctc-decode": run_rust(0),
        "  cut at 0.001": run_rust(0.001),
        "  cut at 0.02": run_rust(0.02),
        "flashlight-text": run_flashlight,
    }


def measure(decode, clips):
    """Milliseconds a clip, the best of three passes, and each transcript's loss."""
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        found = [decode(clip) for clip in clips]
        seconds.append(time.perf_counter() - start)
    losses = [score_candidates(clip, [y])[0] for clip, y in zip(clips, found, strict=True)]
    return 1000 * min(seconds) / len(clips), np.array(losses)


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    clips = heard(*sys.argv[1:]) if sys.argv[1:] else [simulated(rng) for _ in range(CLIPS)]
    _, losses = measure(lambda scores: greedy(scores).tokens, clips)
    print(f"{len(clips)} clips, {sum(map(len, clips))} frames; greedy loss {losses.sum():.2f}")
    print("beam decoder         ms a clip  x sat's time     loss better worse")
    for beam in (4, 16, 64):
        results = {name: measure(f, clips) for name, f in decoders(beam, clips[0].shape[1]).items()}
        our_time, our_losses = results["sat"]
        for name, (taken, losses) in results.items():
            counts = (losses < our_losses - 1e-6).sum(), (losses > our_losses + 1e-6).sum()
            row = "{:4} {:15} {:9.2f} {:13.1f} {:8.2f} {:6} {:5}"
            print(row.format(beam, name, taken, taken / our_time, losses.sum(), *counts))
