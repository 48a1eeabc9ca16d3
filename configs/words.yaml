description: >
  The built-in model for comparing and finding spoken words: a soft-DTW triplet network on frozen
  Whisper-base. It learned from isolated words in Speech Commands (Pete Warden, CC BY 4.0) and Arabic
  Speech Commands (Ghandoura, Hjabo and Al Dakkak, CC BY 4.0). Eight Arabic words are held out, to
  measure it on words that it never heard. Other languages, and words in running speech, are harder.
task: triplet
datasets:
  data_path: $SAT_CORPORA/speech_commands+$SAT_CORPORA/arabic_speech_commands
triplet:
  features: encoder
  clips_per_word: 100  # most of the words have far fewer clips
  untrained: 0.25
  held_out: خلف, تعطيل, خمسة, التالي, فتح, يمين, ابدأ, أعلى
training:
  model_path: openai/whisper-base
  layers: 4, 5
  head_width: 128
  head_blocks: 2
  head_dropout: 0.2
  num_train_epochs: 8
  learning_rate: 3e-3
  best_by: error
