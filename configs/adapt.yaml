description: The built-in English model, fitted to a few minutes of corrected transcripts.
datasets:
  data_path: corrected
training:
  model_path: english
  learning_rate: 3e-4
  batch_seconds: 15
  num_train_epochs: 10
  logging_steps: 10
  best_by: per
