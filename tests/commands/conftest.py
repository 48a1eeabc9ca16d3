import json
import shutil

import pytest


@pytest.fixture
def old(seed_fixtures, tmp_path, monkeypatch):
    """Work in a copy of Speech-Attribute-Transcription's files; gives the values it computed."""
    copy = shutil.copytree(seed_fixtures, tmp_path / "old", copy_function=shutil.copyfile)
    for folder in [copy, *filter(lambda path: path.is_dir(), copy.rglob("*"))]:
        folder.chmod(0o755)
    monkeypatch.chdir(copy)
    return json.loads((copy / "expected.json").read_text())
