description: Speech attributes on LibriSpeech, by fine-tuning HuBERT large.
datasets:
  data_path: $LIBRISPEECH  # the folder that holds the subsets
  train_part: train-clean-100
  validation_part: dev-clean
  test_part: test-clean, test-other
preprocessor:
  max_length_in_sec: 20
  cache_frames: false  # the cache would take 18 GB
  num_proc: 8
training:
  model_path: facebook/hubert-large-ll60k
  freeze_feature_encoder: true
  gradient_checkpointing: true
  enable_fp16: true
  train_batch_size: 32
  num_train_epochs: 10
  learning_rate: 1e-4
  weight_decay: 0.005
  warmup_ratio: 0.1
  evaluation_strategy: steps
  logging_steps: 500
  save_steps: 500
  save_total_limit: 3
