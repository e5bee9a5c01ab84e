# Needs Python 3.11 or later, git and make, and npm for `make test`. The rest is installed into .venv and .tools.

PYTHON ?= python3
# Only `make bench` uses this. uv finds or downloads it; give a path if it can do neither.
PYTHON_3_12 ?= 3.12
UV := $(or $(shell command -v uv),.tools/bin/uv)
BIN := .venv/bin
FOLDERS := app commands flows reports stages adapters domain lenses policies

# The agent programs that the tests run. Gemini CLI needs Node.js 20, so an older one gets a newer beside it.
AGENTS := @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 @google/gemini-cli@0.72.0
NEWER_NODE = $(shell node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' || echo node@22)

.PHONY: agents demo check test lint bench real-bugs install lock

demo: install
	@$(BIN)/lensgate demo

check: lint
	$(BIN)/pytest --numprocesses=2 --dist=loadfile -m "not slow"

test: lint agents
	$(BIN)/pytest --numprocesses=2 --dist=loadfile --no-loadscope-reorder

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

bench: install .tools/pr-agent/bin/pr-agent
	$(BIN)/python -m benchmarks.speed .tools/pr-agent/bin/pr-agent

# CLONES is a folder that holds each repository of the list as OWNER/NAME. ARGS go to `lensgate backtest`.
HALF ?= tune
real-bugs: install
	@test -n "$(CLONES)" || { echo "Name the folder of clones: make real-bugs CLONES=DIR" >&2; exit 2; }
	@$(BIN)/lensgate backtest --cases benchmarks/real_bugs/cases.yaml --clones "$(CLONES)" --half "$(HALF)" $(ARGS)

install: .venv/installed

# The editable install links each file by name, so it is made again when a folder gains or loses one.
.venv/installed: .venv/dependencies pyproject.toml $(shell find $(FOLDERS) -type d -not -name __pycache__)
	$(UV) pip install --quiet --python $(BIN)/python --no-deps --reinstall --editable .
	@touch $@

.venv/dependencies: requirements.lock | $(UV)
	$(UV) venv --quiet --allow-existing --python $(PYTHON) .venv
	$(UV) pip sync --quiet --python $(BIN)/python --require-hashes requirements.lock
	@touch $@

agents: .tools/agents/installed

.tools/agents/installed: Makefile
	@command -v npm >/dev/null || { echo "The tests of the agent programs need npm. Install Node.js." >&2; exit 2; }
	npm install --prefix .tools/agents --no-audit --no-fund --no-package-lock --loglevel=error $(AGENTS) $(NEWER_NODE)
	@touch $@

.tools/bin/uv:
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet uv

.tools/pr-agent/bin/pr-agent: | $(UV)
	$(UV) venv --quiet --allow-existing --python $(PYTHON_3_12) .tools/pr-agent
	$(UV) pip install --quiet --no-config --compile-bytecode --python .tools/pr-agent/bin/python pr-agent==0.49.0

lock: | $(UV)
	$(UV) export --quiet --all-extras --no-emit-project --no-header --no-annotate --output-file requirements.lock
