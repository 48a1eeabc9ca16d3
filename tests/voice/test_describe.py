"""Annotating and describing, with the built-in annotator and a local stand-in for an LLM."""

import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from datasets import load_from_disk

from sat import describe, load, load_corpus, train
from sat.audio import load_audio, save_audio
from sat.textfiles import read_records, write_csv
from sat.voice.annotator import Annotator
from sat.voice.pitch import track_pitch
from sat.voice.scenes import c50, diffuse_room, make_scene
from sat.voice.wording import agrees

FIELDS = "snr c50 utterance_pitch_mean utterance_pitch_std speaking_rate".split()


def test_pitch_of_random_voices_in_noise():
    rng = np.random.default_rng(0)
    for _ in range(30):
        hertz = rng.uniform(85, 400) * np.geomspace(1, rng.uniform(0.9, 1.2), 8000)
        phase = 2 * np.pi * np.cumsum(hertz) / 16000
        voice = sum(rng.uniform(0.3, 1) / n * np.sin(n * phase) for n in range(1, 9))
        found = track_pitch((voice + rng.normal(0, 0.05, 8000)) * 10 ** rng.uniform(-4, 1)).hertz
        np.testing.assert_allclose(found[3:47], hertz[480:7520:160], rtol=0.02)


def test_annotate_measures_noise_and_finds_no_speech_in_silence(sat, spoken, tmp_path):
    found = sat("voice annotate --format json", spoken).objects
    assert np.abs([f["snr"] - 5 - 5 * n for n, f in enumerate(found[:6])]).mean() < 2.5
    assert found[8]["utterance_pitch_mean"] > 160 > found[9]["utterance_pitch_mean"]
    save_audio(tmp_path / "silence.wav", np.zeros(16000))
    heard, silent = sat("voice annotate --format json", spoken / "9.wav", "silence.wav").objects
    assert heard["speaking_rate"] == pytest.approx(found[9]["speaking_rate"], rel=0.15)
    assert [silent[name] for name in FIELDS] == [None] * 5


def test_a_whistle_does_not_make_a_man_high_pitched(spoken, tmp_path):
    man = load_audio(spoken / "9.wav")
    whistled, places = man.copy(), np.arange(len(man))
    gaps = places % 4800 < 960
    whistled[gaps] += 4 * man.std() * np.sin(2 * np.pi * 550 * places[gaps] / 16000)
    (folder := tmp_path / "whistle").mkdir()
    for name, samples in {"a.wav": man, "b.wav": whistled}.items():
        save_audio(folder / name, samples / np.abs(samples).max())
    (folder / "metadata.csv").write_text("file_name,text,gender\na.wav,a,m\nb.wav,a,m\n")
    plain, other = describe(folder, llm="none").columns
    assert other["utterance_pitch_mean"] > 170 > 110 > plain["utterance_pitch_mean"]
    assert "high" not in other["pitch"] and "monotone" in other["speech_monotony"]


def test_rooms_volume_and_length(spoken):
    annotator, rng, clean = (
        load("acoustics"),
        np.random.default_rng(1),
        load_audio(spoken / "9.wav"),
    )
    errors = []
    for room in (room for room in map(diffuse_room, [rng] * 12) if 0 < c50(room) < 30):
        samples = make_scene(clean, room, rng.normal(size=len(clean)), 40).samples
        errors.append(annotator.annotate(samples, "a", sampling_rate=16000).c50 - c50(room))
    assert np.abs(errors).mean() < 3.5
    one, faint, long = (
        annotator.annotate(x, "a", sampling_rate=16000)
        for x in (samples, samples / 1000, np.tile(samples, 40))
    )
    assert faint.snr == pytest.approx(one.snr, abs=0.1) and long.c50 == pytest.approx(
        one.c50, abs=3
    )


