"""`multilingual` on the languages of VoxAngeles, each with its inventory, beside a phoneme model.

SAT_CORPORA=... python benchmarks/multilingual.py

The phoneme model has the same config but for `task`, so the same speech, encoder and head. It is
trained unless `runs/multilingual_phonemes` holds it, and its phonemes pass to the nearest ones of
each inventory. Two dialects of Arabic are shown apart, since Arabic is a training language.
"""

from collections import defaultdict
from pathlib import Path
from statistics import fmean

import sat
from sat.corpus.select import column
from sat.phones.scores import summarise

BASELINE = "runs/multilingual_phonemes"
ARABIC = {"aeb", "ajp"}


def report(name: str, model: str) -> None:
    result = sat.evaluate("$SAT_CORPORA/voxangeles", model, inventory_by="language")
    groups, languages = defaultdict(list), defaultdict(list)
    places = zip(column(result.rows, "language"), column(result.rows, "split"), strict=True)
    for (language, split), utterance in zip(places, result.utterances, strict=True):
        groups["Arabic dialects" if language in ARABIC else "unseen languages"].append(utterance)
        if language not in ARABIC:
            languages[language].append(utterance.phoneme_edits())
        if split == "test":
            groups["its test split"].append(utterance)
    for group in ("unseen languages", "its test split", "Arabic dialects"):
        found = summarise(groups[group])
        interval = "{:.1%} to {:.1%}".format(*found["intervals"]["per"])
        figures = f"{found['speakers']:9}{found['per']:8.2%}  {interval:16}{found['fwer']:8.2%}"
        print(f"{name:14}{group:18}{figures}")
    rates = {k: sum(e for e, _ in v) / sum(n for _, n in v) for k, v in languages.items()}
    best, worst = min(rates, key=rates.get), max(rates, key=rates.get)
    print(
        f"{'':14}mean of unseen languages {fmean(rates.values()):.2%}, "
        f"from {best} {rates[best]:.0%} to {worst} {rates[worst]:.0%}",
        flush=True,
    )


def main() -> None:
    print("Target: PER at most 55% on unseen languages, and under the phoneme model's.")
    print(f"{'':32}{'languages':>9}{'PER':>8}  {'95% interval':16}{'weighted':>8}")
    report("multilingual", "multilingual")
    if not Path(BASELINE, "metrics.json").exists():
        sat.train("multilingual", ["task=phonemes", f"output.working_dir={BASELINE}"], resume=True)
    report("phoneme model", BASELINE)


if __name__ == "__main__":
    main()
