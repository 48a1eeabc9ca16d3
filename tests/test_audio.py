"""Recordings in every ordinary form read as the same samples, and broken ones are named."""

import io
import struct
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import av
import numpy as np
import pytest
import soundfile

from sat.audio import (
    audio_blocks,
    audio_duration,
    audio_fingerprint,
    encode_audio,
    load_audio,
    save_audio,
)
from sat.errors import InputError


def voice(rate, seconds=2.0):
    """A gliding, vowel-like sound below 2 kHz, which is the same at every rate."""
    time = np.arange(round(rate * seconds)) / rate
    phase = 2 * np.pi * (140 * time + 4 * time**2)
    return np.sin(np.pi * time / seconds) * sum(0.25 / k * np.sin(k * phase) for k in range(1, 8))


def with_sndfile(samples, rate, kind, subtype=None):
    buffer = io.BytesIO()
    soundfile.write(buffer, samples, rate, subtype, format=kind)
    return buffer.getvalue()


def with_ffmpeg(samples, rate, kind, codec, **options):
    buffer = io.BytesIO()
    with av.open(buffer, "w", format=kind, options=options) as container:
        stream = container.add_stream(codec, rate=rate, layout="mono")
        frame = av.AudioFrame.from_ndarray(samples[None].astype("f4"), format="flt", layout="mono")
        frame.rate, frame.pts = rate, 0
        container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return buffer.getvalue()


FORMS = {
    "wav-8k": (with_sndfile, 8000, "WAV", "PCM_16"),
    "wav-8bit": (with_sndfile, 22050, "WAV", "PCM_U8"),
    "wav-24bit": (with_sndfile, 44100, "WAVEX", "PCM_24"),
    "wav-float": (with_sndfile, 48000, "WAV", "FLOAT"),
    "wav-mulaw": (with_sndfile, 8000, "WAV", "ULAW"),
    "rf64": (with_sndfile, 16000, "RF64", "PCM_16"),
    "aiff": (with_sndfile, 44100, "AIFF", "PCM_16"),
    "sphere": (with_sndfile, 16000, "NIST", "PCM_16"),
    "flac": (with_sndfile, 44100, "FLAC", "PCM_24"),
    "vorbis": (with_sndfile, 22050, "OGG", "VORBIS"),
    "opus": (with_sndfile, 16000, "OGG", "OPUS"),
    "mp3": (with_sndfile, 44100, "MP3", None),
    "mp3-8k": (with_sndfile, 8000, "MP3", None),
    "m4a": (with_ffmpeg, 44100, "ipod", "aac"),
    "webm": (with_ffmpeg, 48000, "webm", "libopus"),
}


def encoded(form, seconds=2.0):
    write, rate, *details = FORMS[form]
    return write(voice(rate, seconds), rate, *details)


def error_of(samples, wanted):
    assert abs(len(samples) - len(wanted)) < 400  # AAC pads its last frame
    count = min(len(samples), len(wanted))
    return np.linalg.norm(samples[:count] - wanted[:count]) / np.linalg.norm(wanted)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_samples_whatever_its_name(form, tmp_path):
    path = tmp_path / "запись صوت 1.WAV"
    path.write_bytes(encoded(form))
    samples = load_audio(path)
    assert samples.dtype == np.float32
    assert error_of(samples, voice(16000)) < 0.15
    assert audio_duration(path) == pytest.approx(2.0, abs=0.03)
    assert np.array_equal(samples, load_audio({"bytes": path.read_bytes(), "path": "gone.wav"}))


