description: Word discrimination on all of Speech Commands v0.02, by a soft-DTW triplet network on MFCCs.
task: triplet
datasets:
  data_path: $SPEECH_COMMANDS  # the folder that holds a folder per word, and testing_list.txt
preprocessor:
  num_proc: 8
triplet:
  features: mfcc
  embedding_size: 32
  lstm_layers: 2
  naming: 0.5
training:
  head_width: 256
  head_blocks: 0
  head_dropout: 0.1
  train_batch_size: 128
  num_train_epochs: 30
  learning_rate: 2e-3
  best_by: error
