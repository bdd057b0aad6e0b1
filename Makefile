PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
# On Linux, PyPI's torch brings gigabytes of CUDA libraries. To have them: make install TORCH=cuda
TORCH := cpu
TORCH_INDEX := https://download.pytorch.org/whl/cpu
SYSTEM := $(shell uname -s)

ifeq ($(filter cpu cuda,$(TORCH)),)
$(error TORCH must be cpu or cuda)
endif

.PHONY: install install-train run test test-fast lint examples labels preload deploy load lecture startup kobart

install: $(INSTALLED)
install-train: .venv/.installed-train

$(INSTALLED): pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15) and "Python 3.11 to 3.14 is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
ifeq ($(SYSTEM) $(TORCH),Linux cpu)
	@echo "Installing torch's CPU build. For a GPU, delete .venv and run: make install TORCH=cuda"
	@$(BIN)/python -m pip install --no-deps --index-url '$(TORCH_INDEX)' --retries 1 --timeout 10 \
		"$$(grep '^torch[^a-z-]' requirements.txt)" \
		|| echo "No CPU build could be had, so torch comes from pip's usual index." \
			"That may add over 4 GB of CUDA libraries: press Ctrl-C to stop."
endif
	@echo "Installing EditKSum and its libraries into .venv. This takes a few minutes."
	$(BIN)/python -m pip install -e '.[dev]'
	touch $@

run: install
	$(BIN)/editksum serve

test: install
	$(BIN)/python -m pytest -n 2 --dist loadfile

# The quick tests, which need no browser and train no model.
FAST := core/editing core/io core/text core/metrics/test_rouge.py \
	core/model/test_stored_checkpoints.py app/cli/test_stored.py
SLOW := core/io/test_fuzz.py core/text/test_pasted.py
test-fast: install
	$(BIN)/python -m pytest $(FAST:%=tests/%) $(SLOW:%=--ignore=tests/%)

# Only the two checkers of assets/ need Node.
lint: install node_modules/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy
	node_modules/.bin/tsc --checkJs
	node_modules/.bin/biome check --error-on-warnings

node_modules/.installed: package.json package-lock.json
	npm ci --no-audit --no-fund
	touch $@

# Record the page's worked examples again, from the shipped checkpoints.
examples: install
	$(BIN)/python -m tools.record

# Spell out the labels in data/ as corpora for the shipped recipes. It reads EDITKSUM_DATA.
labels: install
	$(BIN)/python -m tools.labels

# List the models that core/hub.py pins in the README's front matter.
preload: install
	$(BIN)/python -m tools.preload

# Upload the page to a Space: make deploy SPACE=owner/name [DRY_RUN=1] [HARDWARE=cpu-basic]
# With INTO=folder, its files are written there instead, for a git push.
deploy: install
	$(BIN)/python -m tools.deploy '$(SPACE)' $(if $(DRY_RUN),--dry-run) $(if $(HARDWARE),--hardware $(HARDWARE)) \
		$(if $(INTO),--into "$$INTO")

# A classroom's load on a server of its own: make load [LOAD="--visitors 3 --requests 30"]
load: install
	$(BIN)/python -m tools.benchmark load $(LOAD)

# A class of 100, each with an article of their own: make lecture [CORPORA=FILES] [LOAD="--seconds 10"]
CORPORA ?= $(CNNDM) $(KOREAN_NEWS)
lecture: install
	$(BIN)/python -m tools.benchmark lecture $(CORPORA) $(LOAD)

# How long the command and the page take to start, beside torch and Gradio alone.
startup: install
	$(BIN)/python -m tools.benchmark startup

# Download KoBART and train its paper and law adapters: see docs/kobart.md for the cost.
PAPER_DATA ?= nglaura/koreascience-summarization
LAW_DATA ?= lbox/lbox_open:summarization --columns precedent summary
FINETUNE ?=

kobart: checkpoints/kobart-paper/README.md checkpoints/kobart-law/README.md

checkpoints/kobart-paper/README.md: export DATA := $(PAPER_DATA)
checkpoints/kobart-law/README.md: export DATA := $(LAW_DATA)
# DATA is a path, which may have spaces, and then perhaps options.
# Rows that were left out make finetune exit with 1, so the model's card is the test of success.
checkpoints/kobart-%/README.md: | .venv/.installed-train
	data="$${DATA%% --*}"; $(BIN)/editksum finetune --base kobart-base --data "$$data" \
		$${DATA#"$$data"} --out $(@D) $(FINETUNE) || test -f $@

.venv/.installed-train: $(INSTALLED)
	$(BIN)/python -m pip install -e '.[train]'
	touch $@

include tools/results.mk
