"""Decoding speed beside PyAV on the real corpora, and the cost of starting on 100,000 rows."""

import os
import resource
import tempfile
import time
from pathlib import Path

import av
import numpy as np
import soxr

from sat.audio import SAMPLE_RATE, load_audio, save_audio
from sat.config import load_config
from sat.corpus.inputs import recordings
from sat.corpus.load import load_corpus
from sat.phones.task import PhoneTask

ROWS = 100_000


def with_pyav(path):
    with av.open(path) as container:
        samples = np.concatenate([frame.to_ndarray()[0] for frame in container.decode(audio=0)])
        return soxr.resample(samples, container.streams.audio[0].cctx.rate, SAMPLE_RATE)


def times_real_time(decode, files):
    start = time.process_time()
    seconds = sum(len(decode(file)) for file in files) / SAMPLE_RATE
    return seconds / (time.process_time() - start)


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def time_decoding(corpora):
    print("corpus            sat    PyAV   (times real time, one core)")
    for name in ["cmu_arctic", "speechocean762", "timit_sample"]:
        files = [recording.audio for recording in recordings([corpora / name])[:130]]
        ours, theirs = (times_real_time(decode, files) for decode in (load_audio, with_pyav))
        print(f"{name:<15}{ours:>6.0f}{theirs:>8.0f}")


def time_loading(folder):
    for index in range(100):
        save_audio(folder / f"{index}.wav", np.zeros(10 * SAMPLE_RATE))
    lines = (f"{row % 100}.wav,{row % 500:04},the cat sat on mat {row}" for row in range(ROWS))
    (folder / "metadata.csv").write_text("\n".join(["file_name,speaker,text", *lines]))
    before, start = peak_megabytes(), time.process_time()
    corpus = load_corpus(folder)
    seconds, grown = time.process_time() - start, peak_megabytes() - before
    print(f"{corpus.num_rows} of 10 s each: {seconds:.1f} CPU seconds, {grown:.0f} MB more at peak")
    config = {"datasets": {"data_path": str(folder)}, "training": {"model_path": "tiny:whisper"}}
    PhoneTask(load_config(config)).lesson().train[0]
    seconds, grown = time.process_time() - start, peak_megabytes() - before
    print(
        f"To the first batch, with a tiny encoder: {seconds:.0f} CPU seconds, {grown:.0f} MB more"
    )


if __name__ == "__main__":
    if "SAT_CORPORA" in os.environ:
        time_decoding(Path(os.environ["SAT_CORPORA"]))
    with tempfile.TemporaryDirectory() as scratch:
        time_loading(Path(scratch))
