description: >
  The built-in English model. It writes the phonemes that were said, and their attributes, and was
  trained on read American and Mandarin-accented English; other accents, spontaneous speech and
  disordered speech have not been measured. Its speech comes from CMU ARCTIC (John Kominek and Alan
  W Black, (c) 2003 Carnegie Mellon University), AN4 ((c) 1991-2005 Carnegie Mellon University),
  LibriSpeech (Panayotov, Chen, Povey and Khudanpur, CC BY 4.0), speechocean762 (Zhang and others,
  with its five experts' scores, CC BY 4.0), Speech Commands (Pete Warden, CC BY 4.0) and the Piper
  voices ljspeech and john. Some of the LibriSpeech clips are from its official test sets, so do not
  score this model on those. The test split is the TIMIT sample without its sa sentences, against
  the transcribers' phonemes.
datasets:
  data_path: $SAT_CORPORA/cmu_arctic+$SAT_CORPORA/librispeech+$SAT_CORPORA/an4+$SAT_CORPORA/speechocean762
  corpora:
    - {path: $SAT_CORPORA/librispeech_voices, copies: 5}
    - {path: $SAT_CORPORA/speech_commands, clips: 600}
  synthetic:
    - {split: train, clips: 1200, mistakes: 0.12, nonwords: 0.15}
    - {split: train, clips: 2400, mistakes: 0.2, copies: 1}
    - {split: train, clips: 700, swaps: th-s, mistakes: 0.6, copies: 1}
    - split: train
      clips: 1300
      swaps: th-f, th-t, dh-z, dh-d, v-w, w-v, v-f, r-l, l-r, l-n, z-s, sh-s, ng-n, iy-ih, ih-iy, ae-eh, p-b, d-t, uh-uw, ch-sh
      mistakes: 0.8
      copies: 1
    - {split: validation, clips: 120, mistakes: 0.08, nonwords: 0.05}
  where: accuracy>=8  # of the learners' sentences, those said well
  label_with: facebook/wav2vec2-base-960h, openai/whisper-base
  test_data_path: $SAT_CORPORA/timit_sample
  test_where: sentence_type!=sa
phonological:
  pronunciations: heard
preprocessor:
  augment_copies: 2
training:
  model_path: facebook/wav2vec2-base-960h
  layers: 4, 7, 10
  head_blocks: 4
  num_train_epochs: 6
  load_best_model_at_end: false  # validation labels are dictionary forms, which is not the aim
  fit_boundaries: true
  fit_scorer: true
