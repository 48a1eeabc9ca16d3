description: Speech attributes on TIMIT, by fine-tuning HuBERT large.
datasets:
  data_path: $TIMIT  # the folder that holds TRAIN and TEST
  where: sentence_type!=sa
preprocessor:
  max_length_in_sec: 15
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
  logging_steps: 100
  save_steps: 100
  save_total_limit: 3
