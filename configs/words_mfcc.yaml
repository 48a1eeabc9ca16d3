description: The ten core words of Speech Commands, spelled by an LSTM on MFCCs.
task: words
datasets:
  data_path: $SAT_CORPORA/speech_commands
  where: core_word=True
preprocessor:
  augment_copies: 1
words:
  features: mfcc
  hidden_size: 192
  lstm_layers: 1
  stride: 4
training:
  head_dropout: 0.05
  batch_seconds: 10
  num_train_epochs: 40
  learning_rate: 3e-3
  best_by: error
