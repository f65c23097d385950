PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: install demo test test-slow lint pins

install: $(VENV)/.installed

$(VENV)/.installed: pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 13) and "Highsea needs Python 3.11 to 3.13. Name one: make PYTHON=python3.13")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --no-deps --requirement requirements.txt --editable .
	touch $@

demo: install
	@$(BIN)/highsea demo
	@echo "To have the highsea command in this shell: source $(BIN)/activate"

test: install
	$(BIN)/pytest --numprocesses 2 --dist worksteal -m "not slow and not real_data"

# The rest: whole jobs in real processes, and the real files if HIGHSEA_REAL_DATA names their folder.
test-slow: install
	$(BIN)/pytest --numprocesses 2 --dist worksteal -m "slow or real_data"

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs uv.
pins:
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 --no-header --no-annotate --quiet --output-file requirements.txt
