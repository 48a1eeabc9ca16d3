"""Tables, lists and lexicons give the same result however they were saved."""

import csv
import io
import random

import pytest

from sat.errors import InputError
from sat.phonology.diphthongs import Diphthongs
from sat.phonology.lexicon import read_lexicon
from sat.phonology.mapping import PhoneTable
from sat.textfiles import read_records, write_csv


def as_text(rows, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return stream.getvalue()


def padded(cells, rows):
    return cells + [""] * (len(rows[0]) - len(cells))


SAVED = {
    "semicolons": lambda rows: as_text(rows, delimiter=";").encode(),
    "tabs": lambda rows: as_text(rows, delimiter="\t").encode(),
    "bars": lambda rows: as_text(rows, delimiter="|").encode(),
    "crlf, no last newline": lambda rows: as_text(rows, lineterminator="\r\n").rstrip().encode(),
    "cr": lambda rows: as_text(rows, lineterminator="\r").encode(),
    "byte-order mark": lambda rows: as_text(rows).encode("utf-8-sig"),
    "utf-16": lambda rows: as_text(rows, delimiter="\t").encode("utf-16"),
    "all quoted": lambda rows: as_text(rows, quoting=csv.QUOTE_ALL).encode(),
    "spaces": lambda rows: as_text([[f" {cell} " for cell in row] for row in rows]).encode(),
    "empty column": lambda rows: as_text([[*row, ""] for row in rows]).encode(),
    "empty rows": lambda rows: as_text([[], rows[0], padded([], rows), *rows[1:], []]).encode(),
    "title": lambda rows: as_text([["Notes for our class"], [], *rows]).encode(),
    "padded title": lambda rows: as_text([padded(["Class notes, May"], rows), *rows]).encode(),
    "separator hint": lambda rows: ("sep=;\n" + as_text(rows, delimiter=";")).encode(),
}
FILES = {
    "manifest": (
        read_records,
        [["file", "speaker", "text"], ["a.wav", "NA", "Well, café"], ["b.wav", "01", 'a "b"; c']],
    ),
    "table": (
        PhoneTable.load,
        [["symbol", "voiced", "nasal"], ["ŋ", "1", "1"], ["null", "1", "0"], ["S", "0", "0"]],
    ),
    "attribute list": (
        lambda path: PhoneTable.load("english", path).attributes,
        [["nasal"], ["voiced"], ["high"]],
    ),
    "diphthongs": (Diphthongs.load, [["ay", "aa", "iy"], ["@U", "@", "U"], ["oy", "ao", "iy"]]),
    "lexicon": (read_lexicon, [["café", "k ae f ey"], ["a", "ey"], ["bath", "b aa th"]]),
    "lexicon with a header": (
        read_lexicon,
        [["Phonemes", "Word", "Note"], ["k ae f ey", "café", "French"], ["ey", "a", "letter"]],
    ),
}


@pytest.mark.parametrize("kind", FILES)
def test_the_way_a_file_is_saved_does_not_matter(kind, tmp_path):
    read, rows = FILES[kind]
    path = tmp_path / "file.csv"
    path.write_bytes(as_text(rows).encode())
    clean = read(path)
    for way, save in SAVED.items():
        path.write_bytes(save(rows))
        assert read(path) == clean, way


def test_written_cells_read_back_and_none_is_a_formula(tmp_path):
    rng = random.Random(0)
    pieces = ["=", "+", "-", "@", "'", '"', ",", ";", "|", "a", "ʃ", "1", "x\ny", "NA"]
    path = tmp_path / "out.csv"
    for _ in range(200):
        rows = [
            {name: "".join(rng.choices(pieces, k=rng.randint(1, 4))) for name in ("one", "two")}
            for _ in range(3)
        ]
        write_csv(path, rows)
        assert read_records(path, ["one", "two"]) == rows
        with path.open(encoding="utf-8", newline="") as stream:
            cells = [cell for row in csv.reader(stream) for cell in row if len(cell) > 1]
        assert all(cell[1:].isdigit() for cell in cells if cell[0] in "=+-@")


@pytest.mark.parametrize(
    "text",
    [
        "My lexicon for class\nbath  B AA1 TH\n",
        "Lexicon\n# from class\nBATH(1) B AA1 TH # long\n",
        "bath 1.0 B AA1 TH\n",
        "bath\t0.99\t0.1\t1.0\t1.0\tB AA1 TH\n",
        "bath,B,AA1,TH\n",
        "bath\t/B AA1 TH/\n",
    ],
)
def test_lexicon_layouts(text, tmp_path):
    (tmp_path / "lexicon.txt").write_text(text)
    assert read_lexicon(tmp_path / "lexicon.txt") == {"bath": [("B", "AA1", "TH")]}


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_lexicon, "k ae t\tcat\nb ae t\tbat\n", "word first"),
        (read_lexicon, "cat,k ae t\nbat,b ae t,new\n", "line 2: which cell"),
        (Diphthongs.load, "ay,aa,iy\naw,aa\n", "line 2"),
        (Diphthongs.load, "ay,aa,iy\nay,aa,ih\n", "splits 'ay' again"),
        (read_records, "a,a\n1,2\n", "two columns called 'a'"),
        (read_records, "\n\n", "is empty"),
    ],
)
def test_an_unclear_file_is_refused(read, text, message, tmp_path):
    (tmp_path / "file.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read(tmp_path / "file.csv")
