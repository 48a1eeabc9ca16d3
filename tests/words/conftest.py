"""Tiny models of both tasks, trained on words that are spoken as tones."""

import numpy as np
import pytest

import sat
from sat.audio import save_audio
from sat.synthesis.voices import Voice
from sat.textfiles import write_csv

SOUNDS = {"bad": "b ae d", "dab": "d ae b", "see": "s iy", "seed": "s iy d", "bead": "b iy d"}


@pytest.fixture(scope="session")
def say():
    """A word as tones, between stretches of faint noise."""
    rng = np.random.default_rng(0)

    def spoken(word, pause=3000):
        samples = np.pad(Voice("tones").say([SOUNDS[word].split()], rng), pause)
        return samples + 0.002 * rng.standard_normal(len(samples), np.float32)

    return spoken


@pytest.fixture(scope="session")
def word_corpus(tmp_path_factory, say):
    folder, rows = tmp_path_factory.mktemp("words"), []
    for speaker, split in enumerate(["train"] * 6 + ["validation"] * 3 + ["test"] * 3):
        for word in SOUNDS:
            save_audio(folder / (name := f"{word}{speaker}.wav"), say(word))
            rows.append({"file_name": name, "text": word, "speaker": speaker, "split": split})
    write_csv(folder / "metadata.csv", rows)
    return folder


@pytest.fixture(scope="session")
def train_words(word_corpus, tmp_path_factory):
    """Train a small model of `task` on `features`, with further changes to the config."""

    def train(task, features, *changes, steps=60, **options):
        config = {
            "task": task,
            "datasets": {"data_path": str(word_corpus)},
            "words": {"hidden_size": 32, "lstm_layers": 1, "embedding_size": 16, "clusters": 16},
            "triplet": {"embedding_size": 16},
            "training": {
                "model_path": "tiny:whisper",
                "layers": 0,
                "head_width": 32,
                "head_blocks": 1,
                "head_dropout": 0,
                "train_batch_size": 15,
                "learning_rate": 2e-2,
                "num_train_epochs": steps / 2,
                "evaluation_strategy": "steps",
                "logging_steps": 40,
                "best_by": "error",
            },
            "output": {"working_dir": str(tmp_path_factory.mktemp("run"))},
        }
        return sat.train(config, [f"{task}.features={features}", *changes], **options)

    return train


@pytest.fixture(scope="session")
def speller(train_words):
    return train_words(
        "words", "mfcc", "training.best_by=loss", "training.learning_rate=0.01", steps=400
    )


@pytest.fixture(scope="session")
def matcher(train_words):
    return train_words("triplet", "encoder", "triplet.held_out=bead,dab", steps=30)


@pytest.fixture
def command(capsys):
    """Run `sat` in this process, and give what it printed and what it noted."""
    from sat.cli.main import main

    def call(*arguments, status=0):
        capsys.readouterr()
        found = main(list(map(str, arguments)))
        out, err = capsys.readouterr()
        assert found == status, err
        return out, err

    return call
