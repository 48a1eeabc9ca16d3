description: >
  Phones and their attributes in any language, from a small head on frozen Whisper-small. Trust it for
  a draft only: in a language that it never heard, about half of the phones are wrong, even given the
  inventory. It is no ground for judging a speaker. It learned from an hour of English, Arabic, Italian
  and Russian, and from made-up words that espeak-ng says in 25 languages. Labels come from spelling and
  dictionaries, not from listening. Validation is other speakers of two training languages, so it says
  nothing about a new one. Its speech comes from Asterisk Core Sounds (Carlo Flora; Maxim Topal,
  ivrvoice.ru; CC BY 3.0), Arabic Speech Commands (Ghandoura, Hjabo and Al Dakkak, CC BY 4.0), Speech
  Commands (Pete Warden, CC BY 4.0), LibriSpeech (Panayotov, Chen, Povey and Khudanpur, CC BY 4.0),
  speechocean762 (Zhang and others, CC BY 4.0) and CMU ARCTIC (John Kominek and Alan W Black, (c) 2003
  Carnegie Mellon University).
datasets:
  corpora:
    - {path: $SAT_CORPORA/asterisk_prompts, parts: all, where: language=it, ipa_from_text: it}
    - {path: $SAT_CORPORA/asterisk_prompts, parts: all, where: language=ru, ipa_from_text: ru}
    - {path: $SAT_CORPORA/arabic_speech_commands, clips: 600, broad_arabic: true}
    - {path: $SAT_CORPORA/speech_commands, where: core_word=false, clips: 400, ipa_from_text: en}
    - {path: $SAT_CORPORA/librispeech, where: duration<15, ipa_from_text: en}
    - {path: $SAT_CORPORA/cmu_arctic, clips: 160, ipa_from_text: en}
    - {path: $SAT_CORPORA/speechocean762, where: [accuracy>=9, age>=16], clips: 140, ipa_from_text: en}
    - {path: $SAT_CORPORA/arabic_speech_commands, parts: validation, split: validation, clips: 60, broad_arabic: true}
    - {path: $SAT_CORPORA/speech_commands, parts: validation, split: validation, clips: 40, ipa_from_text: en}
  synthetic:
    - {voices: espeak-ar, clips: 160}
    - clips: 1320
      voices: [espeak-am, espeak-bn, espeak-ca, espeak-cs, espeak-cy, espeak-de, espeak-el, espeak-es,
               espeak-eu, espeak-fi, espeak-fr-fr, espeak-hi, espeak-hu, espeak-hy, espeak-id, espeak-it,
               espeak-ka, espeak-pl, espeak-pt-br, espeak-ro, espeak-ru, espeak-sw, espeak-ta, espeak-tr]
phonological:
  phoneme2att_map_file: ipa
preprocessor:
  augment_copies: 1
training:
  model_path: openai/whisper-small
  layers: 6, 9
  head_blocks: 2
  head_dropout: 0.25
  batch_seconds: 30
  num_train_epochs: 6
  load_best_model_at_end: false
evaluation:
  auto_eval: false
