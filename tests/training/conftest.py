import numpy as np
import pytest

import sat
from sat.audio import save_audio
from sat.phonology.g2p import pronounce
from sat.synthesis.voices import Voice
from sat.textfiles import write_csv

TEXTS = ["see me", "my zoo", "she may", "we miss", "so so", "is a zoo", "mash", "wise men"]


def tones(text):
    words = [word.pronunciations[0] for word in pronounce(text)]
    return Voice("tones").say(words, np.random.default_rng(0))


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SAT_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def say():
    return tones


@pytest.fixture
def corpus(tmp_path):
    """Write a corpus of tones, with extra training rows of (name, samples or bytes, phonemes)."""

    def write(*extra):
        folder = tmp_path / "corpus"
        folder.mkdir(exist_ok=True)
        clips = [(f"{n}.wav", tones(t), " ".join(sat.phonemize(t))) for n, t in enumerate(TEXTS)]
        rows = []
        for number, (name, audio, phonemes) in enumerate([*clips, *extra]):
            if isinstance(audio, bytes):
                (folder / name).write_bytes(audio)
            else:
                save_audio(folder / name, audio)
            split = {0: "validation", 1: "test"}.get(number, "train")
            rows.append({"file_name": name, "split": split, "phonemes": phonemes, "other": "s"})
        write_csv(folder / "metadata.csv", rows)
        return folder

    return write


@pytest.fixture
def train(corpus, monkeypatch):
    """Train briefly on that corpus. Figures are left out of the report, as they are slow."""
    corpus()
    monkeypatch.setattr("sat.pages.figure_png", lambda figure: b"")

    def run(*changes, **options):
        config = {
            "datasets": {"data_path": "corpus"},
            "training": {"model_path": "tiny:wav2vec2", "num_train_epochs": 2, "head_width": 16},
        }
        return sat.train(config, changes, **options)

    return run
