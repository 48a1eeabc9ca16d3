"""Runs side by side."""

from pathlib import Path

import pytest

from sat import InputError, compare
from sat.textfiles import read_records


def test_runs_are_compared_on_the_first_ones_test_split(train, notebook):
    changes = ["datasets.test_data_path=corpus", "training.model_path=tiny:whisper"]
    learned = [
        "training.num_train_epochs=100",
        "training.learning_rate=0.02",
        "training.evaluation_strategy=no",
    ]
    poor = train(*changes, "output.working_dir=poor_1")
    good = train(*changes, *learned, "output.working_dir==good")
    assert "tabular" in notebook("compare", runs="poor_1 =good", out="table")
    first, second = read_records("table.csv")
    assert [float(row["error"]) for row in (first, second)] == [
        run.metrics["test"]["per"] for run in (poor, good)
    ]
    assert float(second["difference"]) < 0 and float(second["p"]) < 0.05 and not first["p"]
    assert (
        "poor\\_1 &" in Path("table.tex").read_text()
        and "\n'=good" in Path("table.csv").read_text()
    )
    assert compare(["poor_1", "poor_1/fine_tune/best"], "corpus").rows[1]["p"] == 1
    Path("corpus/metadata.csv").write_text(
        Path("corpus/metadata.csv").read_text().replace("test", "train")
    )
    for seed in (1, 2):
        train("datasets.hold_out=3", f"training.seed={seed}", f"output.working_dir=seed{seed}")
    with pytest.raises(InputError, match="trained on test clips"):
        compare(["seed1", "seed2"])
    for models, cause in [(["poor_1"], "two or more"), (["english", "poor_1"], "Give a corpus")]:
        with pytest.raises(InputError, match=cause):
            compare(models)
