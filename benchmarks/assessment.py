"""Assessment against experts, on native speech, on planted mistakes, and its cost in time.

SAT_CORPORA=... python benchmarks/assessment.py [--model MODEL] [--only experts|native|time]
"""

import argparse
import os
import time
from pathlib import Path

import numpy as np

import sat
from sat.audio import SAMPLE_RATE, load_audio
from sat.corpus.inputs import recordings
from sat.phones.assessment import assess_frames
from sat.phones.assessment_report import agreements, assess_corpus, flagged_share
from sat.runtime import map_clips

# One step of voicing, place, manner or vowel height, and l/r and v/w.
PAIRS = [
    pair.split("-")
    for pair in """p-b t-d k-g f-v th-dh s-z sh-zh ch-jh
    p-t t-k b-d d-g m-n n-ng f-th th-s s-sh v-dh dh-z z-zh
    t-s d-z ch-sh jh-zh p-f b-v b-m d-n g-ng
    iy-ih ih-eh eh-ae iy-ey uw-uh uw-ow ao-aa ah-aa l-r v-w""".split()
]
NATIVE = {"timit_sample": ("all", ["sentence_type!=sa"]), "librispeech": ("test", [])}
MISTAKES = 5  # planted in each recording, one at a time


def experts(model, corpora):
    clips = recordings([corpora / "speechocean762"], "test")
    print("speechocean762 test (derived scores, 85 speakers: not comparable with published r)")
    print(f"{'':10}phoneme r  sentence r  fluency r  precision  recall")
    for name, agreement in agreements(assess_corpus(model, clips)).items():
        keys = "phoneme_r", "accuracy_r", "fluency_r", "precision", "recall"
        print(f"{name:8}" + "".join(f"{agreement.metrics.get(key, np.nan):11.3f}" for key in keys))
    print(f"{'target':8}{0.72:11.3f}{0.75:11.3f}")


def plant(symbols, rng):
    """A place in `symbols`, and the text with a near neighbour there."""
    near = [[b for pair in PAIRS for a, b in (pair, pair[::-1]) if a == s] for s in symbols]
    at = rng.choice(np.flatnonzero(list(map(len, near))))
    return at, [*symbols[:at], str(rng.choice(near[at])), *symbols[at + 1 :]]


def native(model, corpora):
    parts = {"boundaries": model.boundaries, "table": model.table, "scorer": model.scorer}
    print(f"{'native speech':14}flagged  planted  found  named  other text  half the text")
    for name, (split, where) in NATIVE.items():
        clips = recordings([corpora / name], split, where)
        texts = [model.expected(clip.text) for clip in clips]
        rng, true, planted, other, half = np.random.default_rng(0), [], [], [], []
        heard = map_clips(lambda clip: model.listen(clip.audio, hidden=True), clips)
        for index, frames in enumerate(heard):
            true.append(assess_frames(frames, texts[index], **parts))
            other.append(assess_frames(frames, texts[index - 1], **parts).score)
            longer = texts[index] + texts[index][::-1]
            half.append(assess_frames(frames, longer, **parts).score)
            symbols = [p.expected for p in true[-1].phonemes if p.expected]
            for _ in range(MISTAKES):
                at, wrong = plant(symbols, rng)
                result = assess_frames(frames, wrong, **parts)
                entry = [p for p in result.phonemes if p.expected][at]
                planted.append((entry.verdict != "correct", entry.heard == symbols[at]))
        found, named = np.sum(planted, axis=0)
        print(
            f"{name:14}{flagged_share(true):7.1%}{len(planted):9}{found / len(planted):7.1%}"
            f"{named / max(found, 1):7.1%}{np.mean(other):12.2f}{np.mean(half):15.2f}"
        )
    print(f"{'target':14}{'≤ 5%':>7}{'≥ 90%':>16}{'≥ 80%':>7}{'low score':>12}{'low score':>15}")


def timing(model, corpora):
    clips = recordings([corpora / "speechocean762"], "validation")[::12]
    clips += recordings([corpora / "librispeech"], "validation")[:5]
    loaded = [(load_audio(clip.audio), clip.text) for clip in clips]
    jobs = {
        "transcribe": lambda audio, text: model.transcribe(audio, SAMPLE_RATE),
        "assess": lambda audio, text: model.assess(audio, text, sampling_rate=SAMPLE_RATE),
    }
    seconds = np.empty((3, len(loaded), len(jobs)))
    for run, clip, job in np.ndindex(seconds.shape):
        start = time.perf_counter()
        list(jobs.values())[job](*loaded[clip])
        seconds[run, clip, job] = time.perf_counter() - start
    length = sum(len(audio) for audio, _ in loaded) / SAMPLE_RATE
    transcribe, assess = 1000 * seconds.min(axis=0).sum(axis=0) / length
    print(
        f"ms per second of audio: transcribe {transcribe:.1f}, assess {assess:.1f}; "
        f"ratio {assess / transcribe:.2f} (target ≤ 1.3)"
    )


if __name__ == "__main__":
    parts = {"experts": experts, "native": native, "time": timing}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="english")
    parser.add_argument("--only", choices=parts)
    options = parser.parse_args()
    model = sat.load(options.model)
    print(f"{options.model}: {model.scorer or 'no scorer'}\n")
    for name in [options.only] if options.only else parts:
        parts[name](model, Path(os.environ["SAT_CORPORA"]))
        print()
