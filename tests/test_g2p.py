"""Text of any kind is pronounced or refused, and never dropped."""

import random
import re
import subprocess
import sys
import unicodedata

import pytest

from sat.errors import InputError
from sat.metrics import edit_count
from sat.phonology.g2p import MAX_TEXT_LENGTH, phonemize, pronounce
from sat.phonology.halabi import HALABI, harmonize
from sat.phonology.symbols import ARPABET
from sat.textfiles import read_records


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("“Don’t,” she said—twice…", "don't she said twice"),
        ("In 1999, 21st", "in nineteen ninety nine twenty first"),
        ("1,204.5 or -7", "one thousand two hundred four point five or minus seven"),
        ("€20 or 5¢, $3 million", "twenty euros or five cents three million dollars"),
        ("Dr. Lee on Elm St.", "doctor lee on elm street"),
        ("a 10-year-old re\u0301sume\u0301", "a ten year old resume"),
        ("the <cough> cat[NOISE]sat {sil} <SPOKEN_NOISE> [on] noise", "the cat sat on noise"),
        ("MET ZORL <unk> [lipsmack] </noise>", "met zorl"),
        ("<script> =1+1", "script equals one plus one"),
        ("ann@example.com", "ann at example dot com"),
        ("the XQZ", "the x q z"),
        ("co\u00adoperate", "cooperate"),
    ],
)
def test_written_forms(written, spoken):
    assert phonemize(written) == phonemize(spoken)


def test_no_letter_or_digit_of_random_text_is_lost():
    rng = random.Random(0)
    pieces = [*"aAsz019 .,'’‘-/:$%&éß½°_(", "in", "St", "km", "th", "00", "blorp", "II", "\u0301"]
    for _ in range(3000):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 7)))
        words = pronounce(text)
        kept = "".join(word.text for word in words)
        assert re.sub(r"[\W_]", "", kept) == re.sub(r"[\W_]", "", text), text
        ways = [way for word in words for way in word.pronunciations]
        assert all(way and set(way) <= set(ARPABET) for way in ways), text


def test_a_changed_lexicon_is_read_again(tmp_path):
    path = tmp_path / "lexicon.txt"
    path.write_text("Nguyen W IH1 N\n")
    assert phonemize("NGUYEN’s", lexicon=path) == ["w", "ih", "n", "z"]
    path.write_text("nguyen\tŋ w ˈɪ n\n", encoding="utf-8")
    assert phonemize("Nguyen", lexicon=path) == ["ng", "w", "ih", "n"]


@pytest.mark.parametrize(
    ("text", "language", "message"),
    [
        ("hello 世界", "en", "Cannot read '世界' as English"),
        ("안녕", "en", "HANGUL"),
        ("كَتَبَ", "en", 'language "ar"'),
        ("a" * 201, "en", "the limit is 200"),
        ("a " * MAX_TEXT_LENGTH, "en", "the limit is 1,000,000"),
        ("بَ" * 201, "ar", "the limit is 200"),
        ("شكراً", "ar", "vowel marks"),
        ("ذَهَبَ الولد", "ar", "'الولد' lacks its vowel marks"),
        ("كَتَبَ hello", "ar", "Cannot read 'h'"),
    ],
    ids=range(9),
)
def test_unreadable_text_is_refused(text, language, message):
    with pytest.raises(InputError, match=message):
        phonemize(text, language)


def test_dictionary_words_and_numbers_need_no_large_library():
    script = "import sat, sys; sat.phonemize('the 2 cats'); print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"


def test_initials_are_spelled():
    assert phonemize("the U.S. army")[2:6] == ["y", "uw", "eh", "s"]


ARABIC = {
    "غِشَٰوَةٌۭ وَلَهُمْ": "g I $ aa w a t u n w a l a h u m",
    "سَمِيعٌۢ بَصِيرٌ": "s a m ii E u m b A S II r u n",
    "وَبِٱلۡأٓخِرَةِ ٤": "w a b i l < aa x I r a t i",
    "لِشَاْيۡءٍ": "l i $ a y < i n",
    "ٱئْتُونِى": "< ii t uu n ii",
    "وَاتَّقُوا اللَّهَ": "w a tt A q UU ll AA h a",
    "لِلنَّاسِ بِاسْمِ": "l i nn aa s i b i s m i",
    "وَالِدٌ كَانَ": "w aa l i d u n k aa n a",
    "اِلْتَقَى، امْشُوا": "< i l t A q AA < i m $ uu",
    "لَكِنَّ لَكُنَّ": "l aa k i nn a l a k u nn a",
    "أُولَئِكَ مِائَةٌ": "< u l aa < i k a m i < a t u n",
    "قُرْآنٌ سَمَاءً": "q U r < aa n u n s a m aa < a n",
    "مَدْرَسَة": "m a d r a s a",
    "وَلَا ٱلضَّآلِّينَ": "w a l aa DD AA ll ii n a",
    "مِن رَّبِّهِمْ": "m i rr a bb i h i m",
    "مِنۢ بَعْدِ": "m i m b a E d i",
    "ءَامَنُوا۟ بِمَآ لَهُۥ": "< aa m a n uu b i m aa l a h uu",
    "الٓمٓ ﴿١﴾ ذَٰلِكَ": "< a l i f l aa m m ii m * aa l i k a",
}


@pytest.mark.parametrize("text", ARABIC)
def test_arabic_in_any_order_of_marks(text):
    decomposed = unicodedata.normalize("NFD", text)
    reordered = re.sub("[\u064b-\u0655\u0670]+", lambda marks: marks[0][::-1], decomposed)
    for form in (text, decomposed, reordered, unicodedata.normalize("NFC", text)):
        assert phonemize(form, "ar") == ARABIC[text].split()


def test_random_arabic_gives_halabi_symbols_with_their_letters():
    rng = random.Random(0)
    letters, marks = "AAlwyYp'|><{bnSqh", ["a", "i", "u", "o", "~a", "F", "K", "`", "", ""]
    pronounced = 0
    for _ in range(3000):
        parts = [rng.choice(letters) + rng.choice(marks) for _ in range(rng.randint(1, 6))]
        parts.insert(rng.randint(0, len(parts)), " ")
        try:
            words = pronounce("".join(parts), "ar")
        except InputError:
            continue
        pronounced += 1
        for word in words:
            for way, spans in zip(word.pronunciations, word.letters, strict=True):
                assert way and set(way) <= set(HALABI) and len(spans) == len(way), word
                assert all(0 <= start < stop <= len(word.text) for start, stop in spans), word
    assert pronounced > 1500


@pytest.mark.parametrize("column", ["text", "orthographic"])
def test_arabic_is_within_one_percent_of_the_phonetiser(corpora, column):
    rows = read_records(corpora / "arabic_speech_corpus_labels" / "metadata.csv")
    rows = [row for row in rows if row["phonetic_source"] == "phonetiser"]
    labels = [[s for s in harmonize(row["phonetic"]) if s != "sil"] for row in rows]
    ours = [phonemize(row[column], "ar") for row in rows]
    assert sum(map(edit_count, labels, ours, strict=True)) <= 0.01 * sum(map(len, labels))
