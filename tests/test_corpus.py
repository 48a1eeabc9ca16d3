"""Corpora in each layout load with the right rows, and nothing in them is lost or misread."""

import io
import json
import os
import subprocess
import sys
from dataclasses import asdict

import datasets
import numpy as np
import pyarrow as pa
import pytest
import soundfile
from datasets import Audio, ClassLabel, Dataset, DatasetDict

from sat.audio import load_audio, save_audio
from sat.corpus.annotations import cut_at_pauses
from sat.corpus.check import check_corpus
from sat.corpus.choices import divide
from sat.corpus.inputs import recordings
from sat.corpus.load import load_corpus
from sat.corpus.select import column, shared_speakers, take_splits, where, with_splits
from sat.errors import InputError
from sat.phonology.mapping import PhoneTable
from sat.tiers import Interval, write_tiers


def tone(seconds):
    return 0.3 * np.sin(np.arange(round(16000 * seconds)) / 7)


def make(root, files):
    """Write `files`: a number is that many seconds of audio, and anything else is text."""
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            (root / name).write_bytes(content.encode())
        else:
            save_audio(root / name, tone(content))
    return root


def rows_of(source, *names):
    rows = take_splits(load_corpus(source, seed=None))
    return list(zip(*(column(rows, name) for name in names), strict=True))


def stored(seconds, **columns):
    """A dataset with an Audio feature, made without the decoder that `datasets` would ask for."""
    audio = []
    for length in seconds:
        buffer = io.BytesIO()
        soundfile.write(buffer, tone(length), 16000, format="WAV")
        audio.append({"bytes": buffer.getvalue(), "path": "clip.wav"})
    dataset = Dataset.from_dict({"audio": audio, **columns})
    features = datasets.Features({**dataset.features, "audio": Audio(16000)})
    return Dataset(dataset.data.table, datasets.DatasetInfo(features=features))


CLEAN = 'file_name,speaker,text,phonemes\na.wav,007,no,n ow\nsub/b 1.wav,NA,"well, yes",nan\n'


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").replace("\t yes", ", yes").encode("utf-16"),
        ("My corpus;;;\n;;;\n" + CLEAN.replace(",", ";").replace("; y", ", y") + ";;;\n").encode(),
        CLEAN.replace("file_name,speaker,text", " File Name , Speaker ID,Sentence").encode(),
        CLEAN.replace("sub/", ".\\sub\\").encode(),
    ],
)
def test_a_manifest_reads_the_same_however_it_was_saved(content, tmp_path):
    make(tmp_path, {"a.wav": 1, "sub/b 1.wav": 2})
    (tmp_path / "metadata.csv").write_bytes(content)
    assert rows_of(tmp_path, "speaker", "text", "phonemes", "duration") == [
        ("007", "no", "n ow", 1),
        ("NA", "well, yes", "nan", 2),
    ]


def test_rows_without_audio_or_text_are_kept(tmp_path):
    manifest = "file_name,id,text\n,u1,hello\ngone.wav,u2,hello\nbad.wav,u3,\na.wav,u4,\n"
    make(tmp_path, {"metadata.csv": manifest, "a.wav": 1, "bad.wav": "text"})
    assert rows_of(tmp_path, "text", "duration") == [
        ("hello", None),
        ("hello", None),
        ("", None),
        ("", 1),
    ]
    with pytest.raises(InputError, match="u1 has no audio"):
        load_audio(recordings([tmp_path])[0].audio)


def test_json_lines_with_segments_lists_and_mixed_types(tmp_path):
    records = [
        {"audio_filepath": "a.wav", "offset": 1, "duration": 0.5, "phonemes": ["n", "ow"], "x": 1},
        {"audio_filepath": "a.wav", "duration": 3, "speaker_id": 4, "x": "one"},
    ]
    make(tmp_path, {"a.wav": 3, "manifest.json": "\n\n".join(map(json.dumps, records))})
    assert rows_of(tmp_path, "duration", "phonemes", "speaker", "x") == [
        (0.5, "n ow", None, "1"),
        (3, None, "4", "one"),
    ]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"notes.md": "hello"}, "holds no recordings"),
        ({"metadata.csv": "file_name,text\n"}, "has no rows"),
        ({"metadata.csv": "clip,words\na.wav,no\n"}, "Name that column file_name"),
        ({"metadata.jsonl": '{"path": "a.wav"}\n{"path"\n'}, "line 2"),
        ({"metadata.csv": CLEAN, "metadata.tsv": CLEAN}, "has both"),
        ({"dataset_dict.json": '{"splits": ["train"]}'}, "not a whole saved dataset"),
        ({"wav.scp": "a a.wav\na b.wav"}, "lists a twice"),
        ({"wav.scp": "a a.wav", "segments": "u b 0 1"}, "Give a recording of wav.scp"),
    ],
)
def test_a_folder_that_is_no_corpus_says_why(files, message, tmp_path):
    with pytest.raises(InputError, match=message):
        load_corpus(make(tmp_path, files))


