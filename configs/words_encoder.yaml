description: All 35 words of Speech Commands, spelled by an LSTM on frozen Whisper-small.
task: words
datasets:
  data_path: $SAT_CORPORA/speech_commands
words:
  features: encoder
  clips_per_word: 100  # 25 of the words have 2 to 19 clips
  embedding_size: 128
  stride: 2
  lstm_layers: 1
training:
  model_path: openai/whisper-small
  layers: 8, 10
  head_dropout: 0.3
  batch_seconds: 20
  num_train_epochs: 10
  learning_rate: 3e-3
  best_by: error