@pytest.mark.parametrize("form", FORMS)
def test_a_truncated_file_is_named(form):
    data = encoded(form, 4.0)
    with pytest.raises(InputError, match="half.wav is (truncated|damaged)"):
        load_audio({"bytes": data[: len(data) * 3 // 4], "path": "half.wav"})


@pytest.mark.parametrize("form", ["wav-24bit", "sphere", "flac", "opus", "mp3", "m4a", "webm"])
def test_a_part_equals_that_slice_of_the_whole(form):
    data = encoded(form, 5.0)
    source = {"bytes": data, "start": 3.25, "end": 4.0}
    part, whole = load_audio(source), load_audio(data)
    assert len(part) == pytest.approx(12000, abs=1)
    assert audio_duration(source) == pytest.approx(0.75, abs=1e-3)
    # WebM keeps time in whole milliseconds.
    shifts = range(-16, 17) if form == "webm" else [0]
    assert min(error_of(part, whole[52000 + shift : 64000 + shift]) for shift in shifts) < 0.1


@pytest.mark.parametrize("times", [(3, 4), (1, 0.5), (-1, 1), (0, 16000), (np.nan, 1)])
def test_a_part_outside_the_recording_is_refused(times):
    with pytest.raises(InputError, match="has no part"):
        load_audio({"bytes": encoded("wav-8k"), "start": times[0], "end": times[1]})


def test_files_that_were_streamed_are_whole():
    wav = bytearray(encoded("wav-8k"))
    wav[4:8] = wav[40:44] = b"\xff" * 4
    streamed = [
        bytes(wav),
        with_ffmpeg(voice(48000), 48000, "webm", "libopus", live="1"),
        with_ffmpeg(voice(44100), 44100, "mp3", "libmp3lame", write_xing="0"),
        with_ffmpeg(voice(44100), 44100, "mp4", "aac", movflags="frag_keyframe+empty_moov"),
    ]
    for data in streamed:
        assert len(load_audio(data)) / 16000 == pytest.approx(2.0, abs=0.07)
        assert audio_duration(data) == pytest.approx(2.0, abs=0.07)


@pytest.mark.parametrize("gains", [(1, 1), (1, -1), (1, 0), (0, 1), (0, 1, 0, -1)])
@pytest.mark.parametrize("transposed", [False, True])
def test_dead_and_opposed_channels_lose_nothing(gains, transposed):
    array = np.outer(voice(16000), gains)
    assert error_of(load_audio(array.T if transposed else array, 16000), voice(16000)) < 1e-6


def test_two_speakers_on_two_channels_are_both_kept_across_blocks():
    array = np.zeros((16000 * 80, 2), np.float32)
    array[:32000, 0] = voice(16000)
    array[-32000:, 1] = voice(16000) / 10
    assert np.allclose(load_audio(array, 16000), array.mean(axis=1))


@pytest.mark.parametrize(
    ("kind", "scale", "zero"), [("i2", 2**15, 0), ("i4", 2**31, 0), ("u1", 128, 128)]
)
def test_integers_are_scaled(kind, scale, zero):
    array = (voice(16000) * scale + zero).round().astype(kind)
    assert error_of(load_audio(array, 16000), voice(16000)) < 0.02


def test_lists_and_quiet_audio_keep_their_shape():
    listed = {"array": (voice(8000) * 32768).astype(int).tolist(), "sampling_rate": 8000}
    assert error_of(load_audio(listed), voice(16000)) < 1e-3
    assert error_of(load_audio(voice(44100) * 1e-6, 44100), voice(16000) * 1e-6) < 1e-3


@pytest.mark.parametrize("count", [0, 1, 399])
@pytest.mark.parametrize("channels", [1, 2])
def test_short_and_silent_files_are_read(count, channels):
    data = with_sndfile(np.zeros((count, channels)), 16000, "WAV")
    assert np.array_equal(load_audio(data), np.zeros(count))
    assert audio_duration(data) == count / 16000


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"This is a note, and no recording.\n" * 200,
        b"RIFF",
        b"ffconcat version 1.0\nfile good.wav\n",
        with_sndfile(np.array([0.1, np.nan]), 16000, "WAV", "FLOAT"),
        with_sndfile(np.array([0.1, np.inf]), 16000, "WAV", "FLOAT"),
        encoded("wav-8k")[:44],
    ],
    ids=["empty", "text", "stub", "playlist", "nan", "inf", "header"],
)
def test_what_is_not_audio_is_named(content, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_audio("good.wav", voice(16000))
    (tmp_path / "bad.wav").write_bytes(content)
    with pytest.raises(InputError, match="^bad.wav"):
        load_audio("bad.wav")


@pytest.mark.parametrize(
    ("source", "rate", "message"),
    [
        (np.zeros(9), None, "sampling rate"),
        ({"array": [0.0]}, None, "sampling rate"),
        (np.zeros(9), 16, "16 Hz"),
        (np.zeros(9), float("nan"), "sampling rate"),
        (np.zeros(9), "fast", "sampling rate"),
        (np.zeros((2, 2, 9)), 16000, "shape"),
        (np.zeros((100, 900)), 16000, "channels"),
        (["a.wav"], 16000, "Give numbers"),
        (None, None, "no audio"),
        (".", None, "cannot be read"),
        ("a\0.wav", None, "cannot be read"),
    ],
)
def test_unusable_sources_say_why(source, rate, message):
    with pytest.raises(InputError, match=message):
        load_audio(source, rate)


def test_damaged_bytes_give_audio_or_an_input_error():
    random, outcomes = np.random.default_rng(0), set()
    for form in FORMS:
        whole = np.frombuffer(encoded(form, 0.3), np.uint8)
        for _ in range(12):
            data = whole.copy()
            data[random.integers(0, random.choice([60, len(data)]), 4)] = random.integers(0, 256, 4)
            try:
                outcomes.add(bool(np.isfinite(load_audio(data.tobytes())).all()))
            except InputError:
                outcomes.add("refused")
    assert outcomes == {True, "refused"}


def sparse_wav(path, seconds, rate, channels):
    size = seconds * rate * channels * 2
    layout = struct.pack("<IHHIIHH", 16, 1, channels, rate, rate * channels * 2, channels * 2, 16)
    with open(path, "wb") as file:
        file.write(b"RIFF" + struct.pack("<I", size + 36) + b"WAVEfmt " + layout)
        file.write(b"data" + struct.pack("<I", size))
        file.truncate(44 + size)
    return path


def test_an_hour_is_read_in_flat_memory(tmp_path):
    path = sparse_wav(tmp_path / "hour.wav", 3600, 8000, 1)
    tracemalloc.start()
    count = sum(len(block) for block in audio_blocks(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 3600 * 16000
    assert peak < 50e6  # the whole would take 230 MB


def test_blocks_join_without_a_seam():
    tone = 0.5 * np.sin(2 * np.pi * 300 * np.arange(48000 * 25) / 48000)
    assert len(list(audio_blocks(tone, 48000))) > 2
    assert np.abs(load_audio(tone, 48000) - tone[::3])[500:-500].max() < 1e-4


def test_the_length_limit_is_refused_from_the_header(tmp_path):
    with pytest.raises(InputError, match="limit of 12 hours"):
        next(audio_blocks(sparse_wav(tmp_path / "day.wav", 13 * 3600, 8000, 1)))


def test_threads_read_the_same_samples():
    files = [encoded(form, 0.5) for form in FORMS] * 3
    with ThreadPoolExecutor(6) as pool:
        assert all(
            map(np.array_equal, pool.map(load_audio, files), map(load_audio, files), strict=True)
        )


def test_a_fingerprint_follows_the_content(tmp_path):
    for name, gain in {"a.wav": 1, "b.wav": 1, "c.wav": -1}.items():
        save_audio(tmp_path / name, gain * voice(16000))
    a, b, c = (audio_fingerprint(path) for path in sorted(tmp_path.iterdir()))
    assert a == b != c
    assert audio_fingerprint(np.ones(9), 8000) != audio_fingerprint(np.ones(9), 16000)


def test_encoded_audio_decodes_to_the_same_sound():
    assert error_of(load_audio(encode_audio(voice(16000))[0]), voice(16000)) < 0.15


@pytest.mark.parametrize("form", ["mp3", "mp3-8k", "opus", "vorbis"])
def test_joined_files_and_trailing_tags_lose_nothing(form):
    data = encoded(form)
    assert len(load_audio(data + encoded(form))) / 16000 == pytest.approx(4.0, abs=0.3)
    tagged = data + b"LYRICSBEGIN" + b"la " * 200
    assert len(load_audio(tagged)) / 16000 == pytest.approx(2.0, abs=0.1)


@pytest.mark.parametrize("suffix", [".mp3", ".aac", ".m4a", ".ogg", ".flac", ".amr", ".ac3"])
@pytest.mark.parametrize("repeats", [1, 5000])
def test_text_is_refused_under_any_name(suffix, repeats, tmp_path):
    (path := tmp_path / f"note{suffix}").write_text("This is a note.\n" * repeats)
    for read in (load_audio, audio_duration):
        with pytest.raises(InputError, match=path.name):
            read(path)