def test_common_voice(tmp_path):
    header = "client_id\tpath\tsentence\tup_votes\tlocale\n"
    train = header + 'c1\ta.mp3\t"Stop, he said.\t2\ten\nc1\tb.mp3\tA 5" nail\t2\ten\n'
    files = {"train.tsv": train, "dev.tsv": header + "c2\tc.mp3\tGo.\t3\ten\n"}
    make(tmp_path, files | {"validated.tsv": train} | {f"clips/{c}.mp3": 1 for c in "abc"})
    assert rows_of(tmp_path, "split", "speaker", "text", "duration") == [
        ("train", "c1", '"Stop, he said.', 1),
        ("train", "c1", 'A 5" nail', 1),
        ("validation", "c2", "Go.", 1),
    ]


def test_kaldi_segments_and_no_command_is_run(tmp_path):
    files = {
        "audio/talk.flac": 4,
        "data/train/wav.scp": "talk flac -c -d -s audio/talk.flac |",
        "data/train/segments": "u1 talk 0.5 1.5\nu2 talk 2 -1",
        "data/train/text": "u1 good morning\nu2",
        "data/train/utt2spk": "u1 01\nu2 02",
        "data/train/split2/1/wav.scp": "talk audio/talk.flac",
    }
    make(tmp_path, files)
    for source in (tmp_path, tmp_path / "data/train"):
        assert rows_of(source, "split", "speaker", "text", "duration") == [
            ("train", "01", "good morning", 1),
            ("train", "02", "", 2),
        ]
    make(tmp_path, {"data/train/wav.scp": f"talk touch {tmp_path}/ran |"})
    with pytest.raises(InputError, match="never run"):
        load_corpus(tmp_path)
    assert not (tmp_path / "ran").exists()


def test_l2_arctic(tmp_path):
    for speaker in ("ABA", "NJS"):
        make(tmp_path / speaker, {"wav/arctic_a0001.wav": 1, "transcript/arctic_a0001.txt": "The"})
    (tmp_path / "NJS/annotation").mkdir()
    phones = [Interval(0, 0.2, "sil"), Interval(0.2, 0.4, "DH, err ,s"), Interval(0.4, 1, "AH0")]
    write_tiers(tmp_path / "NJS/annotation/arctic_a0001.TextGrid", {"phones": phones}, 1)
    assert rows_of(tmp_path, "split", "text", "phonemes", "perceived_phonemes") == [
        ("train", "The", None, None),
        ("test", "The", "dh ah", "err ah"),
    ]
    assert len(recordings([tmp_path], where=["annotated=true"])) == 1


def test_a_folder_of_recordings_with_label_files(tmp_path):
    files = {
        "train/ann/a.b.wav": 1,
        "train/ann/a.b.txt": "\ufeffa cat\r\nsat\r\n",
        "train/ann/._a.b.wav": "a resource fork",
        "test/bob/a.flac": 1,
        "test/bob/a.lab": "0 100 sil\n100 200 n\n200 300 ow\n",
        "test/bob/x_nohash_0.wav": 1,
    }
    make(tmp_path, files)
    (tmp_path / "train/loop").symlink_to(tmp_path)
    assert rows_of(tmp_path, "split", "speaker", "text", "phonemes") == [
        ("train", "ann", "a cat sat", None),
        ("test", "bob", None, "n ow"),
        ("test", "bob", None, None),
    ]