def test_the_annotator_trains(spoken):
    changes = {"rooms": 3, "scenes": 16, "test_scenes": 8}
    data, training = {"data_path": str(spoken)}, {"num_train_epochs": 1}
    run = train({"task": "annotate", "datasets": data, "annotate": changes, "training": training})
    assert run.metrics["test"]["scenes"] == 8 and isinstance(run.model, Annotator)


@pytest.fixture
def endpoint():
    """It joins the phrases that it is sent, but calls every man a woman."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append((self.path, self.headers["Authorization"], body))
            text = body["messages"][-1]["content"].replace(" |", ",").replace("a man", "a woman")
            self.send_response(200 if self.path.startswith("/v1/") else 404)
            self.end_headers()
            self.wfile.write(
                json.dumps({"choices": [{"message": {"content": f"{text}."}}]}).encode()
            )

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", requests
        server.shutdown()


def test_an_endpoint_is_checked_and_a_failed_run_carries_on(
    sat, spoken, endpoint, monkeypatch, tmp_path
):
    (address, requests), model = endpoint, tmp_path.parent.name + tmp_path.name
    monkeypatch.setenv("SAT_LLM_KEY", "secret")
    command = f"voice describe {spoken} --out out --llm {model} --format json --endpoint {address}"
    assert "404" in sat(command, status=1).err and not (tmp_path / "out").exists()
    monkeypatch.setattr(Annotator, "annotate", None)  # the clips are not measured again
    requests.clear()
    (statistics,) = sat(f"{command}/v1").objects
    assert statistics["llm_share"] == 0.5 and len(requests) == 5 + 5 * 4
    assert {each[:2] for each in requests} == {("/v1/chat/completions", "Bearer secret")}
    corpus = load_from_disk("out")
    assert corpus.num_rows == {"train": 6, "validation": 2, "test": 2}
    assert all(agrees(row["text_description"], row) for row in corpus["train"])
    assert corpus["train"]["description_source"][:2] == ["llm", "template"]
    assert len(load_audio(load_corpus("out")["test"][0]["audio"])) > 16000
    sat(f"{command}/v1")
    assert len(requests) == 25


def test_gaps_in_a_corpus_and_other_peoples_files(sat, spoken, tmp_path, notebook):
    corpus = shutil.copytree(spoken, tmp_path / "corpus")
    save_audio(corpus / "silence.wav", np.zeros(16000))
    (corpus / "broken.wav").write_bytes(b"no audio")
    names, genders = ["0.wav", "1.wav", "silence.wav", "broken.wav"], ["", "X", "f", "m"]
    rows = [
        {"file_name": n, "text": "=1+1 go", "Sex": g, "noise": "mine"}
        for n, g in zip(names, genders, strict=True)
    ]
    write_csv(corpus / "metadata.csv", rows)
    assert "broken.wav" in sat("voice describe corpus --out out --llm none", status=1).err
    first, second, silent = load_from_disk("out")["train"]
    assert first["pitch"] and first["source_noise"] == "mine" and second["gender"] is None
    assert [silent[n] for n in ("snr", "noise", "pitch", "text_description")] == [None] * 4
    assert len(read_records("out/descriptions.csv")) == 3

    (tmp_path / "out/notes.txt").write_text("mine")
    assert "--overwrite" in sat(f"voice describe {spoken} --out out --llm none", status=1).err
    assert "other files" in sat("voice describe corpus --out corpus --overwrite", status=1).err
    sat(f"voice describe {spoken} --out out --llm none --overwrite --edges out/bin_edges.json")
    assert (tmp_path / "out/notes.txt").exists() and len(load_from_disk("out")["test"]) == 2
    assert "Measurements" in notebook(
        "describe", corpus=str(spoken), out=str(tmp_path / "new"), llm="none"
    )


def test_the_default_language_model_writes_its_own_sentences(spoken, tmp_path, monkeypatch):
    monkeypatch.setenv("SAT_CACHE", str(tmp_path))
    found = describe(spoken)
    assert found.statistics["llm_share"] >= 0.7
    assert all(agrees(row["text_description"], row) for row in found.columns)
