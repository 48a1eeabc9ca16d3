"""Each laptop config twice with one seed, shortened, and whether the metrics are the same.

SAT_CORPORA=... python benchmarks/repeatability.py [CONFIG ...]

A config keeps its encoder and its settings. It gets an epoch or a few on a sample of each corpus.
"""

import os
import sys
import tempfile
from pathlib import Path

import sat
from sat.config import load_config
from sat.corpus.inputs import recordings
from sat.paths import asset
from sat.textfiles import read_records, write_csv

ROWS = {"speech_commands": 80, "arabic_speech_commands": 120, "speech_accent_archive": 12}
SHORTER = {
    "training": {"num_train_epochs": 1},
    "triplet": {"clips_per_word": 0, "held_out": []},
    "words": {"clips_per_word": 0, "validation_size": 4},
    "accent": {"departures": 1},
    "annotate": {"rooms": 4, "scenes": 32, "test_scenes": 8},
    "tts": {"accent_config": None, "judge": "none", "control_sentences": 4, "test_sentences": 1},
}


def sample_corpora(real, folder):
    """Some rows of each split, in manifests that point to the real recordings."""
    for manifest in real.glob("*/metadata.csv"):
        rows, kept = read_records(manifest), []
        for split in dict.fromkeys(row.get("split") for row in rows if "file_name" in row):
            own = [row for row in rows if row.get("split") == split]
            kept += own[:: max(1, len(own) // ROWS.get(manifest.parent.name, 10))]
        (folder / manifest.parent.name).mkdir()
        paths = ({"file_name": manifest.parent / row["file_name"]} for row in kept)
        write_csv(
            folder / manifest.parent.name / "metadata.csv",
            map(dict.__or__, kept, paths, strict=True),
        )


def shortened(name, folder):
    config = load_config(name).model_dump()
    for section, changes in SHORTER.items():
        config[section] |= changes
    for wanted in config["datasets"]["synthetic"]:
        wanted["clips"] = min(wanted["clips"], 6)
    if config["training"]["fit_scorer"]:  # it needs a model that hears something
        config["training"]["num_train_epochs"] = 25
    if name == "adapt":
        config["datasets"]["data_path"] = "$SAT_CORPORA/cmu_arctic"
    if name == "words_clsp":
        words = [clip.text for clip in recordings([folder / "speech_commands"], "train")]
        labels = [" ".join(str(ord(c) % 32) for c in word for _ in range(9)) for word in words]
        for file, lines in {
            "lblnames": map(str, range(32)),
            "trnlbls": labels,
            "trnscr": words,
        }.items():
            (folder / "clsp").mkdir(exist_ok=True)
            (folder / "clsp" / f"clsp.{file}").write_text("\n".join([f"jhucsp.{file}", *lines]))
        config["datasets"]["data_path"] = str(folder / "clsp")
    return config | {"output": {"working_dir": str(folder / "run")}}


with tempfile.TemporaryDirectory() as holder:
    sample_corpora(Path(os.environ["SAT_CORPORA"]).resolve(), folder := Path(holder))
    os.environ["SAT_CORPORA"] = holder
    for name in sys.argv[1:] or sorted(file.stem for file in asset("configs").glob("*.yaml")):
        try:
            first, second = (
                sat.train(shortened(name, folder), overwrite=True).metrics for _ in "ab"
            )
            print(f"{name}: {'the same' if first == second else 'DIFFERENT'}", flush=True)
        except sat.InputError as error:
            print(f"{name}: NOT RUN. {error}", flush=True)
