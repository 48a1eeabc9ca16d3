description: Isolated words from the discrete labels of a folder of clsp.* files, scored at the last epoch.
task: words
datasets:
  data_path: $CLSP  # the folder; it needs no waveforms
words:
  features: discrete
  embedding_size: 40
  hidden_size: 256
  lstm_layers: 2
  validation_size: 40
training:
  head_dropout: 0.2
  train_batch_size: 16
  num_train_epochs: 50
  learning_rate: 5e-3
  load_best_model_at_end: false
  seed: 0
