"""Fail if cleaning the notebooks or exporting them would change a file."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path


def contents(root: Path) -> dict[Path, bytes]:
    files = [*root.glob("nbs/**/*.ipynb"), *root.glob("sat/**/*.py")]
    kept = [file for file in files if ".ipynb_checkpoints" not in file.parts]
    return {file.relative_to(root): file.read_bytes() for file in kept}


with tempfile.TemporaryDirectory() as folder:
    copy, here = Path(folder), contents(Path())
    shutil.copytree("nbs", copy / "nbs")
    shutil.copy("pyproject.toml", copy)
    for command in ("nbdev-clean", "nbdev-export"):
        subprocess.run([Path(sys.executable).with_name(command)], cwd=copy, check=True)
    fresh = contents(copy)

if stale := sorted(str(name) for name in here | fresh if here.get(name) != fresh.get(name)):
    sys.exit("Unclean or stale, so run `make export`:\n  " + "\n  ".join(stale))
