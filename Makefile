PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo test lint test-minimum

demo: $(VENV)/runtime
	$(BIN)/spacy-turkish-ner tag "yarin ayseyle trabzona gidiyom"

test: $(VENV)/development
	$(BIN)/pytest

lint: $(VENV)/development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The tests on the lowest version of each dependency that setup.cfg allows.
test-minimum: $(VENV)/development
	$(BIN)/uv venv --seed --clear $(VENV)/minimum
	$(BIN)/uv pip install --python $(VENV)/minimum --resolution lowest-direct --editable ".[all]" \
		"pytest>=9" "hypothesis>=6.150"
	$(VENV)/minimum/bin/pytest

$(VENV)/runtime: setup.cfg requirements-dev.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --constraint requirements-dev.txt --editable .
	touch $@

$(VENV)/development: $(VENV)/runtime
	$(BIN)/pip install --quiet --requirement requirements-dev.txt --editable ".[all]"
	touch $@
