"""The annotator on speakers of other corpora: pitch against Praat, rate against TIMIT's labels,
and SNR and C50 in white and pink noise and in rooms that are built in another way than its own.

SAT_CORPORA=... python benchmarks/annotation.py
"""

import os
from pathlib import Path

import numpy as np
import parselmouth
import pyroomacoustics as rooms
from scipy import signal

import sat
from sat.audio import load_audio
from sat.augment import speech_power
from sat.corpus.inputs import recordings

CORPORA, ANNOTATOR = Path(os.environ["SAT_CORPORA"]), sat.load("acoustics")
PAUSES, CLOSURES = {"h#", "pau", "epi"}, {f"{stop}cl" for stop in "bdgptk"}
timit = recordings([CORPORA / "timit_sample"], where=["sentence_type!=sa"])
rng = np.random.default_rng(0)


def pitch(name, clips):
    gaps = []
    for clip in clips:
        hertz = (
            parselmouth.Sound(load_audio(clip.audio), 16000).to_pitch().selected_array["frequency"]
        )
        ours = ANNOTATOR.annotate(clip.audio, "a").utterance_pitch_mean
        gaps.append(abs(ours / hertz[hertz > 0].mean() - 1))
    print(f"Pitch within 5% of Praat's, {len(clips)} of {name}: {np.mean(np.less(gaps, 0.05)):.1%}")


def labelled_rate(row):
    starts, ends = (np.array(row[name].split(), int) for name in ("phone_starts", "phone_ends"))
    phones = np.array(row["phonemes"].split())
    spoken = ~np.isin(phones, list(PAUSES))
    return (spoken & ~np.isin(phones, list(CLOSURES))).sum() / (
        (ends - starts)[spoken].sum() / 16000
    )


def rate():
    truth = [labelled_rate(clip.row) for clip in timit]
    for source, said in [
        ("its labels", "phonemes"),
        ("the text", "text"),
        ("the recogniser", None),
    ]:
        given = [{said: getattr(clip, said)} if said else {} for clip in timit]
        ours = [
            ANNOTATOR.annotate(c.audio, **own).speaking_rate
            for c, own in zip(timit, given, strict=True)
        ]
        print(f"Rate against TIMIT's, from {source}: r = {np.corrcoef(truth, ours)[0, 1]:.3f}")


def sabine_room():
    while True:
        size, decay = rng.uniform([3, 3, 2.4], [9, 7, 3.5]), rng.uniform(0.17, 0.9)
        absorbed, order = rooms.inverse_sabine(decay, size)
        room = rooms.ShoeBox(
            size, 16000, materials=rooms.Material(absorbed), max_order=min(order, 60)
        )
        mouth, microphone = rng.uniform(0.5, size - 0.5, (2, 3))
        room.add_source(mouth).add_microphone(microphone).compute_rir()
        response = room.rir[0][0]
        split = np.argmax(np.abs(response) > 0.3 * np.abs(response).max()) + 800
        c50 = 10 * np.log10(np.square(response[:split]).sum() / np.square(response[split:]).sum())
        if 0 < c50 < 30:
            return response, c50


def noise_and_rooms():
    errors = []
    for number, clip in enumerate(timit):
        (response, c50), snr, clean = sabine_room(), rng.uniform(0, 30), load_audio(clip.audio)
        noise = np.fft.rfft(rng.normal(size=2 * len(clean))) / np.arange(1, len(clean) + 2) ** (
            number % 2 / 2
        )
        noise = np.fft.irfft(noise)[: len(clean)]
        heard = signal.oaconvolve(clean, response)[: len(clean)]
        dry, both = (
            x + noise * (speech_power(x) / np.mean(noise**2) / 10 ** (snr / 10)) ** 0.5
            for x in (clean, heard)
        )
        dry, both, quiet = (
            ANNOTATOR.annotate(x, "a", sampling_rate=16000) for x in (dry, both, heard)
        )
        errors.append([dry.snr - snr, both.snr - snr, quiet.c50 - c50, both.c50 - c50])
    names = "SNR without a room", "SNR in a room", "C50 without noise", "C50 in noise"
    for name, error in zip(names, np.abs(errors).mean(0), strict=True):
        print(f"{name}, on TIMIT: {error:.2f} dB off")


pitch("TIMIT", timit)
pitch(
    "ARCTIC and LibriSpeech",
    recordings([CORPORA / "cmu_arctic", CORPORA / "librispeech_voices"], "test"),
)
rate()
noise_and_rooms()
