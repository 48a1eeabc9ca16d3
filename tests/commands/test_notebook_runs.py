"""The experiment notebooks under papermill, and the report that they leave."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

ROOT = Path(__file__).parents[2]


def papermill(arguments, output):
    """Run papermill from the root, with its output redirected; return the notebook's outputs."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with output.open("w") as stream:
        command = ["papermill", *arguments.split()]
        subprocess.run(
            command, cwd=ROOT, stdout=stream, env=os.environ | {"PATH": path}, check=True
        )
    cells = nbformat.read(output, 4).cells
    return [each for cell in cells for each in cell.get("outputs", [])]


def figures(outputs):
    return sum("image/png" in output.get("data", {}) for output in outputs)


def test_training_then_evaluating(tmp_path):
    shutil.rmtree(ROOT / "runs/smoke", ignore_errors=True)  # or it would only be opened
    trained = papermill("train.ipynb -p config smoke", tmp_path / "train.ipynb")
    assert figures(trained) == 3 and "report.html" in json.dumps(trained)
    assert "<audio" in json.dumps(trained)
    weights = {
        path: path.stat().st_mtime_ns
        for path in ROOT.glob("runs/smoke/fine_tune/best/*.safetensors")
    }

    scored = papermill("evaluate.ipynb -p players False", tmp_path / "evaluate.ipynb")
    assert figures(scored) == 2 and "<audio" not in json.dumps(scored)
    assert weights and weights == {path: path.stat().st_mtime_ns for path in weights}


@pytest.mark.parametrize("file", sorted(ROOT.glob("nbs/experiments/*.ipynb")), ids=lambda f: f.stem)
def test_a_committed_notebook_holds_no_recording_and_no_injected_parameters(file):
    assert "<audio" not in file.read_text() or file.stem == "tts"  # whose speech is synthetic
    assert "injected-parameters" not in file.read_text()
