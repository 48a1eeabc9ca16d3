"""How far Arabic G2P is from the labels of the Arabic Speech Corpus, harmonised and without pauses.

SAT_CORPORA=... python benchmarks/arabic_g2p.py

The rules were checked against every other row of each kind ("development"), and not against the
rest ("held out"). The `phonetiser` rows were labelled by Halabi's program. The `corpus` rows were
corrected against the audio, and their spelling is less fully marked.
"""

from sat.metrics import edit_count
from sat.paths import expand
from sat.phonology.g2p import phonemize
from sat.phonology.halabi import harmonize
from sat.textfiles import read_records


def difference(rows: list[dict[str, str]], column: str) -> float:
    labels = [[s for s in harmonize(row["phonetic"]) if s != "sil"] for row in rows]
    ours = [phonemize(row[column], "ar") for row in rows]
    return sum(map(edit_count, labels, ours, strict=True)) / sum(map(len, labels))


def main() -> None:
    records = read_records(expand("$SAT_CORPORA/arabic_speech_corpus_labels/metadata.csv"))
    print(f"{'labels':12}{'part':13}{'rows':>5}{'Arabic script':>15}{'Buckwalter':>12}")
    for source in ("phonetiser", "corpus"):
        rows = [row for row in records if row["phonetic_source"] == source]
        for name, part in [("development", rows[::2]), ("held out", rows[1::2]), ("all", rows)]:
            script, buckwalter = difference(part, "text"), difference(part, "orthographic")
            print(f"{source:12}{name:13}{len(part):5}{script:15.2%}{buckwalter:12.2%}")


if __name__ == "__main__":
    main()
