"""`sat assess` and `assess.ipynb`, on a model that has attribute streams and nothing else."""

import json
from pathlib import Path

import pytest

from sat.audio import save_audio
from sat.textfiles import read_records, write_csv
from sat.tiers import read_tiers

MODEL = "--model model --table phoneme_table.csv"


@pytest.fixture
def clinic(sat, old):
    """Three recordings of two speakers, whose second phoneme should have been another."""
    rows = []
    for index, (speaker, age) in enumerate([("ann", 7), ("ann", 7), ("bo", 30)]):
        file = f"test_0{index}.wav"
        said = sat(f"transcribe wav/{file} {MODEL} --format json").phonemes[0].split()
        others = {row["Phoneme_arpa"] for row in read_records("phoneme_table.csv")} - set(said[:3])
        rows.append(
            {
                "file_name": file,
                "split": "test",
                "speaker": speaker,
                "age": age,
                "date": f"2025-0{index + 1}-01",
                "phonemes": " ".join([said[0], min(others), *said[2:]]),
                "perceived_phonemes": " ".join(said),
                "phone_scores": " ".join("20"[at == 1] for at in range(len(said))),
            }
        )
    write_csv("wav/metadata.csv", rows)
    return rows


def test_a_corpus_gives_json_pages_tiers_and_profiles(sat, clinic):
    results = sat(f"assess wav {MODEL} --format json --profile profiles.json").objects
    for result, row in zip(results, clinic, strict=True):
        entries = [p for p in result["phonemes"] if p["expected"]]
        assert [p["expected"] for p in entries] == row["phonemes"].split()
        assert entries[1]["heard"] == row["perceived_phonemes"].split()[1]
        assert entries[1]["verdict"] == "substituted" and entries[1]["attributes"]
    ann, bo = map(json.loads, Path("profiles.json").read_text().splitlines())
    assert (ann["recordings"], bo["recordings"], bool(bo["substitutions"])) == (2, 1, True)

    sat(f"assess wav {MODEL} --out pages --where speaker=ann")
    assert ["research aid" in page.read_text() for page in Path("pages").iterdir()] == [True] * 2
    sat(f"assess wav/test_00.wav {MODEL} --out a.TextGrid --phonemes", clinic[0]["phonemes"])
    assert read_tiers("a.TextGrid")["verdict"][1].text == "substituted"
    sat(f"assess wav {MODEL} --out all.csv")
    assert len(read_records("all.csv")) == sum(len(result["phonemes"]) for result in results)
    refused = sat(f"assess wav {MODEL} --profile wav/metadata.csv", status=1)
    assert "kept" in refused.err and len(read_records("wav/metadata.csv")) == 3


def test_silence_scores_nothing_and_says_why(sat, old):
    save_audio("silence.wav", [0.0] * 16000)
    shown = sat(f"assess silence.wav {MODEL} --phonemes", "s iy").out
    assert "Score 0.00" in shown and "No speech was heard" in shown
    assert "--text or --phonemes" in sat(f"assess silence.wav {MODEL}", status=1).err


def test_the_notebook(clinic, notebook):
    shown = notebook("assess", corpus="wav", model="model", table="phoneme_table.csv")
    assert all(part in shown for part in ("children", "adults", "Calibration", "By attribute"))
    assert shown.count("image/png") >= 2
