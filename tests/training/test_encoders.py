"""Encoders, frozen and fine-tuned, and what they are saved as."""

import json

import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file

import sat
from sat.encoder import Encoder

FINE_TUNE = "training.freeze_feature_encoder=true"


def weights(run):
    return {k: v for f in run.model.folder.glob("*.safetensors") for k, v in load_file(f).items()}


@pytest.mark.parametrize(
    ("kind", "changes"),
    [
        ("wav2vec2", [FINE_TUNE, "training.gradient_checkpointing=true"]),
        ("hubert", ["training.freeze_feature_encoder=false", "task=phonemes"]),
        ("wavlm", ["training.freeze_layers=1", "training.gradient_accumulation_steps=2"]),
    ],
)
def test_a_fine_tuned_model_opens_in_plain_transformers(train, say, kind, changes):
    run = train(f"training.model_path=tiny:{kind}", *changes)
    processor = transformers.AutoProcessor.from_pretrained(run.model.folder)
    plain = transformers.AutoModelForCTC.from_pretrained(run.model.folder)
    with torch.no_grad():
        inputs = processor(say("see"), sampling_rate=16000, return_tensors="pt")
        logits = plain(**inputs).logits[0]
    frames = run.model.listen(say("see"), 16000)
    if run.model.attributes:
        assert processor.tokenizer.convert_ids_to_tokens(2) == f"p_{run.model.attributes[0]}"
        np.testing.assert_allclose(frames.streams, logits, atol=1e-3)
    else:
        np.testing.assert_allclose(frames.phonemes, logits.log_softmax(-1), atol=1e-3)
    start = Encoder.load(f"tiny:{kind}").backbone.state_dict()
    moved = [k for k, v in plain.base_model.state_dict().items() if not torch.equal(v, start[k])]
    assert any("layers.1." in name for name in moved)
    assert any("feature_extractor" in name for name in moved) == (kind == "hubert")
    assert any("encoder.layers.0." in name for name in moved) == (kind != "wavlm")


def test_whisper_fine_tunes_and_reopens(train, say):
    run = train("training.model_path=tiny:whisper", "training.freeze_layers=1")
    assert len(sat.load(run.folder).listen(say("see me"), 16000)) == round(len(say("see me")) / 320)


@pytest.mark.parametrize("kind", ["wav2vec2", "hubert"])
def test_int8_frames_are_near_float32s_at_any_length(kind):
    from sat.model_folder import EncoderName
    from sat.runtime import layer_runner

    name, rng = EncoderName(f"tiny:{kind}"), np.random.default_rng(0)
    quick, plain = (layer_runner(name, [0, 2], 2, True, bits) for bits in ("int8", "float32"))
    for length in [400, 32_399, 32_400, *rng.integers(400, 100_000, 8)]:
        samples = rng.standard_normal(length, np.float32)
        (ours,), (wanted,) = quick(samples), plain(samples)
        assert ours.shape == wanted.shape
        assert np.linalg.norm(ours - wanted, axis=1).max() < 0.15 * np.linalg.norm(wanted[0])


@pytest.mark.parametrize("precision", ["float32", "int8"])
def test_a_clip_is_heard_the_same_alone_and_among_others(train, say, precision):
    from sat.runtime import map_clips

    model = sat.load(train().folder, precision)
    clips = [say("see"), say("wise men see my zoo") * 3, say("see")]
    together = list(map_clips(lambda clip: model.listen(clip, 16000).streams, clips))
    np.testing.assert_allclose(together[0], model.listen(clips[0], 16000).streams, atol=1e-4)


def test_very_quiet_audio_is_heard_the_same(train, say):
    model = train().model
    loud, quiet = (model.listen(say("see me") * gain, 16000).phonemes for gain in (1, 1e-4))
    np.testing.assert_allclose(quiet, loud, atol=1e-2)


def test_padding_never_reaches_the_loss(corpus):
    from sat.config import load_config
    from sat.phones.task import PhoneTask

    changes = ["training.model_path=tiny:wav2vec2", "training.freeze_feature_encoder=false"]
    changes += ["preprocessor.return_attention_mask=false", "training.ctc_loss_reduction=sum"]
    lesson = PhoneTask(load_config({"datasets": {"data_path": str(corpus())}}, changes)).lesson()

    def loss(*clips):
        with torch.no_grad():
            return lesson.network.eval()(**lesson.train.collate(list(clips)))["loss"].item()

    assert loss(0, 3, 4) == pytest.approx(loss(0) + loss(3) + loss(4), rel=1e-4)


def test_a_short_clip_trains_with_time_masking_and_no_stored_mask(train, corpus, say, tmp_path):
    backbone = Encoder.load("tiny:wav2vec2").backbone
    backbone.config.mask_time_prob = 0.6
    backbone.save_pretrained("base")
    stored = load_file("base/model.safetensors")
    del stored["masked_spec_embed"]
    save_file(stored, "base/model.safetensors", {"format": "pt"})
    first, second = (Encoder.load("base").backbone.masked_spec_embed for _ in range(2))
    assert torch.equal(first, second) and 0 <= first.min() < first.max() <= 1

    corpus(("short.wav", say("see")[:2400], "s"))
    run = train("training.model_path=base", FINE_TUNE, "training.train_batch_size=1")
    assert all(values.isfinite().all() for values in weights(run).values())
    assert "Left out" not in run.report.read_text()


def test_a_model_with_code_of_its_own_is_not_run(tmp_path):
    (tmp_path / "m").mkdir()
    (tmp_path / "m/code.py").write_text("open('ran', 'w')")
    config = {"model_type": "custom", "auto_map": {"AutoModel": "code.Model"}}
    (tmp_path / "m/config.json").write_text(json.dumps(config))
    with pytest.raises(sat.InputError, match="of type custom"):
        Encoder.load("m")
    assert not (tmp_path / "ran").exists()


def test_a_transformers_phoneme_model_with_special_tokens_opens(say, tmp_path):
    config = Encoder.load("tiny:wav2vec2").config
    config.vocab_size, config.pad_token_id = 6, 5
    plain = transformers.AutoModelForCTC.from_config(config).eval()
    plain.save_pretrained("m")
    vocabulary = {"$": 0, "|": 1, "S": 2, "s": 3, "[UNK]": 4, "[PAD]": 5}
    (tmp_path / "m/vocab.json").write_text(json.dumps(vocabulary))
    clip = say("see")
    with torch.no_grad():
        wanted = plain(torch.tensor((clip - clip.mean()) / clip.std())[None]).logits[0].softmax(-1)
    frames = sat.load("m").listen(clip, 16000)
    assert frames.symbols == ["$", "S", "s"]
    np.testing.assert_allclose(np.exp(frames.phonemes[:, 1:]), wanted[:, [0, 2, 3]], atol=1e-4)
    np.testing.assert_allclose(np.exp(frames.phonemes).sum(1), 1, atol=1e-4)
