"""Every command that the README and the guides show, run as it is written on stand-in files."""

import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
import pytest
import yaml

from sat.audio import save_audio
from sat.config import find_config, load_config
from sat.phonology.g2p import pronounce
from sat.synthesis.voices import Voice
from sat.textfiles import write_csv

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "nbs/index.ipynb", *sorted(ROOT.glob("nbs/guides/*.ipynb"))]
TINY = {"model_path": "tiny:wav2vec2", "layers": 2, "num_train_epochs": 1, "head_width": 16}


def blocks(page, language):
    text = page.read_text(encoding="utf-8")
    if page.suffix == ".ipynb":
        cells = nbformat.reads(text, 4).cells
        text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """What the pages name. Tiny configs stand in for shipped ones that take minutes."""
    folder, rng, voice = tmp_path_factory.mktemp("docs"), np.random.default_rng(0), Voice("john")

    def say(text):
        return voice.say([word.pronunciations[0] for word in pronounce(text, stress=True)], rng)

    sentence, words = say("She thought the van was blue"), {w: say(w) for w in ("see", "moo")}
    for name in "talk think pupil word ciao new a b water".split():
        save_audio(folder / f"{name}.wav", sentence if len(name) > 3 else words["see"])
    for corpus in "my_corpus my_words my_accents many_languages".split():
        rows = []
        for number in range(10):
            text, phonemes = [("see", "s i"), ("moo", "m u")][number % 2]
            save_audio(folder / corpus / f"{number}.wav", words[text])
            row = {"file_name": f"{number}.wav", "text": text, "speaker": number, "accent": text}
            rows.append(row | {"ipa": phonemes, "language": "it"})
        write_csv(folder / corpus / "metadata.csv", rows)
    for corpus in ("interviews", "recordings", "clinic"):
        for number in range(3):
            save_audio(folder / corpus / f"{number}.wav", sentence)
            (folder / "clinic").mkdir(exist_ok=True)
            (folder / "clinic" / f"{number}.txt").write_text("She thought the van was blue")
    (folder / "words.txt").write_text("see\nmoo\n")
    for notebook in ROOT.glob("nbs/experiments/*.ipynb"):
        shutil.copy(notebook, folder)
    small = {"datasets": {"data_path": "my_corpus"}, "training": TINY}
    (folder / "my.yaml").write_text(yaml.dump(small))
    for name in ("words_encoder", "accent_small"):
        shipped = yaml.safe_load(find_config(name).read_text(encoding="utf-8"))
        (folder / name).write_text(yaml.dump({"task": shipped["task"]} | small))
    for name in ("arabic_small", "arabic_xlsr"):
        arabic = {"phonological": {"phoneme2att_map_file": "arabic", "language": "ar"}}
        (folder / name).write_text(
            yaml.dump(small | arabic | {"datasets": {"data_path": "arabic"}})
        )
    rows = [{"file_name": f"../my_corpus/{n}.wav", "text": "صَبْر", "speaker": n} for n in range(6)]
    (folder / "arabic").mkdir()
    write_csv(folder / "arabic/metadata.csv", rows)
    return folder


@pytest.mark.parametrize(
    "page", [p for p in PAGES if "`" * 3 in p.read_text("utf-8")], ids=lambda p: p.stem
)
def test_a_page(page, files, sat, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(files, tmp_path / "work"))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    if page.stem == "new_language":
        if not shutil.which("espeak-ng"):
            pytest.skip("espeak-ng is not installed")
        for manifest in Path().glob("m*/metadata.csv"):
            manifest.write_text(manifest.read_text().replace(",ipa,", ",phonemes,"))
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    for program, *arguments in (shlex.split(line, comments=True) for line in lines):
        if program == "sat":
            sat("", *arguments)
        elif program == "make":  # .ci/run makes demo and test; the others have tests of their own
            subprocess.run(["make", "--dry-run", *arguments], cwd=ROOT, check=True)
        elif program != "pip":  # see test_installing.py
            subprocess.run([program, *arguments], check=True, timeout=300)
    for block in blocks(page, "python"):
        exec(block, {"sat": sys.modules["sat"]})
    for block in blocks(page, "yaml"):
        assert load_config(yaml.safe_load(block))


def test_the_slurm_script_on_two_stand_in_machines(files, tmp_path):
    folder = shutil.copytree(files, tmp_path / "work")
    for name, script in {"srun": '"$@" & "$@" && wait $!', "scontrol": "echo 127.0.0.1"}.items():
        (folder / name).write_text(f"#!/bin/bash\n{script}\n")
        (folder / name).chmod(0o755)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    slurm = {"NNODES": 2, "GPUS_ON_NODE": 1, "CPUS_PER_TASK": 1, "JOB_ID": 1, "JOB_NODELIST": "a"}
    variables = {f"SLURM_{name}": str(value) for name, value in slurm.items()}
    variables["PATH"] = f"{folder}:{Path(sys.executable).parent}:{os.environ['PATH']}"
    variables |= {"PORT": str(port), "CUDA_VISIBLE_DEVICES": ""}
    (script,) = blocks(ROOT / "nbs/guides/gpus.ipynb", "bash")
    subprocess.run(
        ["bash", "-ec", script], cwd=folder, env=os.environ | variables, check=True, timeout=300
    )
    assert (folder / "runs/my/metrics.json").exists()
