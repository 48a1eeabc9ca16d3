import json
import shutil
from dataclasses import dataclass

import pytest

from sat.cli.main import main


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
def old(seed_fixtures, tmp_path, monkeypatch):
    """Work in a copy of Speech-Attribute-Transcription's files; gives the values it computed."""
    copy = shutil.copytree(seed_fixtures, tmp_path / "old", copy_function=shutil.copyfile)
    for folder in [copy, *filter(lambda path: path.is_dir(), copy.rglob("*"))]:
        folder.chmod(0o755)
    monkeypatch.chdir(copy)
    return json.loads((copy / "expected.json").read_text())
