# make lab        open a working copy of the course (options: ARGS="--port 9000")
# make test       run every test and re-run every notebook (options: ARGS="-k beta")
# make notebooks  build notebooks/ from notebooks/source/ (some: ARGS=00_start_here)
# make lint       check style and types

PYTHON ?= python3
JOBS ?= 2
BIN := .venv/bin
# Jupyter refuses root, which in a container is the only user.
AS_ROOT := $(if $(filter 0,$(shell id -u)),--allow-root)

.PHONY: lab test notebooks lint

lab: .venv/installed
	$(BIN)/mlmap $(AS_ROOT) $(ARGS)

# loadfile keeps a notebook's cells together and in order.
test: .venv/installed-dev
	$(BIN)/python -m pytest -n $(JOBS) --dist loadfile --no-loadscope-reorder $(ARGS)

notebooks: .venv/installed-dev
	$(BIN)/python -m tools.build_notebooks $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# The JupyterLab extension is copied into .venv, so a change to it needs a new install.
INSTALL_INPUTS := pyproject.toml $(wildcard labextension/* labextension/*/*)

.venv/installed: $(INSTALL_INPUTS) | $(BIN)/pip
	$(BIN)/python -m pip install --disable-pip-version-check --editable .
	@touch $@

.venv/installed-dev: $(INSTALL_INPUTS) | $(BIN)/pip
	$(BIN)/python -m pip install --disable-pip-version-check --editable ".[dev]"
	@touch $@ .venv/installed

$(BIN)/pip:
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11))" 2>/dev/null || { \
	  echo "mlmap needs Python 3.11 or later. '$(PYTHON) --version' says: $$($(PYTHON) --version 2>&1)"; \
	  echo "Install a newer Python and name it, as in: make $(MAKECMDGOALS) PYTHON=python3.12"; \
	  exit 1; } >&2
	$(PYTHON) -m venv .venv
