# Each target does all of its own set-up, in .venv.
PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
READY := .venv/.installed
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: demo test check export lab docs bench gpu lock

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

lab: $(READY)  ## Open the starting notebook in JupyterLab, in a folder of copies to work on
	$(BIN)/sat init lab
	cd lab && jupyter lab start.ipynb $(LAB_OPTIONS)

# Without Quarto, nbdev would install one for the whole machine.
QUARTO := $(CURDIR)/.venv/quarto
docs: $(READY)  ## Build the docs site in _docs
	@if command -v quarto >/dev/null; then nbdev-docs; \
	elif command -v micromamba >/dev/null; then \
	  { test -d $(QUARTO) || micromamba create -y -q -p $(QUARTO) -c conda-forge quarto; } && \
	  micromamba run -p $(QUARTO) $(BIN)/nbdev-docs; \
	else echo "make docs needs Quarto (https://quarto.org) or micromamba." >&2; exit 1; fi

PEERS := .venv/peers
bench: $(READY) $(PEERS)  ## Time the features beside their peers, and write the benchmarks page
	PYTHONPATH=$(PEERS) $(BIN)/python benchmarks/speed/run.py $(ONLY)

gpu: $(READY) $(PEERS)  ## Check and time the GPU paths, with random weights and no network
	PYTHONPATH=$(PEERS) $(BIN)/python benchmarks/speed/run.py --gpu

$(PEERS): benchmarks/requirements.txt
	$(BIN)/pip install --quiet --no-deps --upgrade --target $@ --requirement $<
	touch $@

# Triton and CUDA's libraries are left free, because each build of torch pins its own.
lock:  ## Pin the newest versions that settings.ini allows
	$(PYTHON) -m venv --clear .scratch/lock
	.scratch/lock/bin/pip install --quiet --editable ".[dev,lab,voice]"
	.scratch/lock/bin/pip freeze --exclude-editable | grep -vE '^(triton|nvidia-|cuda-)' | sed 's/+cpu//' > requirements.lock

.venv/pyvenv.cfg: .python-version
	$(PYTHON) -m venv --clear .venv

# torch goes first, so that pip takes the build that this machine is set up for.
$(READY): requirements.lock settings.ini setup.py .venv/pyvenv.cfg
	$(BIN)/pip install --quiet $$(grep '^torch==' requirements.lock)
	$(BIN)/pip install --quiet --constraint requirements.lock --editable ".[dev,lab,voice]"
	touch $@
