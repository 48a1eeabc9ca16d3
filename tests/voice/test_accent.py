"""Accent probes on tiny encoders."""

import json
from unittest.mock import Mock

import pytest
from datasets import Dataset

from sat import InputError, evaluate, load, load_corpus, train

LABELS = ["Irish", "Welsh"] * 5


def config(corpus, **accent):
    training = {"model_path": "tiny:whisper", "num_train_epochs": 2, "learning_rate": 1e-4}
    data = {"data_path": str(corpus)}
    return {"task": "accent", "datasets": data, "accent": accent, "training": training}


def test_folds_then_one_model_with_the_corpus_names(sat, buzzes, notebook, tmp_path):
    corpus = buzzes([*LABELS, "IRISH ", "<b>Manx"])
    run = train(config(corpus, folds=3, min_class_size=3))
    found = run.metrics["test"]
    assert found["macro_f1"] == 1 and found["clips"] == 22 and found["speakers"] == 11
    assert found["majority"]["accuracy"] == 12 / 22 and len(found["by_layer"]["accuracy"]) == 3
    assert found["left_out"] == {"have too rare an accent": 2}
    assert run.model.accents == ["Irish", "Welsh"]

    first, second = sat(f"voice accent --model {run.folder} --format json", corpus).objects[:2]
    assert (first["accent"], second["accent"]) == ("Irish", "Welsh")
    assert sum(first["probabilities"].values()) == pytest.approx(1)
    sat(f"evaluate --model {run.folder} --out report.html", corpus)
    assert "&lt;b&gt;Manx" in (tmp_path / "report.html").read_text()
    assert evaluate(corpus, run.folder).metrics["accuracy"] == 22 / 24
    assert "task 'accent'" in sat(f"transcribe --model {run.folder}", corpus, status=1).err
    assert "task: accent" in sat("voice accent --model english", corpus, status=1).err

    (tmp_path / "my.yaml").write_text(json.dumps(config(corpus)))
    assert "By layer" in notebook("accent", config=str(tmp_path / "my.yaml"))


def test_joined_corpora_are_grouped_and_a_telling_corpus_is_named(buzzes):
    one = buzzes(["Southern Irish", "irish", "unknown"] * 2, split="dev")
    other = buzzes(["Welsh English"] * 4, column="Dialect", split="train")
    settings = {"label_column": "accent+dialect", "splits": "dev+train", "label_map": "accents"}
    run = train(config(f"{one}+{other}", folds=2, **settings))
    assert run.model.accents == ["Irish", "Welsh"]
    assert "source corpus alone" in run.metrics["test"]["warnings"][0]
    assert "source corpus alone" in run.report.read_text()
    with pytest.raises(InputError, match="3 values, for 2 corpora"):
        train(config(f"{one}+{other}", splits="a+b+c"), overwrite=True)
    with pytest.raises(InputError, match="has no column 'accent'"):
        train(config(other), overwrite=True)


@pytest.mark.parametrize("encoder", ["wav2vec2", "whisper"])
def test_fine_tuning_saves_the_encoder(buzzes, encoder, tmp_path):
    changes = [f"training.model_path=tiny:{encoder}", "training.freeze_feature_encoder=false"]
    run = train(config(corpus := buzzes(LABELS)), changes)
    moved = run.model.folder.rename(tmp_path / "moved")
    assert (moved / "model.safetensors").exists()
    assert load(moved).classify(corpus / "0.wav").accent == "Irish"


def test_the_recipe_of_stable_speech(buzzes, monkeypatch):
    asked, hub, corpus = [], Mock(), buzzes(LABELS)

    def from_hub(name, subset, split):
        asked.append((name.split("/")[1], subset, *split))
        rows = load_corpus(corpus, seed=None)["all"]
        columns = {name: list(rows[name]) for name in ("file", "speaker", "accent")}
        return dict.fromkeys(split, Dataset.from_dict(columns))

    monkeypatch.setattr("sat.corpus.stored.load_dataset", from_hub)
    monkeypatch.setattr("huggingface_hub.HfApi", lambda: hub)
    changes = ["training.model_path=tiny:hubert", "accent.min_class_size=2"]
    run = train("accent_mms", changes)
    assert asked == [
        ("vctk", "main", "train"),
        ("voxpopuli", "en_accented", "test"),
        ("edacc", "default", "validation"),
        ("edacc", "default", "test"),
    ]
    assert run.metrics["test"]["clips"] == 20 and not hub.method_calls
    train("accent_mms", [*changes, "output.push_to_hub=me/probe"], resume=True)
    hub.upload_folder.assert_called_once_with(repo_id="me/probe", folder_path=run.model.folder)
    with pytest.raises(InputError, match="runs no code"):
        train("accent_mms", ["training.trust_remote_code=true"])
