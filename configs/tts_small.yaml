description: >
  The built-in voice. It says English text as a description asks: gender, rate, pitch, noise and room. It
  sounds like a vocoder, and its voices are blends of four. They come from CMU ARCTIC (John Kominek and
  Alan W Black, (c) 2003 Carnegie Mellon University) and the Piper voices ljspeech and john, with changed
  pitch, rate, noise and room. The descriptions are model-labelled.
task: tts
datasets:
  data_path: $SAT_CORPORA/cmu_arctic
  synthetic:
    - {split: train, clips: 500}
describe:
  variants: 1
  leave_out: accent, speech_monotony  # these voices do not differ in either
tts:
  accent_config: accent_small
training:
  batch_seconds: 60
  head_dropout: 0.05
  learning_rate: 2e-3
  warmup_ratio: 0.04
  num_train_epochs: 12
