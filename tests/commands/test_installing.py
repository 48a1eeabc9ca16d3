"""The wheel, installed outside the checkout, and what is said when something is missing."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np

from sat.audio import save_audio

ROOT = Path(__file__).parents[2]


def python(*arguments, folder, **variables):
    command, variables = [sys.executable, *map(str, arguments)], os.environ | variables
    return subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)


def test_the_installed_package_has_its_models_configs_and_notebooks(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for name in ("sat", "data", "configs", "nbs/experiments"):
        shutil.copytree(
            ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__", "runs")
        )
    for name in ("setup.py", "settings.ini", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    options = "--no-deps", "--no-build-isolation", "--no-index", "--no-compile", "--target", site
    installed = python("-m", "pip", "install", *options, ".", folder=source)
    assert installed.returncode == 0, installed.stderr
    save_audio(tmp_path / "a.wav", np.zeros(8000))
    own = {"folder": tmp_path, "PYTHONPATH": str(site)}
    assert str(site) in python("-c", "import sat.paths as p; print(p.asset('data'))", **own).stdout
    assert "No speech" in python("-m", "sat", "voice", "annotate", "a.wav", **own).stdout
    assert python("-m", "sat", "init", "lab", **own).returncode == 0
    assert {"start.ipynb", "train.ipynb", "smoke.yaml"} <= {
        p.name for p in (tmp_path / "lab").rglob("*")
    }


def test_with_no_network_and_no_encoder_the_download_is_named(tmp_path):
    save_audio(tmp_path / "a.wav", np.zeros(8000))
    empty = {name: str(tmp_path / "empty") for name in ("HF_HOME", "HF_HUB_CACHE", "SAT_CACHE")}
    found = python("-m", "sat", "transcribe", "a.wav", folder=tmp_path, HF_HUB_OFFLINE="1", **empty)
    assert found.returncode == 1 and "Traceback" not in found.stderr
    assert "hf download facebook/wav2vec2-base-960h" in found.stderr


def test_a_missing_extra_is_named(sat, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "pyworld", None)
    error = sat("voice speak Hello --description man --out", tmp_path / "a.wav", status=1).err
    assert 'pip install "sat-speech[voice]"' in error
