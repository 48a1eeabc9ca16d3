"""Phoneme tables, and the symbols that are looked up in them."""

import random
import unicodedata

import pytest

from sat.errors import InputError
from sat.phonology.halabi import HALABI
from sat.phonology.mapping import MAX_PHONEMES, MAX_TABLE_BYTES, PhoneTable
from sat.phonology.symbols import ARPABET, Speller
from sat.phonology.timit import TIMIT_ONLY, lee_hon
from sat.textfiles import read_records

TIMIT = [*ARPABET, *sorted(TIMIT_ONLY - {"sil", "sp"})]


@pytest.fixture
def load(tmp_path):
    def load(text, attributes=None, alphabet=None):
        (tmp_path / "table.csv").write_text(text, encoding="utf-8")
        if attributes is not None:
            (tmp_path / "list.txt").write_text(attributes, encoding="utf-8")
            attributes = tmp_path / "list.txt"
        return PhoneTable.load(tmp_path / "table.csv", attributes, alphabet)

    return load


def test_names_like_missing_values_and_other_ways_to_write_one_and_zero(load):
    table = load("\ufeffp;a;b\nnan;1.0;0,0\nNA;+;-\nnull;TRUE;false\nNone;1.00E+00;0\n")
    assert table.phonemes == ["nan", "NA", "null", "None"]
    assert table.matrix.tolist() == [[1, 0]] * 4


def test_a_layout_with_several_alphabets(load):
    text = "Phoneme_arpa,Phoneme_ipa,Phoneme_other,Language,voiced\r\ng,ɡ,,en,1\r\nch,tʃ,,en,0"
    assert load(text).attributes == ["voiced"]
    assert load(text).ipa == {"g": "ɡ", "ch": "tʃ"}
    assert load(text, alphabet="ipa").phonemes == ["ɡ", "tʃ"]
    with pytest.raises(InputError, match="no column Phoneme_hce. It has Phoneme_arpa"):
        load(text, alphabet="hce")
    with pytest.raises(InputError, match="no phoneme symbol"):
        load(text, alphabet="other")


def test_twins_and_constant_attributes_are_found(load):
    table = load("Phoneme_hce,Phoneme_other,Phoneme_other,long,voiced\n3:,,,1,1\ne:,,,1,1\nI,,,0,1")
    assert table.twins() == [["3:", "e:"]]
    assert table.constant_attributes() == ["voiced"]


@pytest.mark.parametrize("text", [",p,a\n1,m,1\n2,s,0\n", "a,Language,p\n1,en,m\n0,en,s\n"])
def test_symbols_are_found_behind_row_numbers_and_attributes(load, text):
    assert load(text) == PhoneTable(["m", "s"], ["a"], [[1], [0]])


def test_a_list_may_spell_attributes_differently(load):
    text = "p,bi\u00adlabial,Front_Vowel,unused\nm,1,0,\ni,0,1,x\n"
    table = load(text, "\ufefffront_vowel \r\n\r\nbilabial")
    assert table.attributes == ["Front_Vowel", "bilabial"]
    assert table.matrix.tolist() == [[0, 1], [1, 0]]


@pytest.mark.parametrize(
    ("text", "attributes", "message"),
    [
        ("p,voiced\nm,1\ns,0\n", "voised\n", "no attribute 'voised'. Did you mean 'voiced'"),
        ("p,voiced\nm,1\ns,0\nm,0\n", None, "two different rows for 'm'"),
        ("p,voiced,nasal\nm,1,1\ns,,0\n", None, "'voiced' of 's' is blank"),
        ("p,voiced\nm,1\ns,0\nz,2\n", None, "'voiced' of 'z' is '2'"),
        ("p,high,High\nm,1,1\ns,0,1\n", None, "'high' twice"),
        ("m,1,0\ns,0,0\nz,1,0\n", None, "no header|two columns"),
        ("p,note\nm,a\ns,b\n", None, "no attributes"),
    ],
)
def test_a_faulty_table_is_refused(load, text, attributes, message):
    with pytest.raises(InputError, match=message):
        load(text, attributes)


