"""A step of fine-tuning wav2vec2-base, convolutions frozen, beside the usual transformers way.

That way has a fixed batch size grouped by length, and one F.ctc_loss for each attribute. Both sides
take the same clips of 1 to 12 s, in the same number of steps. The weights are random, and no layer
is dropped, which would make so few steps a lottery. Our frozen convolutions run once in a whole
run, and one row charges them to a single epoch.
"""

import tempfile

import numpy as np
import torch
import transformers
from timing import DEVICE, once, peak_megabytes, report
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence
from transformers.trainer_pt_utils import get_length_grouped_indices

from sat.config import load_config
from sat.phones.blueprint import Blueprint, read_inventory
from sat.phones.network import Target
from sat.runtime import has_bf16
from sat.training import Batches, learning_precision

GPU = DEVICE == "cuda"
BATCH, STEPS, TIMED = (32, 50, 25) if GPU else (8, 50, 3)
rng = np.random.default_rng(0)
seconds = np.clip(rng.lognormal(1.3, 0.5, BATCH * STEPS), 1, 12)
labels = [rng.integers(1, 40, int(10 * length)) for length in seconds]


def samples(clip):
    return torch.randn(int(16000 * seconds[clip]))


def per_audio_second(network, loss, batches, load, dtype):
    """Seconds for a second of audio, over batches spread from the shortest to the longest."""
    learning = [weights for weights in network.parameters() if weights.requires_grad]
    optimizer = torch.optim.AdamW(learning, 1e-5, fused=True)
    scaler = torch.amp.GradScaler(DEVICE, enabled=dtype == torch.float16)
    batches = sorted(batches, key=lambda clips: seconds[clips].max())
    chosen = [batches[(2 * n + 1) * len(batches) // (2 * TIMED)] for n in range(TIMED)]
    loaded = [load(clips) for clips in chosen]

    def steps(inputs):
        for given in inputs:
            with torch.autocast(DEVICE, dtype, enabled=dtype != torch.float32):
                value = loss(*given)
            scaler.scale(value).backward()
            scaler.unscale_(optimizer)
            torch.nn.utils.clip_grad_norm_(learning, 1.0)
            scaler.step(optimizer)
            scaler.update()
            optimizer.zero_grad()

    steps(loaded if GPU else loaded[:1])
    return once(lambda: steps(loaded)) / seconds[np.concatenate(chosen)].sum()


def usual_way(matrix, dtype):
    config = transformers.Wav2Vec2Config(layerdrop=0, vocab_size=2 + 2 * matrix.shape[1])
    model = transformers.Wav2Vec2ForCTC(config).to(DEVICE).train()
    model.freeze_feature_encoder()
    order = get_length_grouped_indices(seconds.tolist(), BATCH)

    def load(clips):
        audio = [samples(clip) for clip in clips]
        frames = model._get_feat_extract_output_lengths(torch.tensor(list(map(len, audio))))
        values = pad_sequence([torch.tensor(matrix[labels[c] - 1]).long() for c in clips], True)
        sizes = torch.tensor([len(labels[clip]) for clip in clips])
        return [x.to(DEVICE) for x in (pad_sequence(audio, True), 2 - values, frames, sizes)]

    def loss(audio, tokens, frames, sizes):
        logits, total = model(audio).logits, 0
        for group in range(matrix.shape[1]):
            own = logits[..., [0, 2 + 2 * group, 3 + 2 * group]]
            log_probs = own.log_softmax(-1, dtype=torch.float32).transpose(0, 1)
            total += F.ctc_loss(log_probs, tokens[..., group], frames, sizes, zero_infinity=True)
        return total

    return per_audio_second(model, loss, np.reshape(order, (-1, BATCH)), load, dtype)


def our_way(folder):
    transformers.Wav2Vec2Model(transformers.Wav2Vec2Config(layerdrop=0)).save_pretrained(folder)
    training = {"model_path": folder, "freeze_feature_encoder": True}
    training["batch_seconds"] = 1.02 * seconds.sum() / STEPS
    config = load_config({"datasets": {"data_path": folder}, "training": training})
    blueprint = Blueprint(config, read_inventory(config))
    network, runner, caching = blueprint.network()[0].to(DEVICE).train(), blueprint.runner(), []
    batches = Batches(seconds, list, config.training)
    runner(samples(0).numpy())

    def load(clips):
        audio, frames = [samples(clip).numpy() for clip in clips], []
        taken = once(lambda: frames.extend(runner(clip)[0] for clip in audio))
        caching.append((taken, seconds[clips].sum()))
        targets = [Target(((tuple(labels[clip].tolist()),),)) for clip in clips]
        return [torch.tensor(rows).bfloat16().to(DEVICE) for rows in frames], targets

    dtype = learning_precision(network, config.training)
    every = [batches[number] for number in range(len(batches))]
    taken = per_audio_second(network, lambda *given: network(*given)["loss"], every, load, dtype)
    return blueprint.table.matrix, taken, np.divide(*np.sum(caching, axis=0))


torch.manual_seed(0)
transformers.logging.disable_progress_bar()
with tempfile.TemporaryDirectory() as folder:
    matrix, ours, caching = our_way(folder)
memory = peak_megabytes()
ways = [(torch.float16, 2)] if GPU else [(torch.float32, 3 if has_bf16() else 1)]
ways += [(torch.bfloat16, None if GPU else 1.5)] * has_bf16()
for number, (dtype, target) in enumerate(ways):
    theirs, peer = usual_way(matrix, dtype), f"transformers, {str(dtype).removeprefix('torch.')}"
    given = f"100 s of clips, about {BATCH} to a step"
    report("Fine-tuning", given, 100 * ours, memory, peer, 100 * theirs, target=target)
    if not number:
        given = "The same, with the convolutions' one pass"
        report("Fine-tuning", given, 100 * (ours + caching), memory, peer, 100 * theirs)
