description: >
  A voice of the size of Parler-TTS Mini, on the DAC codec, with the learning rate and clip lengths of its
  recipe. The corpus needs English text, speakers and genders, and hundreds of hours or more.
task: tts
datasets:
  data_path: $TTS_CORPUS
describe:
  llm: HuggingFaceTB/SmolLM2-360M-Instruct
tts:
  codec: descript/dac_44khz
  text_encoder: google/flan-t5-base
  width: 1024
  heads: 16
  feed_forward: 4096
  layers: 24
  phoneme_layers: 4
  history_dropout: 0.1
  history_weight: 1
  temperature: 1
  copies: 0
  wordings: 1
preprocessor:
  min_length_in_sec: 2
  max_length_in_sec: 30
  num_proc: 8
training:
  batch_seconds: 200
  gradient_accumulation_steps: 6
  head_dropout: 0
  learning_rate: 9.5e-4
  weight_decay: 0.01
  warmup_ratio: 0.05
  num_train_epochs: 40
  enable_fp16: true
  save_steps: 2000
