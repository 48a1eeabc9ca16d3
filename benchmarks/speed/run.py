"""Run the speed benchmarks, each in a process of its own, and write the docs' benchmarks page.

python benchmarks/speed/run.py [NAME ...]   all, or those named; some need SAT_CORPORA
python benchmarks/speed/run.py --gpu        check the GPU paths, then time them; needs no network

Results are kept in results.json, so that the page holds those of other machines too.
"""

import json
import os
import platform
import subprocess
import sys
from pathlib import Path

import torch
from page import write_page

from sat.runtime import cores

HERE = Path(__file__).resolve().parent
RESULTS = HERE / "results.json"
RANDOM = ["grouped_ctc", "dtw", "fine_tuning"]
REAL = ["transcription", "beam_search", "voices", "interfaces"]
WITHOUT_BF16 = ["dtw", "fine_tuning", "transcription"]
CHECKS = "tests/test_grouped_ctc.py tests/test_dtw.py tests/training/test_gpu.py"


def processor():
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    names = (line.split(":")[1].strip() for line in lines if line.startswith("model name"))
    return f"{next(names, platform.machine())}, {cores()} threads"


def measure(group, hardware, names, **variables):
    for name in names:
        print(f"{group}: {name}", file=sys.stderr, flush=True)
        command = [sys.executable, "-W", "ignore", HERE / f"{name}.py"]
        out = subprocess.check_output(command, env=os.environ | variables, text=True)
        print(out, end="", flush=True)
        results = json.loads(RESULTS.read_text()) if RESULTS.exists() else {}
        about = f"{hardware}, torch {torch.__version__}"
        if results.get(group, {}).get("hardware") != about:
            results[group] = {"hardware": about, "rows": {}}
        results[group]["rows"][name] = [json.loads(line) for line in out.splitlines()]
        RESULTS.write_text(json.dumps(results, indent=1, ensure_ascii=False) + "\n")
        write_page(results, HERE.parents[1] / "nbs")


if sys.argv[1:] == ["--gpu"]:
    if not torch.cuda.is_available():
        sys.exit("There is no GPU that torch can use.")
    pytest = [sys.executable, "-m", "pytest", "-q", *CHECKS.split(), "-k", "triton or gpu"]
    if subprocess.run(pytest, cwd=HERE.parents[1]).returncode:
        sys.exit("A check failed, so nothing was timed.")
    measure("GPU", torch.cuda.get_device_name(), RANDOM)
else:
    names = sys.argv[1:] or RANDOM + REAL * ("SAT_CORPORA" in os.environ)
    if unknown := set(names) - {*RANDOM, *REAL}:
        sys.exit(f"There is no benchmark {min(unknown)}. Choose from: {' '.join(RANDOM + REAL)}.")
    measure("Processor", processor(), names, CUDA_VISIBLE_DEVICES="")
    limited = {"CUDA_VISIBLE_DEVICES": "", "ONEDNN_MAX_CPU_ISA": "AVX2"}
    chosen = [name for name in names if name in WITHOUT_BF16]
    measure("Without bf16", f"{processor()}, oneDNN limited to AVX2", chosen, **limited)
