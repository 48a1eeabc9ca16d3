import json
import os
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch

from sat.paths import asset

if not torch.cuda.is_available():
    os.environ["TRITON_INTERPRET"] = "1"


@pytest.fixture(params=["numba", "triton"])
def kernels(request, monkeypatch):
    """Where to put tensors so that they meet these kernels, and whether those are only emulated."""
    if request.param == "numba":
        return SimpleNamespace(device="cpu", emulated=False)
    pytest.importorskip("triton")
    if torch.cuda.is_available():
        return SimpleNamespace(device="cuda", emulated=False)
    monkeypatch.setattr("sat.gpu.TRITON_DEVICES", ("cpu",))
    return SimpleNamespace(device="cpu", emulated=True)


@pytest.fixture(scope="session")
def corpora():
    """The folder of real corpora."""
    if not os.environ.get("SAT_CORPORA"):
        pytest.skip("SAT_CORPORA is not set")
    return Path(os.environ["SAT_CORPORA"]).resolve()


@pytest.fixture(scope="session")
def seed_fixtures(corpora):
    """Files made by Speech-Attribute-Transcription, kept beside the corpora."""
    folder = corpora.parent / "seed_tool" / "fixtures"
    if not folder.is_dir():
        pytest.skip(f"{folder} is missing")
    return folder


@pytest.fixture
def notebook(tmp_path):
    """Run an experiment notebook under papermill, and give its outputs as one text."""

    import papermill

    def run(name, **parameters):
        source, out = asset("experiments", f"{name}.ipynb"), tmp_path / "out.ipynb"
        cells = papermill.execute_notebook(source, out, parameters, progress_bar=False).cells
        return json.dumps([cell.get("outputs") for cell in cells], ensure_ascii=False)

    return run
