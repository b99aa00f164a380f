# `make run`, `make test`, `make quick` and `make lint` each set up .venv first. ARGS goes to Streamlit or pytest:
#   make run ARGS=--server.port=8600
PYTHON ?= python3
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu

VENV := .venv/bin/python
INSTALL := $(VENV) -m pip install --disable-pip-version-check
TORCH := $(shell grep '^torch==' requirements.txt)

.PHONY: run test quick lint

run: .venv/installed
	$(VENV) -m streamlit run app.py $(ARGS)

test: .venv/installed-dev
	OMP_NUM_THREADS=1 $(VENV) -m pytest --numprocesses=2 --dist=loadfile $(ARGS)

quick: .venv/installed-dev
	OMP_NUM_THREADS=1 $(VENV) -m pytest --numprocesses=2 --dist=worksteal -m 'not slow' $(ARGS)

lint: .venv/installed-dev
	$(VENV) -m ruff check .
	$(VENV) -m ruff format --check .
	$(VENV) -m mypy
	.venv/bin/lint-imports --no-cache

# Linux's default torch brings gigabytes of CUDA. Take the CPU build: from a wheel that pip already has at
# hand, or else from PyTorch's index.
.venv/installed: requirements.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or newer is needed. Name one, as in: make run PYTHON=python3.12")'
	test -x .venv/bin/pip || $(PYTHON) -m venv .venv
ifeq ($(shell uname -s),Linux)
	@$(INSTALL) --no-deps --no-index $(TORCH) 2>/dev/null \
		|| $(INSTALL) --no-deps --retries 1 --timeout 15 --index-url $(TORCH_INDEX) $(TORCH) \
		|| echo "No CPU build of torch came from $(TORCH_INDEX). Taking the default build, of several GB; Ctrl-C stops."
endif
	$(INSTALL) -r requirements.txt
	touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt
	$(INSTALL) -r requirements-dev.txt
	touch $@
