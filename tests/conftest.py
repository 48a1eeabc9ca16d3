import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch

from sat.cli.main import main
from sat.paths import asset

if not torch.cuda.is_available():
    os.environ["TRITON_INTERPRET"] = "1"


@pytest.fixture(autouse=True)
def seeded():
    """No test's random numbers depend on the run, or on the tests before it."""
    torch.manual_seed(0)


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


@dataclass
class Call:
    out: str
    err: str

    @property
    def objects(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def phonemes(self):
        return [" ".join(p["symbol"] for p in each["phonemes"]) for each in self.objects]


@pytest.fixture
def sat(capsys):
    """Run the command in this process: words with spaces between, then any that hold spaces."""

    def call(words, *more, status=0):
        capsys.readouterr()
        found = main([*words.split(), *map(str, more)])
        out, err = capsys.readouterr()
        assert found == status, err
        assert "Traceback" not in err
        return Call(out, err)

    return call


@pytest.fixture
def browser():
    """Start Chromium with these options."""
    api = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed")
    quiet = (
        "--disable-background-networking --disable-component-update --disable-sync --no-first-run"
    )
    with api.sync_playwright() as driver:
        yield lambda *options: driver.chromium.launch(
            executable_path=program, args=[*quiet.split(), *options]
        )
