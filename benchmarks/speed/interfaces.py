"""Each feature as a command and as a notebook, from cold, on a small input and on ten times that.

Where a job streams, the larger input should take at most ten times as long and no more memory.
"""

import json
import tempfile
from pathlib import Path

import numpy as np
from timing import corpus, report, run

from sat.audio import load_audio, save_audio
from sat.corpus.inputs import recordings
from sat.paths import asset
from sat.phonology.lexicon import cmu_dictionary
from sat.textfiles import write_csv


def command(job, given, *arguments):
    report(job, given, *run("-m", "sat", *arguments), interface="Command")


def notebook(job, given, name, **parameters):
    arguments = asset("experiments", f"{name}.ipynb"), folder / "out.ipynb"
    taken = run("-m", "papermill", *arguments, "-y", json.dumps(parameters, default=str))
    report(job, given, *taken, interface="Notebook")


def subset(name, count, **columns):
    clips = recordings([corpus(name)], "test")
    clips = [clips[number * len(clips) // count] for number in range(count)]
    rows = [{"file_name": c.audio, "text": c.text, "speaker": c.row["speaker"]} for c in clips]
    write_csv(path := folder / f"{name}{count}.csv", [row | columns for row in rows])
    return path, f"{count} clips, {sum(clip.row['duration'] for clip in clips):.0f} s"


def tiny(task, data, *changes):
    """Train with a tiny encoder, so that what is timed is sat's own work."""
    config = {"task": task, "datasets": {"data_path": str(data)}}
    config |= {"training": {"model_path": "tiny:whisper", "num_train_epochs": 1}}
    (path := folder / f"{task}.yaml").write_text(json.dumps(config))
    return "train", path, f"output.working_dir={folder / task}", "--overwrite", *changes


with tempfile.TemporaryDirectory() as holder:
    folder = Path(holder)
    speech = np.concatenate(
        [load_audio(c.audio) for c in recordings([corpus("cmu_arctic")], "test")]
    )
    query = recordings([corpus("speech_commands")], "test")[0].audio
    save_audio(warm := folder / "warm.wav", speech[:32000])
    for first_use in [("voice", "annotate"), ("words", "search", query), ("assess", "--text", "a")]:
        run("-m", "sat", *first_use, warm)
    run("-m", "sat", *tiny("words", subset("speech_commands", 200)[0]))
    for scale in (1, 10):
        (clips, given), long = subset("cmu_arctic", 6 * scale), folder / "long.wav"
        command("Assessing", given, "assess", clips, "--format", "json")
        command("Annotating", given, "voice", "annotate", clips, "--format", "json")
        out = folder / f"described{scale}"
        command(
            "Describing, by template",
            given,
            "voice",
            "describe",
            clips,
            "--out",
            out,
            "--llm",
            "none",
        )
        save_audio(long, speech[: 40 * 16000 * scale])
        command("Transcribing", f"One file of {40 * scale} s", "transcribe", long)
        command(
            "Searching for a word", f"One file of {40 * scale} s", "words", "search", query, long
        )
        (words := folder / "words.txt").write_text(
            "\n".join([w for w in cmu_dictionary() if w.isalpha()][:: 100 // scale][: 1000 * scale])
        )
        options = "--model", folder / "words", "--vocabulary", words
        command(
            "Recognising a word",
            f"{1000 * scale:,} words to choose from",
            "words",
            "recognize",
            query,
            *options,
        )
        text = "We walked home along the river. " * 2 * scale
        options = "--description", "A man", "--out", folder / f"{scale}.wav"
        command("Speaking", f"{2 * scale} sentences", "voice", "speak", text, *options)
        learners, size = subset("speechocean762", 40 * scale)
        command("Training, with a tiny encoder", size, *tiny("attributes", learners))
    notebook("Assessing", given, "assess", corpus=clips, split=None)
    notebook("Scoring", given, "evaluate", corpus=clips)
    notebook(
        "Describing, by template", given, "describe", corpus=clips, out=folder / "new", llm="none"
    )
    config, place = tiny("attributes", learners)[1:3]
    notebook(
        "Training, with a tiny encoder",
        size,
        "train",
        config=config,
        overrides=place,
        overwrite=True,
    )
