description: >
  English phonemes and attributes from two hours of read speech, learned by a small head on frozen
  wav2vec2-base. The test split is all of the TIMIT sample but its sa sentences, against the
  dictionary's phonemes.
datasets:
  data_path: $SAT_CORPORA/cmu_arctic+$SAT_CORPORA/librispeech+$SAT_CORPORA/speechocean762
  where: accuracy>=8.5  # of the learners' sentences, those said well
  test_data_path: $SAT_CORPORA/timit_sample
  test_where: sentence_type!=sa
preprocessor:
  reference: dictionary
training:
  model_path: facebook/wav2vec2-base-960h
  layers: 4, 7, 10
  num_train_epochs: 10
  batch_seconds: 40
  best_by: per
