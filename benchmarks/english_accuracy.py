"""How accurately an English model transcribes unseen speakers, clean and degraded.

SAT_CORPORA=... python benchmarks/english_accuracy.py [MODEL]
"""

import os
import sys
from pathlib import Path

import numpy as np
import soxr

import sat
from sat.audio import load_audio
from sat.augment import add_noise, speech_power
from sat.corpus.select import take_splits, where
from sat.metrics import edit_count, edit_pairs
from sat.phonology.g2p import pronounce
from sat.phonology.symbols import unstressed
from sat.runtime import map_clips
from sat.synthesis.mistakes import NEIGHBOURS
from sat.synthesis.voices import Voice

CORPORA = Path(os.environ["SAT_CORPORA"])
NAME = sys.argv[1] if sys.argv[1:] else "english"
model = sat.load(NAME)


def corpus(name, split="all", *conditions):
    return where(take_splits(sat.load_corpus(CORPORA / name), split), conditions)


def degrade(samples, how, others):
    """Samples and their rate. Babble is a kind of noise that training never draws."""
    rng = np.random.default_rng(len(samples))
    if how == "8 kHz":
        return soxr.resample(samples, 16000, 8000), 8000
    if how == "coloured noise, 15 dB":
        return add_noise(samples, 15, rng), 16000
    if how == "white noise, 15 dB":
        noise = rng.normal(size=len(samples))
    elif how == "babble, 15 dB":
        noise = sum(np.resize(other / other.std(), len(samples)) for other in others)
    else:
        return samples, 16000
    return samples + noise / noise.std() * (speech_power(samples) / 10**1.5) ** 0.5, 16000


def error_rate(recognizer, rows, references, how="clean", others=(), **options):
    def edits(index):
        audio = degrade(load_audio(rows[index]["audio"]), how, others)
        return edit_count(references[index], recognizer.transcribe(*audio, **options).symbols)

    return sum(map_clips(edits, range(len(rows)))) / sum(map(len, references))


def swapped_is_written(voice, text, seed, neighbours):
    """Say `text` with one phoneme swapped, and see what the transcript has in its place."""
    rng = np.random.default_rng(seed)
    words = [list(word.pronunciations[0]) for word in pronounce(text, stress=True)]
    places = [(w, p) for w, word in enumerate(words) for p, s in enumerate(word) if s[-1] != "0"]
    places = [(w, p) for w, p in places if unstressed(words[w][p]) in neighbours]
    word, place = places[rng.integers(len(places))]
    plain = unstressed(words[word][place])
    words[word][place] = words[word][place].replace(plain, rng.choice(neighbours[plain]))
    said = [unstressed(symbol) for part in words for symbol in part]
    heard = model.transcribe(voice.say(list(map(tuple, words)), rng), 16000).symbols
    pairs = [pair for pair in edit_pairs(said, heard) if pair[0] is not None]
    wanted, written = pairs[sum(map(len, words[:word])) + place]
    return wanted == written


timit, libri = corpus("timit_sample", "all", "sentence_type!=sa"), corpus("librispeech", "test")
babble = [load_audio(row["audio"]) for row in corpus("librispeech_voices", "test").select(range(6))]
for title, rows, references in [
    ("TIMIT, as heard", timit, [model.spell(row["phonemes"]) for row in timit]),
    ("LibriSpeech, dictionary", libri, [sat.phonemize(row["text"]) for row in libri]),
]:
    clean = error_rate(model, rows, references)
    print(f"{title}: PER {clean:.2%}")
    print(f"  beam search: {error_rate(model, rows, references, decoder='beam'):.2%}")
    print(f"  float32: {error_rate(sat.load(NAME, 'float32'), rows, references):.2%}")
    for how in ("8 kHz", "coloured noise, 15 dB", "white noise, 15 dB", "babble, 15 dB"):
        rate = error_rate(model, rows, references, how, babble)
        print(f"  {how}: {rate:.2%} ({rate / clean - 1:+.0%})", flush=True)

texts = sorted({row["text"] for row in corpus("cmu_arctic", "test")})
five = [pair.split("-") for pair in "s-th l-r v-w b-p iy-ih".split()]
classic = {a: [b] for pair in five for a, b in (pair, pair[::-1])}
for name, count in [("ljspeech", 120), ("john", 120), ("cori", 25)]:
    voice = Voice(name)
    for title, neighbours in [("five classic pairs", classic), ("any neighbour", NEIGHBOURS)]:
        trials = [(voice, texts[seed % len(texts)], seed, neighbours) for seed in range(count)]
        written = np.mean(list(map_clips(lambda trial: swapped_is_written(*trial), trials)))
        print(
            f"Swapped phoneme written, {name}, {title}, {count} trials: {written:.1%}", flush=True
        )
