import json
import shutil

import numpy as np
import pytest
import torch

import sat
from sat.audio import save_audio
from sat.errors import InputError
from sat.words.vocabulary import Vocabulary

RESULT_KEYS = [
    "Test Id",
    "Beam Search Decode",
    "Beam Search Forward Log Prob",
    "Greedy Search Decode",
    "Greedy Search Forward Log Prob",
    "Minimum Risk Decode",
    "Minimum Risk CTC Loss",
]


def test_the_mfcc_model_spells_rather_than_writing_blanks(speller):
    found = speller.metrics["test"]
    assert found["accuracy"] == 1 and found["beam_accuracy"] >= found["greedy_accuracy"] > 0.7
    report = speller.report.read_text()
    assert all(f'alt="{title}"' in report for title in ("By epoch", "Confusions"))
    results = json.loads((speller.folder / "mfcc_test_result.json").read_text())
    assert [row["Minimum Risk Decode"] for row in results[:2]] == ["bad", "dab"]


def test_losses_are_those_of_torch_and_are_not_divided_by_length():
    log_probs = torch.randn(12, 4, generator=torch.Generator().manual_seed(0)).log_softmax(-1)
    vocabulary = Vocabulary(["a", "abc", "abba", "ccc"], "abc")
    wanted = [
        torch.nn.functional.ctc_loss(log_probs, torch.tensor(ids), [12], [len(ids)], 0, "sum")
        for ids in vocabulary.spellings
    ]
    assert np.allclose(vocabulary.decode(log_probs.numpy()).losses, wanted, atol=1e-4)


def test_labels_by_k_means_learn_and_repeat(train_words):
    first, second = (train_words("words", "discrete", steps=50) for _ in range(2))
    assert first.metrics == second.metrics and first.metrics["test"]["accuracy"] > 0.5


def test_recognize_keeps_order_and_goes_on_after_a_bad_file(
    speller, word_corpus, command, tmp_path
):
    (tmp_path / "text.wav").write_text("no audio")
    save_audio(tmp_path / "silence.wav", np.zeros(16000))
    files = [word_corpus / "see9.wav", tmp_path / "text.wav", tmp_path / "silence.wav"]
    options = "--model", speller.folder, "--format", "json"
    out, err = command("words", "recognize", *files, *options, status=1)
    word, silence = map(json.loads, out.splitlines())
    assert list(word) == ["file", "word", "confidence"] and "text.wav" in err
    assert (word["word"], silence["word"]) == ("see", None) and 0.5 < word["confidence"] <= 1


def test_gain_rate_and_silence_around_the_word_change_nothing(speller, say):
    samples = say("seed", pause=40000)
    for audio, rate in [(samples * 1e-6, 16000), (np.repeat(samples, 3), 48000)]:
        assert speller.model.recognize(audio, rate).word == "seed"


def test_a_new_vocabulary_and_none_of_these(speller, word_corpus, command, tmp_path):
    words = tmp_path / "words.txt"
    words.write_text("\ufeffDab\r\n\r\nSeas\r\n", encoding="utf-8")
    given = "words", "recognize", "--model", speller.folder, "--vocabulary", words
    assert command(*given, word_corpus / "see9.wav")[0].startswith("Seas ")
    assert command(*given, word_corpus / "dab9.wav", "--reject")[0].startswith("Dab ")
    assert command(*given, word_corpus / "bead9.wav", "--reject")[0].startswith("(none of these)")


def test_evaluate_agrees_with_the_run_and_refuses_what_it_cannot_do(speller, word_corpus, command):
    given = "evaluate", word_corpus, "--model", speller.folder, "--split", "test"
    assert json.loads(command(*given, "--format", "json")[0]) == speller.metrics["test"]
    assert "for phoneme models" in command(*given, "--lee-hon", status=1)[1]
    clip = word_corpus / "see9.wav"
    _, err = command("words", "compare", clip, clip, "--model", speller.folder, status=1)
    assert "task: triplet" in err


def test_a_mistyped_held_out_word_is_refused(train_words):
    with pytest.raises(InputError, match="Did you mean 'bead'"):
        train_words("words", "mfcc", "words.held_out=beadd")


def test_clsp_files_need_no_waveforms(seed_fixtures, tmp_path, command):
    ignore = shutil.ignore_patterns("waveforms")
    folder = shutil.copytree(seed_fixtures / "clsp", tmp_path / "clsp", ignore=ignore)
    changes = [f"datasets.data_path={folder}", f"output.working_dir={tmp_path / 'run'}"]
    changes += ["training.evaluation_strategy=no", "words.hidden_size=32", "words.stride=2"]
    run = sat.train(
        "words_clsp", [*changes, "training.num_train_epochs=200", "words.validation_size=1"]
    )
    results = json.loads((run.folder / "discrete_test_result.json").read_text())
    assert [list(row) for row in results] == [RESULT_KEYS] * 3
    assert [row["Test Id"] for row in results] == [0, 1, 2]
    assert [row["Minimum Risk Decode"] for row in results] == ["all", "see", "also"]

    options = "--model", run.folder, "--format", "json"
    out, _ = command("words", "recognize", folder, *options)
    assert [json.loads(line)["word"] for line in out.splitlines()] == ["all", "see", "also"]
    out, _ = command("evaluate", folder, "--split", "validation", *options)
    assert json.loads(out) == run.metrics["validation"]
    assert "reads clsp.* labels" in command("words", "recognize", "a.wav", *options, status=1)[1]


def test_the_notebook_compares_the_decoders(speller, notebook):
    shown = notebook("isolated_words", config=str(speller.folder / "resolved_config.yaml"))
    assert "Minimum loss" in shown and shown.count("iVBORw0KGgo") == 3


@pytest.mark.parametrize(
    "saved", ["see, zoo", "see zoo", "# mine\nsee\t12\nzoo\t3", '["see","zoo"]']
)
def test_a_vocabulary_as_people_save_it(speller, tmp_path, saved):
    (tmp_path / "words.txt").write_text(saved)
    assert speller.model.with_vocabulary(tmp_path / "words.txt").vocabulary.words == ["see", "zoo"]
