"""The built-in English model on synthetic speech, in the forms that recordings come in."""

import av
import numpy as np
import pytest
import soundfile
import soxr

from sat import InputError, load, phonemize
from sat.metrics import edit_count
from sat.phonology.g2p import pronounce
from sat.synthesis.voices import Voice

TEXT = "I think we should leave the big red van"


def say(text, seed=0):
    words = [word.pronunciations[0] for word in pronounce(text, stress=True)]
    return Voice("ljspeech").say(words, np.random.default_rng(seed))


@pytest.fixture(scope="module")
def english():
    return load("english")


@pytest.fixture(scope="module")
def speech():
    return say(TEXT)


@pytest.fixture(scope="module")
def clean(english, speech):
    symbols = english.transcribe(speech, 16000).symbols
    assert edit_count(phonemize(TEXT), symbols) <= 2
    return symbols


def compress(path, samples, kind, codec):
    with av.open(path, "w", format=kind) as container:
        stream = container.add_stream(codec, rate=48000, layout="mono")
        samples = soxr.resample(samples, 16000, 48000)[None]
        frame = av.AudioFrame.from_ndarray(samples, format="flt", layout="mono")
        frame.rate, frame.pts = 48000, 0
        container.mux(stream.encode(frame))
        container.mux(stream.encode(None))


def test_every_format_gives_the_same_transcript(sat, speech, clean, tmp_path):
    forms = {
        "a b.wav": (22050, "WAV", "PCM_U8"),
        "запись.wav": (44100, "WAV", "PCM_24"),
        "float.wav": (48000, "WAV", "FLOAT"),
        "mulaw.wav": (16000, "WAV", "ULAW"),
        "SPHERE.WAV": (16000, "NIST", "PCM_16"),
        "a.flac": (44100, "FLAC", None),
        "a.mp3": (44100, "MP3", None),
        "a.ogg": (22050, "OGG", None),
        "phone.wav": (8000, "WAV", "PCM_16"),
    }
    for name, (rate, kind, subtype) in forms.items():
        samples = soxr.resample(speech, 16000, rate)
        soundfile.write(tmp_path / name, samples, rate, subtype, format=kind)
    compress(tmp_path / "a.m4a", speech, "ipod", "aac")
    compress(tmp_path / "a.webm", speech, "webm", "libopus")
    files = [tmp_path / name for name in ["a.m4a", "a.webm", *forms]]
    *wide, narrow = sat("transcribe --format json", *files).phonemes
    assert wide == [" ".join(clean)] * len(wide)
    assert edit_count(clean, narrow.split()) <= 2


@pytest.mark.parametrize(
    "change",
    [
        lambda x: np.stack([x, 0 * x]),
        lambda x: np.stack([x, -x], axis=1),
        lambda x: (x * 32767).astype(np.int16),
        lambda x: x * 1e-5,
    ],
)
def test_channels_integers_and_level_change_nothing(english, speech, clean, change):
    assert english.transcribe(change(speech), 16000).symbols == clean


def test_an_array_needs_its_rate(english, speech):
    with pytest.raises(InputError, match="sampling"):
        english.transcribe(speech)


@pytest.mark.parametrize(
    "samples",
    [[], np.ones(399), np.zeros(32000), 0.01 * np.random.default_rng(0).normal(size=32000)],
)
def test_no_speech_gives_an_empty_transcript(english, samples):
    transcript = english.transcribe(np.array(samples, np.float32), 16000)
    assert transcript.phonemes == [] and str(transcript) == "No speech was heard."


def test_nothing_is_lost_or_doubled_where_windows_meet(english, speech, clean):
    repeats = 100 * 16000 // len(speech)
    heard = english.transcribe(np.tile(speech, repeats), 16000).symbols
    assert len(heard) == repeats * len(clean)
    assert edit_count(clean * repeats, heard) <= 0.04 * len(heard)


def test_silence_goes_to_no_phoneme_and_another_text_is_noticed(english, speech):
    aligned = english.align(np.pad(speech, 32000), TEXT, sampling_rate=16000)
    assert [word.text for word in aligned.words] == TEXT.split() and not aligned.warning
    assert 2 < aligned.phonemes[0].start < aligned.phonemes[-1].end < aligned.duration - 2
    assert english.align(speech, "Put your cup on my shelf", sampling_rate=16000).warning


@pytest.mark.parametrize(
    ("said", "meant", "swap", "change", "least"),
    [
        (
            "what do you sink about it",
            "what do you think about it",
            ("th", "s", 3),
            ("dental", 1, 0),
            3,
        ),
        ("the load is long", "the road is long", ("r", "l", 1), ("lateral", 0, 1), 5),
    ],
)
def test_a_swap_is_found_and_explained(english, said, meant, swap, change, least):
    """Over five takes, since rounding can tip a doubtful phoneme of one take either way."""
    takes = [say(said, seed) for seed in range(5)]
    assert sum(swap[0] not in english.transcribe(t, 16000).symbols for t in takes) >= least
    phonemes = [p for t in takes for p in english.assess(t, meant, sampling_rate=16000).phonemes]
    flagged = [p for p in phonemes if p.verdict != "correct"]
    found = [p for p in flagged if (p.expected, p.heard, p.word) == swap]
    assert len(found) >= least and len(flagged) - len(found) <= 0.1 * len(phonemes)
    for wrong in found:
        assert change in [(d.name, d.expected, d.heard) for d in wrong.attributes]


def test_silence_another_text_and_half_the_text_score_low(english, speech):
    assert english.assess(speech, TEXT, sampling_rate=16000).score > 0.85
    for samples, text, code in [
        (0 * speech, TEXT, "no_speech"),
        (speech, "Put your cup on my shelf", "other_text"),
        (speech, f"{TEXT} and put your cup on my shelf before noon", "incomplete"),
    ]:
        result = english.assess(samples, text, sampling_rate=16000)
        assert result.score < 0.55 and result.reasons[0].code == code
