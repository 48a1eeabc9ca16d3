description: >
  The demo. Two Piper voices speak the training sentences, and a third, with another accent, the test ones.
datasets:
  synthetic:
    - {split: train, voices: [ljspeech, john], clips: 300, nonwords: 0.15}
    - {split: validation, voices: [ljspeech, john], clips: 20}
    - {split: test, voices: cori, clips: 24}
training:
  model_path: facebook/wav2vec2-base-960h
  layers: 7, 10
  head_blocks: 2
  batch_seconds: 15
  num_train_epochs: 12
  logging_steps: 20
  best_by: per
