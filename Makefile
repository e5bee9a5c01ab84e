# Needs Python 3.11 or later, git and make. Everything else is installed into .venv, and into .tools if uv is missing.

PYTHON ?= python3
UV := $(or $(shell command -v uv),.tools/bin/uv)
BIN := .venv/bin
FOLDERS := app flows reports stages adapters domain lenses policies

.PHONY: demo test lint install lock

demo: install
	@$(BIN)/lensgate demo

test: lint
	$(BIN)/pytest --numprocesses=2 --dist=loadfile

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/installed

# The editable install links each file by name, so it is made again when a folder gains or loses one.
.venv/installed: .venv/dependencies pyproject.toml $(shell find $(FOLDERS) -type d -not -name __pycache__)
	$(UV) pip install --quiet --python $(BIN)/python --no-deps --reinstall --editable .
	@touch $@

.venv/dependencies: requirements.lock | $(UV)
	$(UV) venv --quiet --allow-existing --python $(PYTHON) .venv
	$(UV) pip sync --quiet --python $(BIN)/python --require-hashes requirements.lock
	@touch $@

.tools/bin/uv:
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet uv

lock: | $(UV)
	$(UV) export --quiet --all-extras --no-emit-project --no-header --no-annotate --output-file requirements.lock
