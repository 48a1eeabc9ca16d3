"""Beam search beside pyctcdecode, on english's own output.

Both drop prefixes 10 nats below the best. Our transcripts must be as likely as the peer's, within
1%. fast-ctc-decode is the faster peer, but 0.3.7 crashes on Python 3.14, so no target is checked.
"""

import logging
from functools import partial

import numpy as np
from timing import compare, corpus

import sat
from sat.corpus.inputs import recordings
from sat.ctc.beam import beam_search
from sat.ctc.candidates import score_candidates

BEAM = 16
FIRST_LETTER = 0x4E00  # the peer writes strings, so each token is given a character
MODEL = sat.load("english")
LETTERS = ["", *(chr(FIRST_LETTER + 1 + n) for n in range(len(MODEL.symbols)))]


def ids(text):
    return [ord(letter) - FIRST_LETTER for letter in text]


def in_python():
    logging.getLogger("pyctcdecode").setLevel(logging.ERROR)  # it warns, on import, about kenlm
    from pyctcdecode import build_ctcdecoder

    decoder = build_ctcdecoder(LETTERS)
    return lambda scores: ids(decoder.decode(scores, beam_width=BEAM))


def each(decode, clips):
    return [decode(clip) for clip in clips]


def loss(decode, clips):
    return sum(score_candidates(clip, [decode(clip)])[0] for clip in clips)


def ours(scores):
    return beam_search(scores, BEAM, margin=10)[0].tokens


peer = in_python()
for name, speech in [("speechocean762", "learners' speech"), ("cmu_arctic", "studio speech")]:
    audio = [clip.audio for clip in recordings([corpus(name)], "test")[:160:8]]
    clips = [np.ascontiguousarray(MODEL.listen(clip).phonemes) for clip in audio]
    assert loss(ours, clips) <= 1.01 * loss(peer, clips)
    timed = {"pyctcdecode": partial(each, peer, clips)}
    compare("Beam search", f"20 clips of {speech}", partial(each, ours, clips), timed, budget=0.2)
