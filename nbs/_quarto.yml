project:
  type: website

format:
  html:
    theme: default  # the others fetch web fonts
    css: styles.css
    toc: true
    html-math-method: mathml
    grid:
      body-width: 900px

website:
  navbar:
    background: primary
    search: true
  sidebar:
    style: docked
    collapse-level: 1
    contents:
      - index.ipynb
      - section: Guides
        contents:
          - guides/install.ipynb
          - guides/transcribe.ipynb
          - guides/assess.ipynb
          - guides/corpora.ipynb
          - guides/train.ipynb
          - guides/adapt.ipynb
          - guides/new_language.ipynb
          - guides/arabic.ipynb
          - guides/words.ipynb
          - guides/voices.ipynb
          - guides/gpus.ipynb
          - guides/commands.ipynb
          - guides/switching.ipynb
      - section: Experiments
        contents: experiments/*
      - section: Reference
        contents: reference/*
      - results.ipynb
      - benchmarks.qmd
      - architecture.ipynb
      - section: Source
        contents:
          - section: cli
            contents: cli/*
          - section: phones
            contents: phones/*
          - section: words
            contents: words/*
          - section: voice
            contents: voice/*
          - section: corpus
            contents: corpus/*
          - section: phonology
            contents: phonology/*
          - section: synthesis
            contents: synthesis/*
          - section: plots
            contents: plots/*
          - section: ctc
            contents: ctc/*
          - section: dtw
            contents: dtw/*
          - api.ipynb
          - audio.ipynb
          - audio_files.ipynb
          - augment.ipynb
          - blocks.ipynb
          - chunks.ipynb
          - clips.ipynb
          - comparison.ipynb
          - config.ipynb
          - diagnosis.ipynb
          - quick_layers.ipynb
          - encoder.ipynb
          - errors.ipynb
          - experiment.ipynb
          - feature_cache.ipynb
          - features.ipynb
          - gpu.ipynb
          - journal.ipynb
          - lab.ipynb
          - lanes.ipynb
          - lengths.ipynb
          - metrics.ipynb
          - model_folder.ipynb
          - model_labels.ipynb
          - pages.ipynb
          - paths.ipynb
          - pretrained.ipynb
          - processes.ipynb
          - progress.ipynb
          - quantize.ipynb
          - records.ipynb
          - run_folder.ipynb
          - runtime.ipynb
          - settings.ipynb
          - splits.ipynb
          - task.ipynb
          - textfiles.ipynb
          - tiers.ipynb
          - training.ipynb
          - voice_settings.ipynb
          - word_settings.ipynb

metadata-files: [nbdev.yml]
