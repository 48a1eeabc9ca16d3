"""What a run makes of awkward clips, labels and configs, and of data that changes under it."""

import re

import numpy as np
import pytest
from safetensors.torch import load_file

import sat
from sat.audio import save_audio
from sat.config import load_config
from sat.encoder import Encoder
from sat.phones.task import PhoneTask
from sat.textfiles import read_text


def test_unusable_clips_and_streams_are_left_out_and_counted(train, corpus, say):
    corpus(
        ("crowded.wav", say("see"), "s iy " * 20),
        ("tight.wav", say("see")[:2400], "s iy m aa z"),
        ("long.wav", np.tile(say("see"), 20), "s iy"),
        ("text.wav", b"not audio", "s iy"),
        ("unlabelled.wav", say("see"), ""),
    )
    run = train("preprocessor.max_length_in_sec=2")
    report = run.report.read_text()
    for reason in ("are too short for", "last 2 s or more", "could not be read", "have no transc"):
        assert re.search(rf"clips that {reason}[\w ]*\(1\)", report)
    assert "attribute streams that are too long" in report
    assert all(
        w.isfinite().all() for w in load_file(run.model.folder / "head.safetensors").values()
    )
    assert np.isfinite(run.metrics["validation"]["loss"])


def test_an_unknown_symbol_stops_the_run_before_it_starts(train, corpus, say, tmp_path):
    corpus(("odd.wav", say("see"), "zm iy zm"))
    with pytest.raises(sat.InputError, match=r"'zm' \(2 times, as in .*odd.wav"):
        train()
    assert not (tmp_path / "runs").exists()


def test_phonemes_with_the_same_attributes_are_reported(train, tmp_path, capsys):
    (tmp_path / "list.txt").write_text("vowel\nvoiced\nsibilant\n")
    run = train("phonological.attribute_list_file=list.txt")
    assert "cannot tell ch and s and sh apart" in capsys.readouterr().err
    assert run.model.attributes == ["vowel", "voiced", "sibilant"]


def first_batch(*changes):
    config = {"datasets": {"data_path": "corpus"}, "training": {"model_path": "base"}}
    lesson = PhoneTask(load_config(config, changes)).lesson()
    batch = lesson.train.collate([0])
    return batch["clips"][0].float().numpy(), lesson.network.values[
        batch["targets"][0].usual
    ].numpy()


def test_an_old_cache_is_not_used_after_a_change(corpus, say, tmp_path):
    corpus()
    Encoder.load("tiny:wav2vec2").backbone.save_pretrained("base")
    frames, streams = first_batch()
    assert np.array_equal(first_batch()[0], frames)
    assert len(first_batch("preprocessor.phoneme_column=other")[1]) == 1 < len(streams)

    table = sat.PhoneTable.load("english")
    sat.PhoneTable(table.phonemes, table.attributes, 1 - table.matrix).save("flipped.csv")
    assert np.array_equal(
        first_batch("phonological.phoneme2att_map_file=flipped.csv")[1], 1 - streams
    )

    save_audio("corpus/2.wav", say("she may")[::-1])
    reversed_frames = first_batch()[0]
    assert not np.allclose(reversed_frames, frames)

    Encoder.load("tiny:hubert").backbone.save_pretrained("base")
    assert not np.allclose(first_batch()[0], reversed_frames)


def test_a_phoneme_said_twice_is_kept_twice(corpus, say):
    corpus(("twice.wav", say("zoo zoo"), "z z aa aa"))
    config = {"datasets": {"data_path": "corpus"}, "training": {"model_path": "tiny:wav2vec2"}}
    task = PhoneTask(load_config(config))
    tokens = task.examples["train"].items[-1].target.usual
    assert [task.inventory.symbols[token - 1] for token in tokens] == ["z", "z", "aa", "aa"]


CONFIG = "datasets:\n  data_path: corpus\ntraining:\n  learning_rate: 1e-4\n  layers: 7, 10\n"


@pytest.mark.parametrize(
    "saved",
    [
        CONFIG.replace("\n", "\r\n").encode("utf-8-sig"),
        CONFIG.replace("\n", "\r").encode(),
        CONFIG.encode("utf-16"),
        CONFIG.replace("  ", "\t").encode(),
        CONFIG.replace("\n", "  \n\n").replace(": ", " :  ").encode(),
        CONFIG.replace("training", "Training").encode(),
        f"My experiment\n\n{CONFIG}".encode(),
        f"Experiment: the first\n\n{CONFIG}".encode(),
        f"---\n{CONFIG}".encode(),
    ],
)
def test_a_config_as_people_save_it(tmp_path, saved):
    (tmp_path / "a.yaml").write_text(CONFIG)
    clean = load_config("a.yaml")
    (tmp_path / "a.yaml").write_bytes(saved)
    assert load_config("a.yaml") == clean


def test_a_phoneme_list_as_people_save_it(train, tmp_path):
    symbols = sorted(
        {
            s
            for line in read_text("corpus/metadata.csv").splitlines()[1:]
            for s in line.split(",")[2].split()
        }
    )
    saved = "Phonemes of my corpus\r\n\r\n" + "".join(f" {symbol} ,\r\n" for symbol in symbols)
    (tmp_path / "list.txt").write_bytes(saved.encode("utf-8-sig"))
    run = train("datasets.phoneme_list_file=list.txt")
    assert (run.model.symbols, run.model.attributes) == (symbols, [])
