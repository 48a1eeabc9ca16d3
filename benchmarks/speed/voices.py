"""Pitch beside Praat's own tracker, annotating, and speaking."""

import parselmouth
from timing import compare, corpus

import sat
from sat.audio import load_audio
from sat.corpus.inputs import recordings
from sat.runtime import map_clips
from sat.voice.pitch import track_pitch

clips = recordings([corpus("cmu_arctic")], "test")[::2]
audio = [load_audio(clip.audio) for clip in clips]
given = f"{len(clips)} clips, {sum(map(len, audio)) / 16000:.0f} s"
praat = {"Praat": lambda: [parselmouth.Sound(samples, 16000).to_pitch() for samples in audio]}
compare("Pitch", given, lambda: list(map_clips(track_pitch, audio)), praat, 2)

annotate = sat.load("acoustics").annotate
compare("Annotating", given, lambda: list(map_clips(lambda c: annotate(c.audio, c.text), clips)))

voice, text = sat.load("voice"), " ".join(clip.text for clip in clips[:5])
given = f"5 sentences, {voice.speak(text, 'A woman speaks').duration:.0f} s"
compare("Speaking", given, lambda: voice.speak(text, "A woman speaks"))
