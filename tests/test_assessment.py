"""Assessments keep their contract on any input, and find the mistakes that were made."""

import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from sat.diagnosis import diagnose
from sat.errors import InputError
from sat.phones.assessment import assess_frames
from sat.phones.evidence import ideal_frames
from sat.phones.scorer import Scorer
from sat.phones.scorer_training import fit_scorer
from sat.phonology.g2p import Word, pronounce
from sat.phonology.mapping import PhoneTable
from sat.textfiles import read_records
from sat.tiers import read_tiers

ENGLISH = PhoneTable.load("english")


def frames_of(said, **options):
    return ideal_frames(" ".join(["_", *said, "_"]), ENGLISH, **options)


def check_contract(result, symbols, words, folder):
    shown = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    entries = shown["phonemes"]
    assert [p["expected"] for p in entries if p["verdict"] != "inserted"] == symbols
    assert [word["text"] for word in shown["words"]] == words
    assert all(0 <= item["score"] <= 1 for item in [shown, *entries, *shown["words"]])
    assert 0 <= shown["fluency"] <= 1 and (shown["score"] >= 0.8 or shown["reasons"])
    times = [0, *(t for p in entries for t in (p["start"], p["end"])), shown["duration"]]
    assert times == sorted(times)
    for p in entries:
        assert (p["word"] in range(len(words))) if words else p["word"] is None
        assert (p["expected"] is None) == (p["verdict"] == "inserted")
        assert (p["heard"] is None) == (p["verdict"] == "deleted")
        assert (p["heard"] == p["expected"]) == (p["verdict"] == "correct")
        assert (p["score"] >= 0.5) == (p["verdict"] == "correct")
        assert bool(p["attributes"]) == (p["verdict"] == "substituted")
        for a in p["attributes"]:
            assert a["expected"] == ENGLISH[p["expected"]][a["name"]] == 1 - a["heard"]
            assert 0 <= a["confidence"] <= 1
    assert "heard" in read_tiers(result.save(folder / "a.TextGrid"))
    assert len(read_records(result.save(folder / "a.csv"))) == len(entries)


@pytest.mark.parametrize("seed", range(40))
def test_any_speech_against_any_text(seed, tmp_path):
    rng = np.random.default_rng(seed)
    parts = [rng.choice(ENGLISH.phonemes, rng.integers(1, 6)).tolist() for _ in range(seed % 9 + 1)]
    symbols = sum(parts, [])
    said = [s for part in parts if rng.random() < 0.75 for s in part]
    for _ in range(rng.integers(0, 8)):
        at = rng.integers(len(said) + 1)
        said[at : at + rng.integers(2)] = rng.choice([*ENGLISH.phonemes, "_"], rng.integers(3))
    frames = frames_of(said, seconds=rng.choice([0.04, 0.1]))
    logits = frames.phonemes + rng.normal(0, seed % 4, frames.phonemes.shape).astype(np.float32)
    frames = replace(frames, phonemes=logits - np.logaddexp.reduce(logits, 1, keepdims=True))
    words = [Word(f"w{index}", (tuple(part),)) for index, part in enumerate(parts)]
    check_contract(assess_frames(frames, symbols, table=ENGLISH), symbols, [], tmp_path)
    texts = [word.text for word in words]
    check_contract(assess_frames(frames, words, table=ENGLISH), symbols, texts, tmp_path)


def test_no_frames_at_all(tmp_path):
    frames = frames_of([])
    empty = replace(frames, duration=0.0, phonemes=frames.phonemes[:0], streams=frames.streams[:0])
    result = assess_frames(replace(empty, mel=frames.mel[:0]), ["k", "ae"], table=ENGLISH)
    check_contract(result, ["k", "ae"], [], tmp_path)
    assert (result.score, result.reasons[0].code) == (0, "no_speech")


def test_a_long_reading_has_its_mistakes_and_its_skipped_line_found():
    rng = np.random.default_rng(0)
    text = np.array(ENGLISH.phonemes)[np.cumsum(rng.integers(1, 39, 3000)) % 39].tolist()
    said = text.copy()
    for at in range(2990, 0, -100):
        other = min(set(ENGLISH.phonemes) - set(text[at - 2 : at + 3]))
        said[at : at + 1] = [[other], [], [text[at], other]][at // 100 % 3]
    del said[1500:1560]
    result = assess_frames(frames_of(said), text, table=ENGLISH)
    assert result.heard == said
    assert [reason.code for reason in result.reasons] == ["incomplete"]


def test_extra_speech_lowers_the_score():
    said = "w eh l ah m k ae t ih z hh iy r".split()
    result = assess_frames(frames_of(said), pronounce("cat is here"), table=ENGLISH)
    assert result.heard == said and result.score < 0.8
    assert [reason.code for reason in result.reasons] == ["extra_speech"]


def test_a_dialects_variant_is_correct(tmp_path):
    (variants := tmp_path / "variants.txt").write_text("car k aa\n")
    for said in (["k", "aa"], ["k", "aa", "r"]):
        assert assess_frames(frames_of(said), pronounce("car", variants=variants)).score > 0.99
    assert assess_frames(frames_of(["k", "aa"]), pronounce("car")).phonemes[2].verdict == "deleted"


def test_a_perfect_recogniser_scores_f1_1_on_l2_arctic(corpora):
    rows = read_records(corpora / "l2arctic_labels" / "metadata.csv")
    canonical, perceived = ([row[c] for row in rows] for c in ("phonemes", "perceived_phonemes"))
    result = diagnose(canonical, perceived, perceived, {p: ENGLISH[p] for p in ENGLISH.phonemes})
    assert result.overall.true_rejection > 1000
    assert (result.overall.f1, result.overall.der, result.by_attribute["voiced"].f1) == (1, 0, 1)
    assert diagnose(canonical, perceived, canonical).overall.far == 1


def with_hidden(frames, level):
    return replace(frames, hidden=np.full((len(frames), 6), level, np.float16))


def test_a_scorer_reads_hidden_frames_and_needs_no_torch(tmp_path):
    text = ["k", "ae", "t"]
    clear, mumbled = with_hidden(frames_of(text), 1), with_hidden(frames_of(text), -1)
    examples = [
        (clear, text, {"phone_scores": "2 2 2", "accuracy": "10", "fluency": "9"}),
        (mumbled, text, {"phone_scores": "1.2 1.2 1.2", "accuracy": "5", "fluency": "4"}),
    ]
    fit_scorer(examples, ENGLISH).save(file := tmp_path / "scorer.safetensors")
    scorer = Scorer.load(file)
    result = assess_frames(mumbled, text, table=ENGLISH, scorer=scorer)
    found = [result.phonemes[0].score, result.score, result.fluency]
    np.testing.assert_allclose(found, [0.6, 0.5, 0.4], atol=0.07)
    assert result.calibrated and not assess_frames(mumbled, text, scorer=scorer).calibrated
    with pytest.raises(InputError, match="hidden=True"):
        assess_frames(frames_of(text), text, table=ENGLISH, scorer=scorer)
    code = "import sys, sat.phones.scorer, sat.phones.assessment; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