def test_limits(load):
    with pytest.raises(InputError, match="the limit is 5,000"):
        load("p,a\n" + "".join(f"s{i},1\n" for i in range(MAX_PHONEMES + 1)))
    with pytest.raises(InputError, match="limit of 10 MB"):
        load("x" * (MAX_TABLE_BYTES + 1))


@pytest.mark.parametrize(
    "table",
    [
        PhoneTable.load("english"),
        PhoneTable.load("arabic"),
        PhoneTable.from_ipa(["g", "ɡ", "a\u0303", "\u00f5", "k'", "y"]),
        PhoneTable(["=1+1", "@", "'@U", ";", "|"], ["-a", "b,c"], [[1, 0]] * 5),
    ],
    ids=repr,
)
def test_a_saved_table_reads_back(table, tmp_path):
    table.save(tmp_path / "table.csv")
    assert PhoneTable.load(tmp_path / "table.csv") == table


def test_markup_in_a_table_stays_text():
    page = PhoneTable(["<script>"], ["<b>"], [[1]])._repr_html_()
    assert "<script>" not in page and "<b>" not in page and "&lt;script&gt;" in page


def test_the_table_of_speech_attribute_transcription(seed_fixtures):
    files = seed_fixtures / "phoneme_table.csv", seed_fixtures / "attributes.txt"
    table = PhoneTable.load(*files, alphabet="arpa")
    assert table.attributes == ["vowel", "semivowel", "voiced", "nasal", "fricative", "high"]
    assert list(table["w"].values()) == [0, 1, 1, 0, 0, 1]


def test_timit_folds_to_39_either_way():
    assert len(TIMIT) == 61
    assert set(Speller(ARPABET).parse(TIMIT)) == set(ARPABET)
    assert len(set(lee_hon(TIMIT))) == 39
    assert Speller(TIMIT).parse([label.upper() for label in TIMIT]) == TIMIT


def test_arpabet_is_only_respelled():
    rng = random.Random(0)
    speller = Speller(ARPABET)
    for _ in range(300):
        symbols = rng.choices(["t", "ch", "d", "jh", "z", *ARPABET], k=8)
        typed = [s.upper() + rng.choice("012") * (s[0] in "aeiou") for s in symbols]
        assert speller.parse(typed) == symbols


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("inventory", ["ɡ ãː t͡ʃ ç", "g a\u0303: tʃ c\u0327"])
def test_ipa_gets_the_spelling_of_the_inventory(form, inventory):
    speller = Speller(inventory.split())
    for typed in ["g ˈã: tʃ ç", "ˈ ɡ ãː ˌt͡ʃ ç"]:
        assert speller.parse(unicodedata.normalize(form, typed)) == inventory.split()


def test_halabi_symbols_are_all_kept():
    symbols = [*HALABI, "$"]
    assert Speller(HALABI).parse(" ".join(symbols)) == symbols
    assert Speller(["<", "s", "aa", "h"]).normalize("S AA H") == ["S", "AA", "H"]


def test_symbols_are_opaque_and_repeats_are_kept():
    speller = Speller(["s", "z", "m", "?", "iy"])
    assert speller.parse("z z iy s ?") == ["z", "z", "iy", "s", "?"]
    with pytest.raises(InputError, match="'zm'"):
        speller.parse("zm iy")


def test_every_symbol_of_45_languages_has_attributes(corpora):
    rows = read_records(corpora / "voxangeles" / "metadata.csv")
    symbols = sorted({symbol for row in rows for symbol in row["phonemes"].split()})
    table = PhoneTable.from_ipa(symbols)
    assert table.phonemes == symbols
    assert all(table[symbol]["long"] == ("ː" in symbol) for symbol in symbols)
