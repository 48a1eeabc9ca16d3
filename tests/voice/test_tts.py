"""Tiny voices, and the built-in one."""

import json
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from sat import load, train
from sat.audio import load_audio
from sat.config import Training
from sat.model_folder import EncoderName
from sat.training import Batches, Lesson, fit
from sat.voice.script import DescriptionReader, sentences
from sat.voice.tts_network import TtsNetwork
from sat.voice_settings import Tts

SIZES = {"width": 32, "heads": 2, "feed_forward": 64, "phoneme_layers": 1, "frame_blocks": 1}


@pytest.mark.parametrize("with_vectors", [False, True])
def test_two_utterances_are_learned_told_apart_and_ended(with_vectors, tmp_path):
    torch.manual_seed(0)
    vectors = np.tile(2 * np.eye(6, dtype=np.float32), (3, 1, 1)) if with_vectors else None
    codec = SimpleNamespace(books=3, size=6, step=0.02, vectors=vectors)
    reader = DescriptionReader(EncoderName("tiny:t5"))
    units = torch.tensor(next(sentences("go")))
    batch = {
        "units": [units, units],
        "descriptions": reader(["A woman speaks very slowly", "A man, fast"]),
        "durations": [torch.tensor([2, 4, 6, 2]), torch.tensor([1, 2, 3, 1])],
        "codes": [torch.randint(6, (14, 3)), torch.randint(6, (7, 3))],
    }
    network = TtsNetwork(Tts(layers=1, **SIZES), codec, reader.width)
    settings = Training(num_train_epochs=8, learning_rate=1e-2, train_batch_size=1)
    fit(Lesson(network, Batches([1.0] * 50, lambda _: batch, settings), None), settings, tmp_path)
    for states, codes in zip(batch["descriptions"], batch["codes"], strict=True):
        assert torch.equal(network.eval().generate(units, states, 0, seed=0), codes)


@pytest.mark.parametrize("codec", ["world", "tiny:mimi"])
def test_all_five_steps(codec, spoken, buzzes, notebook, tmp_path):
    probe = {"task": "accent", "datasets": {"data_path": str(buzzes(["Irish", "Welsh"] * 5))}}
    probe["training"] = {"model_path": "tiny:whisper", "num_train_epochs": 1}
    (tmp_path / "probe.yaml").write_text(json.dumps(probe))
    tts = {"codec": codec, "text_encoder": "tiny:t5", "judge": "none", "copies": 0}
    tts |= {"control_sentences": 3, "test_sentences": 1, "accent_config": "probe.yaml"}
    config = {"task": "tts", "datasets": {"data_path": str(spoken)}, "tts": tts | SIZES}
    config |= {"describe": {"llm": "none"}, "training": {"num_train_epochs": 2}}
    (tmp_path / "my.yaml").write_text(json.dumps(config))
    run = train("my.yaml")
    assert run.metrics["test"]["sentences"] == 3
    assert " accent" in (run.folder / "described/descriptions.csv").read_text()
    assert run.model.speak("Go.", "A man").duration > 0
    if codec == "world":
        assert "<audio" in notebook("tts", config="my.yaml")


def test_the_large_recipe_at_a_small_size(spoken, monkeypatch):
    monkeypatch.setenv("TTS_CORPUS", str(spoken))
    monkeypatch.setattr("sat.voice.widening._ROOMS", 3)
    sizes = SIZES | {"layers": 1, "codec": "tiny:dac", "text_encoder": "tiny:t5", "judge": "none"}
    sizes |= {"copies": 1, "control_sentences": 1, "test_sentences": 1}
    changes = [
        "describe.llm=none",
        "training.num_train_epochs=1",
        "preprocessor.min_length_in_sec=0",
    ]
    run = train("tts_large", [*changes, *(f"tts.{key}={value}" for key, value in sizes.items())])
    assert (
        len(run.corpus()["train"]) == 6
        and '<td style="text-align:left">12</td>' in run.report.read_text()
    )


def test_the_built_in_voice_follows_its_description():
    voice, annotator, text = load("voice"), load("acoustics"), "We walked home along the river."
    she, he = (
        annotator.annotate(voice.speak(text, description).samples, text, sampling_rate=16000)
        for description in (
            "a woman speaks very slowly in a high-pitched voice, in a noisy room",
            "A man speaks fast.",
        )
    )
    assert she.speaking_rate < 10 < 13 < he.speaking_rate and she.snr < 20 < 30 < he.snr
    assert he.utterance_pitch_mean < 150 < 200 < she.utterance_pitch_mean


def test_speak(sat):
    def speak(text, out, *more, status=0):
        return sat("voice speak --description", "A man", "--out", out, *more, text, status=status)

    speak("Go home.", "a.wav"), speak("Go home.", "b.wav"), speak("Go home. Go home.", "two.flac")
    one, again, two = map(load_audio, ["a.wav", "b.wav", "two.flac"])
    assert np.array_equal(one, again) and len(two) == 2 * len(one)
    assert "--overwrite" in speak("Go home.", "a.wav", "--seed", 1, status=1).err
    assert "empty" in speak(" ", "c.wav", status=1).err
    assert "must end in" in speak("Go.", "c.txt", status=1).err
    assert "task: tts" in speak("Go.", "c.wav", "--model", "words", status=1).err
