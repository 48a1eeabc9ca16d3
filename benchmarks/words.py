"""Figures for words that no run's report has: other languages, search, and a stand-in for clsp.*.

SAT_CORPORA=... python benchmarks/words.py [--only languages|search|clsp]

`languages` also scores `runs/triplet_encoder`, which heard only English, if it is there.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

import sat
from sat.audio import load_audio
from sat.corpus.inputs import recordings
from sat.paths import expand
from sat.words.codebook import Codebook
from sat.words.front_end import mfcc


def languages():
    cases = [("words", "speech_commands"), ("words", "arabic_speech_commands")]
    if Path("runs/triplet_encoder/metrics.json").exists():
        cases.append(("runs/triplet_encoder", "arabic_speech_commands"))
    for model, corpus in cases:
        print(f"{model} on {corpus}, test")
        for row in sat.evaluate(f"$SAT_CORPORA/{corpus}", model, split="test").table():
            print("  " + "; ".join(row.values()), flush=True)


def search():
    """One speaker's clip of a word, looked for in another speaker's 120 clips, end to end."""
    clips = recordings([str(expand("$SAT_CORPORA/arabic_speech_commands"))], "test")
    asker, *others = sorted({clip.row["speaker"] for clip in clips})
    model = sat.load("words")
    queries = {c.text: model.query(c.audio) for c in clips if c.row["speaker"] == asker}
    right = {True: [], False: []}
    for speaker in others[:2]:
        own = [clip for clip in clips if clip.row["speaker"] == speaker]
        parts = [load_audio(clip.audio) for clip in own]
        ends, index = np.cumsum(list(map(len, parts))) / 16000, model.index(np.hstack(parts), 16000)
        for word, query in queries.items():
            hits = model.search(query, index, count=3).hits
            found = np.searchsorted(ends, [(hit.start + hit.end) / 2 for hit in hits])
            right[word in model.design.words] += [own[n].text == word for n in found]
    print(f"Of the best 3 hits, right: {np.mean(right[True]):.1%} for words trained on, ", end="")
    print(f"{np.mean(right[False]):.1%} for words never trained on")


def clsp(changes=()):
    """798 Arabic commands as 256 labels, spelled in IPA. 393 more stand in for clsp.devlbls."""
    clips = recordings([str(expand("$SAT_CORPORA/arabic_speech_commands"))], "train")
    clips = [clips[n] for n in np.random.default_rng(0).permutation(len(clips))[: 798 + 393]]
    frames = [mfcc(np.pad(load_audio(clip.audio), 3200, "reflect")) for clip in clips]
    codebook = Codebook.fit(frames[:798], 256, 0)
    lines = [" ".join(map(str, codebook(each))) for each in frames]
    words = [clip.row["ipa"] for clip in clips]
    files = {"lblnames": map(str, range(256)), "trnlbls": lines[:798], "devlbls": lines[798:]}
    with tempfile.TemporaryDirectory() as folder:
        for name, rows in (files | {"trnscr": words[:798]}).items():
            Path(folder, f"clsp.{name}").write_text("\n".join([f"jhucsp.{name}", *rows]), "utf-8")
        places = [f"datasets.data_path={folder}", f"output.working_dir={folder}/run"]
        run = sat.train("words_clsp", [*places, *changes])
        said = (run.model.decode_labels(list(map(int, line.split()))).word for line in lines[798:])
        rest = np.mean([a == b for a, b in zip(said, words[798:], strict=True)])
    print(f"words_clsp: {run.metrics['validation']['accuracy']:.3f} on 40, {rest:.3f} on 393 more")


if __name__ == "__main__":
    parts = {"languages": languages, "search": search, "clsp": clsp}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    for name in [only] if (only := parser.parse_args().only) else parts:
        parts[name]()
