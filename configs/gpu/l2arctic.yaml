description: Speech attributes as heard by the annotators of L2-ARCTIC, by fine-tuning XLSR-53.
datasets:
  data_path: $L2_ARCTIC  # the folder that holds the speakers
  where: annotated=true
preprocessor:
  phoneme_column: perceived_phonemes
  ignore_symbols: err  # a sound that the annotators could not name
  max_length_in_sec: 15
training:
  model_path: facebook/wav2vec2-large-xlsr-53
  freeze_feature_encoder: true
  gradient_checkpointing: true
  enable_fp16: true
  train_batch_size: 32
  num_train_epochs: 10
  learning_rate: 1e-4
  weight_decay: 0.005
  warmup_ratio: 0.1
  evaluation_strategy: steps
  logging_steps: 100
  save_steps: 100
  save_total_limit: 3
