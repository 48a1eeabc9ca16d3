"""Phoneme onsets against TIMIT's transcribers, and the cost of aligning a long recording.

SAT_CORPORA=... python benchmarks/alignment.py [--model MODEL] [--only onsets|long] [--minutes 60]
"""

import argparse
import os
import resource
import tempfile
import time
from pathlib import Path

import numpy as np
import soundfile

import sat
from sat.audio import SAMPLE_RATE, load_audio
from sat.corpus.inputs import recordings
from sat.phones.alignment import align_frames, place
from sat.phones.boundaries import refine
from sat.phonology.timit import fold_timit


def onsets(model, corpora):
    """All 13 speakers, without the `sa` sentences. A stop starts with its closure."""
    errors = {"CTC spikes": [], "no boundary model": [], "the model's boundaries": []}
    audio_seconds = refining = 0.0
    for clip in recordings([str(corpora / "timit_sample")], "all", ["sentence_type!=sa"]):
        symbols, firsts = zip(*fold_timit(clip.row["phonemes"].split()), strict=True)
        truth = np.array(clip.row["phone_starts"].split(), float)[list(firsts)] / SAMPLE_RATE
        frames = model.listen(clip.audio)
        plain = place(frames, symbols, None)
        began = time.thread_time()
        starts, _ = refine(frames, symbols, plain.first_frames, model.boundaries)
        refining += time.thread_time() - began
        audio_seconds += frames.duration
        found = plain.first_frames * frames.step, plain.starts, starts
        for listed, times in zip(errors.values(), found, strict=True):
            listed.extend(1000 * abs(times - truth))

    print(f"{'Onsets from':24}{'count':>7}{'mean ms':>9}{'median ms':>11}{'≤ 20 ms':>9}")
    for name, listed in errors.items():
        error = np.array(listed)
        print(
            f"{name:24}{len(error):7}{error.mean():9.1f}{np.median(error):11.1f}"
            f"{(error <= 20).mean():9.1%}"
        )
    print(f"Refining takes {1000 * refining / audio_seconds:.2f} ms per second of audio.")


def long_recording(model, corpora, minutes):
    """CMU ARCTIC's sentences end to end, with two minutes of silence in the middle."""
    words, spans, seconds, paused = [], [], 0.0, False
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "long.wav")
        with soundfile.SoundFile(path, "w", SAMPLE_RATE, 1) as file:
            for clip in recordings([str(corpora / "cmu_arctic")], "all"):
                if seconds >= 60 * minutes:
                    break
                if seconds >= 30 * minutes and not paused:
                    file.write(np.zeros(120 * SAMPLE_RATE))
                    paused = True
                start = file.frames / SAMPLE_RATE
                file.write(load_audio(clip.audio))
                seconds = file.frames / SAMPLE_RATE
                said = model.expected(text=clip.text)
                words += said
                spans += [(start, seconds)] * len(said)
        began = time.perf_counter()
        frames = model.listen(path)
        heard = time.perf_counter()
        aligned = align_frames(frames, words, boundaries=model.boundaries)
        done = time.perf_counter()

    inside = [
        a <= (w.start + w.end) / 2 <= b for w, (a, b) in zip(aligned.words, spans, strict=True)
    ]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{seconds / 60:.0f} minutes: listening {heard - began:.1f} s, ", end="")
    print(f"aligning {done - heard:.1f} s, peak memory {peak:.2f} GiB.")
    print(f"{sum(inside)} of {len(inside)} words lie in their own sentence.", aligned.warning or "")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="english")
    parser.add_argument("--only", choices=["onsets", "long"])
    parser.add_argument("--minutes", type=float, default=60)
    options = parser.parse_args()
    if "SAT_CORPORA" not in os.environ:
        parser.error("set SAT_CORPORA to the folder that holds timit_sample and cmu_arctic")
    model, corpora = sat.load(options.model), Path(os.environ["SAT_CORPORA"])
    if options.only != "long":
        onsets(model, corpora)
    if options.only != "onsets":
        long_recording(model, corpora, options.minutes)


if __name__ == "__main__":
    main()
