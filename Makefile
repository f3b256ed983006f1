PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test reproduce bench screenshots

run: .venv/app
	$(BIN)/paralens fetch
	$(BIN)/paralens serve

test: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/paralens fetch
	$(BIN)/pytest -q tests/pages
	$(BIN)/pytest -q -n 2 tests/core

reproduce: .venv/dev
	$(BIN)/python -m benchmarks.reproduce
	$(BIN)/python -m benchmarks.trees
	$(BIN)/python -m benchmarks.accuracy
	$(BIN)/python -m benchmarks.coefficients
	$(BIN)/python -m benchmarks.feedback

bench: .venv/dev
	$(BIN)/pip install --quiet -e ".[bench]"
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.scale

screenshots: .venv/dev
	$(BIN)/python -m docs.screenshots

.venv/app: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -r requirements.txt
	touch $@

.venv/dev: .venv/app
	$(BIN)/pip install --quiet -e ".[dev]"
	command -v chromium || command -v chromium-browser || command -v google-chrome || test -n "$$PARALENS_CHROMIUM" \
		|| $(BIN)/playwright install chromium
	touch $@
