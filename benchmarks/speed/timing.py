"""How every speed benchmark times a job and reports it: one line of JSON for each comparison."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import torch

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def corpus(name):
    return Path(os.environ["SAT_CORPORA"], name)


def once(call):
    wait = torch.cuda.synchronize if DEVICE == "cuda" else lambda: None
    wait()
    start = time.perf_counter()
    call()
    wait()
    return time.perf_counter() - start


def seconds(call, budget=1.0):
    """The median of as many runs as fit in the budget, after one to warm up."""
    if (first := once(call)) > 20 * budget:
        return first
    times = [once(call)]
    while sum(times) < budget and len(times) < 200:
        times.append(once(call))
    return statistics.median(times)


def peak_megabytes():
    if DEVICE == "cuda":
        return torch.cuda.max_memory_allocated() / 1e6
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1e3


def report(job, given, ours, memory, peer=None, theirs=None, interface="Python", target=None):
    names = "job input seconds memory peer peer_seconds interface target".split()
    values = job, given, ours, memory, peer, theirs, interface, target
    print(json.dumps(dict(zip(names, values, strict=True))), flush=True)


def compare(job, given, ours, peers=(), target=None, budget=1.0):
    """Time `ours`, and report it beside the fastest of `peers`, which maps names to calls."""
    if DEVICE == "cuda":
        torch.cuda.reset_peak_memory_stats()
    else:
        Path("/proc/self/clear_refs").write_text("5")  # forget the peak so far
    taken, memory = seconds(ours, budget), peak_megabytes()
    others = {name: seconds(call, budget) for name, call in dict(peers).items()}
    fastest = min(others, key=others.get, default=None)
    report(job, given, taken, memory, fastest, others.get(fastest), target=target)


def run(*arguments, runs=1, **variables):
    """The best seconds of a new Python process, and the peak megabytes of it or a child."""
    found = []
    for _ in range(runs):
        with tempfile.NamedTemporaryFile("r") as measured:
            command = [sys.executable, "-c", _WRAPPER, measured.name, *map(str, arguments)]
            done = subprocess.run(
                command, capture_output=True, text=True, env=os.environ | variables
            )
            if done.returncode:
                raise RuntimeError(done.stderr[-2000:])
            found.append(tuple(map(float, measured.read().split())))
    return min(found)


# A process inherits its parent's peak, so a small parent stands between us and the command.
_WRAPPER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run([sys.executable, *sys.argv[2:]], check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e3
open(sys.argv[1], "w").write(f"{time.perf_counter() - start} {peak}")
"""
