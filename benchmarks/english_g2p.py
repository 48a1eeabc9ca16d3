"""Accuracy of the letter model on a tenth of CMUdict's words, fitted to the other nine tenths.

python benchmarks/english_g2p.py [--words N]
"""

import argparse
import re
import time
from zlib import crc32

from sat.metrics import edit_count
from sat.phonology.letter_training import fit_letter_model
from sat.phonology.lexicon import cmu_dictionary
from sat.phonology.symbols import unstressed


def is_held_out(word: str) -> bool:
    """A possessive goes where its noun goes."""
    return crc32(word.removesuffix("'s").encode()) % 10 == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, help="score only so many of the held-out words")
    limit = parser.parse_args().words
    entries = {w: said for w, said in cmu_dictionary().items() if re.fullmatch("[a-z']+", w)}
    start = time.process_time()
    model = fit_letter_model({w: said for w, said in entries.items() if not is_held_out(w)})
    fitted = time.process_time()
    words = sorted(filter(is_held_out, entries), key=lambda word: crc32(word.encode()))[:limit]
    guesses = [model.guess(word) for word in words]
    each = (time.process_time() - fitted) / len(words)
    print(f"Fitted in {fitted - start:.0f} CPU s; {len(words):,} words at {each * 1000:.1f} ms")
    print(f"{'':16}{'phoneme errors':>16}{'word errors':>14}")
    for name, spell in [("without stress", unstressed), ("with stress", str)]:
        nearest = [
            min(
                (edit_count([*map(spell, said)], [*map(spell, guess)]), len(said))
                for said in entries[word]
            )
            for word, guess in zip(words, guesses, strict=True)
        ]
        edits, lengths = zip(*nearest, strict=True)
        wrong = sum(map(bool, edits)) / len(words)
        print(f"{name:16}{sum(edits) / sum(lengths):16.1%}{wrong:14.1%}")


if __name__ == "__main__":
    main()
