"""Two processes under torchrun, against one."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from safetensors.torch import load_file
from torch.testing import assert_close

from sat import evaluate, train

CONFIG = {
    "datasets": {"data_path": "corpus", "test_data_path": "corpus"},
    "training": {"model_path": "tiny:wav2vec2", "head_width": 16, "batch_seconds": 1.5},
}


def launch(*arguments):
    command = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--nproc-per-node=2"]
    variables = os.environ | {"CUDA_VISIBLE_DEVICES": "", "OMP_NUM_THREADS": "1"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*command, "-m", "sat", *arguments], env=variables, **pipes)


def finished(*arguments):
    out, err = (job := launch(*arguments)).communicate(timeout=300)
    assert job.returncode == 0, err
    return [json.loads(line) for line in out.splitlines()], err


@pytest.mark.skipif(sys.platform != "linux", reason="it finds the workers in /proc")
def test_two_processes_match_one_even_after_a_kill(sat, corpus, say):
    corpus(("odd.wav", say("moo"), "m uw"), ("broken.wav", b"no audio", "m uw"))
    Path("my.yaml").write_text(json.dumps(CONFIG))
    changes = ["training.num_train_epochs=12", "training.load_best_model_at_end=false"]
    job = launch("train", "my.yaml", *changes)
    while not any(Path("runs/my/fine_tune").glob("checkpoint-*/trainer_state.json")):
        assert job.poll() is None, job.communicate()[1]
        time.sleep(0.01)
    workers = Path(f"/proc/{job.pid}/task/{job.pid}/children").read_text().split()
    os.kill(int(workers[-1]), signal.SIGKILL)
    job.communicate(timeout=300)
    assert job.returncode and not Path("runs/my/metrics.json").exists()

    (two,), err = finished("train", "my.yaml", *changes, "--resume", "--format", "json")
    assert err.count("Reading 7 training") == 1
    alone = ["training.gradient_accumulation_steps=2", "output.working_dir=one"]
    one = train("my.yaml", changes + alone)
    weights = [load_file(f"{run}/fine_tune/best/head.safetensors") for run in ("runs/my", "one")]
    assert_close(*weights, atol=2e-3, rtol=0)
    for name in ("utterances", "left_out", "per", "aer", "loss"):
        assert two["test"][name] == pytest.approx(one.metrics["test"][name], rel=0.005)
    assert two["test"]["utterances"] == 9 and two == json.loads(
        Path("runs/my/metrics.json").read_text()
    )

    (scored,), _ = finished("evaluate", "corpus", "--model", "one", "--format", "json")
    assert scored["per"] == evaluate("corpus", "one").per and scored["utterances"] == 9
    command = "transcribe corpus --model one --format json --where file!=corpus/broken.wav"
    heard = [(each["file"], each["attributes"]) for each in finished(*command.split())[0]]
    assert heard == [(each["file"], each["attributes"]) for each in sat(command).objects]
    assert len(heard) == 9
    finished(*command.replace("transcribe", "assess").split(), "--profile", "profile.json")
    assert '"recordings"' in Path("profile.json").read_text()
