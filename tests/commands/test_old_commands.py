"""Speech-Attribute-Transcription's commands give the values that it computed itself."""

import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from datasets import Dataset, DatasetDict, load_from_disk

import sat as library
from sat.ctc.decoders import decode_streams, greedy, stream_log_probs
from sat.ctc.streams import phoneme_frames

TABLE = "--phonological_matrix_file=phoneme_table.csv"
TRANSCRIBER = "transcriber.py --model_path=model"


def signs(texts):
    """Streams as the results hold them (`n_vowel p_vowel`), as expected.json does (`-+`)."""
    return ["".join("+" if token[0] == "p" else "-" for token in text.split()) for text in texts]


def as_signs(attributes):
    return {name: "".join("-+"[value] for value in stream) for name, stream in attributes.items()}


def test_attributes_are_listed(sat, old):
    assert sat(f"{TRANSCRIBER} print_availabel_attributes").out == f"{old['attributes']}\n"


def test_both_printed_forms(sat, old):
    wanted = old["transcribe_output"]
    command = f"{TRANSCRIBER} transcribe --audio {wanted['file']} {TABLE}"
    assert sat(f"{command} --attributes=vowel,voiced").out == wanted["table"]
    printed = sat(f"{command} --attributes ('Vowel','voiced','purple') --human-readable False")
    assert json.loads(printed.out) == wanted["json"] | {"wav_file_path": wanted["file"]}
    assert "purple" in printed.err


def test_without_a_table_there_are_streams_and_no_phonemes(sat, old):
    assert sat(f"{TRANSCRIBER} transcribe wav/test_00.wav nasal").out == "nasal|  -  |  -  |  +  \n"
    printed = sat(f"{TRANSCRIBER} transcribe wav/test_00.wav --human_readable=False")
    assert json.loads(printed.out)["Phoneme"] == {}


def test_wav_files(sat, old):
    for file, wanted in old["wav_files"].items():
        form = json.loads(sat(f"{TRANSCRIBER} transcribe {file} {TABLE} --nohuman_readable").out)
        assert {a["Name"]: "".join(a["Pattern"]) for a in form["Attributes"]} == wanted["streams"]
        assert " ".join(form["Phoneme"]["symbols"]) == wanted["phonemes"]


@pytest.mark.parametrize("source", ["wav_files", "test_clips"])
def test_short_forms(sat, old, source):
    wanted = list(old[source].values())
    inputs = " ".join(old[source]) if source == "wav_files" else "dataset --split test"
    call = sat(f"transcribe {inputs} --model model --table phoneme_table.csv --format json")
    assert call.phonemes == [clip["phonemes"] for clip in wanted]
    assert [as_signs(each["attributes"]) for each in call.objects] == [c["streams"] for c in wanted]
    call = sat(f"transcribe {inputs} --model phoneme_model --format json")
    assert call.phonemes == [clip["phoneme_model"] for clip in wanted]


def test_every_frame(old):
    model = library.load("model")
    sources = dict(
        zip(old["test_clips"], library.load_corpus("dataset")["test"]["audio"], strict=True)
    )
    sources["wav/stereo_22k.wav"] = "wav/stereo_22k.wav"
    for name, source in sources.items():
        wanted = (old["test_clips"] | old["wav_files"])[name]
        frames = model.listen(source)
        scores = stream_log_probs(frames.streams)
        labels = ["".join(".+-"[best] for best in group) for group in scores.argmax(-1).T]
        assert dict(zip(frames.attributes, labels, strict=True)) == wanted["frame_labels"]
        assert len(frames) == wanted["frames"]
        assert frames.duration * 16_000 == pytest.approx(wanted["samples"], abs=1.01)
        margin = np.diff(np.sort(scores)[..., 1:]).min()
        assert margin == pytest.approx(wanted["min_logit_margin"], abs=0.05)


