"""The recipes for a GPU, each run with a tiny encoder on a few clips in its corpus's own layout."""

import pytest

import sat
from sat.audio import save_audio
from sat.tiers import Interval, write_tiers


def timit(root, clip):
    for speaker in ("TRAIN/DR1/FAAA0", "TRAIN/DR1/FBBB0", "TRAIN/DR2/MCCC0", "TEST/DR1/MDDD0"):
        (root / speaker).mkdir(parents=True)
        for name in ("SA1", "SX10"):
            save_audio(root / speaker / f"{name}.WAV", clip)
            (root / speaker / f"{name}.PHN").write_text("0 99 h#\n99 999 s\n999 2000 ix\n")
            (root / speaker / f"{name}.TXT").write_text("0 2000 See.\n")


def librispeech(root, clip):
    for speaker, subset in enumerate(["train-clean-100", "dev-clean", "test-clean", "test-other"]):
        (folder := root / subset / str(speaker) / "7").mkdir(parents=True)
        save_audio(folder / f"{speaker}-7-0000.flac", clip)
        (folder / f"{speaker}-7.trans.txt").write_text(f"{speaker}-7-0000 SEE\n")


def l2arctic(root, clip):
    for speaker in ("ABA", "SKA", "MBMPS", "NJS"):
        for folder in ("wav", "annotation"):
            (root / speaker / folder).mkdir(parents=True)
        save_audio(root / speaker / "wav/arctic_a0001.wav", clip)
        phones = [Interval(0, 0.05, "S,err,s"), Interval(0.05, 0.1, "IY1,IH,s")]
        write_tiers(root / speaker / "annotation/arctic_a0001.TextGrid", {"phones": phones}, 0.1)


@pytest.mark.parametrize(
    ("recipe", "layout", "kind"),
    [
        *[(f"timit_{kind}", timit, kind) for kind in ("wav2vec2", "hubert", "wavlm")],
        *[(f"librispeech_{kind}", librispeech, kind) for kind in ("wav2vec2", "hubert", "wavlm")],
        ("timit_phonemes", timit, "wav2vec2"),
        ("l2arctic", l2arctic, "wav2vec2"),
    ],
)
@pytest.mark.usefixtures("train")
def test_a_recipe_runs(recipe, layout, kind, say, tmp_path, monkeypatch):
    layout(tmp_path / "native", say("see"))
    for variable in ("TIMIT", "LIBRISPEECH", "L2_ARCTIC"):
        monkeypatch.setenv(variable, str(tmp_path / "native"))
    run = sat.train(recipe, [f"training.model_path=tiny:{kind}", "training.num_train_epochs=1"])
    assert run.metrics["test"]["utterances"] == 1
    assert bool(run.model.attributes) == (recipe != "timit_phonemes")
