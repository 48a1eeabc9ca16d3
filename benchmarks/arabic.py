"""`arabic_small` on new speakers, on words left out of training, and on running speech.

SAT_CORPORA=... python benchmarks/arabic.py

It trains twice, for a few minutes each, unless the runs are in `runs/` already. The second run
leaves out every fifth word in the order of their English names. None of these figures is comparable
with one on IqraEval.
"""

import time

import sat
from sat.config import load_config
from sat.model_folder import read_json
from sat.paths import expand
from sat.textfiles import read_records


def new_words_config() -> dict:
    rows = read_records(expand("$SAT_CORPORA/arabic_speech_commands/metadata.csv"))
    words = ",".join(sorted({row["gloss"] for row in rows})[::5])
    config = load_config("arabic_small", ["output.working_dir=runs/arabic_new_words"]).model_dump()
    train, validation, test, _ = config["datasets"]["corpora"]
    seen, unseen = {"where": [f"gloss!={words}"]}, {"where": [f"gloss={words}"]}
    corpora = [train | seen, validation | seen, test | unseen]
    return config | {"datasets": config["datasets"] | {"corpora": corpora, "test_part": "test"}}


def metrics(config: str | dict) -> dict:
    file = expand(load_config(config).output.working_dir) / "metrics.json"
    if not file.exists():
        start = time.process_time()
        sat.train(config, resume=True)
        print(f"{file.parent} took {time.process_time() - start:.0f} CPU-seconds (limit 2,400)")
    return read_json(file)


def main() -> None:
    small, new_words = metrics("arabic_small"), metrics(new_words_config())
    print(f"{'':38}{'PER':>7}  {'95% interval':16}{'clips':>6}  target")
    for name, found, target in [
        ("new speakers, known words", small["test"], "at most 5%"),
        ("new speakers, 8 words left out", new_words["test"], ""),
        ("Arabic Speech Corpus, without pauses", small["sentences"], ""),
    ]:
        interval = "{:.1%} to {:.1%}".format(*found["intervals"]["per"])
        print(f"{name:38}{found['per']:7.2%}  {interval:16}{found['utterances']:6}  {target}")


if __name__ == "__main__":
    main()
