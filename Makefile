PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-slow test-longest test-bounds test-wheel test-oldest lint benchmark notebooks data shipped

run: .venv/installed
	$(BIN)/simfarkle farkle compare --turns 10M --plot compare.png \
		"max-points,name=Best play for points" \
		"bank:350,roll-with=4,name=Bank at 350 with few dice" \
		"bank:300,name=Bank at 300" "bank:500,name=Bank at 500" "bank:1000,name=Bank at 1000"

test: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist loadfile -m "not slow"

test-slow: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist loadfile -m "slow and not longest"

test-longest: .venv/installed-dev
	$(BIN)/pytest -n 2 -m longest

# Checked kernels get a cache of their own, so that they never displace the fast ones.
test-bounds: .venv/installed-dev
	NUMBA_BOUNDSCHECK=1 NUMBA_CACHE_DIR=.venv/checked-kernels \
		$(BIN)/pytest -n 2 --dist loadfile -m "kernels and not slow"

test-wheel:
	PYTHON=$(PYTHON) bash .ci/try-install wheel

test-oldest:
	PYTHON=$(PYTHON) bash .ci/try-oldest

notebooks: .venv/installed-dev
	$(BIN)/python -m scripts.run_notebooks $(NOTEBOOKS)

data: .venv/installed-dev
	$(BIN)/python -m scripts.make_data

shipped: .venv/installed-dev
	$(BIN)/python -m scripts.make_shipped

lint: .venv/installed-dev node_modules/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx biome ci --error-on-warnings
	npx tsc
	npx tsc --project tsconfig.worker.json

benchmark: .venv/installed-dev
	$(BIN)/python -m benchmarks $(ONLY)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ .venv/installed

node_modules/installed: package-lock.json
	npm ci --silent
	touch $@
