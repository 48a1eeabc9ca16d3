"""Transcribing, aligning and assessing, beside transformers and ONNX Runtime."""

import logging
import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import onnxruntime
import soundfile
import torch
import transformers
from onnxruntime.quantization import QuantType, quantize_dynamic
from timing import compare, corpus, report, run

import sat
from sat.corpus.inputs import recordings
from sat.model_folder import find_model
from sat.runtime import cores, has_bf16

warnings.simplefilter("ignore")
logging.disable(logging.WARNING)
PEER = str(find_model("facebook/wav2vec2-base-960h"))
SCRIPT = """
import sys, soundfile, torch
from transformers import Wav2Vec2ForCTC, Wav2Vec2Processor
processor = Wav2Vec2Processor.from_pretrained(sys.argv[1])
model = Wav2Vec2ForCTC.from_pretrained(sys.argv[1])
inputs = processor(soundfile.read(sys.argv[2])[0], sampling_rate=16000, return_tensors="pt")
with torch.inference_mode():
    print(processor.batch_decode(model(**inputs).logits.argmax(-1)))
"""


def in_transformers(dtype):
    model = transformers.Wav2Vec2ForCTC.from_pretrained(PEER, dtype=dtype)
    return lambda samples: model(samples.to(dtype)).logits


def in_onnx_runtime(folder):
    model = transformers.Wav2Vec2ForCTC.from_pretrained(PEER)
    names = {"input_names": ["x"], "dynamic_axes": {"x": {1: "n"}}, "dynamo": False}
    torch.onnx.export(model, (torch.randn(1, 16000),), folder / "a.onnx", opset_version=20, **names)
    int8 = {"op_types_to_quantize": ["MatMul"], "weight_type": QuantType.QInt8}
    quantize_dynamic(folder / "a.onnx", folder / "b.onnx", **int8)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = cores()
    options.add_session_config_entry("session.force_spinning_stop", "1")
    session = onnxruntime.InferenceSession(folder / "b.onnx", options)
    return lambda samples: session.run(None, {"x": samples.numpy()})[0]


def warm(folder):
    model, processor = sat.load("english"), transformers.Wav2Vec2Processor.from_pretrained(PEER)
    clips = recordings([corpus("speechocean762")], "test")[::150]
    given = f"{len(clips)} files, {sum(clip.row['duration'] for clip in clips):.0f} s, one a call"

    @torch.inference_mode()
    def theirs(logits):
        for clip in clips:
            samples = soundfile.read(clip.audio)[0]
            inputs = processor(samples, sampling_rate=16000, return_tensors="pt")
            processor.batch_decode(logits(inputs.input_values).argmax(-1))

    def ours():
        return [model.transcribe(clip.audio) for clip in clips]

    plain = {"transformers, float32": partial(theirs, in_transformers(torch.float32))}
    compare("Transcribing", given, ours, plain, 4 if has_bf16() else 2, budget=2)
    if has_bf16():
        tuned = {"transformers, bfloat16": in_transformers(torch.bfloat16)}
        tuned["ONNX Runtime, int8"] = in_onnx_runtime(folder)
        peers = {name: partial(theirs, logits) for name, logits in tuned.items()}
        compare("Transcribing", given, ours, peers, budget=2)
        for job, call in {"Aligning": model.align, "Assessing": model.assess}.items():
            compare(job, given, lambda f=call: [f(clip.audio, clip.text) for clip in clips])


def cold(folder):
    clip = recordings([corpus("speechocean762")], "test")[0].audio
    soundfile.write(file := folder / "a.wav", np.resize(soundfile.read(clip)[0], 80000), 16000)
    ours, theirs = run("-m", "sat", "transcribe", file, runs=2), run("-c", SCRIPT, PEER, file)
    peer = "A transformers script", theirs[0]
    report("Transcribing", "5 s, from cold", *ours, *peer, interface="Command", target=2)


with tempfile.TemporaryDirectory() as holder:
    warm(Path(holder))
    if has_bf16():
        cold(Path(holder))