def spoken(count):
    """Tiers for `count` words of two phonemes, with a longer pause after every fourth word."""
    words, phonemes = [], []
    for index in range(count):
        start = 1 + 0.7 * index + 0.5 * (index // 4)
        words.append(Interval(start, start + 0.6, f"w{index}"))
        phonemes += [Interval(start, start + 0.3, "n"), Interval(start + 0.3, start + 0.6, "ow")]
    return {"words": words, "phonemes": phonemes, "voiced": [Interval(1, 30, "+")]}


@pytest.mark.parametrize("suffix", [".TextGrid", ".eaf"])
@pytest.mark.parametrize("place", ["audio", "corrected"])
def test_a_long_corrected_recording_is_cut_at_its_pauses(suffix, place, tmp_path):
    audio = make(tmp_path, {"audio/talk.wav": 40}) / "audio/talk.wav"
    (tmp_path / place).mkdir(exist_ok=True)
    write_tiers(tmp_path / place / f"talk{suffix}", spoken(40), 40, audio)
    source = str(tmp_path / place)
    if (place, suffix) == ("corrected", ".TextGrid"):
        with pytest.raises(InputError, match="corrected @ recordings"):
            load_corpus(source)
        source += f" @ {audio.parent}"
    rows = rows_of(source, "text", "phonemes", "duration", "audio", "file")
    assert " ".join(row[0] for row in rows).split() == [f"w{index}" for index in range(40)]
    assert len({row[4] for row in rows}) == len(rows) > 3
    for text, phonemes, duration, part, _ in rows:
        assert phonemes.split() == ["n", "ow"] * len(text.split())
        assert len(text.split()) % 4 == 0 and duration <= 10
        assert len(load_audio(part)) == round(duration * 16000)
    assert rows_of(tmp_path, "text") == [row[:1] for row in rows]
    assert [r.audio for r in recordings([source])] == [str(audio)]


@pytest.mark.parametrize("suffix", [".TextGrid", ".eaf"])
def test_corrected_segments_label_their_parts_of_the_recording(suffix, tmp_path):
    make(tmp_path, {"audio/a.b.wav": 70, "audio/a.b.txt": "all", "audio/c@1.000-2.000.wav": 1})
    (tmp_path / "out").mkdir()
    short = {"phonemes": [Interval(0.1, 0.4, "ay")]}
    for name in ["a.b@69.000-end", "a.b@2.500-3.000", "c@1.000-2.000"]:
        write_tiers(tmp_path / f"out/{name}{suffix}", short, 0.5)
    write_tiers(tmp_path / f"out/a.b@20.000-60.000{suffix}", spoken(40), 40)
    source = f"{tmp_path}/out @ {tmp_path}/audio"
    found = [(r.audio, r.phonemes, r.text) for r in recordings([source])]
    path = str(tmp_path / "audio/a.b.wav")
    assert found[0] == ({"path": path, "start": 2.5, "end": 3}, "ay", None)
    assert found[2] == ({"path": path, "start": 69, "end": None}, "ay", None)
    assert found[3] == (str(tmp_path / "audio/c@1.000-2.000.wav"), "ay", None)
    rows = [(text.split(), part) for text, part in rows_of(source, "text", "audio") if text]
    words = {word.text: word for word in spoken(40)["words"]}
    assert len(rows) > 3 and [word for text, _ in rows for word in text] == list(words)
    for text, part in rows:
        assert part["start"] <= 20 + words[text[0]].start < 20 + words[text[-1]].end <= part["end"]


def test_a_choice_of_rows_says_that_it_passes_over_plain_files(tmp_path, capsys):
    make(tmp_path, {"a.wav": 1})
    assert len(recordings([tmp_path / "a.wav"], "test")) == 1
    assert "give their folder" in capsys.readouterr().err


def test_annotations_find_the_right_one_of_two_namesakes(tmp_path, capsys):
    make(tmp_path, {"audio/ann/a.wav": 1, "audio/bob/a.wav": 2})
    (tmp_path / "out/bob").mkdir(parents=True)
    write_tiers(tmp_path / "out/bob/a.TextGrid", {"phonemes": [Interval(0, 2, "ow")]}, 2)
    source = f"{tmp_path}/out @ {tmp_path}/audio"
    assert rows_of(source, "speaker", "duration") == [("bob", 2)]
    (tmp_path / "out/bob").rename(tmp_path / "out/ann")
    assert rows_of(source, "duration") == [(1,)] and "belong together" in capsys.readouterr().err
    (tmp_path / "out/ann").rename(tmp_path / "out/cy")
    with pytest.raises(InputError, match="could belong to"):
        load_corpus(source)


@pytest.mark.parametrize("seed", range(10))
def test_segments_hold_each_interval_once_and_never_overlap(seed):
    random = np.random.default_rng(seed)
    steps = random.uniform(0.03, 0.4, 800)
    steps[::2] *= random.choice([0, 1, 40], 400, p=[0.9, 0.09, 0.01]) * (seed > 0)
    times = steps.cumsum()
    intervals = [Interval(start, end, "a") for start, end in times.reshape(-1, 2)]
    spans = np.array(cut_at_pauses(intervals, times[-1]))
    assert (np.diff(spans.ravel()) >= 0).all() and np.diff(spans).max() <= 10
    for start, end, _ in intervals:
        assert ((spans[:, 0] <= start) & (end <= spans[:, 1])).sum() == 1


def test_saved_datasets_and_folders_join(tmp_path, monkeypatch):
    first = stored([1, 2], phoneme=["n ow", ""], phoneme_cmu=["a", "b"], speaker=[1, 2], age=[6, 7])
    DatasetDict({"train.360": first, "valid": first.select([1])}).save_to_disk(tmp_path / "a+b")
    clip = {"array": tone(3)[::2], "sampling_rate": 8000}
    second = Dataset.from_dict({"audio": [clip], "word": [1], "age": [[1.5]], "speaker": ["1"]})
    second.cast_column("word", ClassLabel(names=["no", "yes"])).save_to_disk(tmp_path / "arrays")
    make(tmp_path / "csv", {"metadata.csv": "file_name,speaker,age\na.wav,1,adult", "a.wav": 4})
    monkeypatch.setenv("CORPORA", str(tmp_path))
    corpus = load_corpus("$CORPORA/a+b+${CORPORA}/arrays + $CORPORA/csv")
    assert corpus.num_rows == {"train": 2, "train.360": 2, "valid": 1}
    rows = take_splits(corpus, "train.360, train")
    assert column(rows, "speaker") == ["a+b/1", "a+b/2", "arrays/1", "csv/1"]
    assert column(rows, "phonemes") == column(rows, "phoneme") == ["n ow", "", None, None]
    assert column(rows, "phoneme_cmu") == ["a", "b", None, None]
    assert column(rows, "age") == ["6", "7", "1.5", "adult"]
    assert column(rows, "word") == [None, None, "yes", None]
    assert [len(load_audio(row["audio"])) / 16000 for row in rows] == [1, 2, 3, 4]
    assert column(rows, "duration") == [1, 2, 3, 4]
    assert shared_speakers(rows, take_splits(corpus, "validation")) == ["a+b/2"]
    rows.save_to_disk(tmp_path / "again")
    assert sorted(rows_of(tmp_path / "again", "duration", "corpus"))[-1] == (4, "csv")
    (found,) = recordings([tmp_path / "a+b"], split="dev", where=["age>6"])
    assert (found.row["phoneme_cmu"], len(load_audio(found.audio))) == ("b", 32000)
    assert "torchcodec" not in sys.modules


def test_stored_audio_stays_on_disk(tmp_path):
    stored([10] * 40, text=["no"] * 40).save_to_disk(tmp_path / "saved")
    make(tmp_path, {"more/a.wav": 1})
    before = pa.total_allocated_bytes()
    corpus = load_corpus(f"{tmp_path}/saved + {tmp_path}/more")
    rows = where(take_splits(corpus), ["text=no"])
    assert len(rows) == 40
    assert pa.total_allocated_bytes() - before < 1e6  # the audio takes 13 MB


def test_a_hub_dataset_with_a_config_and_splits(tmp_path, monkeypatch):
    card = "---\nconfigs:\n- config_name: en\n  data_files:\n" + "".join(
        f"  - {{split: {split}, path: {split}.parquet}}\n" for split in ("train", "test")
    )
    make(tmp_path / "hub", {"README.md": card + "---\n"})
    stored([1, 2], sentence=["a", "b"]).to_parquet(tmp_path / "hub/train.parquet")
    stored([3], sentence=["c"]).to_parquet(tmp_path / "hub/test.parquet")
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    assert load_corpus(f"hf:{tmp_path}/hub:en").num_rows == {"train": 2, "test": 1}
    assert rows_of(f"hf:{tmp_path}/hub:en:test", "text", "duration") == [("c", 3)]
    with pytest.raises(InputError, match="hf:NAME:CONFIG:SPLITS"):
        load_corpus(f"hf:{tmp_path}/hub:fr")


@pytest.mark.parametrize("count", [1, 2, 3, 7, 40])
def test_division_keeps_speakers_apart_as_far_as_it_can(count):
    speakers = [f"s{row % count}" for row in range(120)]
    splits = divide(speakers, seed=3)
    assert splits == divide(speakers, seed=3)
    assert any(splits != divide(speakers, seed) for seed in range(9))
    train, validation, test = (
        {speaker for speaker, split in zip(speakers, splits, strict=True) if split == name}
        for name in ("train", "validation", "test")
    )
    assert train and validation and test
    assert bool(train & test) == (count < 2)
    assert bool(train & validation) == (count < 3)


def test_commands_and_training_agree_on_an_unsplit_corpus(tmp_path):
    make(tmp_path, {f"s{speaker}/{take}.wav": 0.1 for speaker in range(6) for take in range(2)})
    corpus = load_corpus(tmp_path)
    assert [r.file for r in recordings([tmp_path], "test")] == column(corpus["test"], "file")
    later = with_splits(load_corpus(tmp_path, seed=None))
    assert all(column(later[split], "file") == column(corpus[split], "file") for split in corpus)


def test_recordings_keep_their_order_and_import_little(tmp_path):
    manifest = "file_name,split\nb.wav,test\na.wav,train\nc.wav,test\n"
    make(tmp_path, {"metadata.csv": manifest, "a.wav": 1, "b.wav": 1, "c.wav": 1})
    code = (
        "import sys; from sat.corpus.inputs import recordings\n"
        "print(*[r.file for r in recordings(['c.wav', '.', 'gone.wav'])])\n"
        "print({'datasets', 'pyarrow', 'pandas', 'av'} & set(sys.modules))"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment)
    assert printed.decode().splitlines() == ["c.wav b.wav a.wav c.wav gone.wav", "set()"]


def test_check_names_each_fault(tmp_path):
    lines = ["ok.wav,the cat,", "ok.wav,,k ae t", "<b>.wav,,k", "mute.wav,,k", "fast.wav,,s t s t"]
    make(tmp_path, {"metadata.csv": "\n".join(["file_name,text,phonemes", *lines])})
    make(tmp_path, {"ok.wav": 1, "fast.wav": 0.11})
    soundfile.write(tmp_path / "mute.wav", np.zeros((8000, 2)), 8000)
    found = check_corpus(tmp_path, PhoneTable.load("english"))
    assert [(os.path.basename(p.file), p.kind) for p in found.problems] == [
        ("ok.wav", "listed twice"),
        ("<b>.wav", "unreadable"),
        ("mute.wav", "silent or empty"),
        ("fast.wav", "labels too long for some attribute streams"),
    ]
    assert (found.rates, found.channels) == ({16000: 3, 8000: 1}, {1: 3, 2: 1})
    assert (found.symbols["k"], found.pronounced) == (4, 1)
    assert json.loads(json.dumps(asdict(found)))["hours"] == pytest.approx(3.11 / 3600)
    assert "<b>" not in found._repr_html_()


@pytest.mark.parametrize(
    ("native", "converted", "count", "names"),
    [
        ("timit", "timit_sample", 6, ["speaker", "text", "phonemes", "phone_starts", "words"]),
        ("librispeech", "librispeech", 4, ["speaker", "text", "subset"]),
        ("speechocean762", "speechocean762", 6, ["speaker", "phonemes", "phone_scores", "age"]),
        ("speech_commands", "speech_commands", 12, ["speaker", "text", "split"]),
        ("voxangeles", "voxangeles", 2, ["speaker", "phonemes"]),
        ("arabic_speech_corpus", "arabic_speech_corpus", 2, ["speaker", "phonetic"]),
    ],
)
def test_real_layouts_agree_with_their_manifests(native, converted, count, names, corpora):
    rows = rows_of(corpora / "native" / native, "duration", *names)
    known = {tuple(r.row[name] for name in names) for r in recordings([corpora / converted])}
    assert len(rows) == count
    assert all(row[0] > 0.4 and row[1:] in known for row in rows)


def test_librispeech_subsets_are_splits(corpora):
    folder = corpora / "native/librispeech"
    assert len(take_splits(load_corpus(folder), "test-clean")) == 4
    assert len(recordings([folder], "test-clean")) == 4


def test_a_dataset_saved_by_an_older_datasets_loads(seed_fixtures):
    corpus = load_corpus(seed_fixtures / "dataset")
    assert corpus.num_rows == {"train": 36, "validation": 4, "test": 8}
    row = corpus["test"][0]
    assert row["phonemes"] == row["phoneme"] != row["phoneme_alt"]
    assert np.array_equal(load_audio(row["audio"]), load_audio(seed_fixtures / "wav/test_00.wav"))


def test_split_names_are_read_as_meant(tmp_path, capsys):
    typed = [" train ", "Train.", "ｔｅｓｔ", "DEV", "test-other", ""]
    lines = [json.dumps({"path": "a.wav", "split": name}) for name in typed]
    make(tmp_path, {"metadata.jsonl": "\n".join(lines)})
    sizes = load_corpus(tmp_path, seed=None).num_rows
    assert sizes == {"train": 2, "validation": 1, "test": 1, "test-other": 1, "all": 1}
    assert "names no split for 1 of its rows" in capsys.readouterr().err
