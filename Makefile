PYTHON ?= python3
BIN := .venv/bin
# Wheels only: where the newest Z3 or FLINT has none for this system, pip takes an older one instead of compiling it.
INSTALL := $(BIN)/python -m pip install --quiet --only-binary :all:

# Stops unless the Python $(1) is new enough, with the advice $(2).
define require_python
@$(1) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
    found=$$($(1) --version 2>&1) || found="not found"; \
    echo "symlearn needs Python 3.11 or later, and $(1) is $$found. $(2)" >&2; \
    exit 1; }
endef

.PHONY: demo test lint

demo: .venv/demo
	$(BIN)/symlearn check cross
	@echo
	$(BIN)/symlearn check erev-roth; test $$? -eq 1

test: .venv/dev
	$(BIN)/pytest -n 2 --dist loadfile

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Where Debian's python3-venv is missing, `venv` fails half way.
$(BIN)/python:
	$(call require_python,$(PYTHON),Install a newer one and name it: make demo PYTHON=python3.13)
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/demo: pyproject.toml | $(BIN)/python
	$(call require_python,$(BIN)/python,Delete .venv and try again.)
	$(INSTALL) --editable .
	touch $@

.venv/dev: pyproject.toml | $(BIN)/python
	$(call require_python,$(BIN)/python,Delete .venv and try again.)
	$(INSTALL) --editable ".[dev]"
	touch $@
