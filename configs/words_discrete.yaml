description: The ten core words of Speech Commands, spelled by an LSTM on 256 labels made by k-means.
task: words
datasets:
  data_path: $SAT_CORPORA/speech_commands
  where: core_word=True
preprocessor:
  augment_copies: 1
words:
  features: discrete
  hidden_size: 192
  lstm_layers: 1
training:
  head_blocks: 2
  head_dropout: 0.1
  batch_seconds: 20
  num_train_epochs: 12
  learning_rate: 5e-3
  best_by: error
