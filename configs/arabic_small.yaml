description: >
  Arabic phonemes in Halabi's symbols, learned by a small head on frozen Whisper-base from 40 spoken commands
  and from made-up words that espeak-ng says. The test split has new speakers but the same 40 words, which a
  model can learn by heart. The six sentences of the Arabic Speech Corpus show how it does on running speech.
datasets:
  corpora:
    - {path: $SAT_CORPORA/arabic_speech_commands}
    - {path: $SAT_CORPORA/arabic_speech_commands, parts: validation, split: validation, clips: 200}
    - {path: $SAT_CORPORA/arabic_speech_commands, parts: test, split: test}
    - {path: $SAT_CORPORA/arabic_speech_corpus, parts: test, split: sentences, phoneme_column: phonetic}
  synthetic:
    - {voices: espeak-ar, clips: 600}
  test_part: test, sentences
phonological:
  phoneme2att_map_file: arabic
  language: ar
preprocessor:
  ignore_symbols: sil  # no training clip has a pause
  augment_copies: 1
training:
  model_path: openai/whisper-base
  layers: 3, 5
  head_blocks: 2
  batch_seconds: 30
  num_train_epochs: 6
  best_by: per
