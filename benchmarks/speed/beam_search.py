"""Beam search beside pyctcdecode and fast-ctc-decode, on english's own output.

sat and pyctcdecode drop prefixes 10 nats below the best. fast-ctc-decode instead
skips tokens under a probability: it is timed at 0.001 with them, and at 0.02 against our margin of
4 nats, which is the same ratio. Our transcripts must be as likely as each peer's, within 1%.
"""

import logging
from functools import partial

import numpy as np
from fast_ctc_decode import beam_search as rust_search
from timing import compare, corpus

import sat
from sat.corpus.inputs import recordings
from sat.ctc.beam import beam_search
from sat.ctc.candidates import score_candidates

BEAM = 16
FIRST_LETTER = 0x4E00  # two of the peers write strings, so each token is given a character
MODEL = sat.load("english")
LETTERS = ["", *(chr(FIRST_LETTER + 1 + n) for n in range(len(MODEL.symbols)))]


def ids(text):
    return [ord(letter) - FIRST_LETTER for letter in text]


def in_rust(cut):
    return lambda scores: ids(rust_search(np.exp(scores), LETTERS, BEAM, cut)[0])


def in_python():
    logging.getLogger("pyctcdecode").setLevel(logging.ERROR)  # it warns, on import, about kenlm
    from pyctcdecode import build_ctcdecoder

    decoder = build_ctcdecoder(LETTERS)
    return lambda scores: ids(decoder.decode(scores, beam_width=BEAM))


def each(decode, clips):
    return [decode(clip) for clip in clips]


def loss(decode, clips):
    return sum(score_candidates(clip, [decode(clip)])[0] for clip in clips)


careful = {"pyctcdecode": in_python(), "fast-ctc-decode, cut at 0.001": in_rust(0.001)}
for name, speech in [("speechocean762", "learners' speech"), ("cmu_arctic", "studio speech")]:
    audio = [clip.audio for clip in recordings([corpus(name)], "test")[:160:8]]
    clips = [np.ascontiguousarray(MODEL.listen(clip).phonemes) for clip in audio]
    for margin, peers in [(10, careful), (4, {"fast-ctc-decode, cut at 0.02": in_rust(0.02)})]:

        def ours(scores, margin=margin):
            return beam_search(scores, BEAM, margin=margin)[0].tokens

        assert all(loss(ours, clips) <= 1.01 * loss(peer, clips) for peer in peers.values())
        timed = {peer: partial(each, decode, clips) for peer, decode in peers.items()}
        given = f"20 clips of {speech}, margin {margin}"
        compare("Beam search", given, partial(each, ours, clips), timed, 2, budget=0.2)
