PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
NVIM_PROGRAM ?= .scratch/neovim/bin/nvim
HUSKY := .venv/node_modules/husky

.PHONY: test test-editor test-floors test-page check demo bench conformance docs clean

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@

# Without Node, the tests of husky skip and say so.
$(HUSKY): | $(READY)
	-npm install --silent --prefix .venv --no-save --no-package-lock husky@9

test: $(READY) $(HUSKY)
	$(BIN)/pytest --quiet --numprocesses auto

# The tests again, with each dependency at the lowest version that pyproject.toml allows.
test-floors: $(READY)
	$(BIN)/uv venv --quiet --clear --seed --python $(BIN)/python .scratch/floors
	$(BIN)/uv pip install --quiet --python .scratch/floors --editable '.[dev]'
	$(BIN)/uv pip install --quiet --python .scratch/floors --upgrade --resolution lowest-direct \
		--requirements pyproject.toml --extra lsp
	.scratch/floors/bin/pytest --quiet --numprocesses auto $(ARGS)

.scratch/neovim/bin/nvim:
	micromamba create --yes --quiet --prefix $(CURDIR)/.scratch/neovim --channel conda-forge 'nvim>=0.12'

# The manual's set-up in a real editor. NVIM_PROGRAM may be the path of your own Neovim.
test-editor: $(READY) $(NVIM_PROGRAM)
	NVIM_PROGRAM=$(abspath $(NVIM_PROGRAM)) $(BIN)/pytest --quiet tests/lsp/neovim.py

# The page in headless Chromium. ARGS may name pages of your own.
test-page: $(READY)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check playwright
	$(BIN)/python -m scripts.browse $(ARGS)

check: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

demo: $(READY)
	@$(BIN)/python -m scripts.demo $(ARGS)

bench: $(READY)
	$(BIN)/python -m benchmarks.speed $(ARGS)
	$(BIN)/python -m benchmarks.growth
	$(BIN)/python -m benchmarks.history
	$(BIN)/python -m benchmarks.sharing

conformance: $(READY)
	$(BIN)/python -m conformance $(ARGS)

docs: $(READY)
	$(BIN)/python -m scripts.generate

clean:
	rm -rf .venv .scratch
