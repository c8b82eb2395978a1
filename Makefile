PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench

run: .venv/run.stamp
	$(BIN)/python -m classlab $(ARGS)

test: .venv/dev.stamp
	$(BIN)/pytest -n 2 --dist loadfile $(ARGS)

lint: .venv/dev.stamp
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

bench: .venv/dev.stamp .venv/bench.stamp
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/run.stamp: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --editable .
	touch $@

.venv/%.stamp: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --editable ".[$*]"
	touch $@ .venv/run.stamp
