"""Run folders: refusing, resuming, repeating, and carrying on from a model."""

import json
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
import yaml

import sat
from sat.tiers import read_tiers, write_tiers


def head(run):
    return (run.model.folder / "head.safetensors").read_bytes()


def test_a_finished_run_is_refused_unless_resumed_or_overwritten(train):
    first = train()
    saved = head(first)
    assert list(first.folder.glob("tensorboard/events.*"))
    with pytest.raises(sat.InputError, match="holds a finished run"):
        train()
    with pytest.raises(sat.InputError):
        train("datasets.data_path=missing", overwrite=True)
    assert train(resume=True).metrics == first.metrics
    assert head(train(overwrite=True)) == saved  # one seed, one model
    assert head(train("training.seed=1", overwrite=True)) != saved


def test_resuming_after_kill_9_gives_the_same_model(train, tmp_path):
    changes = [
        "training.num_train_epochs=12",
        "training.train_batch_size=2",
        "training.save_steps=2",
    ]
    whole = train(*changes, "output.working_dir=whole")
    (tmp_path / "run.yaml").write_text(whole.config.to_yaml())
    command = [sys.executable, "-m", "sat", "train", "run.yaml", "output.working_dir=cut"]
    with subprocess.Popen(command) as process:
        while process.poll() is None and not list(tmp_path.glob("cut/fine_tune/checkpoint-??")):
            time.sleep(0.002)
        process.kill()
    assert not (tmp_path / "cut/fine_tune/best").exists()
    with pytest.raises(sat.InputError, match="an unfinished run"):
        sat.train("run.yaml", ["output.working_dir=cut"])
    assert head(sat.train("run.yaml", ["output.working_dir=cut"], resume=True)) == head(whole)


def test_a_full_disk_while_saving_loses_nothing(train, monkeypatch):
    wanted = head(train("output.working_dir=whole"))

    def full(*_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError):
        patch.setattr("sat.phones.task.save_ngram", full)
        train()
    assert head(train(resume=True)) == wanted


def test_the_best_weights_are_kept_and_not_the_last(train):
    changes = ["training.learning_rate=0.3", "training.num_train_epochs=6"]
    best = train(*changes, "training.warmup_steps=6", "output.working_dir=best")
    log = json.loads((best.folder / "history.json").read_text())["log"]
    losses = [entry["eval_loss"] for entry in log if "eval_loss" in entry]
    assert min(losses) < losses[-1], "the test needs a run that gets worse"
    last = train(*changes, "training.warmup_steps=6", "training.load_best_model_at_end=false")
    assert head(best) != head(last)


def test_the_resolved_config_runs_again(train):
    run = train()
    stored = yaml.safe_load((run.folder / "resolved_config.yaml").read_text())
    assert sat.train(stored, ["output.working_dir=again"]).metrics == run.metrics


@pytest.mark.parametrize("suffix", [".TextGrid", ".eaf"])
def test_corrected_transcripts_retrain_a_model(train, say, tmp_path, suffix):
    parent = train()
    shutil.copytree("corpus", "mine", ignore=shutil.ignore_patterns("*.csv"))
    for audio in sorted((tmp_path / "mine").glob("*.wav")):
        transcript = parent.model.align(audio, phonemes="s iy")
        transcript.save(audio.with_suffix(suffix))
        tiers = read_tiers(audio.with_suffix(suffix))
        first, second = tiers["phonemes"]
        tiers["phonemes"] = [type(first)(first.start, first.end, "z"), second]
        write_tiers(audio.with_suffix(suffix), tiers, transcript.duration)
    changes = ["datasets.data_path=mine", f"training.model_path={parent.folder}"]
    still = train(*changes, "training.learning_rate=1e-9", "output.working_dir=still")
    before, after = (run.model.listen(say("see"), 16000).streams for run in (parent, still))
    np.testing.assert_allclose(after, before, atol=1e-3)
    learned = train(
        *changes,
        "training.num_train_epochs=40",
        "training.learning_rate=0.02",
        "training.evaluation_strategy=no",
        "output.working_dir=learned",
    )
    assert learned.model.transcribe("mine/3.wav").symbols == ["z", "iy"]
    with pytest.raises(sat.InputError, match="set another output.working_dir"):
        train(*changes, overwrite=True)


def test_a_run_from_before_a_nested_key_existed_still_opens(train):
    speech = "datasets.synthetic=[{voices: tones, clips: 2}]"
    file = (first := train(speech)).folder / "run.json"
    facts = json.loads(file.read_text())
    del facts["settings"]["datasets.synthetic"][0]["swaps"], facts["processes"]
    file.write_text(json.dumps(facts))
    assert train(speech, resume=True).metrics == first.metrics