@pytest.mark.parametrize("column", ["phoneme", "phoneme_alt"])
def test_evaluating_the_attribute_model(sat, old, column):
    shutil.copytree("model", "working/attributes/fine_tune/best")
    call = sat(
        "train.py --config_file=attribute_config.yaml evaluate_SA_model "
        f"--eval_data=dataset --eval_parts=test --phoneme_column={column} --suffix=mine"
    )
    results = Path("working/attributes/results_mine_test.txt")
    assert results.read_text() == old["evaluation"][column]["aer_report"]
    assert call.out == "" and results.with_name("log").exists()
    rows = load_from_disk(results.with_suffix(".db"))["test"].remove_columns("audio")
    assert (
        sum(len(text.split()) for text in rows[column])
        == (old["evaluation"][column]["reference_length"])
    )
    for row, clip in zip(rows, old["test_clips"].values(), strict=True):
        assert signs(row["pred_str"]) == list(clip["streams"].values())
        if column == "phoneme":
            assert signs(row["target_text"]) == list(clip["target_streams"].values())
            assert row["phoneme"] == clip["reference_decoupled"]


@pytest.mark.parametrize("column", ["phoneme", "phoneme_alt"])
def test_evaluating_the_phoneme_model(sat, old, column):
    shutil.copytree("phoneme_model", "working/phonemes/fine_tune/best")
    command = (
        "train_phModel.py evaluate_model --config_file phoneme_config.yaml "
        f"--eval_data dataset --eval_parts test --phoneme_column {column}"
    )
    sat(command)
    results = Path("working/phonemes/results_test.txt")
    assert results.read_text() == old["evaluation"][column]["phoneme_model_report"]
    rows = load_from_disk(results.with_suffix(".db"))["test"]
    assert list(rows["pred_str"]) == [clip["phoneme_model"] for clip in old["test_clips"].values()]
    sat(f"{command} --decouple_diph=False")
    joined = old["evaluation"][column]["reconstruction_per"]["coupled"]
    assert results.read_text() == f"Test PER: {joined:.3f}\n"


@pytest.mark.parametrize("column", ["phoneme", "phoneme_alt"])
def test_short_evaluation(sat, old, column):
    wanted = old["evaluation"][column]
    command = (
        f"evaluate dataset --split test --phoneme-column {column} --diphthongs diphthongs.csv "
        "--format json"
    )
    [metrics] = sat(f"{command} --model model --table phoneme_table.csv").objects
    assert metrics["aer_by_attribute"] == pytest.approx(wanted["aer"])
    assert metrics["per"] == pytest.approx(wanted["reconstruction_per"]["decoupled"])
    [metrics] = sat(f"{command} --model phoneme_model").objects
    assert metrics["per"] == pytest.approx(wanted["phoneme_model_per"])


def read_confusions(path):
    with open(path, newline="") as file:
        return {
            row.pop(""): {name: int(count) for name, count in row.items() if count != "0"}
            for row in csv.DictReader(file)
        }


def test_transcribing_and_scoring_a_dataset(sat, old):
    sat(f"{TRANSCRIBER} transcribe_dataset dataset heard --split=test {TABLE}")
    heard = load_from_disk("heard")
    assert isinstance(heard, Dataset)
    assert list(heard["pred_phoneme"]) == [clip["phonemes"] for clip in old["test_clips"].values()]
    assert list(heard["phoneme"]) == [clip["reference"] for clip in old["test_clips"].values()]
    flags = {
        "no_map": "",
        "coupled": "--diph2mono_file=diphthongs.csv --decouple=False",
        "decoupled": "--diph2mono_file=diphthongs.csv",
    }
    for column, wanted in old["evaluation"].items():
        for kind, flag in flags.items():
            printed = sat(f"{TRANSCRIBER} evaluate_dataset heard --ref_phoneme={column} {flag}")
            assert float(printed.out) == pytest.approx(wanted["reconstruction_per"][kind])
        counts = read_confusions("heard_no_diph_cm.csv")
        errors = {
            said: wrong
            for said, row in counts.items()
            if (wrong := {name: count for name, count in row.items() if name != said})
        }
        assert errors == (wanted["confusion_errors"] or {})
        assert all(row[said] for said, row in counts.items())  # matches are counted too
    assert Path("heard_diph_cm.csv").exists()


