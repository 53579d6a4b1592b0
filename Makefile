PYTHON ?= python3
BIN := .venv/bin
# Where this is set, each process that the tests start would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint messages lock

run: .venv/installed
	$(BIN)/insight serve --sample $(ARGS)

test: .venv/installed
	$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: .venv/installed
	$(BIN)/ruff format --check
	$(BIN)/ruff check
	$(BIN)/lint-imports
	INSIGHT_HOME=.venv/lint-home $(BIN)/mypy
	INSIGHT_HOME=.venv/lint-home $(BIN)/python -m django makemigrations --check --dry-run --settings insight.settings

benchmark-%: .venv/installed
	$(BIN)/python -m tests.benchmarks.$* --data $(or $(DATA),.) $(ARGS)

messages: .venv/installed
	$(BIN)/python -m tests.messages

# Needs uv. One file serves every platform and every supported Python.
UV ?= uv
lock:
	$(UV) pip compile pyproject.toml --extra dev --universal --python-version 3.11 --no-header --no-annotate --quiet -o requirements.lock

.venv/installed: requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed. Try: make PYTHON=python3.11")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-deps -r requirements.lock -e .
	touch $@
