description: Word discrimination on Speech Commands, by a soft-DTW triplet network on frozen Whisper-base.
task: triplet
datasets:
  data_path: $SAT_CORPORA/speech_commands
triplet:
  features: encoder
  clips_per_word: 100  # 25 of the words have 2 to 19 clips
training:
  model_path: openai/whisper-base
  layers: 4, 5
  head_width: 128
  head_blocks: 2
  head_dropout: 0.2
  num_train_epochs: 6
  learning_rate: 3e-3
  best_by: error
