"""A corpus of two synthetic voices, and one of buzzes whose "accent" is their pitch."""

import numpy as np
import pytest

from sat.audio import save_audio
from sat.augment import add_noise
from sat.phonology.g2p import pronounce
from sat.synthesis.corpus import sentence
from sat.synthesis.voices import Voice
from sat.textfiles import write_csv


@pytest.fixture(scope="session")
def spoken(tmp_path_factory):
    folder, rows, rng = tmp_path_factory.mktemp("spoken"), [], np.random.default_rng(0)
    voices = {"F": Voice("ljspeech"), "male": Voice("john")}
    for number, split in enumerate(["train"] * 6 + ["validation"] * 2 + ["test"] * 2):
        gender, text = list(voices)[number % 2], sentence(rng)
        words = [word.pronunciations[0] for word in pronounce(text, stress=True)]
        samples = add_noise(voices[gender].say(words, rng), 5 + 5 * number, rng)
        save_audio(folder / f"{number}.wav", samples)
        row = {"file_name": f"{number}.wav", "text": text, "split": split}
        rows.append(row | {"speaker": voices[gender].name, "gender": gender})
    write_csv(folder / "metadata.csv", rows)
    return folder


@pytest.fixture(scope="session")
def buzzes(tmp_path_factory):
    """Write a corpus with two clips for each of `labels`, each label by a speaker of its own."""
    rng = np.random.default_rng(0)

    def write(labels, column="accent", split=None):
        folder, rows = tmp_path_factory.mktemp("buzzes"), []
        for number, label in enumerate(2 * labels):
            hertz = (2500 if "irish" in label.lower() else 300) * rng.uniform(0.95, 1.05)
            samples = np.sin(2 * np.pi * hertz * np.arange(8000) / 16000).astype(np.float32)
            save_audio(folder / f"{number}.wav", 0.3 * add_noise(samples, 30, rng))
            row = {"file_name": f"{number}.wav", "speaker": number % len(labels), column: label}
            rows.append(row | ({"split": split} if split else {}))
        write_csv(folder / "metadata.csv", rows)
        return folder

    return write


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
