import json

import numpy as np
import pytest
from sklearn.metrics import average_precision_score

import sat
from sat.audio import save_audio
from sat.errors import InputError
from sat.paths import asset
from sat.tiers import read_tiers


def test_the_report_has_three_systems_and_a_warping_path(matcher):
    found = matcher.metrics["test"]
    assert found["balanced_average_precision"] >= found["average_precision"] > 0.9
    assert (found["pairs"], found["same_pairs"], found["unseen_words"]["clips"]) == (75, 15, 6)
    report = matcher.report.read_text()
    assert all(text in report for text in ("MFCCs", "Untrained encoder", 'alt="A warping path"'))
    assert matcher.model.design.words == ["bad", "see", "seed"]


def test_the_matrix_gives_the_reported_ap(matcher, word_corpus, command, tmp_path):
    options = "--split", "test", "--model", matcher.folder, "--out", tmp_path / "D.npy"
    files = command("words", "distances", word_corpus, *options)[0].splitlines()
    matrix, rows = np.load(tmp_path / "D.npy"), sat.load_corpus(word_corpus)["test"][:]
    assert files == rows["file"] and np.array_equal(matrix, matrix.T) and not matrix.trace()
    pairs = [
        (i, j) for i in range(15) for j in range(i) if rows["speaker"][i] != rows["speaker"][j]
    ]
    same = np.array([rows["text"][i] == rows["text"][j] for i, j in pairs])
    scores = [-matrix[pair] for pair in pairs]
    weights = np.where(same, 1 / same.sum(), 1 / (~same).sum())
    for key, given in [("average_precision", None), ("balanced_average_precision", weights)]:
        wanted = average_precision_score(same, scores, sample_weight=given)
        assert matcher.metrics["test"][key] == pytest.approx(wanted)


def test_compare(matcher, word_corpus, command, tmp_path):
    def compare(other, **status):
        options = "--model", matcher.folder, "--format", "json"
        return command("words", "compare", word_corpus / "bad9.wav", other, *options, **status)

    same, other = (json.loads(compare(word_corpus / n)[0]) for n in ("bad10.wav", "see10.wav"))
    assert same["same"] and not other["same"]
    assert same["distance"] <= matcher.model.threshold < other["distance"]
    save_audio(tmp_path / "quiet.wav", np.zeros(8000))
    assert "quiet.wav is silent" in compare(tmp_path / "quiet.wav", status=1)[1]


def test_search_finds_each_take_wherever_windows_meet(matcher, say, command, tmp_path):
    said = ["see", "bad", "seed", "bad", "see", "bad", "bad", "seed", "bad"]
    clips = [say(word, pause=4100) for word in said]
    ends = np.cumsum([len(clip) for clip in clips])
    wanted = [
        ((end - len(clip) + 4100) / 16000, (end - 4100) / 16000)
        for word, clip, end in zip(said, clips, ends, strict=True)
        if word == "bad"
    ]
    save_audio(story := tmp_path / "story.wav", np.concatenate(clips))
    save_audio(query := tmp_path / "<bad>.wav", say("bad"))
    given = "words", "search", query, story, "--model", matcher.folder, "--count", 5
    hits = json.loads(command(*given, "--format", "json")[0])["hits"]
    assert hits == sorted(hits, key=lambda hit: hit["distance"])
    assert np.allclose(sorted((hit["start"], hit["end"]) for hit in hits), wanted, atol=0.15)
    command(*given, "--out", tmp_path / "found")
    tier = read_tiers(tmp_path / "found/story.TextGrid")["hits"]
    assert len(tier) == 5 and tier[0].text.startswith("<bad> 0.")
    assert command(*given, "--max-distance", 0)[0] == "No hits.\n"


@pytest.mark.parametrize("length", [0, 100, 400, 500, 20480, 20481])
def test_search_in_silence_and_in_scraps(matcher, say, length):
    query = matcher.model.query(say("bad"), 16000)
    assert matcher.model.search(query, np.zeros(length), 16000).hits == []
    found = matcher.model.search(query, np.random.default_rng(0).normal(size=length), 16000)
    assert found.duration == length / 16000
    assert all(0 <= hit.start < hit.end <= found.duration for hit in found.hits)


def test_mfccs_learn_too(train_words):
    run = train_words("triplet", "mfcc", "evaluation.auto_eval=false", steps=20)
    assert run.metrics["validation"]["average_precision"] > 0.9


def test_data_without_pairs_is_refused(train_words, matcher, word_corpus):
    with pytest.raises(InputError, match="at least two words"):
        train_words("triplet", "mfcc", "datasets.where=text=bad")
    with pytest.raises(InputError, match="a word that two speakers say"):
        sat.evaluate(word_corpus, matcher.model, where=["speaker=9"])


def test_the_built_in_model_is_small_and_credits_its_corpora():
    folder = asset("data", "models", "words")
    assert sum(path.stat().st_size for path in folder.iterdir()) < 3_000_000
    assert (folder / "README.md").read_text().count("CC BY 4.0") == 2
    assert 0 < sat.load("words").threshold < 2


def test_the_notebook_draws_the_curves_and_a_path(matcher, notebook):
    shown = notebook("word_discrimination", config=str(matcher.folder / "resolved_config.yaml"))
    assert "Untrained encoder" in shown and shown.count("iVBORw0KGgo") == 3
