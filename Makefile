# Each target does all of its own set-up, in .venv.
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: demo test check export lab lock

demo: $(READY)  ## Synthesise a corpus, train on it and write a report
	$(BIN)/sat train demo --overwrite

test: $(READY)  ## Run the notebooks, then pytest
	$(BIN)/nbdev_test --n-workers 2
	$(BIN)/pytest -q

check: $(READY)  ## Lint, types and layers; then fail if a notebook is unclean or sat/ is stale
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python .ci/fresh.py

export: $(READY)  ## Format and clean the notebooks, and write sat/ from them
	$(BIN)/ruff format
	$(BIN)/nbdev-clean
	$(BIN)/nbdev-export

lab: $(READY)  ## Open the notebooks in JupyterLab
	$(BIN)/pip install --quiet --constraint requirements.lock --editable ".[lab]"
	$(BIN)/jupyter lab train.ipynb

lock:  ## Pin the newest versions that settings.ini allows, with the same torch
	$(PYTHON) -m venv --clear .scratch/lock
	.scratch/lock/bin/pip install --quiet $$(grep '^torch==' requirements.lock)
	.scratch/lock/bin/pip install --quiet --editable ".[dev]"
	.scratch/lock/bin/pip freeze --exclude-editable | sed 's/+cpu//' > requirements.lock

# torch goes first, so that pip takes the build that this machine is set up for.
$(READY): requirements.lock settings.ini setup.py
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet $$(grep '^torch==' requirements.lock)
	$(BIN)/pip install --quiet --constraint requirements.lock --editable ".[dev]"
	touch $@
