"""What a transcript writes, read back by other programs."""

import csv
import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from sat.phones.transcript import Phoneme, TimedWord, Transcript
from sat.tiers import read_tiers

TRANSCRIPT = Transcript(
    file="=1+1.wav",
    duration=1.2345625,
    phonemes=[
        Phoneme("t͡ʃ", 0.0, 0.25, 0.9),
        Phoneme("<", 0.25, 0.4, 0.8),
        Phoneme("$", 0.9, 1.2345625, 0.7),
    ],
    attributes={"phonemes": [1, 0, 0, 1], 'a "b"': []},
    words=[TimedWord('"<script>"', 0.0, 0.4), TimedWord("=1+1", 0.9, 1.2345625)],
    aligned=True,
    phonemes_at=np.array([0.04, 0.28, 0.92]),
    attributes_at={"phonemes": np.array([0.04, 0.28, 0.64, 0.92]), 'a "b"': np.empty(0)},
)
EMPTY = Transcript("empty.wav", 0.0, [])

LIST_AND_SAVE = """Text writing preferences: "try ASCII, then UTF-16"
Read from file: "ours.TextGrid"
tiers = Get number of tiers
for tier to tiers
    name$ = Get tier name: tier
    intervals = Get number of intervals: tier
    for interval to intervals
        start = Get start time of interval: tier, interval
        stop = Get end time of interval: tier, interval
        label$ = Get label of interval: tier, interval
        appendInfoLine: name$, tab$, start, tab$, stop, tab$, label$
    endfor
endfor
Save as text file: "long.TextGrid"
Save as short text file: "short.TextGrid"
"""


@pytest.mark.skipif(not shutil.which("praat"), reason="Praat is not installed")
@pytest.mark.parametrize("transcript", [TRANSCRIPT, EMPTY])
def test_praat_reads_our_textgrid_and_we_read_praats(tmp_path, transcript):
    transcript.save(tmp_path / "ours.TextGrid")
    (tmp_path / "list.praat").write_text(LIST_AND_SAVE)
    command = ["praat", "--no-pref-files", "--utf8", "--run", tmp_path / "list.praat"]
    listed = {}
    for line in subprocess.check_output(command, encoding="utf-8").splitlines():
        name, start, end, text = line.split("\t")
        listed.setdefault(name, []).extend([(float(start), float(end), text)] if text else [])
    assert listed == transcript.tiers()
    assert read_tiers(tmp_path / "long.TextGrid") == transcript.tiers()
    assert read_tiers(tmp_path / "short.TextGrid") == transcript.tiers()


def test_elan_gets_every_label_as_text_and_a_link_to_the_audio(tmp_path):
    audio = tmp_path / "ä b.wav"
    for _ in range(2):
        path = replace(TRANSCRIPT, audio=audio).save(tmp_path / "out" / "a.eaf")
    assert list(path.parent.iterdir()) == [path]
    root = ElementTree.parse(path).getroot()
    labels = {
        tier.get("TIER_ID"): [value.text for value in tier.iter("ANNOTATION_VALUE")]
        for tier in root.iter("TIER")
    }
    assert labels == {name: [i.text for i in tier] for name, tier in TRANSCRIPT.tiers().items()}
    assert list(labels) == ["words", "phonemes", "phonemes (attribute)", 'a "b"']
    link = root.find("HEADER/MEDIA_DESCRIPTOR")
    assert link.get("MEDIA_URL") == audio.as_uri()
    assert (path.parent / link.get("RELATIVE_MEDIA_URL")).resolve() == audio
    assert read_tiers(EMPTY.save(path)) == {"phonemes": []}


def test_a_spreadsheet_gets_no_formula(tmp_path):
    with TRANSCRIPT.save(tmp_path / "a.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [row["symbol"] for row in rows] == TRANSCRIPT.symbols
    assert [row["phonemes (attribute)"] for row in rows] == ["1", "0", "0 1"]
    assert "=1+1" in rows[2]["word"]
    assert not any(cell.startswith("=") for row in rows for cell in row.values())


def test_a_notebook_gets_no_markup():
    html = replace(TRANSCRIPT, warning="<b>")._repr_html_()
    assert "&lt;script&gt;" in html
    assert "<script" not in html and "<b>" not in html


def test_a_long_table_wraps_and_keeps_every_phoneme():
    long = Transcript("a.wav", 99.0, [Phoneme(f"p{i}", i, i + 1, 1) for i in range(99)])
    lines = long.as_table(width=40).splitlines()
    assert max(map(len, lines)) <= 40
    assert [cell.strip() for line in lines for cell in line.split("|")[1:]] == long.symbols


def test_published_textgrids_are_read(corpora):
    files = sorted((corpora / "native").rglob("*.TextGrid"))
    assert files
    for file in files:
        assert read_tiers(file)["phones"], file