def test_several_splits_stay_a_dataset_dict(sat, old):
    sat(f"{TRANSCRIBER} transcribe_dataset dataset heard --split=validation,test {TABLE}")
    assert list(load_from_disk("heard")) == ["validation", "test"]
    lines = sat(f"{TRANSCRIBER} evaluate_dataset heard --diph2mono_file diphthongs.csv").out
    assert lines == "validation: 0.0\ntest: 0.0\n"
    assert Path("heard_testno_diph_cm.csv").exists()


def test_a_dataset_is_never_saved_over_its_input_or_other_files(sat, old):
    command = f"{TRANSCRIBER} transcribe_dataset --split=test {TABLE} dataset"
    assert "is an input" in sat(f"{command} dataset", status=1).err
    assert "other files" in sat(f"{command} wav", status=1).err
    assert Path("wav/test_00.wav").exists()


def test_losses(old):
    for name, case in json.loads(Path("loss_inputs.json").read_text()).items():
        logits = torch.tensor(case["logits"])
        streams = [1 - torch.tensor(clip).T % 2 for clip in case["targets"]]
        targets = torch.nn.utils.rnn.pad_sequence(streams, batch_first=True)
        lengths = torch.full([len(logits)], logits.shape[1]), torch.tensor(list(map(len, streams)))
        each = library.grouped_ctc_loss(logits, targets, *lengths, reduction="none")
        by_attribute = {"sum": each.sum(0), "mean": (each / lengths[1][:, None]).mean(0)}
        for reduction, found in by_attribute.items():
            # A stream that is too long for its clip was infinite there, and is left out here.
            wanted = old["loss"][name][f"{reduction}_per_attribute"].values()
            wanted = [0 if loss == "inf" else loss for loss in wanted]
            assert found.tolist() == pytest.approx(wanted, abs=1e-4)
            total = library.grouped_ctc_loss(logits, targets, *lengths, reduction=reduction)
            assert float(total) == pytest.approx(sum(wanted), rel=1e-5)


def test_decoding_whether_streams_fire_together_or_apart(old):
    table = library.PhoneTable.load("phoneme_table.csv", "attributes.txt")
    for name, case in json.loads(Path("decoding_inputs.json").read_text()).items():
        logits = np.array(case["logits"], "float32")
        streams = dict(
            zip(table.attributes, (s.tokens for s in decode_streams(logits)), strict=True)
        )
        assert as_signs(streams) == old["decoding"][name]["streams"]
        tokens = greedy(phoneme_frames(logits, table.matrix)).tokens
        assert [table.phonemes[token - 1] for token in tokens] == case["phonemes"].split()


@pytest.mark.parametrize(
    ("flags", "plain", "phonemes"),
    [
        ("", "the <unk> cat's", "dh ah <unk> k ae t s"),
        ("--noise_out_symb=", "the <Cough> cat's", "dh ah <Cough> k ae t s"),
        ("--ignor_noise=True", "the cat's", "dh ah k ae t s"),
        ("--hand_noise=false", "the cough cat's", "dh ah k aa f k ae t s"),
    ],
)
def test_phonemize(sat, tmp_path, monkeypatch, flags, plain, phonemes):
    monkeypatch.chdir(tmp_path)
    DatasetDict(train=Dataset.from_dict({"text": ["The <Cough> cat’s!", ""]})).save_to_disk("texts")
    call = sat(f"Phonemize.py run --dataset_path=texts --output_path=out {flags}")
    row, empty = load_from_disk("out")["train"]
    assert row["text_norm"] == plain and empty["phoneme_cmu"] == ""
    assert row["phoneme_cmu"] == row["phoneme_dp"] == row["phoneme_sb"] == phonemes
    assert "dp is served by" in call.err and "sb is served by" in call.err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("train.py train_SA_model", "needs --config_file"),
        ("train.py --config_file=x.yaml train_model", "Did you mean 'train_SA_model'"),
        ("train.py --config_file=x.yaml train_SA_model --resume=True", "no flag --resume"),
    ],
)
def test_bad_usage_is_refused_before_any_work(sat, words, message):
    assert message in sat(words, status=2).err


def test_help_lists_the_flags(sat):
    assert "[--human_readable=True]" in sat("transcriber.py --help").out
