description: A test of the installation, on synthetic tones and a tiny random encoder. It downloads nothing.
datasets:
  synthetic:
    - {split: train, voices: tones, clips: 48}
    - {split: validation, voices: tones, clips: 6}
    - {split: test, voices: tones, clips: 6}
training:
  model_path: tiny:whisper
  layers: 0, 2
  head_blocks: 2
  head_width: 64
  head_dropout: 0
  batch_seconds: 10
  learning_rate: 1e-2
  num_train_epochs: 12
  logging_steps: 10
