# make lab           open a working copy of the course (options: ARGS="--port 9000")
# make test          run the tests that need no browser, and every notebook (ARGS="-k beta")
# make test-browser  run the tests that need one
# make test-binder   run the checker's tests on the Python and the pins of Binder
# make notebooks     build notebooks/ from mlmap_course/ (some: ARGS=00_start_here)
# make pins          pin what Binder installs (the newest versions: ARGS=--upgrade)
# make lint          check style and types; make lint-js checks the JavaScript alone

PYTHON ?= python3
JOBS ?= 2
BIN := .venv/bin
# Jupyter refuses root, which in a container is the only user.
AS_ROOT := $(if $(filter 0,$(shell id -u)),--allow-root)

# loadfile keeps a notebook's cells together and in order.
PYTEST := $(BIN)/python -m pytest -n $(JOBS) --dist loadfile --no-loadscope-reorder
BINDER_VERSION := $(subst python-,,$(shell cat binder/runtime.txt))
BINDER_PYTHON ?= python$(BINDER_VERSION)
JS_TESTS := $(wildcard tests/js/*.test.js)

.PHONY: lab test test-js test-browser test-binder notebooks pins lint lint-js

lab: .venv/installed
	$(BIN)/mlmap $(AS_ROOT) $(ARGS)

test: .venv/installed-dev test-js
	$(PYTEST) --ignore tests/browser $(ARGS)

# Older Nodes need this flag to read our modules. "type": "module" in package.json would do the same,
# but also reach into .venv, and break a script that JupyterLab runs as it starts.
AS_MODULES = $(if $(shell node --help | grep -e --experimental-default-type),--experimental-default-type=module)

test-js:
	$(if $(JS_TESTS),node $(AS_MODULES) --test $(JS_TESTS))

test-browser: .venv/installed-dev
	$(PYTEST) tests/browser $(ARGS)

# The checker stops endless loops and reads tracebacks, which differ between versions of Python.
test-binder: .venv-binder/installed
	.venv-binder/bin/python -m pytest -n $(JOBS) tests/core/practice $(ARGS)

.venv-binder/installed: pyproject.toml binder/requirements.txt | $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(BINDER_PYTHON) .venv-binder
	$(BIN)/uv pip install --quiet --python .venv-binder --constraint binder/requirements.txt \
	  --editable . hypothesis nbval pytest pytest-xdist sympy
	@touch $@

notebooks: .venv/installed-dev
	$(BIN)/python -m tools.build_notebooks $(ARGS)

pins: | $(BIN)/uv
	$(BIN)/uv pip compile pyproject.toml binder/requirements.in --output-file binder/requirements.txt \
	  --python-version $(BINDER_VERSION) --python-platform linux \
	  --no-annotate --custom-compile-command "make pins" --quiet $(ARGS)

lint: .venv/installed-dev lint-js
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# ARGS=--write lets Biome format the files.
lint-js: node_modules/.package-lock.json
	node_modules/.bin/biome check --error-on-warnings $(ARGS)
	$(PYTHON) tools/check_js_types.py

node_modules/.package-lock.json: package.json package-lock.json
	@command -v npm >/dev/null || { echo "This needs Node.js 18 or later, with npm." >&2; exit 1; }
	npm ci --no-audit --no-fund

# The JupyterLab extension is copied into .venv, so a change to it needs a new install.
INSTALL_INPUTS := pyproject.toml $(wildcard labextension/* labextension/*/*)

.venv/installed: $(INSTALL_INPUTS) | $(BIN)/pip
	$(BIN)/python -m pip install --disable-pip-version-check --editable .
	@touch $@

.venv/installed-dev: $(INSTALL_INPUTS) | $(BIN)/pip
	$(BIN)/python -m pip install --disable-pip-version-check --editable ".[dev]"
	@touch $@ .venv/installed

$(BIN)/uv: | $(BIN)/pip
	$(BIN)/python -m pip install --disable-pip-version-check --quiet uv

$(BIN)/pip:
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11))" 2>/dev/null || { \
	  echo "mlmap needs Python 3.11 or later. '$(PYTHON) --version' says: $$($(PYTHON) --version 2>&1)"; \
	  echo "Install a newer Python and name it, as in: make $(MAKECMDGOALS) PYTHON=python3.12"; \
	  exit 1; } >&2
	$(PYTHON) -m venv .venv
