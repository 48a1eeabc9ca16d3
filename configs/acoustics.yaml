description: >
  The built-in annotator. It estimates SNR and C50 from a recording alone, and finds the speech in it.
  It learned from read English in simulated rooms and synthetic noises; real rooms, music and overlapping
  talk have not been measured. Its speech comes from LibriSpeech (Panayotov, Chen, Povey and Khudanpur,
  CC BY 4.0), CMU ARCTIC (John Kominek and Alan W Black, (c) 2003 Carnegie Mellon University), AN4 ((c)
  1991-2005 Carnegie Mellon University) and the Piper voices ljspeech and john.
task: annotate
datasets:
  data_path: $SAT_CORPORA/librispeech_voices+$SAT_CORPORA/librispeech+$SAT_CORPORA/an4
  corpora:
    - {path: $SAT_CORPORA/cmu_arctic, clips: 400}
  synthetic:
    - {split: train, clips: 100}
training:
  train_batch_size: 16
  num_train_epochs: 10
  learning_rate: 2e-3
  precision: bf16
