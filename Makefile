# For GNU Make 3.81, which a Mac has, or later. start.py does the installing, and needs no make.
PYTHON ?= python3
RUN := .venv/bin/python -m
# Tests start many processes, each of which would compile all of our source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-windows test-newest lint bench install-dev install-bench
.NOTPARALLEL:

run:
	@$(PYTHON) start.py $(ARGS)

test: install-dev
	$(RUN) pytest -n 2 --dist loadfile $(ARGS)

test-windows: install-dev
	.ci/windows $(ARGS)

test-newest: install-dev
	.ci/newest install
	.ci/newest test $(ARGS)

lint: install-dev
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) mypy

bench: install-dev install-bench
	$(RUN) benchmarks $(ARGS)

install-dev install-bench:
	@$(PYTHON) start.py --install $(@:install-%=%)
