description: >
  The accent classifier of Stable Speech: a linear probe on frozen MMS-LID, trained on VCTK, VoxPopuli's
  accented English and EdAcc's development set, and scored on EdAcc's test set.
task: accent
datasets:
  data_path: hf:CSTR-Edinburgh/vctk+hf:facebook/voxpopuli+hf:sanchit-gandhi/edacc
  test_data_path: hf:sanchit-gandhi/edacc
accent:
  configs: main+en_accented+default
  splits: train+test+validation
  label_column: accent+accent+accent
  test_configs: default
  test_splits: test
  test_label_column: accent
  label_map: accents
  min_class_size: 100
preprocessor:
  max_length_in_sec: 20
  return_attention_mask: false
  preprocessing_num_workers: 16
  num_proc: 4
training:
  model_path: facebook/mms-lid-126
  freeze_layers: all
  enable_fp16: true
  learning_rate: 1e-4
  warmup_ratio: 0.1
  num_train_epochs: 5
  train_batch_size: 32
  eval_batch_size: 32
  logging_strategy: steps
  logging_steps: 10
  evaluation_strategy: epoch
  save_strategy: epoch
  load_best_model_at_end: true
  best_by: accuracy
  save_total_limit: 3
