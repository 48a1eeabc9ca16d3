"""Inputs on which Speech-Attribute-Transcription fails. Each is given here in its own commands."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
import yaml
from datasets import Dataset, DatasetDict, load_from_disk
from safetensors.numpy import load_file
from soxr import resample

import sat as library
from sat.audio import load_audio

TRANSCRIBER = "transcriber.py --model_path=model"
TABLE = "--phonological_matrix_file=phoneme_table.csv"


def configure(name, **sections):
    """Write `changed.yaml`: a config of the fixtures, with one epoch and these changes."""
    config = yaml.safe_load(Path(f"{name}_config.yaml").read_text())
    config["training"] |= {"num_train_epochs": 1, "save_steps": 1, "logging_steps": 1}
    for section, changes in sections.items():
        config[section] |= changes
    Path("changed.yaml").write_text(yaml.safe_dump(config))
    return Path(config["output"]["working_dir"])


def clips(*rows, rate=16_000):
    """A dataset of noise, from pairs of seconds and transcripts."""
    noise = np.random.default_rng(0).normal(0, 0.1, 3 * rate).astype("float32")
    return Dataset.from_list(
        [
            {
                "audio": {"array": noise[: int(seconds * rate)], "sampling_rate": rate},
                "phoneme": text,
            }
            for seconds, text in rows
        ]
    )


def test_an_attribute_model_trains_on_awkward_input(sat, old):
    Path("phoneme_table.csv").write_text(
        "Phoneme_arpa,is_long,High,voiced\n"
        "NA,0,0,0\n?,0,0,1\ns,0,1,0\nay:,1,0,0\n@,1,0,1\nU,1,1,0\ntwin,1,1,0\n"
    )
    Path("attributes.txt").write_text("\ufeffis_long\n\nHigh\nvoiced\n")
    Path("diphthongs.csv").write_text("ay,s,s\n@U,@,U\n")
    backbone = json.loads(Path("base_model/config.json").read_text())
    backbone.pop("gradient_checkpointing", None)
    Path("base_model/config.json").write_text(json.dumps(backbone))
    single_phonemes = [(0.3, "s")] * 11
    too_many = (0.15, "s s s s s s")
    DatasetDict(
        train=clips(*single_phonemes, too_many, rate=8_000),
        validation=clips((0.4, "NA s"), rate=8_000),
        test=clips((0.5, "NA s ? ay: @U"), (2.5, "s"), (0.05, "s"), rate=8_000),
    ).save_to_disk("awkward")
    folder = configure(
        "attribute",
        datasets={"data_path": "awkward", "test_part": "test"},
        training={"enable_fp16": True},
    )

    call = sat("train.py --config_file=changed.yaml train_SA_model --resume_from_checkpoint=false")

    assert call.out == "" and "twin" in call.err
    assert "Left out of train" in call.err
    weights = load_file(folder / "fine_tune/best/model.safetensors")
    assert all(np.isfinite(tensor).all() for tensor in weights.values())
    row, *long_and_short = load_from_disk(folder / "results_test.db")["test"].remove_columns(
        "audio"
    )
    assert row["phoneme"] == "NA s ? ay: @ U"
    assert row["target_text"][0].split()[2:4] == ["n_is_long", "p_is_long"]
    metrics = json.loads((folder / "metrics.json").read_text())["test"]
    assert metrics["utterances"] == 3 and len(long_and_short) == 2
    printed = sat(
        f"transcriber.py --model_path={folder}/fine_tune/best transcribe wav/test_00.wav High"
    )
    assert printed.out.startswith("High")


def test_a_phoneme_model_reports_validation_per_and_resumes(sat, old):
    folder = configure("phoneme", training={"prediction_loss_only": False, "train_batch_size": 18})
    command = "train_phModel.py --config_file=changed.yaml train_model"
    sat(command)
    last = max(folder.glob("fine_tune/checkpoint-*/trainer_state.json"))
    assert any("eval_per" in entry for entry in json.loads(last.read_text())["log_history"])
    references = load_from_disk(folder / "results_test.db")["test"]["phoneme"]
    assert list(references) == [clip["reference_decoupled"] for clip in old["test_clips"].values()]
    assert any("z z" in reference for reference in references)
    assert "resume" in sat(command, status=1).err
    sat(f"{command} --resume_from_checkpoint=true")
    assert "no checkpoint" in sat(f"{command} --resume_from_checkpoint=nowhere", status=1).err


def test_an_unknown_phoneme_is_named_and_not_split(sat, old):
    rows = clips((0.4, "aa zm"), (0.4, "s aa"))
    DatasetDict(train=rows, validation=rows, test=rows).save_to_disk("unknown")
    configure("phoneme", datasets={"data_path": "unknown"})
    assert "zm" in sat("train_phModel.py --config_file=changed.yaml train_model", status=1).err


def test_a_listed_attribute_that_the_table_lacks_is_named(sat, old):
    Path("attributes.txt").write_text("vowel\nvelar\n")
    call = sat("train.py --config_file=attribute_config.yaml train_SA_model", status=1)
    assert "velar" in call.err


def test_evaluating_with_no_data_scores_the_test_part(sat, old):
    configure("attribute", evaluation={"eval_extra_data": "", "trained_model_path": "model"})
    sat("train.py --config_file=changed.yaml evaluate_SA_model")
    report = Path("working/attributes/results_test_validation.txt").read_text()
    assert report.startswith(old["evaluation"]["phoneme"]["aer_report"] + "validation group vowel")


def test_a_changed_column_is_not_answered_from_a_cache(sat, old):
    shutil.copytree("model", "working/attributes/fine_tune/best")
    for column, wanted in old["evaluation"].items():
        folder = configure("attribute", evaluation={"eval_extra_data_phoneme_col": column})
        sat("train.py --config_file=changed.yaml evaluate_SA_model")
        assert (folder / "results_test.txt").read_text() == wanted["aer_report"]


def test_a_dataset_at_another_rate_is_resampled(sat, old):
    samples = resample(load_audio("wav/test_00.wav"), 16_000, 44_100)
    rows = [{"audio": {"array": samples, "sampling_rate": 44_100}}]
    Dataset.from_list(rows).save_to_disk("fast")
    sat(f"{TRANSCRIBER} transcribe_dataset fast heard {TABLE}")
    assert load_from_disk("heard")[0]["pred_phoneme"] == "s aa m"


def test_streams_are_saved_without_phonemes(sat, old):
    command = f"{TRANSCRIBER} transcribe_dataset dataset heard --split=test"
    assert "--phonological_matrix_file" in sat(command, status=1).err
    sat(f"{command} --recognize_phoneme=false --attributes=nasal")
    heard = load_from_disk("heard")
    assert heard["pred_str"][0] == ["n_nasal n_nasal p_nasal"]
    assert "pred_phoneme" not in heard.column_names


def test_transcribing_writes_nothing_and_ignores_a_wrong_model_type(sat, old):
    before = sorted(Path().rglob("*"))
    call = sat(f"{TRANSCRIBER} --model_type=WavLM transcribe wav/test_00.wav {TABLE}")
    assert call.out.startswith(" Phoneme |  s  |  aa |  m  \n")
    assert sorted(Path().rglob("*")) == before


def test_a_table_with_fewer_attributes_than_the_model(sat, old):
    table = library.PhoneTable.load("phoneme_table.csv")
    table.select(["vowel", "voiced", "fricative", "high"]).save("fewer.csv")
    call = sat("transcribe dataset --split test --model model --table fewer.csv --format json")
    assert call.phonemes == [clip["phonemes"] for clip in old["test_clips"].values()]


def test_phonemes_with_one_row_are_named(sat, old):
    library.PhoneTable.load("phoneme_table.csv").select(["vowel", "high", "nasal"]).save(
        "twins.csv"
    )
    call = sat(f"{TRANSCRIBER} transcribe wav/test_00.wav --phonological_matrix_file=twins.csv")
    assert "s" in call.err.replace(",", " ").replace("/", " ").split() and "z" in call.err


@pytest.mark.parametrize("prediction", ["s ? z z", "s ? z", "s ? z z z"])
def test_a_confusion_matrix_needs_no_insertion_or_deletion(sat, tmp_path, prediction):
    rows = Dataset.from_dict({"phoneme": ["s ? z z"], "pred_phoneme": [prediction]})
    rows.save_to_disk(tmp_path / "heard")
    printed = sat("transcriber.py evaluate_dataset", f"{tmp_path / 'heard'}{os.sep}")
    assert float(printed.out) == abs(len(prediction.split()) - 4) / 4
    matrix = (tmp_path / "heard_no_diph_cm.csv").read_text().splitlines()
    assert matrix[:2] == [",?,s,z,delete,insert", "?,1,0,0,0,0"]
