description: >
  The recipe of wav2vec2-arabic-phoneme-asr: XLSR-53 fine-tuned on the Arabic Speech Corpus and IqraEval, in
  Halabi's 75 symbols. The test split is 800 rows of the merged pool, so it shares speakers with train.
task: phonemes
datasets:
  corpora:
    - {path: "hf:tunis-ai/arabic_speech_corpus", parts: [train, test], phoneme_column: phonetic}
    - {path: "hf:IqraEval/Iqra_train", parts: train, phoneme_column: phoneme_aug}
    - {path: "hf:IqraEval/Iqra_train", parts: dev, split: validation, phoneme_column: phoneme_aug}
  hold_out: 800
phonological:
  phoneme2att_map_file: arabic
  language: ar
preprocessor:
  max_length_in_sec: 20
  cache_frames: false  # 74,000 clips
  num_proc: 4
training:
  model_path: facebook/wav2vec2-large-xlsr-53
  freeze_feature_encoder: true
  train_batch_size: 2
  gradient_accumulation_steps: 8
  num_train_epochs: 4
  learning_rate: 1e-4
  warmup_steps: 500
  enable_fp16: true
  best_by: per
  seed: 42
evaluation:
  postprocess: false  # true scores without a final sil, and with runs of one symbol cut to two
