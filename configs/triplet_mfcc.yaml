description: Word discrimination on Speech Commands, by a soft-DTW triplet network on MFCCs.
task: triplet
datasets:
  data_path: $SAT_CORPORA/speech_commands
triplet:
  features: mfcc
  embedding_size: 32
  lstm_layers: 1
  naming: 0.5
  clips_per_word: 60  # 25 of the words have 2 to 19 clips
training:
  head_width: 192
  head_blocks: 0
  head_dropout: 0.05
  train_batch_size: 32
  precision: bf16
  num_train_epochs: 50
  learning_rate: 3e-3
  best_by: error
