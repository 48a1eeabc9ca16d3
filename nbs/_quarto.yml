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

metadata-files: [nbdev.yml]
