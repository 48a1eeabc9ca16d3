"""Transcription beside transformers and ONNX Runtime: warm, from cold, and an hour's memory.

SAT_CORPORA=... python benchmarks/transcription.py [MODEL]      (OMP_NUM_THREADS sets the threads)
"""

import logging
import os
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import onnxruntime
import soundfile
import torch
import transformers
from onnxruntime.quantization import QuantType, quantize_dynamic

import sat
from sat.model_folder import find_model
from sat.runtime import cores

warnings.simplefilter("ignore")
logging.disable(logging.WARNING)
NAME = sys.argv[1] if sys.argv[1:] else "english"
PEER = str(find_model("facebook/wav2vec2-base-960h"))
CORPORA = Path(os.environ["SAT_CORPORA"])
SCRIPT = """
import sys, soundfile, torch
from transformers import Wav2Vec2ForCTC, Wav2Vec2Processor
processor = Wav2Vec2Processor.from_pretrained(sys.argv[1])
model = Wav2Vec2ForCTC.from_pretrained(sys.argv[1])
inputs = processor(soundfile.read(sys.argv[2])[0], sampling_rate=16000, return_tensors="pt")
with torch.inference_mode():
    print(processor.batch_decode(model(**inputs).logits.argmax(-1)))
"""
PEAK = """
import sys
from sat.cli.main import main
main(sys.argv[1:])
print(next(line.split()[1] for line in open("/proc/self/status") if "VmHWM" in line))
"""


def peers(folder):
    """Each peer as a function from a file to its text."""
    processor = transformers.Wav2Vec2Processor.from_pretrained(PEER)
    exact, half = (
        transformers.Wav2Vec2ForCTC.from_pretrained(PEER, dtype=kind)
        for kind in (torch.float32, torch.bfloat16)
    )
    names = {"input_names": ["x"], "dynamic_axes": {"x": {1: "n"}}, "dynamo": False}
    torch.onnx.export(exact, (torch.randn(1, 16000),), folder / "a.onnx", opset_version=20, **names)
    int8 = {"op_types_to_quantize": ["MatMul"], "weight_type": QuantType.QInt8}
    quantize_dynamic(folder / "a.onnx", folder / "b.onnx", **int8)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = cores()
    session = onnxruntime.InferenceSession(folder / "b.onnx", options)

    def reading(logits):
        @torch.inference_mode()
        def transcribe(file):
            inputs = processor(soundfile.read(file)[0], sampling_rate=16000, return_tensors="pt")
            return processor.batch_decode(logits(inputs.input_values).argmax(-1))

        return transcribe

    return {
        "transformers float32": reading(lambda x: exact(x).logits),
        "transformers bf16": reading(lambda x: half(x.bfloat16()).logits),
        "ONNX Runtime int8": reading(lambda x: session.run(None, {"x": x.numpy()})[0]),
    }


def seconds(work, *arguments, **options):
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def warm(folder):
    contenders = peers(folder) | {"sat": sat.load(NAME).transcribe}
    for corpus, step in [("timit_sample", 11), ("librispeech", 14)]:
        files = sorted((CORPORA / corpus / "audio").glob("*/*"))[::step]
        audio = sum(soundfile.info(file).duration for file in files)
        times = {name: [] for name in contenders}
        for _ in range(3):
            for name, transcribe in contenders.items():
                times[name].append(sum(seconds(transcribe, file) for file in files))
        print(f"{corpus}, {len(files)} files of {audio / len(files):.1f} s, {cores()} threads")
        for name, taken in times.items():
            ratio = min(taken) / min(times["sat"])
            print(f"  {name:21} {audio / min(taken):5.0f}x real time; sat is {ratio:.2f}x as fast")


def cold_and_long(folder):
    files = sorted((CORPORA / "librispeech" / "audio").glob("*/*"))
    speech = np.concatenate([soundfile.read(file, dtype="int16")[0] for file in files])
    short, hour = folder / "short.wav", folder / "hour.wav"
    soundfile.write(short, speech[: 5 * 16000], 16000)
    soundfile.write(hour, np.resize(speech, 3600 * 16000), 16000)
    quiet = {"check": True, "capture_output": True, "text": True}
    for name, command in [
        ("transformers script", ["-c", SCRIPT, PEER, short]),
        ("sat transcribe", ["-m", "sat", "transcribe", short, "--model", NAME]),
    ]:
        best = min(seconds(subprocess.run, [sys.executable, *command], **quiet) for _ in range(3))
        print(f"Cold start on 5 s, {name}: {best:.2f} s")
    command = ["-c", PEAK, "transcribe", hour, "--model", NAME, "--out", folder / "hour.json"]
    start = time.perf_counter()
    peak = int(subprocess.run([sys.executable, *command], **quiet).stdout.split()[-1])
    print(f"One hour: {time.perf_counter() - start:.0f} s, peak memory {peak / 1e6:.2f} GB")


with tempfile.TemporaryDirectory() as holder:
    warm(Path(holder))
    cold_and_long(Path(holder))
