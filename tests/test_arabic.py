"""The Arabic recipe on stand-ins for its corpora, and assessment on the letters."""

import json
import shutil

import numpy as np
import pytest
import yaml
from datasets import Dataset, DatasetDict

import sat
from sat.audio import encode_audio, save_audio
from sat.cli.main import main
from sat.config import find_config, load_config
from sat.errors import InputError
from sat.phones.arabic_assessment import on_letters
from sat.phones.assessment import assess_frames
from sat.phones.assessment_report import assess_corpus, diagnosis_of
from sat.phones.evidence import ideal_frames
from sat.phones.labels import Labeller, usual
from sat.phones.scoring import config_fold
from sat.phonology.g2p import pronounce
from sat.phonology.halabi import HALABI
from sat.splits import config_corpus

TABLE = sat.PhoneTable.load("arabic")


def sound(seconds, seed):
    return 0.1 * np.random.default_rng(seed).standard_normal(int(16000 * seconds), np.float32)


@pytest.fixture(scope="module")
def recipe(tmp_path_factory):
    """The shipped recipe, on saved datasets that have the columns and splits of the hub's."""
    folder = tmp_path_factory.mktemp("recipe")

    def rows(lengths, seed, **labels):
        audio = [
            {"bytes": encode_audio(sound(s, seed + n))[0], "path": f"{seed + n}.ogg"}
            for n, s in enumerate(lengths)
        ]
        columns = {name: [label] * len(lengths) for name, label in labels.items()}
        return Dataset.from_dict({"audio": audio} | columns)

    asc = {"phonetic": "sil S A' b r u0 n - dist SH a $ sil", "text": "Sabrun", "orthographic": "-"}
    iqra = {"phoneme_ref": "S A b r", "phoneme_aug": "s a bb r <", "sentence": "صبر"}
    first = DatasetDict(train=rows([1] * 5, 0, **asc), test=rows([1] * 2, 10, **asc))
    second = DatasetDict(train=rows([1] * 6 + [21], 20, **iqra), dev=rows([1] * 2, 30, **iqra))
    first.save_to_disk(folder / "arabic_speech_corpus")
    second.save_to_disk(folder / "Iqra_train")
    config = yaml.safe_load(find_config("arabic_xlsr").read_text())
    for source in config["datasets"]["corpora"]:
        source["path"] = str(folder / source["path"].split("/")[-1])
    changes = ["training.model_path=tiny:wav2vec2", "datasets.hold_out=3"]
    return load_config(config, [*changes, f"output.working_dir={folder / 'run'}"])


@pytest.fixture(scope="module")
def run(recipe):
    return sat.train(recipe, ["training.num_train_epochs=1"])


def test_the_recipe_has_the_published_settings():
    config = load_config("arabic_xlsr")
    training = config.training
    assert (training.train_batch_size, training.gradient_accumulation_steps) == (2, 8)
    assert (training.warmup_steps, training.learning_rate, training.seed) == (500, 1e-4, 42)
    assert (config.datasets.hold_out, config.preprocessor.max_length_in_sec) == (800, 20)


def test_each_corpus_brings_its_own_labels_and_the_hold_out_is_seeded(recipe):
    corpus = config_corpus(recipe)
    assert corpus.num_rows == {"train": 11, "validation": 2, "test": 3}
    labels = {" ".join(usual(label)) for label in Labeller(list(HALABI))(corpus["train"]).labels}
    assert labels == {"sil S A b r u n sil sh a $ sil", "s a bb r <"}
    held = corpus["test"][:]["file"]
    assert not set(held) & set(corpus["train"][:]["file"])
    assert held == config_corpus(recipe)["test"][:]["file"]
    assert held != config_corpus(load_config(recipe, ["training.seed=1"]))["test"][:]["file"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"phoneme_column": "phonetics"}, "mean 'phonetic'"),
        ({"where": "text=nothing"}, "No row of"),
        ({"parts": "tset"}, "no split 'tset'"),
        ({"split": "test"}, "has a test split already"),
    ],
)
def test_a_mistake_in_a_source_is_named(recipe, change, message):
    config = recipe.model_dump()
    config["datasets"]["corpora"][0] |= change
    with pytest.raises(InputError, match=message):
        config_corpus(load_config(config))


