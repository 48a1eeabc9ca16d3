description: >
  Five first languages, from one paragraph of English: a linear probe on frozen Whisper-small. The speech
  is from the Speech Accent Archive (Steven Weinberger, CC BY-NC-SA 2.0), so the probe is not for commercial
  use. All the speakers are men, and the smaller classes have fewer than ten.
task: accent
datasets:
  data_path: $SAT_CORPORA/speech_accent_archive
accent:
  folds: 5
  departures: 10
training:
  model_path: openai/whisper-small
  layers: 8, 9, 10, 11, 12
  train_batch_size: 32
  learning_rate: 1e-5  # it starts from the least-squares fit
  num_train_epochs: 5
  logging_steps: 3
