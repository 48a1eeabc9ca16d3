"""Tables from IPA, inventories that a model never saw, and the built-in `multilingual`."""

import json
import shutil

import numpy as np
import pytest
import torch

import sat
from sat.audio import save_audio
from sat.cli.main import main
from sat.config import load_config
from sat.errors import InputError
from sat.metrics import edit_count
from sat.model_folder import EncoderName
from sat.paths import asset
from sat.phones.design import Design
from sat.phones.head import Head
from sat.phones.scores import weighted_edit_count
from sat.phonology.g2p import pronounce
from sat.phonology.phones_of_text import phones_of_text
from sat.synthesis.made_up_words import alphabets, say_made_up_words

NOISE = np.random.default_rng(0).standard_normal(16000, np.float32) / 10
needs_espeak = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="espeak-ng is missing")


@pytest.fixture(scope="module", params=["attributes", "phonemes"])
def model(request, tmp_path_factory):
    """An untrained model with a table from IPA. It never picks the blank, so it hears something."""
    folder, table = tmp_path_factory.mktemp("model"), sat.PhoneTable.from_ipa("p t k m a i u")
    attributes = table.attributes if request.param == "attributes" else []
    design = Design(table.phonemes, attributes, [2], 48, encoder=EncoderName("tiny:whisper"))
    design.save(folder)
    torch.manual_seed(0)
    for output in (head := Head(design)).outputs.values():
        output.bias.data[0] = -20
    head.save(folder)
    table.save(folder / "table.csv")
    return sat.load(folder)


@pytest.fixture
def corpus(tmp_path):
    save_audio(tmp_path / "a.wav", NOISE)
    rows = ["a.wav,abc,t͡ʃʼ ã", "a.wav,xyz,ɬ y ɬ", "a.wav,abc,ã q", "a.wav,none,"]
    (tmp_path / "metadata.csv").write_text("\n".join(["file_name,language,phonemes", *rows]))
    return tmp_path


def test_weighted_edits_match_a_plain_recursion():
    def plain(a, b):
        if not len(a) or not len(b):
            return len(a) + len(b)
        swapped = plain(a[1:], b[1:]) + (a[0] != b[0]).mean()
        return min(swapped, plain(a[1:], b) + 1, plain(a, b[1:]) + 1)

    rng = np.random.default_rng(0)
    for _ in range(40):
        a, b = (rng.integers(2, size=(rng.integers(5), 3), dtype=np.uint8) for _ in range(2))
        assert weighted_edit_count(a, b) == pytest.approx(plain(a, b))
        assert weighted_edit_count(a, b) <= edit_count([*map(bytes, a)], [*map(bytes, b)])


def test_a_derived_table_gives_a_model_a_new_inventory(model, corpus, capsys):
    table = str(corpus / "abc.table.csv")
    assert main(["table", "derive", str(corpus), "--where", "language=abc", "--out", table]) == 0
    assert set(sat.PhoneTable.load(table)) == {"t͡ʃʼ", "ã", "q"}
    call = ["evaluate", str(corpus), "--where", "language=abc", "--model", str(model.folder)]
    assert main([*call, "--table", table, "--format", "json"]) == 0
    metrics = json.loads(capsys.readouterr().out)
    assert metrics["reference_phonemes"] == 4 and 0 < metrics["fwer"] <= metrics["per"]


def test_each_language_is_scored_in_its_own_inventory(model, corpus):
    result = sat.evaluate(corpus, model, inventory_by="language")
    inventories = {"abc": {"t͡ʃʼ", "ã", "q"}, "xyz": {"ɬ", "y"}}
    assert result.metrics["left_out"] == {"have no phonemes": 1}
    for row, utterance in zip(result.rows, result.utterances, strict=True):
        assert utterance.reference == row["phonemes"].split()
        assert utterance.recognised and set(utterance.recognised) <= inventories[row["language"]]
    with pytest.raises(InputError, match="mean 'language'"):
        sat.evaluate(corpus, model, inventory_by="langauge")


def test_sounds_that_the_model_lacks_can_be_aligned(model):
    assert model.align(NOISE, phonemes="r̝ a ɬ", sampling_rate=16000).symbols == ["r̝", "a", "ɬ"]
    with pytest.raises(InputError, match="not one IPA sound"):
        model.align(NOISE, phonemes="a 7", sampling_rate=16000)


def test_arabic_comes_out_in_halabis_symbols(model):
    aligned = model.align(NOISE, "جَابَ", language="ar", sampling_rate=16000)
    assert aligned.symbols[:3] == ["j", "aa", "b"] and aligned.in_ipa().symbols[0] == "d͡ʒ"
    assert model.transcribe(NOISE * 0, 16000, table="arabic").symbols == []


@needs_espeak
def test_espeak_reads_other_languages_only_when_asked():
    words = pronounce("Ciao, 21 gatti!", "it", "espeak")
    assert [word.text for word in words] == ["Ciao", "21", "gatti"]
    assert words[0].pronunciations[0][0] == "tʃ" and len(words[1].pronunciations[0]) > 4
    assert phones_of_text("gatto", "it") == ["ɡ", "a", "tː", "o"]
    with pytest.raises(InputError, match="cannot speak 'zzz'"):
        pronounce("a", "zzz", "espeak")
    with pytest.raises(InputError, match="Give a lexicon"):
        pronounce("ciao", "it")


@needs_espeak
def test_made_up_words_are_seeded_and_in_the_common_table():
    known = set(sat.PhoneTable.load("ipa"))
    for language in ["ar", *alphabets()]:
        samples, sounds = say_made_up_words(language, np.random.default_rng(1))
        assert sounds and set(sounds) <= known and np.abs(samples).max() > 0.05
    again = say_made_up_words(language, np.random.default_rng(1))
    assert np.array_equal(again[0], samples) and again[1] == sounds


def test_the_built_in_model_is_small_and_credits_its_corpora():
    folder = asset("data", "models", "multilingual")
    assert sum(file.stat().st_size for file in folder.iterdir()) <= 4_000_000
    card = (folder / "README.md").read_text()
    sources = load_config("multilingual").datasets.corpora
    assert all(source.path.split("/")[-1] in card for source in sources)
    assert not any("voxangeles" in source.path for source in sources)


def test_another_language_reaches_the_built_in_model(corpora, capsys):
    file = corpora / "arabic_speech_corpus/audio/test_0001.ogg"
    assert main(["transcribe", str(file), "--language", "ar", "--format", "json"]) == 0
    heard = [p["symbol"] for p in json.loads(capsys.readouterr().out)["phonemes"]]
    said = sat.phonemize(">atAHat lilbA}iEi lmutajaw~ili >an yakuwna jA*iban", "ar")
    assert edit_count(said, heard[: len(said)]) < 0.6 * len(said)


@pytest.mark.parametrize("model", ["attributes"], indirect=True)
def test_the_notebook_scores_each_language(model, corpus, notebook):
    shown = notebook("multilingual", corpus=str(corpus), model=str(model.folder), where="")
    assert all(text in shown for text in ("abc", "xyz", "Model: weighted"))