def test_the_report_and_card_have_the_error_analysis(run):
    test = run.metrics["test"]
    assert {"per", "cer", "mean_utterance_per", "median_utterance_per"} <= set(test)
    assert test["utterances"] == 3 and test["exact_matches"] == 0
    report, card = run.report.read_text(), (run.model.folder / "README.md").read_text()
    assert all(title in report for title in ("Emphatic confusions", "Substitutions", "median"))
    assert f"PER {test['per']:.2%}" in card and "clips that last 20 s or more (1)" in card
    assert len(run.model.symbols) == 75


def test_postprocessing_is_an_option_that_keeps_a_final_shin(recipe):
    heard = "a a a $ sil".split()
    assert config_fold(recipe)(heard) == heard
    on = load_config(recipe, ["evaluation.postprocess=true"])
    assert config_fold(on)(heard) == ["a", "a", "$"]


def test_ipa_labels_are_read_alike_whether_or_not_they_are_ascii():
    phonemes = ["s i t t a", "x a l f", "j a m iː n"]
    rows = Dataset.from_dict({"file": list("abc"), "corpus": ["c"] * 3, "phonemes": phonemes})
    labels = [" ".join(usual(label)) for label in Labeller(TABLE.phonemes)(rows).labels]
    assert labels == ["s i tt a", "x A l f", "y a m ii n"]


def assessed(text, said):
    words = pronounce(text, "ar")
    return on_letters(assess_frames(ideal_frames(said, TABLE), words, table=TABLE), words)


@pytest.mark.parametrize(
    ("text", "said", "letters", "explanation"),
    [
        ("صَبْرٌ", "s A b r u n", "ص", "ص said as س: emphasis missing"),
        ("Sabor", "s A b r", "ص", "ص said as س: emphasis missing"),
        ("رَبُّكَ", "r a b u k a", "ب", "shadda missing"),
        ("كِتَابٌ", "k i t a b u n", "ا", "madd too short"),
        ("حَمْدٌ", "h a m d u n", "ح", "(makhraj)"),
        ("كَتَبَ زَيْدٌ", "k a t a b a z a y u n", "د", "د left out"),
    ],
)
def test_a_mistake_is_found_on_its_letter(text, said, letters, explanation):
    result = assessed(text, f"_ {said} _")
    (wrong,) = [p for p in result.to_dict()["phonemes"] if p["verdict"] != "correct"]
    assert letters in wrong["letters"] and explanation in wrong["explanation"]
    assert explanation in str(result)


def test_the_page_runs_from_right_to_left_with_the_wrong_letter_marked():
    html = assessed("صَبْرٌ جَمِيلٌ", "_ s A b r u n j a m ii l u n _")._repr_html_()
    assert 'dir="rtl"' in html and '<span class="poor">صَ</span>' in html
    assert html.count('<span class="poor">') == 2  # and the key


def test_the_command_assesses_arabic(run, tmp_path, capsys):
    save_audio(file := tmp_path / "a.wav", sound(1, 0))
    call = ["assess", str(file), "--model", str(run.folder), "--language", "ar", "--format", "json"]
    assert main([*call, "--text", "صَبْرٌ"]) == 0
    phonemes = json.loads(capsys.readouterr().out)["phonemes"]
    assert [p["expected"] for p in phonemes if p["expected"]] == "S A b r u n".split()
    assert main([*call, "--text", "صبر جميل"]) == 1
    assert "vowel" in capsys.readouterr().err


def test_iqraevals_columns_give_its_measures(run, recipe):
    from sat.corpus.inputs import recordings

    clips = recordings([recipe.datasets.corpora[1].path], "dev")
    overall = diagnosis_of(assess_corpus(run.model, clips, "ar")).overall
    mistakes = 4  # S → s, A → a, b → bb, and an added hamza
    assert overall.true_rejection + overall.false_acceptance == len(clips) * mistakes


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="espeak-ng is not installed")
def test_made_up_arabic_has_labels_in_halabis_symbols():
    synthetic = [{"voices": "espeak-ar", "clips": 12}]
    rows = config_corpus(load_config({"datasets": {"synthetic": synthetic}}))["train"]
    labels = [usual(label) for label in Labeller(TABLE.phonemes, language="ar")(rows).labels]
    assert [len(label) for label in labels] == [len(p.split()) for p in rows[:]["phonemes"]]
    assert min(rows[:]["duration"]) > 0.3


def test_the_notebook_reports_and_assesses(run, notebook, tmp_path):
    save_audio(file := tmp_path / "a.wav", sound(1, 0))
    config = str(run.folder / "resolved_config.yaml")
    shown = notebook("arabic", config=config, recording=str(file), text="صَبْرٌ")
    assert f"test: PER {run.metrics['test']['per']:.2%}" in shown and "rtl" in shown
